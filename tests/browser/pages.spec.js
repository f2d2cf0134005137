// What must hold for every page of the site.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { DIST } from "../support/site.js";
import { loadAllFigures, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const PAGES = readdirSync(DIST).filter((file) => file.endsWith(".html"));
const readText = (file) => readFileSync(join(DIST, file), "utf8");

/**
 * Returns the gzipped kB that `file` may download until its first figure is ready: its budget, or about its present
 * size if it misses that budget. `make bench` reports every page against its budget.
 */
function getDownloadLimit(file) {
  if (file === "index.html") return 345;
  return readText(file).includes("course.js") ? 505 : 480;
}

/** Returns the gzipped kB of `file` and of every request that started before `window.firstReadyTime`, if that is set. */
async function measureDownload(page, site, file) {
  await page.waitForLoadState("networkidle");
  const urls = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter((entry) => entry.startTime < (window.firstReadyTime ?? Infinity))
      .map((entry) => entry.name),
  );
  const paths = [file, ...urls.map((url) => url.slice(site.url.length))];
  return paths.reduce((bytes, path) => bytes + gzipSync(readFileSync(join(DIST, path))).length, 0) / 1000;
}

for (const file of PAGES) {
  test(`${file} is within its download limit, fits 360 px and passes axe in both themes`, async ({ page, site }) => {
    await page.addInitScript(() =>
      addEventListener("partition-lab-ready", () => (window.firstReadyTime ??= performance.now()), { capture: true }),
    );
    await page.goto(file);
    const firstFigure = page.locator("partition-lab").first();
    if (await firstFigure.count()) await expect(firstFigure).toHaveAttribute("ready");
    expect(await measureDownload(page, site, file)).toBeLessThanOrEqual(getDownloadLimit(file));

    await loadAllFigures(page);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expectAccessible(page);
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: "dark" });
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);
  });
}

test("a lesson opened from index.html transfers at most 50 kB", async ({ page }) => {
  const prefetches = ["course_bg.wasm", "course.js"].map((file) =>
    page.waitForEvent("requestfinished", (request) => request.url().endsWith(`bundles/${file}`)),
  );
  await page.goto("index.html");
  await Promise.all(prefetches);
  await page.goto("logs.html");
  await waitForFigure(page);
  const transferredBytes = await page.evaluate(() =>
    performance.getEntries().reduce((bytes, entry) => bytes + (entry.transferSize ?? 0), 0),
  );
  expect(transferredBytes).toBeLessThanOrEqual(50_000);
});

test("every internal link has an existing target", () => {
  const brokenLinks = PAGES.flatMap((file) =>
    [...readText(file).matchAll(/ (?:href|src)="(?!https?:)([^"#?]*)(?:\?[^"#]*)?(?:#([^"]*))?"/g)]
      .filter(([, path, anchor]) => {
        if (!existsSync(join(DIST, path))) return true;
        return anchor && !anchor.includes("=") && !readText(path || file).includes(` id="${anchor}"`);
      })
      .map(([link]) => `${file}:${link}`),
  );
  expect(brokenLinks).toEqual([]);
});

test("every page has its own title and description", () => {
  for (const pattern of [/<title>(.+?)<\/title>/, /<meta name="description" content="([^"]+)">/]) {
    expect(new Set(PAGES.map((file) => readText(file).match(pattern)[1])).size).toBe(PAGES.length);
  }
});

test("every sheet survives being read back as text, as the element and its pictures need", async ({ page }) => {
  await page.goto("frame.html");
  const sheets = readdirSync(DIST)
    .filter((file) => file.endsWith(".css"))
    .map(readText);
  const lossySelectors = await page.evaluate(async (texts) => {
    const { serializeSheet } = await import("./element/load.js");
    const sheet = new CSSStyleSheet();
    return texts.flatMap(
      (text) => (
        sheet.replaceSync(text),
        serializeSheet(sheet)
          .split("\n")
          .filter((rule) => rule.includes(": ;"))
          .map((rule) => rule.split("{")[0])
      ),
    );
  }, sheets);
  expect(lossySelectors).toEqual([]);
});
