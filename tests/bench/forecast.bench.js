// `forecast` and `readPaste` through api.js. The baseline computes only the counts that are compared.

import * as baseline from "./baseline.js";
import { compareImplementations, loadApi } from "./harness.js";

const { forecast, partitionFor, readPaste } = await loadApi();

const [from, to] = [12, 18];

/** Counts each key in a Map, then remaps the distinct keys from `from` to `to` partitions. */
function runBaseline(bytes) {
  const counts = new Map();
  for (const key of new TextDecoder().decode(bytes).split("\n")) if (key) counts.set(key, (counts.get(key) ?? 0) + 1);
  return baseline.remap(baseline.loadKeys(new TextEncoder().encode(`${[...counts.keys()].join("\n")}\n`)), from, to);
}

const createKeysJob = (rowCount, keyCount) => ({
  name: `${rowCount / 1e6} million rows of ${keyCount.toLocaleString("en")} keys`,
  createInput: () =>
    new TextEncoder().encode(
      Array.from({ length: rowCount }, (_, index) => `item-${(index * 7919) % keyCount}\n`).join(""),
    ),
  summarize: ({ keys, movedKeys }) => ({ keys, movedKeys }),
  implementations: [
    { name: "forecast", run: (keys) => forecast({ keys, from, to }) },
    { name: "a Map and the baseline", run: runBaseline, target: 2 },
  ],
});

function generateDump(recordCount) {
  const formatRecord = (_, index) =>
    `${partitionFor({ key: `item-${index}`, partitions: index % 3 ? from : 6 })}\t${index}\t${`item-${index}`.length}\titem-${index}\t9\n`;
  return Array.from({ length: recordCount }, formatRecord).join("");
}

const createDumpJobs = (recordCount) =>
  [
    ["readPaste", (text) => readPaste(text).topics[0].records.length],
    ["forecast, with a diagnosis", (paste) => forecast({ paste, from, to }).diagnosis.placements],
  ].map(([name, run]) => ({
    name: `a dump of ${recordCount.toLocaleString("en")} records`,
    createInput: () => generateDump(recordCount),
    summarize: Number,
    implementations: [{ name, run }],
  }));

await compareImplementations([
  createKeysJob(1e6, 1e6),
  createKeysJob(1e6, 5e4),
  ...createDumpJobs(1e4),
  ...createDumpJobs(1e5),
]);
