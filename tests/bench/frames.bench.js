// The scene's frame rate and longest task while records are in flight, with and without CPU throttling.

import { chromium } from "@playwright/test";

import { serveBlog } from "../support/blog.js";
import { CHROMIUM, serveSite } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";

const WARM_UP_MS = 2500;
const DURATION_MS = 4000;

/** About 200 markers are in flight at this rate. */
const BUSY_SCENARIO = {
  version: 1,
  partitions: 24,
  sinks: [{ speed: 1000 }],
  steps: [
    {
      name: "busy",
      title: "Busy",
      show: ["live"],
      commands: [{ op: "traffic", keys: 24, rate: 110, seconds: 9 }],
      say: [{ text: "Records are in flight." }],
    },
  ],
};

/** Runs in the page. Counts the frames, the long tasks and the moving markers over `durationMs`. */
async function observeFrames(figure, durationMs) {
  const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  const [longTasks, markerCounts] = [[], []];
  observer.observe({ type: "longtask" });
  const startMs = await new Promise(requestAnimationFrame);
  let [frameCount, nowMs] = [0, startMs];
  for (; nowMs - startMs < durationMs; frameCount++) {
    nowMs = await new Promise(requestAnimationFrame);
    if (frameCount % 30 > 0) continue;
    const timeMs = Number(figure.shadowRoot.querySelector("[data-time]").dataset.time);
    const markers = [...figure.shadowRoot.querySelectorAll(".pl-marker")];
    markerCounts.push(markers.filter((marker) => Number(marker.dataset.start) <= timeMs).length);
  }
  return { frameRate: (frameCount * 1000) / (nowMs - startMs), longTaskCount: longTasks.length, markerCounts };
}

using blog = await serveBlog();
using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);
const busyUrl = blog.servePost(
  `<script type="module" src="${site.url}partition-lab.js"></script><partition-lab scenario='${JSON.stringify(BUSY_SCENARIO)}'></partition-lab>`,
);

for (const [name, url] of [
  ["the incident on arrival", `${site.url}index.html`],
  ["a busy scenario", busyUrl],
]) {
  // A display of 60 Hz gives slightly less than 60 frames a second.
  for (const [rate, atLeast] of [
    [1, 59],
    [4, 30],
  ]) {
    await using page = await browser.newPage();
    const devtools = await page.context().newCDPSession(page);
    await page.goto(url);
    const figure = page.locator("partition-lab[ready]");
    await figure.waitFor();
    await devtools.send("Emulation.setCPUThrottlingRate", { rate });
    await page.waitForTimeout(WARM_UP_MS);
    const { frameRate, longTaskCount, markerCounts } = await figure.evaluate(observeFrames, DURATION_MS);
    console.log(`${name}, CPU throttled ${rate}x, ${computeMedian(markerCounts)} markers in flight`);
    printMetric("frame rate", frameRate, "fps", { atLeast });
    printMetric("tasks over 50 ms", longTaskCount, "", { atMost: 0 });
  }
}
