// Download sizes against their budgets, and load times on a throttled connection against a page that fetches only 73 kB.

import { randomBytes } from "node:crypto";
import { cpSync, globSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";

import { serveDirectory } from "../../web/tools/serve.js";
import { CHROMIUM, DIST, listLessonPages, listPages } from "../support/site.js";
import { computeMedian, printMetric } from "./harness.js";

const SLOW_PHONE = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
/** Gzip kB. A page's budget covers the downloads until its first figure is ready. */
const BUDGET_KB = { index: 190, lesson: 360, otherPage: 480, secondPage: 50, allWasm: 1800 };
const LESSON_PAGES = listLessonPages();

using directory = mkdtempDisposableSync(join(tmpdir(), "partition-lab-"));
cpSync(DIST, directory.path, { recursive: true });
for (const [name, contents] of Object.entries({
  "bare.bin": randomBytes(73_000),
  "bare.js": 'await (await fetch("bare.bin")).arrayBuffer(); document.dispatchEvent(new Event("partition-lab-ready"));',
  "bare.html":
    '<!doctype html><link rel="icon" href="data:,"><link rel="preload" href="bare.bin" as="fetch" crossorigin><script type="module" src="bare.js"></script><p>Bare',
}))
  writeFileSync(join(directory.path, name), contents);
using site = await serveDirectory(directory.path);
await using browser = await chromium.launch(CHROMIUM);

const openPage = () => browser.newPage({ viewport: { width: 360, height: 740 } });

/** Loads `file` with an empty cache. `downloadKb` excludes the responses for `cachedUrls`. */
async function measureLoad(file, cachedUrls = []) {
  await using page = await openPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", SLOW_PHONE);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.addInitScript(() => {
    window.readyPromise = new Promise((resolve) =>
      document.addEventListener("partition-lab-ready", () => resolve(performance.now())),
    );
  });
  await page.goto(site.url + file);
  return await page.evaluate(async (cachedUrls) => {
    const readyMs = document.querySelector("partition-lab, [src='bare.js']")
      ? await window.readyPromise
      : performance.now();
    const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")].filter(
      (entry) => entry.responseEnd <= readyMs && !cachedUrls.includes(entry.name),
    );
    return {
      readyMs,
      paintMs: performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
      wasmMs: entries.find((entry) => entry.name.endsWith(".wasm"))?.responseEnd,
      downloadKb: entries.reduce((bytes, entry) => bytes + entry.encodedBodySize, 0) / 1000,
    };
  }, cachedUrls);
}

async function measureMedianLoad(file) {
  const loads = [];
  for (let run = 0; run < 5; run++) loads.push(await measureLoad(file));
  return Object.fromEntries(
    Object.keys(loads[0]).map((name) => [name, computeMedian(loads.map((load) => load[name]))]),
  );
}

/** Returns the URLs that `file` requests without scrolling, prefetches included. */
async function listRequestedUrls(file) {
  await using page = await openPage();
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto(site.url + file);
  await page.locator("partition-lab[ready]").first().waitFor();
  await page.waitForLoadState("networkidle");
  return urls;
}

const [bare, incident] = [await measureMedianLoad("bare.html"), await measureMedianLoad("index.html")];
printMetric("bare page, ready", bare.readyMs, "ms");
printMetric("index.html, first paint (limit: wasm downloaded)", incident.paintMs, "ms", {
  atMost: Math.round(incident.wasmMs),
});
printMetric("index.html, first figure ready", incident.readyMs, "ms");
printMetric("  ratio to the bare page", incident.readyMs / bare.readyMs, "x", { atMost: 2 });
printMetric("  downloaded until ready", incident.downloadKb, "kB", { atMost: BUDGET_KB.index });

for (const file of listPages().filter((file) => file !== "index.html")) {
  const { paintMs, readyMs, downloadKb } = await measureLoad(file);
  const atMost = file === "repairs.html" || LESSON_PAGES.includes(file) ? BUDGET_KB.lesson : BUDGET_KB.otherPage;
  printMetric(`${file}: painted ${paintMs?.toFixed(0)} ms, ready ${readyMs.toFixed(0)} ms`, downloadKb, "kB", {
    atMost,
  });
}

for (const [firstPage, secondPage] of [
  ["logs.html", "keys.html"],
  ["logs.html", "ranges.html"],
  ["index.html", "logs.html"],
]) {
  const { downloadKb } = await measureLoad(secondPage, await listRequestedUrls(firstPage));
  printMetric(`${secondPage} after ${firstPage}`, downloadKb, "kB", { atMost: BUDGET_KB.secondPage });
}

let totalWasmKb = 0;
for (const file of globSync("bundles/*.wasm", { cwd: DIST }).sort()) {
  const sizeKb = gzipSync(readFileSync(join(DIST, file))).length / 1000;
  printMetric(file, sizeKb, "kB");
  totalWasmKb += sizeKb;
}
printMetric("all wasm files", totalWasmKb, "kB", { atMost: BUDGET_KB.allWasm });
