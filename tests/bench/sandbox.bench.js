// Importing, stepping and seeking in the largest rendered simulations: 256 replicated partitions and a consumer group.

import { readFileSync } from "node:fs";

import { chromium } from "@playwright/test";

import { CHROMIUM, serveSite } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";
import { traceTasks } from "./tasks.js";

/** Returns a scenario of `length` commands that alternates two seconds of traffic with the next item of `changes`. */
const createScenario = ({ brokers, consumers, length, rate, changes, keys = 5000, speed = Math.ceil(rate / 256) }) => ({
  version: 1,
  brokers,
  partitions: 256,
  groups: [{ consumers, speed }],
  follow: "item-1",
  commands: Array.from({ length }, (_, index) =>
    index % 2 ? changes[(index >> 1) % changes.length] : { op: "traffic", seconds: 2, rate, keys, hotPercent: 5 },
  ),
});
const failures = [
  { op: "crashBroker", broker: 2 },
  { op: "crashConsumer" },
  { op: "startBroker", broker: 2 },
  { op: "join" },
];
const SCENARIOS = [
  [
    "the preset: 32 consumers, 32,000 records",
    JSON.parse(readFileSync(new URL("../../dist/scenarios/presets/largest.json", import.meta.url))),
  ],
  [
    "256 consumers, 200 commands, 200,000 records",
    createScenario({ brokers: 6, consumers: 256, length: 200, rate: 1000, changes: failures }),
  ],
  [
    "5 million records in 100 commands",
    createScenario({ brokers: 6, consumers: 256, length: 100, rate: 50_000, changes: failures }),
  ],
  [
    "5 million records in 40 commands that cannot be sliced",
    {
      ...createScenario({ brokers: 6, consumers: 256, length: 0, rate: 1 }),
      commands: Array(20)
        .fill([{ op: "rounds", keys: 5000, count: 50 }, { op: "consume" }])
        .flat(),
    },
  ],
  [
    "300 consumers, 9 brokers, 5,000 commands, 10 million records",
    createScenario({
      brokers: 9,
      consumers: 300,
      length: 5000,
      rate: 2000,
      keys: 2000,
      speed: 4,
      changes: [{ op: "leave" }, { op: "join" }],
    }),
  ],
];

using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);
for (const [name, scenario] of SCENARIOS) {
  const page = await browser.newPage();
  await page.goto(`${site.url}sandbox.html`);
  const figure = page.locator("partition-lab[ready]");
  await figure.scrollIntoViewIfNeeded();

  let reportLongestTask = await traceTasks(browser, page);
  const start = performance.now();
  await figure
    .locator("[type=file]")
    .setInputFiles({ name: "run.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(scenario)) });
  await page.waitForFunction(
    (steps) => document.querySelector("partition-lab").state.total === steps,
    scenario.commands.length + 1,
    { polling: 50, timeout: 120_000 },
  );
  console.log(`sandbox, ${name}`);
  printMetric("import", performance.now() - start, "ms");
  await reportLongestTask();

  reportLongestTask = await traceTasks(browser, page);
  const { steps, seeks } = await figure.evaluate(async (element) => {
    const [steps, seeks] = [[], []];
    const waitForIdle = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (const tab of element.shadowRoot.querySelectorAll(".pl-tabs button")) {
      await waitForIdle();
      tab.click();
      for (let iteration = 0; iteration < 24; iteration++) {
        await waitForIdle();
        const start = performance.now();
        await (iteration % 3 ? element.next() : element.seek(1 + ((seeks.length * 1237) % element.state.total)));
        element.getBoundingClientRect();
        (iteration % 3 ? steps : seeks).push(performance.now() - start);
      }
    }
    return { steps, seeks };
  });
  printMetric("a step, with layout", computeMedian(steps), "ms", { atMost: 16.7 });
  printMetric("  slowest", Math.max(...steps), "ms", { atMost: 50 });
  printMetric("a far seek, with layout", computeMedian(seeks), "ms", { atMost: 16.7 });
  printMetric("  slowest, over as many tasks as it takes", Math.max(...seeks), "ms", { atMost: 50 });
  await reportLongestTask();
  await page.close();
}
