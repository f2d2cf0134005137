// Real Kafka clients, and the mock cluster that they produce to. A record is { key (hexadecimal), value }.

import assert from "node:assert/strict";
import { join } from "node:path";
import { createInterface } from "node:readline";

import kafkajs from "kafkajs";

import { startProcess } from "./child.js";

async function produceWithKafkaJs(address, createPartitioner, topic, records) {
  const producer = new kafkajs.Kafka({ brokers: [address], logLevel: kafkajs.logLevel.ERROR }).producer({
    createPartitioner,
  });
  await producer.connect();
  try {
    // KafkaJS reports only the first offset of a batch, so each record is sent in its own batch.
    const positions = [];
    for (const { key, value } of records) {
      const [metadata] = await producer.send({ topic, messages: [{ key: Buffer.from(key, "hex"), value }] });
      positions.push({ partition: metadata.partition, offset: Number(metadata.baseOffset) });
    }
    return positions;
  } finally {
    await producer.disconnect();
  }
}

export async function startKafka() {
  assert.ok(process.env.PYTHON, "PYTHON is not set; run this with: make conformance");
  const script = join(import.meta.dirname, "cluster.py");
  const { child, stop } = startProcess(process.env.PYTHON, [script], { stdio: ["pipe", "pipe", "inherit"] });
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function callCluster(method, ...args) {
    child.stdin.write(`${JSON.stringify([method, ...args])}\n`);
    const { value, done } = await responses.next();
    assert.ok(!done, `the mock cluster stopped during "${method}"`);
    return JSON.parse(value);
  }

  const { address, versions } = await callCluster("get_metadata");
  const createLibrdkafkaProducer = (settings) => (topic, records) =>
    callCluster("produce_with_librdkafka", topic, records, settings);
  const createKafkaJsProducer = (partitioner) => (topic, records) =>
    produceWithKafkaJs(address, partitioner, topic, records);
  let topicCount = 0;
  return {
    versions,
    stop,
    async createTopic(partitions) {
      const topic = `topic-${topicCount++}`;
      await callCluster("create_topic", topic, partitions);
      return topic;
    },
    consume: (topic, startOffsets) => callCluster("consume_records", topic, startOffsets),
    /** Keyed by the simulator's client name. Each function returns the partition and offset of every record. */
    produce: {
      librdkafka: createLibrdkafkaProducer({}),
      "librdkafka-murmur2": createLibrdkafkaProducer({ partitioner: "murmur2_random" }),
      "librdkafka-fnv1a": createLibrdkafkaProducer({ partitioner: "fnv1a_random" }),
      "kafka-python": (topic, records) => callCluster("produce_with_kafka_python", topic, records),
      kafkajs: createKafkaJsProducer(kafkajs.Partitioners.DefaultPartitioner),
      "kafkajs-legacy": createKafkaJsProducer(kafkajs.Partitioners.LegacyPartitioner),
    },
  };
}
