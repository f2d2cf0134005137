// The latency of a mock interview on its page: from a click until the result is laid out.

import { chromium } from "@playwright/test";

import { CHROMIUM, serveSite } from "../support/site.js";
import { printMetric } from "./harness.js";

const SESSION_COUNT = 30;

/** Runs in the page. Plays one session for each seed, and returns the latencies in ms. */
async function playSessions(figure, { name, sessionCount }) {
  const root = figure.shadowRoot;
  const findButton = (text) => [...root.querySelectorAll("button")].find((item) => item.textContent.includes(text));
  const measureRender = async (trigger) => {
    await new Promise((resolve) => setTimeout(resolve));
    const rendered = Promise.withResolvers();
    const observer = new MutationObserver(rendered.resolve);
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    const start = performance.now();
    trigger();
    await rendered.promise;
    figure.getBoundingClientRect();
    observer.disconnect();
    return performance.now() - start;
  };
  const clickButton = (text) => measureRender(() => findButton(text).click());

  const latencies = { start: [], answer: [], undo: [] };
  for (let seed = 0; seed < sessionCount; seed++) {
    const attributes = Object.entries({ name, seed, answers: "" });
    latencies.start.push(await measureRender(() => attributes.forEach((entry) => figure.setAttribute(...entry))));
    await clickButton("Skip to the choices");
    // The seed shuffles the options, so always selecting the first gives each session a different path.
    while (!root.querySelector(".pr-verdict")) {
      const options = [...root.querySelectorAll(".pr-option")];
      const isPlan = findButton("Run my plan") !== undefined;
      const stepCount = isPlan ? Number(root.textContent.match(/Pick up to (\d+) steps/)[1]) : 0;
      for (const step of options.slice(0, stepCount)) await measureRender(() => step.click());
      latencies.answer.push(await (isPlan ? clickButton("Run my plan") : measureRender(() => options[0].click())));
    }
    // An undo replays every earlier answer, so the last one is the slowest.
    latencies.undo.push(await clickButton("Take back my last answer"));
  }
  return latencies;
}

const [site, browser] = await Promise.all([serveSite(), chromium.launch(CHROMIUM)]);
for (const name of ["grow", "stale", "design", "behind"]) {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.goto(`${site.url}interview.html`);
  const figure = page.locator('partition-lab[figure="interview"][ready]');
  const { start, answer, undo } = await figure.evaluate(playSessions, { name, sessionCount: SESSION_COUNT });
  printMetric(`starting “${name}”, which parses its script`, start[0], "ms", { atMost: 50 });
  printMetric(`  the slowest answer of ${SESSION_COUNT} sessions`, Math.max(...answer), "ms", { atMost: 50 });
  printMetric("  the slowest undo", Math.max(...undo), "ms", { atMost: 50 });
  await page.close();
}
await browser.close();
site.close();
