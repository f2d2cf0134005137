// `partitionFor`, through the built module.

import assert from "node:assert/strict";
import { before, test } from "node:test";

import { init, partitionFor } from "../../dist/api.js";
import { readVectors } from "../support/vectors.js";

const VECTOR_NAME_BY_CLIENT = {
  java: "java",
  "kafka-python": "kafka_python",
  kafkajs: "kafkajs_default",
  "kafkajs-legacy": "kafkajs_legacy",
  librdkafka: "librdkafka_consistent_random",
  "librdkafka-murmur2": "librdkafka_murmur2_random",
  "librdkafka-fnv1a": "librdkafka_fnv1a_random",
  sarama: "sarama_hash",
  "sarama-reference": "sarama_reference_hash",
  "kafka-go-hash": "kafkago_hash",
};

before(init);

test("every recorded placement is reproduced, from bytes and from text", () => {
  const { counts, keys } = readVectors("partitioners");
  assert.equal(keys.length, 144);
  for (const { hex, text, p: expected } of keys) {
    for (const key of [hex === null ? null : Buffer.from(hex, "hex"), ...(text === undefined ? [] : [text])]) {
      for (const [client, vectorName] of Object.entries(VECTOR_NAME_BY_CLIENT)) {
        const actual = counts.map((partitions) => partitionFor({ key, partitions, client }));
        assert.deepEqual(actual, expected[vectorName] ?? counts.map(() => null), `${client}, key ${hex}`);
      }
    }
  }
});

test("the client is Java's by default, and the encoding decides the bytes", () => {
  const encodings = [undefined, "int32", "int64", "avro-long:1", "avro-long:2"];
  assert.deepEqual(
    encodings.map((encoding) => partitionFor({ key: "42", partitions: 12, encoding })),
    [4, 0, 4, 6, 0],
  );
});

test("invalid input throws an error that names the field, and the module remains usable", () => {
  const validOptions = { key: "TT0124", partitions: 15 };
  const invalidCases = [
    ...[0, -1, 1.5, "abc", "6", NaN, undefined, 10_001, 2 ** 32 + 6].map((partitions) => [
      { partitions },
      /^partitions: /,
    ]),
    [{ client: "go" }, /^client: there is no client called “go”; choose from java, /],
    [{ client: 3 }, /^client: /],
    [{ key: 42 }, /^key: expected a string/],
    [{ key: undefined }, /^key: /],
    [{ encoding: "int32" }, /^key: the key “TT0124” is not a whole number/],
    [{ partition: 6 }, /^partition: there is no such option/],
  ];
  for (const [overrides, message] of invalidCases)
    assert.throws(() => partitionFor({ ...validOptions, ...overrides }), { name: "Error", message });
  assert.throws(() => partitionFor("TT0124"), /options: expected an object/);
  assert.equal(partitionFor(validOptions), 10);
});
