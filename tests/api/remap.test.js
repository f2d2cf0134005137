import assert from "node:assert/strict";
import { before, test } from "node:test";

import { init, partitionFor, remap } from "../../dist/api.js";

before(() => init());

const generateKeys = (length) => Array.from({ length }, (_, index) => `item-${index}`);
const encodeUtf8 = (text) => new TextEncoder().encode(text);

test("the reference keys move as recorded", () => {
  const { before, after, ...counts } = remap({ keys: generateKeys(1000), from: 6, to: 7 });
  assert.deepEqual(counts, {
    keys: 1000,
    stayedKeys: 134,
    movedKeys: 866,
    movedToNew: 140,
    movedBetweenOld: 726,
    undecidedKeys: 0,
  });
  assert.deepEqual([before.length, after.length, after[6]], [6, 7, 140]);
});

test("flows match `partitionFor`, for edge-case keys and for both larger and smaller counts", () => {
  const keys = [
    ...generateKeys(3000),
    "two\nlines",
    "ends\r",
    "",
    " ",
    "鍵🔑",
    "\ud83d",
    "\udd11",
    "item-1",
    "é".repeat(300_000),
    "last",
  ];
  for (const [client, from, to] of [
    ["java", 6, 24],
    ["sarama", 12, 5],
    ["kafkajs-legacy", 9999, 10_000],
    ["librdkafka", 1, 3],
  ]) {
    const expected = new Map();
    for (const key of keys) {
      const pair = [from, to].map((partitions) => partitionFor({ key, partitions, client }));
      if (pair[0] !== null) expected.set(String(pair), (expected.get(String(pair)) ?? 0) + 1);
    }
    const result = remap({ keys, from, to, client, flows: true });
    assert.deepEqual(new Map(result.flows.map((flow) => [`${flow.from},${flow.to}`, flow.keys])), expected);
    assert.deepEqual([result.keys, result.undecidedKeys], [keys.length, client === "librdkafka" ? 1 : 0]);
  }
});

test("a file gives the same result for every text encoding and line ending", () => {
  const keys = generateKeys(20_000).map((key) => `${key}🔑`);
  const encodeUtf16 = () => Buffer.from(`\ufeff${keys.join("\r\n")}\r\n`, "utf16le");
  const files = [
    encodeUtf8(keys.join("\n")),
    encodeUtf8(`\ufeff${keys.join("\r\n")}\r\n`),
    Buffer.from(`\n${keys.join("\n\n")}\n\n`),
    encodeUtf16(),
    encodeUtf16().swap16(),
  ];
  for (const file of files) assert.deepEqual(remap({ keys: file, from: 6, to: 24 }), remap({ keys, from: 6, to: 24 }));
  for (const emptyKeys of [[], encodeUtf8(""), encodeUtf8("\r\n")])
    assert.equal(remap({ keys: emptyKeys, from: 6, to: 24 }).keys, 0);
});

test("an encoding applies to strings and to lines", () => {
  for (const keys of [["42"], encodeUtf8("42\r\n")]) {
    assert.deepEqual(remap({ keys, from: 12, to: 12, encoding: "avro-long:1", flows: true }).flows, [
      { from: 6, to: 6, keys: 1 },
    ]);
  }
});

test("invalid input throws an error that names the field, and the module remains usable", () => {
  const validOptions = { keys: ["a"], from: 6, to: 24 };
  for (const [overrides, message] of [
    [{ to: 10_001 }, /^to: 10,001 is past the limit of 10,000 partitions$/],
    [{ from: 0 }, /^from: .*at least 1/],
    [{ from: 1.5 }, /^from: .*whole number/],
    [{ to: undefined }, /^to: /],
    [{ client: "go" }, /^client: there is no client called “go”/],
    [{ clinet: "java" }, /^clinet: there is no such option/],
    [{ flows: "yes" }, /^flows: expected true or false/],
    [{ keys: "a\nb" }, /^keys: expected an array of strings/],
    [{ keys: ["a", 7] }, /^keys\[1\]: expected a string, found 7$/],
    [{ keys: new Array(10_000_001) }, /^keys: 10,000,001 is past the limit of 10,000,000 keys$/],
    [{ keys: new Uint8Array(2 ** 29 + 1) }, /^keys: .*512 MB/],
    [{ keys: Buffer.alloc(20_000_002, "a\n") }, /^keys: .*limit of 10,000,000 keys$/],
    [{ keys: Buffer.alloc(2 ** 21, "a") }, /^keys: .*bytes in a key$/],
    [{ keys: encodeUtf8("1\nx\n"), encoding: "int32" }, /^keys: the key “x” is not a whole number/],
    [
      { keys: generateKeys(1_100_000), from: 9999, to: 10_000, flows: true },
      /^flows: .*limit of 1,000,000 listed flows$/,
    ],
  ]) {
    assert.throws(() => remap({ ...validOptions, ...overrides }), { message });
    assert.equal(remap(validOptions).keys, 1);
  }
});
