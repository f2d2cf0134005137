// Generates DIRECTORY/types.d.ts from DIRECTORY/api.schema.json. Usage: `node web/tools/types.js DIRECTORY`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";

import { compile } from "json-schema-to-typescript";

const schema = JSON.parse(readFileSync(join(argv[2], "api.schema.json"), "utf8"));
const types = await compile({ ...schema, type: "object", additionalProperties: false }, "Api", {
  additionalProperties: false,
  unreachableDefinitions: true,
  bannerComment: "// Generated from the Rust types of partition-lab-core.",
});
writeFileSync(join(argv[2], "types.d.ts"), types);
