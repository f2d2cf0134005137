// The element embedded in a third-party page: seek time, replay time, and memory retained after unmounting.

import { chromium } from "@playwright/test";

import { serveBlog } from "../support/blog.js";
import { CHROMIUM, serveSite } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";

using blog = await serveBlog();
using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);
const page = await browser.newPage({ reducedMotion: "reduce" });
await page.goto(
  blog.servePost(`<script type="module" src="${site.url}partition-lab.js"></script><partition-lab></partition-lab>`),
);
const figure = page.locator("partition-lab[ready]");

for (const [from, to] of [
  [6, 24],
  [200, 256],
]) {
  const { seeks, replays } = await figure.evaluate(
    async (element, [from, to]) => {
      const timeAction = async (action) => {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        await action();
        element.getBoundingClientRect();
        return performance.now() - start;
      };
      const [seeks, replays] = [[], []];
      for (let index = 10; index >= 0; index--) {
        const replay = () => {
          element.setAttribute("from", from - (index % 2));
          element.setAttribute("to", to);
          return element.seek("new-home");
        };
        replays.push(await timeAction(replay));
      }
      for (let index = 0; index < 75; index++)
        seeks.push(await timeAction(() => element.seek(1 + ((index * 7) % element.state.total))));
      return { seeks, replays };
    },
    [from, to],
  );
  printMetric(`incident, ${from} to ${to}: seek and lay out, median`, computeMedian(seeks), "ms", { atMost: 16 });
  printMetric("  slowest", Math.max(...seeks), "ms", { atMost: 50 });
  printMetric("  replay the whole story with a new count, median", computeMedian(replays), "ms", { atMost: 50 });
}

const devtools = await page.context().newCDPSession(page);
async function measureMemory() {
  for (let pass = 0; pass < 3; pass++) await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await devtools.send("Runtime.getHeapUsage");
  const wasmBytes = await page.evaluate(
    async (url) => (await (await import(url)).default()).memory.buffer.byteLength,
    `${site.url}bundles/incident.js`,
  );
  return usedSize + embedderHeapUsedSize + wasmBytes;
}
const timeMountCycles = (cycleCount) =>
  page.evaluate(async (cycleCount) => {
    const start = performance.now();
    for (let index = 0; index < cycleCount; index++) {
      const element = document.body.appendChild(document.createElement("partition-lab"));
      await element.load();
      element.remove();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return (performance.now() - start) / cycleCount;
  }, cycleCount);

await timeMountCycles(50);
const bytesBefore = await measureMemory();
printMetric("mount and unmount, each", await timeMountCycles(500), "ms");
printMetric(
  "memory grown by 500 of those (JavaScript, DOM and wasm)",
  ((await measureMemory()) - bytesBefore) / 1e6,
  "MB",
  {
    atMost: 2,
  },
);
