// Every scenario file of release 0.2.0 gives the results that the release gave.

import assert from "node:assert/strict";
import { before, test } from "node:test";

import { init, simulate } from "../../dist/api.js";
import { RELEASED_SCENARIOS, computeResults } from "../support/released-scenarios.js";
import { readVectors } from "../support/vectors.js";

const { results } = readVectors("scenarios-0.2.0");

before(init);

test("each of the 63 scenarios has recorded results", () => {
  assert.equal(Object.keys(RELEASED_SCENARIOS).length, 63);
  assert.deepEqual(Object.keys(results), Object.keys(RELEASED_SCENARIOS));
});

for (const [path, scenario] of Object.entries(RELEASED_SCENARIOS)) {
  test(`${path} gives the results of 0.2.0`, () => assert.deepEqual(computeResults(simulate, scenario), results[path]));
}
