// Input that exceeds a limit is rejected before allocation: each case runs in a process with too little memory to execute it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

const API_URL = new URL("../../dist/api.js", import.meta.url);
/** 64 MB of wasm memory and 64 MB of heap. Ten million records would need 240 MB. */
const MEMORY_FLAGS = ["--wasm-max-mem-pages=1024", "--max-old-space-size=64"];

const formatSimulateCall = (commands, fields = "partitions: 6") =>
  `api.simulate({ version: 1, ${fields}, commands: ${commands} })`;
const CALLS_BY_LIMIT = {
  "10,000 partitions": formatSimulateCall("[]", "partitions: 4e9"),
  "limit of 10,000 partitions": formatSimulateCall('[{ op: "grow", to: 4e9 }]'),
  "10,000,000 records": formatSimulateCall('[{ op: "rounds", keys: 5e6, count: 2 }, { op: "write", key: "a" }]'),
  "for an offset": formatSimulateCall('[{ op: "pad", to: 2 ** 53 }]'),
  "of simulated time": formatSimulateCall('[{ op: "wait", ms: 4e9 }]'),
  "bytes in a key": formatSimulateCall('[{ op: "write", key: "k".repeat(2 ** 20 + 1) }]'),
  "bytes in a key prefix": formatSimulateCall('[{ op: "rounds", keys: 1e7, count: 1, prefix: "p".repeat(1e5) }]'),
  "partitions created in one scenario": formatSimulateCall('Array(50).fill({ op: "recreate", partitions: 1e4 })'),
  "topics, producers or sinks": formatSimulateCall("[]", "partitions: 6, sinks: Array(65).fill({})"),
  "steps in a story": formatSimulateCall("[]", 'partitions: 6, steps: Array(201).fill({ name: "a", title: "" })'),
  "10,000,000 keys": "api.remap({ keys: Array(1e7 + 1), from: 6, to: 24 })",
  "512 MB": "api.remap({ keys: new Uint8Array(2 ** 29 + 1), from: 6, to: 24 })",
};

for (const [limit, call] of Object.entries(CALLS_BY_LIMIT)) {
  test(`rejects input that exceeds a limit: ${limit}`, () => {
    const script = `
      const api = await import(${JSON.stringify(API_URL)});
      await api.init();
      try { ${call} } catch (error) { console.log(error.name, error.message); }
      console.log(api.partitionFor({ key: "TT0124", partitions: 15 }));`;
    const flags = call.includes("Array(1e7") ? [MEMORY_FLAGS[0], "--max-old-space-size=128"] : MEMORY_FLAGS;
    const { stdout, stderr } = spawnSync(process.execPath, [...flags, "--input-type=module", "-e", script], {
      encoding: "utf8",
    });
    assert.match(stdout, new RegExp(`^Error .*is past the limit of.*\\n10\\n$`), stderr);
    assert.ok(stdout.includes(limit), stdout);
  });
}
