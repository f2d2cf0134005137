// Typing and double-click cases for the incident, run in Chromium by incident.spec.js and in Firefox by firefox.spec.js.
// They use only the methods that a Playwright page and a Puppeteer page have in common.

import { setTimeout as sleep } from "node:timers/promises";

import { expect } from "./fixtures.js";

const [FROM, TO, KEY] = ["From partitions", "To partitions", "Key to follow"];

/** Returns the functions with which a case operates the incident in `page`. */
export function createDriver(page, siteUrl) {
  const getSnapshot = () =>
    page.evaluate(() => {
      const { state, shadowRoot } = document.querySelector("partition-lab");
      const fields = [...shadowRoot.querySelectorAll('input[type="text"]')];
      return {
        step: state?.step,
        hash: location.hash,
        values: fields.map((field) => field.value),
        focus: shadowRoot?.activeElement?.ariaLabel,
        caption: shadowRoot.querySelector(".pl-caption")?.textContent,
        prompt: shadowRoot.querySelector(".pl-prompt")?.textContent,
        alert: shadowRoot.querySelector('[role="alert"]')?.textContent ?? null,
        dialog: shadowRoot.querySelector('[role="dialog"]')?.ariaLabel ?? null,
        isRunning: Boolean(shadowRoot.querySelector("[data-running]")),
        runs: window.runs,
      };
    });

  /** Clicks the control whose label or text is `name`. */
  async function clickControl(name, count = 1) {
    const { x, y } = await page.evaluate((name) => {
      const controls = document.querySelector("partition-lab").shadowRoot.querySelectorAll("button, input");
      const control = [...controls].find((item) => (item.ariaLabel || item.title || item.textContent) === name);
      if (!control) throw new Error(`no control is named “${name}”`);
      const { x, y, width, height } = control.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, name);
    // Puppeteer reads `count`, and Playwright reads `clickCount`.
    await page.mouse.click(x, y, "getByRole" in page ? { clickCount: count } : { count });
  }

  return {
    clickControl,
    getSnapshot,
    expectSnapshot: (expected) => expect.poll(getSnapshot).toMatchObject(expected),

    /** Loads the page. The snapshot's `runs` then lists each different set of counts and key that the figure runs. */
    async openPage(hash = "") {
      await page.goto("about:blank");
      await page.goto(`${siteUrl}index.html${hash}`);
      await page.waitForSelector("partition-lab[ready]");
      await page.evaluate(() => {
        window.runs = [];
        document.addEventListener("partition-lab-change", ({ detail: { settings } }) => {
          const run = `${settings.from ?? 6} to ${settings.to ?? 24}, ${settings.key ?? "listing-42"}`;
          if (run !== window.runs.at(-1)) window.runs.push(run);
        });
      });
    },

    /** Focuses the field `name`, with the caret at the end. */
    async focusField(name) {
      await clickControl(name);
      await page.keyboard.press("End");
    },

    /** Presses each of `keys`, and waits `pauseMs` after each but the last. */
    async pressKeys(keys, pauseMs = 0) {
      for (const [index, key] of [...keys].entries()) {
        if (index) await sleep(pauseMs);
        await page.keyboard.press(key);
      }
    },
  };
}

const parseCount = (text) => Number(text.replaceAll(",", ""));
const repeatBackspace = (count) => Array(count).fill("Backspace");

export const INPUT_CASES = {
  async "a count typed at 250 ms a key applies without Enter, and keeps the focus"(driver) {
    await driver.openPage("#step=moved&from=12");
    await driver.focusField(TO);
    await driver.pressKeys([...repeatBackspace(2), "1", "8"], 250);
    await driver.expectSnapshot({
      values: ["12", "18", "listing-42"],
      focus: TO,
      alert: null,
      hash: "#v=1&step=moved&from=12&to=18",
      caption: expect.stringContaining("divided by 18"),
      runs: ["12 to 18, listing-42"],
    });
  },

  async "a key typed a second after the field is cleared is followed whole"(driver) {
    await driver.openPage("#step=key");
    await driver.focusField(KEY);
    await driver.pressKeys(repeatBackspace("listing-42".length));
    await sleep(1000);
    await driver.pressKeys("order-7", 100);
    await driver.expectSnapshot({
      values: ["6", "24", "order-7"],
      focus: KEY,
      alert: null,
      caption: expect.stringContaining("The hash of order-7 picks"),
      runs: ["6 to 24, order-7"],
    });
  },

  async "a half-typed count does not remain as the run"(driver) {
    await driver.openPage("#v=1&step=moved");
    await driver.focusField(FROM);
    await driver.pressKeys(["Backspace", "3", "0"], 700);
    const rejected = { values: ["30", "24", "listing-42"], focus: FROM, hash: "#v=1&step=moved" };
    await driver.expectSnapshot({ ...rejected, alert: expect.stringContaining("30") });

    // After a longer pause the 3 is previewed, and the invalid 30 reverts it.
    await driver.pressKeys(["Backspace"]);
    await driver.expectSnapshot({ alert: null, hash: "#v=1&step=moved&from=3" });
    await driver.pressKeys(["0"]);
    await driver.expectSnapshot({ ...rejected, alert: expect.stringContaining("30") });

    await driver.focusField(TO);
    await driver.pressKeys([...repeatBackspace(2), "6", "0", "Enter"], 100);
    await driver.expectSnapshot({ alert: null, hash: "#v=1&step=moved&from=30&to=60" });
  },

  async "traffic continues while a count is retyped, and the error clears"(driver) {
    await driver.openPage();
    await driver.focusField(TO);
    await driver.pressKeys(repeatBackspace(2), 100);
    await driver.expectSnapshot({ alert: expect.stringContaining(TO), focus: TO, isRunning: true });
    await driver.pressKeys(["1", "2"], 1000);
    await driver.expectSnapshot({ hash: "#v=1&to=12", alert: null, focus: TO, isRunning: true });
  },

  async "a double click acts once on a button that the first click replaces"(driver) {
    await driver.openPage();
    await driver.clickControl("Pause", 2);
    await driver.expectSnapshot({ step: "running", isRunning: false });
    await driver.clickControl("Busy? Grow to 24 partitions", 2);
    await driver.expectSnapshot({ step: "mystery", dialog: null });

    await driver.openPage("#step=resize");
    await driver.clickControl("51–80%", 2);
    await driver.expectSnapshot({ step: "moved", caption: expect.stringMatching(/^Right\./) });

    await driver.clickControl("Inspect the keys in Search index", 2);
    await driver.expectSnapshot({ dialog: "Key", hash: "#v=1&step=moved" });
    await driver.clickControl("Close", 2);
    await driver.expectSnapshot({ dialog: null, hash: "#v=1&step=moved" });
  },

  async "a double click on Next advances two steps"(driver) {
    await driver.openPage("#step=key");
    await driver.clickControl("Next", 2);
    await driver.expectSnapshot({ step: "versions" });
  },

  async "a key whose offset rises is not said to have been rejected"(driver) {
    await driver.openPage("#v=1&step=refused&from=12&to=18&client=librdkafka&key=order-3");
    const { caption } = await driver.getSnapshot();
    const [offset, oldOffset] = caption.match(/Offset (\d+) beats (\d+), so the write is accepted/).slice(1);
    expect(Number(offset)).toBeGreaterThan(Number(oldOffset));
    await driver.clickControl("Next");
    await driver.clickControl("Next");
    await expectLookupVerdict(driver, { hasFallen: false });
  },

  async "an offset is said to have fallen only if the lookups show it"(driver) {
    await driver.openPage("#v=1&step=plot&from=48&to=50");
    await expectLookupVerdict(driver, { hasFallen: true });
    await driver.openPage("#v=1&step=plot&key=item-1");
    await expectLookupVerdict(driver, { hasFallen: false });
  },
};

/** Runs both lookups of the step `evidence`, and checks their values and the caption against `hasFallen`. */
async function expectLookupVerdict(driver, { hasFallen }) {
  await driver.expectSnapshot({ step: "evidence" });
  await driver.clickControl("Ask Kafka");
  await driver.clickControl("Ask the index");
  const verdict = hasFallen ? /^The key’s newest offset is below/ : /^They match\. This one is healthy/;
  await driver.expectSnapshot({ caption: expect.stringMatching(verdict) });
  const [offset, version] = (await driver.getSnapshot()).prompt.match(/\d[\d,]*/g).map(parseCount);
  if (hasFallen) expect(offset).toBeLessThan(version);
  else expect(offset).toBe(version);
}
