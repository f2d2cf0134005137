// Benchmark helpers. Differing results fail the run. A missed target is only printed, because timings depend on the machine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { DIST } from "../support/site.js";

/** The minimum total duration in ms of an implementation's warm runs. */
const MIN_DURATION_MS = 1000;

export const computeMedian = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

const formatTarget = (isMet, target) => `${isMet ? "meets" : "MISSES"} ${target}`;

/** Imports and initializes `api.js` from the directory in the environment variable BENCH_DIST, or else from `dist`. */
export async function loadApi() {
  const api = await import(pathToFileURL(resolve(process.env.BENCH_DIST ?? DIST, "api.js")));
  await api.init();
  return api;
}

/** Prints one measurement. If `atMost` or `atLeast` is given, also prints whether `value` is within it. */
export function printMetric(name, value, unit, { atMost, atLeast } = {}) {
  const limit = atMost ?? atLeast;
  const target = limit === undefined ? "" : formatTarget(!(value > atMost || value < atLeast), `${limit} ${unit}`);
  console.log(`  ${name.padEnd(58)}${value.toFixed(1).padStart(9)} ${unit.padEnd(4)}${target}`.trimEnd());
}

async function measureImplementation(job, implementation) {
  const input = await job.createInput();
  const timeRun = async () => {
    const start = performance.now();
    const result = await implementation.run(input);
    return { ms: performance.now() - start, result };
  };

  globalThis.gc();
  const [rssBefore, peakBefore] = [process.memoryUsage.rss(), process.resourceUsage().maxRSS];
  const first = await timeRun();
  // If building the input set the peak RSS, the current RSS is the best available estimate.
  const newPeak = process.resourceUsage().maxRSS;
  const bytes = Math.max(0, (newPeak > peakBefore ? newPeak * 1024 : process.memoryUsage.rss()) - rssBefore);

  // A first run of several seconds is not repeated, because JIT warm-up is a negligible part of it.
  const times = first.ms > 3 * MIN_DURATION_MS ? [first.ms] : [];
  for (
    let elapsedMs = 0;
    first.ms <= 3 * MIN_DURATION_MS && (times.length < 3 || elapsedMs < MIN_DURATION_MS);
    elapsedMs += times.at(-1)
  )
    times.push((await timeRun()).ms);
  return { ms: computeMedian(times), firstMs: first.ms, bytes, summary: job.summarize(first.result) };
}

/**
 * Times each implementation of each job on the same input, and asserts that their results are equal. Call it once per file.
 *
 * A job is `{ name, createInput(), summarize(result), implementations }`; the summaries are compared. An implementation is
 * `{ name, run(input), target? }`. The first is Partition Lab's, and `target` is its expected speedup over another.
 * Each runs in a child process that re-executes the calling file, so that none inherits a heap or JIT-compiled code.
 */
export async function compareImplementations(jobs) {
  if (process.env.BENCH_CASE) {
    const [jobIndex, implementationIndex] = JSON.parse(process.env.BENCH_CASE);
    return console.log(
      JSON.stringify(await measureImplementation(jobs[jobIndex], jobs[jobIndex].implementations[implementationIndex])),
    );
  }
  const printRow = (name, cells, note = "") =>
    console.log(`${name.padEnd(44)}${cells.map((cell) => cell.padStart(12)).join("")}  ${note}`.trimEnd());
  printRow("", ["median", "first run", "memory", "speedup"]);
  jobs.forEach((job, jobIndex) => {
    console.log(job.name);
    let reference;
    job.implementations.forEach(({ name, target }, implementationIndex) => {
      const env = { ...process.env, BENCH_CASE: JSON.stringify([jobIndex, implementationIndex]) };
      const measurement = JSON.parse(execFileSync(process.execPath, ["--expose-gc", process.argv[1]], { env }));
      reference ??= measurement;
      assert.deepEqual(measurement.summary, reference.summary, `${name} disagrees on "${job.name}"`);
      const ratio = measurement.ms / reference.ms;
      const cells = [
        `${measurement.ms.toFixed(1)} ms`,
        `${measurement.firstMs.toFixed(1)} ms`,
        `${Math.round(measurement.bytes / 2 ** 20)} MB`,
      ];
      printRow(
        `  ${name}`,
        [...cells, implementationIndex > 0 ? `${ratio.toFixed(1)}x` : ""],
        target && formatTarget(ratio >= target, `${target}x`),
      );
    });
  });
}
