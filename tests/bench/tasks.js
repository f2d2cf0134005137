// Measures a page's longest main-thread task from a Chromium trace.

import assert from "node:assert/strict";

import { printMetric } from "./harness.js";

/**
 * Starts tracing. Returns a function that stops it and prints the longest task in wall-clock time and in CPU time.
 * Other threads and processes do not affect the CPU time.
 */
export async function traceTasks(browser, page) {
  await browser.startTracing(page, { categories: ["toplevel"] });
  return async () => {
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const mainThreadIds = new Set(
      traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid),
    );
    const tasks = traceEvents.filter(({ name, tid }) => name.endsWith("RunTask") && mainThreadIds.has(tid));
    assert.notEqual(tasks.length, 0);
    const getLongestMs = (field) => tasks.reduce((maximum, task) => Math.max(maximum, task[field] ?? 0), 0) / 1000;
    printMetric("  longest task on the page", getLongestMs("dur"), "ms", { atMost: 50 });
    printMetric("    in CPU time", getLongestMs("tdur"), "ms");
  };
}
