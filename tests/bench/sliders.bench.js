// Slider latency in Chromium: each slider's value is changed once per animation frame.

import { chromium } from "@playwright/test";

import { CHROMIUM, serveSite } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";

const FRAME_MS = 16.7;
const TASK_MS = 50;
const createRange = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** Runs in the page. Sets the slider with `label` to each of `values`, and times each change until layout. */
async function dragSlider(figure, { label, values }) {
  const tasks = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const waitUntilIdle = async () => {
    do await waitForFrame();
    while (
      [...document.querySelectorAll("partition-lab")].some(({ shadowRoot }) => shadowRoot.querySelector("[aria-busy]"))
    );
  };
  observer.observe({ type: "longtask" });
  await waitUntilIdle();

  const input = figure.shadowRoot.querySelector(`input[aria-label="${label}"]`);
  const times = [];
  let onRender;
  new MutationObserver(() => onRender()).observe(input, { attributeFilter: ["aria-valuetext"] });
  for (const value of values) {
    await waitForFrame();
    const start = performance.now();
    const rendered = new Promise((resolve) => (onRender = resolve));
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    await rendered;
    figure.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  await waitUntilIdle();
  return { times, longTasks: [...tasks, ...observer.takeRecords()].length };
}

using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);
const millionKeysUrl = "hashing.html#v=1&remap.keys=1000000";
const [lineageUrl, stepSequence] = ["sandbox-ranges.html#v=1&preset=ranges-largest", [7, 6, 5, 4, 5, 6, 7, 8, 1, 8]];
for (const [name, url, id, label, values, atMost] of [
  ["remap, 1 million keys, from 6", millionKeysUrl, "remap", "Partitions after", createRange(1, 66), FRAME_MS],
  [
    "remap, 1 million keys, from 31: the most ribbons",
    `${millionKeysUrl}&remap.from=31`,
    "remap",
    "Partitions after",
    createRange(25, 40),
    FRAME_MS,
  ],
  [
    "remap, 1 million skewed keys, from 9,999",
    `${millionKeysUrl}&remap.traffic=skewed&remap.from=9999`,
    "remap",
    "Partitions after",
    createRange(1, 66),
    FRAME_MS,
  ],
  ["counts, the old count", "hashing.html", "counts", "Partitions before", createRange(1, 40), TASK_MS],
  ["hashing", "hashing.html", "hashing", "Partitions after", createRange(8, 48), TASK_MS],
  ["scoreboard", "repairs.html", "score", "Partitions after", createRange(7, 48), TASK_MS],
  ["a repair, its steps", "repairs.html#v=1&fix=wait", "repair", "Step", [2, 3, 4, 5, 6, 7, 6, 5, 1], FRAME_MS],
  ["a repair, its count", "repairs.html#v=1&fix=wait", "repair", "Partitions after", createRange(7, 48), TASK_MS],
  ["a lineage of over 256 ranges, its first 10 steps", lineageUrl, "ranges", "Step", stepSequence, FRAME_MS],
  ["the same, 100 steps", lineageUrl, "ranges", "Step", Array(10).fill(stepSequence).flat(), FRAME_MS],
]) {
  const page = await browser.newPage();
  await page.goto(site.url + url);
  await page.locator(`#${id}`).scrollIntoViewIfNeeded();
  const { times, longTasks } = await page.locator(`#${id}[ready]`).evaluate(dragSlider, { label, values });
  console.log(name);
  printMetric("median move", computeMedian(times), "ms", { atMost });
  printMetric("slowest move", Math.max(...times), "ms", { atMost: TASK_MS });
  printMetric(`tasks over ${TASK_MS} ms, work in slices included`, longTasks, "", { atMost: 0 });
  await page.close();
}
