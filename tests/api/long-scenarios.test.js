// `simulate` packs a long command list before passing it to wasm. JSON text is never packed, so it gives the expected result.

import assert from "node:assert/strict";
import { before, test } from "node:test";

import { init, simulate } from "../../dist/api.js";

before(() => init());

function buildScenario(extraCommand) {
  const commands = Array.from({ length: 600 }, (_, index) =>
    index % 50 === 49
      ? { op: "drain" }
      : {
          op: index % 7 ? "write" : "delete",
          key: `${index % 9 ? "a long enough key to need more room" : "鍵"}-${index % 40}`,
        },
  );
  commands.splice(400, 0, { op: "grow", to: 24 }, extraCommand);
  return { version: 1, partitions: 6, commands };
}

function simulateOrGetError(input) {
  try {
    return simulate(input, { events: true, documents: true });
  } catch (error) {
    return error.message;
  }
}

test("a packed scenario gives the same report as its JSON text", () => {
  for (const extraCommand of [
    { op: "write", key: "" },
    { key: "a\r", op: "delete" },
    { op: "write", key: "a\nb" },
    { op: "write", key: "a", value: 5 },
  ]) {
    const report = simulateOrGetError(buildScenario(extraCommand));
    assert.ok(report.stale > 0);
    assert.deepEqual(report, simulateOrGetError(JSON.stringify(buildScenario(extraCommand))));
  }
});

test("a packed scenario gives the same error and path as its JSON text", () => {
  for (const [extraCommand, message] of [
    [{ op: "write", key: "a", partiton: 1 }, /^commands\[401\].*partiton/],
    [{ op: "write", key: 5 }, /^commands\[401\]\.key/],
    [{ op: "grow", to: 3 }, /^commands\[401\]: Kafka can only add/],
    [
      { op: "write", key: "a".repeat(2 ** 20 + 1) },
      /^commands\[401\]\.key: 1,048,577 is past the limit of 1,048,576 bytes in a key$/,
    ],
    [{ op: "write", key: "\ud83d" }, /^commands\[401\]\.key: /],
    [{ op: "rounds", keys: 1000, count: 10_000 }, /^commands: 10,000,588 is past the limit/],
    [null, /^commands\[401\]/],
  ]) {
    assert.match(simulateOrGetError(buildScenario(extraCommand)), message);
    assert.equal(
      simulateOrGetError(buildScenario(extraCommand)),
      simulateOrGetError(JSON.stringify(buildScenario(extraCommand))),
    );
  }
});
