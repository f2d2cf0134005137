// Computes the results that tests/vectors/scenarios-0.2.0.json records.

import { hash } from "node:crypto";

import scenarios from "../formats/scenarios-0.2.0.json" with { type: "json" };

/** The scenario files of release 0.2.0, by path. */
export const RELEASED_SCENARIOS = scenarios;

/** A `JSON.stringify` replacer that makes the output independent of property order. */
function sortProperties(_, value) {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)));
}

/**
 * Returns the report of `scenario`, and the SHA-256 prefix of its report with every event and document.
 * `simulate` runs only the branch that ends at the last step, so `stepDigests` appends an empty step after each step in turn.
 */
export function computeResults(simulate, scenario) {
  const computeDigest = (input) =>
    hash("sha256", JSON.stringify(simulate(input, { events: true, documents: true }), sortProperties)).slice(0, 16);
  const { steps = [] } = scenario;
  const stepDigests = steps.map(({ name }) => [
    name,
    computeDigest({ ...scenario, steps: [...steps, { name: "appended", title: "", after: name }] }),
  ]);
  return { report: simulate(scenario), digest: computeDigest(scenario), stepDigests: Object.fromEntries(stepDigests) };
}
