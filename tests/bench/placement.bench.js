// Partitioning through api.js: one `partitionFor` call per key, and one `remap` of a million keys per hash function.

import kafkajs from "kafkajs";

import * as baseline from "./baseline.js";
import { compareImplementations, loadApi } from "./harness.js";

const { partitionFor, remap } = await loadApi();

const partitions = 24;
const generateStrings = (count) => () =>
  Array.from({ length: count }, (_, index) => `customer/${Math.imul(index, 0x9e3779b1) >>> 0}`);
const generateBuffers = (count) => () => generateStrings(count)().map((key) => Buffer.from(key));
const sumPartitions = (getPartition) => (keys) => keys.reduce((sum, key) => sum + getPartition(key), 0);

const partitionMetadata = Array.from({ length: partitions }, (_, partitionId) => ({ partitionId, leader: 0 }));
const createKafkaJsRunner = (partitioner) =>
  sumPartitions((key) => partitioner({ topic: "t", partitionMetadata, message: { key } }));

const encoder = new TextEncoder();
const runBaseline = sumPartitions((key) => {
  const bytes = typeof key === "string" ? encoder.encode(key) : key;
  return baseline.hashKey(bytes, 0, bytes.length) % partitions;
});

const createPerKeyJob = (name, createInput) => ({
  name,
  createInput,
  summarize: (sum) => sum,
  implementations: [
    { name: "partitionFor", run: sumPartitions((key) => partitionFor({ key, partitions })) },
    { name: "KafkaJS", run: createKafkaJsRunner(kafkajs.Partitioners.DefaultPartitioner()), target: 2 },
    { name: "baseline's hash, with no checks", run: runBaseline },
  ],
});

const createBatchJob = (client) => ({
  name: `1 million keys at once, ${client}`,
  createInput: () => encoder.encode(generateStrings(1e6)().join("\n")),
  summarize: ({ keys }) => keys,
  implementations: [{ name: "remap", run: (keys) => remap({ keys, from: 6, to: partitions, client }) }],
});

await compareImplementations([
  createPerKeyJob("1,000 string keys, a call each", generateStrings(1e3)),
  createPerKeyJob("200,000 string keys, a call each", generateStrings(2e5)),
  createPerKeyJob("200,000 byte keys, a call each", generateBuffers(2e5)),
  ...["java", "librdkafka", "sarama", "sarama-reference", "kafkajs-legacy"].map(createBatchJob),
]);
