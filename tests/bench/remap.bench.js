// `remap` through api.js, from 6 to 24 partitions, against plain JavaScript and KafkaJS's own partitioner.

import kafkajs from "kafkajs";

import * as baseline from "./baseline.js";
import { compareImplementations, loadApi } from "./harness.js";

const { remap } = await loadApi();

const [from, to] = [6, 24];

/** Returns a deterministic pseudorandom 32-bit integer for `index` and `stream`. */
function mixBits(index, stream) {
  const mixed = Math.imul(index ^ (index >>> 15), 0x2c1b3c6d) + Math.imul(stream, 0x9e3779b9);
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0;
}

const createShortId = (index) => `item-${index}`;
/** Keys of random length, the worst case for branch prediction. */
const createRandomLengthId = (index) => `u${mixBits(index, 0) >>> (mixBits(index, 1) % 28)}`;

function createUuid(index) {
  const [a, b, c, d] = [0, 1, 2, 3].map((stream) => mixBits(index, stream).toString(16).padStart(8, "0"));
  return `${a}-${b.slice(0, 4)}-${b.slice(4)}-${c.slice(0, 4)}-${c.slice(4)}${d}`;
}

const createEmailAddress = (index) => `${"abcdefghijklmnopqrst".slice(mixBits(index, 5) % 18)}${index}@example.com`;

/** About 200 bytes. */
const createLongKey = (index) =>
  `tenants/${index % 977}/${"catalogue/".repeat(10 + (mixBits(index, 4) % 11))}${createUuid(index)}`;

function generateFile(count, createKey) {
  const bytes = Buffer.allocUnsafe(count * (createKey === createLongKey ? 210 : 40));
  let length = 0;
  for (let index = 0; index < count; index++) length += bytes.latin1Write(`${createKey(index)}\n`, length);
  return new Uint8Array(bytes.buffer, bytes.byteOffset, length);
}

/** Calls the partitioner once per key, which favors KafkaJS: 6 divides 24, so a key moves exactly when it lands in a new partition. */
function runKafkaJs(bytes) {
  const partitioner = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = Array.from({ length: to }, (_, partitionId) => ({ partitionId, leader: 0 }));
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const counts = { keys: 0, movedKeys: 0 };
  for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
    const message = { key: buffer.subarray(start, end) };
    counts.keys++;
    if (partitioner({ topic: "t", partitionMetadata, message }) >= from) counts.movedKeys++;
  }
  return counts;
}

const partitionLab = { name: "remap", run: (keys) => remap({ keys, from, to, flows: true }) };
const runBaseline = (bytes) => baseline.remap(baseline.loadKeys(bytes), from, to);
const summarize = ({ keys, movedKeys }) => ({ keys, movedKeys });
const createBytesJob = (name, count, createKey) => ({
  name: `${count / 1e6} million ${name}, from bytes`,
  createInput: () => generateFile(count, createKey),
  summarize,
  implementations: [
    partitionLab,
    { name: "baseline", run: runBaseline, target: 2 },
    { name: "KafkaJS", run: runKafkaJs, target: 50 },
  ],
});

await compareImplementations([
  createBytesJob("short ids", 1e6, createShortId),
  createBytesJob("short ids of random length", 1e6, createRandomLengthId),
  createBytesJob("e-mail addresses", 1e6, createEmailAddress),
  createBytesJob("UUIDs", 1e6, createUuid),
  createBytesJob("long keys", 1e6, createLongKey),
  createBytesJob("short ids", 1e7, createShortId),
  createBytesJob("UUIDs", 1e7, createUuid),
  // Ten million long keys would exceed the 512 MB file limit.
  createBytesJob("long keys", 2.5e6, createLongKey),
  {
    name: "1 million UUIDs, from strings",
    createInput: () => new TextDecoder().decode(generateFile(1e6, createUuid)).trimEnd().split("\n"),
    summarize,
    implementations: [
      partitionLab,
      {
        name: "baseline, after joining and encoding",
        run: (keys) => runBaseline(new TextEncoder().encode(`${keys.join("\n")}\n`)),
      },
    ],
  },
]);
