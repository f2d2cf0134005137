// Tests the incident and an embed in the system's Firefox. Uses Puppeteer, because Playwright requires a patched Firefox.

import puppeteer from "puppeteer-core";

import { findExecutable } from "../support/site.js";
import { test as base, expect } from "./fixtures.js";
import { STEP_NAMES, waitForMarkerMotion } from "./incident-support.js";
import { INPUT_CASES, createDriver } from "./input-cases.js";

const test = base.extend({
  firefox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const firefox = await puppeteer.launch({
        browser: "firefox",
        executablePath: process.env.FIREFOX ?? findExecutable("firefox-esr", "firefox"),
        timeout: 120_000,
      });
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  page: async ({ firefox, errors }, use) => {
    const page = await firefox.newPage();
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.setViewport({ width: 1280, height: 720 });
    await use(page);
    await page.close();
  },
});

// One worker, so that Firefox starts once.
test.describe.configure({ mode: "default" });

for (const [title, runCase] of Object.entries(INPUT_CASES))
  test(`Firefox: ${title}`, ({ page, site }) => runCase(createDriver(page, site.url)));

for (const [width, height] of [
  [360, 640],
  [1280, 720],
]) {
  test(`Firefox: every step is in view at ${width} x ${height}, at one size`, async ({ page, site }) => {
    const driver = createDriver(page, site.url);
    const getBounds = () => page.$eval("partition-lab", (figure) => figure.getBoundingClientRect().toJSON());
    await page.setViewport({ width, height });
    await driver.openPage();
    const bounds = await getBounds();
    expect(bounds.bottom).toBeLessThanOrEqual(height);
    expect(bounds.right).toBeLessThanOrEqual(width);
    for (const step of STEP_NAMES.slice(1)) {
      await driver.clickControl("Next");
      await driver.expectSnapshot({ step, hash: `#v=1&step=${step}` });
      expect(await getBounds(), `intro of ${step}`).toEqual(bounds);
      await page.$eval("partition-lab", (figure) => figure.call("finish"));
      expect(await getBounds(), `end of ${step}`).toEqual(bounds);
    }
    await driver.expectSnapshot({ caption: expect.stringContaining("the same resize leaves 0 wrong") });
  });
}

test("Firefox: markers move", async ({ page, site }) => {
  await createDriver(page, site.url).openPage();
  expect(await page.$eval("partition-lab", waitForMarkerMotion)).toBeGreaterThan(0);
});

test("Firefox: an embed steps and exports a picture", async ({ page, blog }) => {
  await page.goto(
    blog.servePost(`${blog.scriptTag}<partition-lab figure="incident" to="12" step="resize"></partition-lab>`),
  );
  await page.waitForSelector("partition-lab[ready]");
  const getHeight = () => page.$eval("partition-lab", (figure) => figure.offsetHeight);
  const height = await getHeight();
  await (await page.$("partition-lab >>> .pl-transport .pl-primary")).click();
  expect(await page.$eval("partition-lab >>> .pl-moved-share", (label) => label.textContent)).toBe("50% of keys move");
  expect(await getHeight()).toBe(height);
  expect(await page.$eval("partition-lab", async (figure) => (await figure.picture()).size)).toBeGreaterThan(20_000);
});
