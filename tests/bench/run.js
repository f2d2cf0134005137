// Runs every `*.bench.js` in this directory sequentially, or only those named: `node tests/bench/run.js remap simulate`.

import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join } from "node:path";

const SUFFIX = ".bench.js";
const availableNames = globSync(`*${SUFFIX}`, { cwd: import.meta.dirname })
  .map((file) => basename(file, SUFFIX))
  .sort();
const requestedNames = process.argv.slice(2);
const unknownName = requestedNames.find((name) => !availableNames.includes(name));
if (unknownName) {
  console.error(`Unknown benchmark "${unknownName}"; expected one of ${availableNames.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of requestedNames.length > 0 ? requestedNames : availableNames) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, name + SUFFIX)], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
