// Groups, replicas and elastic ranges through api.js, at two sizes. There is no baseline to compare with.

import assert from "node:assert/strict";

import { compareImplementations, loadApi } from "./harness.js";

const { simulate } = await loadApi();

/** By name: the scenario's configuration, and a function that returns the command to run after each tenth of the records. */
const WORKLOADS = {
  "a group of 8 on 24 partitions, growing": [
    { partitions: 24, groups: [{ consumers: 8 }] },
    (index) => ({ op: "grow", to: 25 + index }),
  ],
  "the same on 6 brokers, 3 replicas": [
    { partitions: 24, brokers: 6, groups: [{ consumers: 8 }] },
    () => ({ op: "wait", ms: 1000 }),
  ],
  "ranges that split, with local state": [
    {
      topics: [{ name: "orders", partitions: 6, elastic: {} }],
      groups: [{ consumers: 4, sink: "count", state: "local" }],
    },
    (index) => ({ op: "split", range: index }),
  ],
};

const createJob = (name, [config, createCommand], recordCount) => ({
  name: `${recordCount.toLocaleString("en")} records: ${name}`,
  createInput: () => ({
    version: 1,
    ...config,
    commands: Array.from({ length: 10 }, (_, index) => [
      { op: "rounds", keys: 1000, count: recordCount / 10_000 },
      createCommand(index),
      { op: "consume" },
    ]).flat(),
  }),
  summarize: (report) => assert.equal(report.records, recordCount),
  implementations: [{ name: "simulate", run: (scenario) => simulate(scenario) }],
});

await compareImplementations(
  Object.entries(WORKLOADS).flatMap(([name, workload]) => [
    createJob(name, workload, 1e5),
    createJob(name, workload, 1e6),
  ]),
);
