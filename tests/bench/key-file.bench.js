// Loads key files of two sizes through the file input of check.html: elapsed time, longest task and worker memory.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdtempDisposableSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { CHROMIUM, serveSite } from "../support/site.js";
import { printMetric } from "./harness.js";
import { traceTasks } from "./tasks.js";

using directory = mkdtempDisposableSync(join(tmpdir(), "partition-lab-"));
const path = join(directory.path, "keys.csv");
using site = await serveSite();
await using browser = await chromium.launch(CHROMIUM);

function writeKeyFile(count, { header = "", formatRow, encoding = "utf8" }) {
  writeFileSync(path, header, encoding);
  for (let start = 0; start < count; start += 100_000) {
    appendFileSync(path, Array.from({ length: 100_000 }, (_, index) => formatRow(start + index)).join(""), encoding);
  }
}

async function openPage() {
  const page = await browser.newPage();
  await page.goto(`${site.url}check.html`);
  const figure = page.locator("partition-lab[ready]");
  await figure.getByLabel("Partitions now").fill("12");
  await figure.getByLabel("Partitions you want").fill("18");
  const timeUntilText = async (action, expectedText) => {
    const start = performance.now();
    await action();
    await figure.evaluate(async ({ shadowRoot }, expectedText) => {
      while (!shadowRoot.textContent.includes(expectedText)) await new Promise((resolve) => setTimeout(resolve, 10));
    }, expectedText);
    return performance.now() - start;
  };
  return { page, figure, timeUntilText, selectFile: () => figure.getByLabel("Choose a key file").setInputFiles(path) };
}

const FILE_FORMATS = {
  UUIDs: { formatRow: () => `${randomUUID()}\n` },
  "CSV rows in UTF-16": {
    header: "\ufeffKey;Count\r\n",
    formatRow: (index) => `"id-${index}";${1 + (index % 9)}\r\n`,
    encoding: "utf16le",
  },
};

for (const [name, file] of Object.entries(FILE_FORMATS)) {
  for (const count of [1e6, 1e7]) {
    writeKeyFile(count, file);
    const { page, figure, timeUntilText, selectFile } = await openPage();
    const reportLongestTask = await traceTasks(browser, page);
    const elapsedMs = await timeUntilText(selectFile, `of your ${count.toLocaleString("en")} keys`);
    printMetric(
      `${count / 1e6} million ${name} (${Math.round(statSync(path).size / 2 ** 20)} MB), to the forecast`,
      elapsedMs,
      "ms",
    );
    printMetric(
      "  another count and its neighbours",
      await timeUntilText(() => figure.getByLabel("Partitions you want").fill("24"), "to 24 partitions moves"),
      "ms",
    );
    await reportLongestTask();
    const memoryBytes = await page
      .workers()[0]
      .evaluate(
        async (url) => (await (await import(url)).default()).memory.buffer.byteLength,
        `${site.url}bundles/keys.js`,
      );
    printMetric("  wasm memory of the worker", memoryBytes / 2 ** 20, "MB");
    await page.close();
  }
}

truncateSync(path, 2 ** 29 + 1);
const { page, timeUntilText, selectFile } = await openPage();
printMetric("a file over 512 MB, to the error message", await timeUntilText(selectFile, "It is too large"), "ms");
assert.deepEqual(page.workers(), []);
