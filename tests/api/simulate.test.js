// `simulate`, through the built module.

import assert from "node:assert/strict";
import { before, test } from "node:test";

import { init, simulate } from "../../dist/api.js";
import { readVectors } from "../support/vectors.js";

before(init);

test("every reference run is reproduced", () => {
  const { runs } = readVectors("incident-reference");
  assert.equal(runs.length, 3);
  for (const run of runs) {
    const commands = [
      { op: "rounds", keys: 1000, count: 20 },
      { op: "grow", to: run.partitions_after },
      { op: "rounds", keys: 1000, count: 1, deleteEvery: 10 },
    ];
    const report = simulate({ version: 1, partitions: run.partitions_before, commands }, { documents: true });
    assert.deepEqual(
      [report.endOffsets, report.rejectedUpdates, report.rejectedDeletes, report.stale, report.ghosts, report.missing],
      [
        run.end_offsets_after,
        run.rejected_updates,
        run.rejected_deletes,
        run.stale_docs,
        run.ghost_docs,
        run.missing_docs,
      ],
    );
    assert.equal(report.documents.length, run.live_docs);
    assert.equal(
      report.documents.reduce((sum, { version }) => sum + version, 0),
      run.sum_of_live_versions,
    );
  }
});

test("offsets reach 2^53 - 1 as numbers, and larger versions are strings", () => {
  const { endOffsets, documents } = simulate(
    {
      version: 1,
      topics: [{ name: "a", partitions: 1, startOffsets: [Number.MAX_SAFE_INTEGER - 1] }],
      commands: [
        { op: "write", key: "x" },
        { op: "drain" },
        { op: "request", action: "index", key: "y", version: "9223372036854775807" },
      ],
    },
    { documents: true },
  );
  assert.deepEqual(endOffsets, [Number.MAX_SAFE_INTEGER]);
  assert.deepEqual(
    documents.map(({ version }) => version),
    [Number.MAX_SAFE_INTEGER - 1, "9223372036854775807"],
  );
});

test("invalid input throws an error that names the field, and the module remains usable", () => {
  const validScenario = { version: 1, partitions: 6, commands: [{ op: "write", key: "null" }] };
  const wrapCommand = (command) => ({ commands: [command] });
  const invalidCases = [
    ...[0, -1, 1.5, "abc", NaN, 6n].map((partitions) => [{ partitions }, /^partitions: /]),
    [{ client: "go" }, /^client: there is no client called “go”/],
    [{ comands: [] }, /^comands: unknown field/],
    [{ version: 2 }, /^version: this release reads scenario version 1, not 2/],
    [wrapCommand({ op: "drain", al: true }), /^commands\[0\]\.al: unknown field/],
    [
      wrapCommand({ op: "rounds", keys: 10, count: 1, deleteEvery: NaN }),
      /^deleteEvery: expected a whole number, found NaN/,
    ],
    [wrapCommand({ op: "grow", to: 3 }), /currently has 6 partition\(s\); 3 would not be an increase/],
    [wrapCommand({ op: "rounds", keys: 1e9, count: 1e9 }), /past the limit of 10,000,000 records/],
  ];
  for (const [overrides, message] of invalidCases)
    assert.throws(() => simulate({ ...validScenario, ...overrides }), { name: "Error", message });
  assert.throws(() => simulate(), /scenario: expected an object/);
  assert.throws(() => simulate(validScenario, { document: true }), /options\.document: unknown field/);
  assert.equal(simulate(validScenario).missing, 1);
});
