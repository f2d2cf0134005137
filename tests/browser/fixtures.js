// `test` serves the built site as `baseURL`, and fails on any console error or uncaught exception.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { serveBlog } from "../support/blog.js";
import { DIST, serveSite } from "../support/site.js";

export { expect };

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site.url),
  /** A second origin. `blog.scriptTag` is the tag that loads the element from the site. */
  blog: async ({ site }, use) => {
    const blog = await serveBlog();
    await use({ ...blog, scriptTag: `<script type="module" src="${site.url}partition-lab.js"></script>` });
    blog.close();
  },
  /** Collected error messages. A test that expects an error must remove it from this array. */
  errors: [
    async ({ context }, use) => {
      const errors = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(String(error.error())));
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

/** Scrolls to the first match of `selector`, waits for its `ready` attribute, and returns its locator. */
export async function waitForFigure(page, selector = "partition-lab") {
  const figure = page.locator(selector).first();
  await figure.scrollIntoViewIfNeeded();
  await expect(figure).toHaveAttribute("ready");
  return figure;
}

/** Loads every figure on `page`, including those outside the viewport. */
export function loadAllFigures(page) {
  return page.evaluate(async () => {
    await customElements.whenDefined("partition-lab");
    await Promise.all([...document.querySelectorAll("partition-lab")].map((figure) => figure.load()));
  });
}

export function getButton(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export async function expectNoSidewaysScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth)).toBe(
    0,
  );
}

/** Runs axe on the page, or on the elements that match `selector`. */
export async function expectAccessible(page, selector) {
  const axe = new AxeBuilder({ page }).options({ preload: false }).setLegacyMode();
  const { violations } = await (selector ? axe.include(selector) : axe).analyze();
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
    ),
  ).toEqual([]);
}

/** Records the requests of `page` to `site`. Returns a function that gives their total gzip size in kB. */
export function trackDownloadSize(page, site) {
  const files = [];
  page.on(
    "request",
    (request) => request.url().startsWith(site.url) && files.push(request.url().slice(site.url.length).split("#")[0]),
  );
  return () =>
    files.reduce((bytes, file) => bytes + gzipSync(readFileSync(join(DIST, file || "index.html"))).length, 0) / 1000;
}
