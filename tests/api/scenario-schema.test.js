// The published JSON Schema accepts valid scenarios and rejects invalid ones.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";

import { DIST } from "../support/site.js";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const validate = new Ajv({ strict: false, validateFormats: false }).compile(
  readJson(join(DIST, "scenario.schema.json")),
);

test("every scenario of the site matches the schema", () => {
  const directory = join(import.meta.dirname, "../../web/content/scenarios");
  const files = globSync("**/*.json", { cwd: directory });
  assert.ok(files.length > 40);
  for (const file of files)
    assert.ok(validate(readJson(join(directory, file))), `${file}: ${JSON.stringify(validate.errors?.[0])}`);
});

test("an invalid scenario does not match the schema", () => {
  const invalidCases = [
    { partitons: 3 },
    { groups: [{ assignor: "sticky" }] },
    { commands: [{ op: "grow" }] },
    { commands: [{ op: "shrink", to: 1 }] },
    { commands: [{ op: "consume", limt: 1 }] },
  ];
  assert.ok(validate({ $schema: "scenario.schema.json", version: 1, partitions: 3 }));
  for (const overrides of invalidCases)
    assert.ok(!validate({ version: 1, partitions: 3, ...overrides }), JSON.stringify(overrides));
});
