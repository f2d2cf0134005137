// `simulate` through api.js, against plain JavaScript that models only this one pipeline.

import * as baseline from "./baseline.js";
import { compareImplementations, loadApi } from "./harness.js";

const { simulate } = await loadApi();

const generateRounds = (keys, count) => [
  { op: "rounds", keys, count: count - 1 },
  { op: "grow", to: 24 },
  { op: "rounds", keys, count: 1, deleteEvery: 10 },
];

/** Returns one command object per record, over 10,000 keys. */
function generateExplicitCommands(recordCount) {
  const commands = [];
  for (let index = 0; index < recordCount; index++) {
    if (index === recordCount * 0.9) commands.push({ op: "grow", to: 24 });
    commands.push({ op: index % 17 === 0 ? "delete" : "write", key: `item-${(index * 7919) % 10_000}` });
    if (index % 1000 === 999) commands.push({ op: "drain" });
  }
  return commands;
}

const createJob = (name, generateCommands, target) => ({
  name,
  createInput: () => ({ version: 1, partitions: 6, commands: generateCommands() }),
  summarize: ({ endOffsets, rejectedUpdates, rejectedDeletes, stale, ghosts, missing }) => [
    endOffsets,
    rejectedUpdates,
    rejectedDeletes,
    stale,
    ghosts,
    missing,
  ],
  implementations: [
    { name: "simulate", run: (scenario) => simulate(scenario) },
    { name: "baseline", run: baseline.simulate, target },
  ],
});

await compareImplementations([
  createJob("1 million records as rounds, 1,000 keys", () => generateRounds(1000, 1000), 3),
  createJob("1 million records as rounds, 50,000 keys", () => generateRounds(50_000, 20), 3),
  createJob("10 million records as rounds, 10,000 keys", () => generateRounds(10_000, 1000), 3),
  createJob("10 million records as rounds, 500,000 keys", () => generateRounds(500_000, 20), 3),
  createJob("200,000 explicit commands", () => generateExplicitCommands(200_000), 1),
  createJob("2 million explicit commands", () => generateExplicitCommands(2_000_000), 1),
]);
