import { readFileSync } from "node:fs";

/** Parses `tests/vectors/${name}.json`. */
export function readVectors(name) {
  return JSON.parse(readFileSync(new URL(`../vectors/${name}.json`, import.meta.url), "utf8"));
}
