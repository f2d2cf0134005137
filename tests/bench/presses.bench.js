// Time from an input event to layout: every step and button of every lesson, drills, and pasted text.

import { chromium } from "@playwright/test";

import { init, partitionFor } from "../../dist/api.js";
import { CHROMIUM, listLessonPages, serveSite } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";

await init();
using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);

/** Opens `file`, defines `window.timeAction`, and evaluates `callback` on each match of `selector`. Returns the times in ms. */
async function measureFigures(file, selector, callback, input) {
  const page = await browser.newPage();
  await page.goto(site.url + file);
  await page.evaluate(async () => {
    await customElements.whenDefined("partition-lab");
    window.timeAction = async (figure, action) => {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const rendered = new Promise((resolve) => {
        new MutationObserver(resolve).observe(figure.shadowRoot, {
          subtree: true,
          childList: true,
          attributes: true,
          characterData: true,
        });
        // Resolves even if `action` causes no DOM mutation.
        setTimeout(resolve);
      });
      const start = performance.now();
      await Promise.all([action(), rendered]);
      figure.getBoundingClientRect();
      return performance.now() - start;
    };
  });
  const times = [];
  for (const figure of await page.locator(selector).all()) {
    await figure.scrollIntoViewIfNeeded();
    await figure.evaluate((element) => element.load());
    times.push(...(await figure.evaluate(callback, input)));
  }
  await page.close();
  return times;
}

function printLatencies(name, times) {
  printMetric(`${name}: median of ${times.length}`, computeMedian(times), "ms", { atMost: 16.7 });
  printMetric("  slowest", Math.max(...times), "ms", { atMost: 50 });
}

const lessons = listLessonPages();
const lessonTimes = [];
for (const file of lessons) {
  const times = await measureFigures(file, 'partition-lab[src^="scenarios/lessons/"]', async (figure) => {
    const times = [];
    while (figure.state.number < figure.state.total) times.push(await window.timeAction(figure, () => figure.next()));
    for (const button of figure.shadowRoot.querySelectorAll(".pl-actions button"))
      times.push(await window.timeAction(figure, () => button.click()));
    return times;
  });
  lessonTimes.push(...times);
}
printLatencies(`a step or a button, in ${lessons.length} lessons`, lessonTimes);

const drillTimes = await measureFigures("interview.html", '[figure="drill"]', async (figure) => {
  const [times, select] = [[], figure.shadowRoot.querySelector("select")];
  for (const kind of [...select.options].map(({ value }) => value)) {
    times.push(
      await window.timeAction(figure, () =>
        Object.assign(select, { value: kind }).dispatchEvent(new Event("change", { bubbles: true })),
      ),
    );
    times.push(await window.timeAction(figure, () => figure.shadowRoot.querySelector(".pr-option").click()));
  }
  return times;
});
printLatencies("asking or answering a drill", drillTimes);

const generateOffsets = (length) =>
  Array.from({ length }, (_, index) => `orders:${index}:${(index * 7919) % 100_000}\n`).join("");
const formatRecord = (_, index) =>
  `${partitionFor({ key: `item-${index}`, partitions: 12 })}\t${index}\t${`item-${index}`.length}\titem-${index}\t9\n`;
const generateDump = (length) => Array.from({ length }, formatRecord).join("");
for (const [name, text] of [
  ["the offsets of 100 partitions", generateOffsets(100)],
  ["the offsets of 1,000 partitions", generateOffsets(1000)],
  ["a dump of 1,000 records", generateDump(1000)],
  ["a dump of 10,000 records", generateDump(10_000)],
]) {
  const [ms] = await measureFigures(
    "check.html",
    "partition-lab",
    async (figure, value) => {
      const textarea = figure.shadowRoot.querySelector("textarea");
      return [
        await window.timeAction(figure, () =>
          Object.assign(textarea, { value }).dispatchEvent(new Event("input", { bubbles: true })),
        ),
      ];
    },
    text,
  );
  printMetric(`pasting ${name}`, ms, "ms");
}
