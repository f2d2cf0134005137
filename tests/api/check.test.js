import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";

import { forecast, init, readPaste, remap, simulate } from "../../dist/api.js";

before(() => init());

const readSample = (name) => readFileSync(new URL(`../samples/${name}.txt`, import.meta.url), "utf8");
const KEYS = Array.from({ length: 1000 }, (_, number) => `item-${number}`);
const getColumn = ({ topics }, field) => topics[0].partitions.map((partition) => partition[field]);

test("unlabelled offsets default to end offsets, with a notice", () => {
  const parsed = readPaste(readSample("get-offsets-latest"));
  assert.deepEqual([parsed.topics[0].name, parsed.problems], ["listings", []]);
  assert.deepEqual(getColumn(parsed, "endOffset"), [18450, 17210, 16980, 96420, 15875, 18102]);
  assert.match(parsed.notices[0].message, /read as end offsets/);
  const starts = readPaste(readSample("get-offsets-earliest"), { offsets: "start" });
  assert.deepEqual([getColumn(starts, "startOffset")[3], getColumn(starts, "endOffset")[3]], [41000, null]);
});

test("a parse result is plain data, with null for unknown values", () => {
  const parsed = readPaste(
    `${readSample("consumer-groups-describe")}${readSample("topics-describe")}other:0:9007199254740991\nother:1:x`,
  );
  assert.deepEqual(JSON.parse(JSON.stringify(parsed)), parsed);
  assert.deepEqual(getColumn(parsed, "lag"), [0, 12, 0, 25115, null, 42]);
  assert.equal(parsed.topics[0].configs["cleanup.policy"], "compact,delete");
  assert.equal(parsed.topics[1].partitions[0].endOffset, Number.MAX_SAFE_INTEGER);
  assert.equal(parsed.problems[0].line, 17);
});

test("the forecast agrees with remap and with the simulator", () => {
  const history = [{ op: "rounds", keys: 1000, count: 20 }];
  const paste = simulate({ version: 1, partitions: 6, commands: history })
    .endOffsets.map((end, id) => `listings:${id}:${end}`)
    .join("\n");
  const result = forecast({ paste, keys: KEYS, to: 24, rate: 10, depends: { offsetVersions: true } });
  const after = simulate({
    version: 1,
    partitions: 6,
    commands: [...history, { op: "grow", to: 24 }, { op: "rounds", keys: 1000, count: 1 }],
  });
  assert.deepEqual([result.keys, result.movedKeys], [1000, remap({ keys: KEYS, from: 6, to: 24 }).movedKeys]);
  assert.equal(result.risk.atRiskKeys, after.stale);
  assert.deepEqual([result.plan.strategy, result.catchUp.partitions.length], ["migrate", 18]);
  assert.match(result.markdown, /--create --topic listings-v2 --partitions 24/);
  assert.deepEqual(JSON.parse(JSON.stringify(result)), result);
});

test("repeats and counts are traffic, as strings or as lines", () => {
  const counted = forecast({ from: 2, keys: ["a", "b"], counts: [3, 1] });
  assert.deepEqual([counted.keys, counted.traffic, counted.load.hotKeys[0].share], [2, 4, 0.75]);
  assert.deepEqual(forecast({ from: 2, keys: new TextEncoder().encode("a\r\na\r\n\r\nb\r\na") }), counted);
});

test("bad input names the field, and the module stays usable", () => {
  for (const [call, message] of [
    [() => readPaste(7), /^Error: text: /],
    [() => readPaste("", { offset: "start" }), /offset: there is no such option/],
    [() => readPaste("", { offsets: "first" }), /offsets: unknown value/],
    [() => readPaste("", { topic: "a b" }), /topic: “a b” is not a topic name/],
    [() => forecast({}), /from: give the partition count/],
    [() => forecast({ from: 6, too: 12 }), /too: there is no such option/],
    [() => forecast({ from: 6, to: 10_001 }), /to: .*limit of 10,000/],
    [() => forecast({ from: 6, rate: NaN }), /rate: /],
    [() => forecast({ from: 6, rate: -2 }), /rate: expected a number above 0, got -2$/],
    [() => forecast({ from: 6, depends: { join: true } }), /depends.*join/],
    [() => forecast({ from: 6, keys: ["a"], counts: [1.5] }), /counts\[0\]: /],
    [() => forecast({ from: 6, keys: ["a"], encoding: "int32" }), /keys: the key “a”/],
    [() => forecast({ from: 2, paste: "t:5:1" }), /from: the paste shows partition 5/],
    [() => forecast({ paste: "a:0:1\nb:0:1" }), /topic: .*choose from a, b/],
  ]) {
    assert.throws(call, message);
  }
  assert.equal(forecast({ from: 6, to: 12 }).target.keysMoved, 0.5);
});
