import { existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { DIST } from "../support/site.js";
import {
  getButton,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  waitForFigure,
  test,
  trackDownloadSize,
} from "./fixtures.js";

const readSample = (name) => readFileSync(new URL(`../samples/${name}.txt`, import.meta.url), "utf8");
const KEYS = Array.from({ length: 1000 }, (_, number) => `item-${number}`);

async function openCheckPage(page) {
  await page.goto("check.html");
  return waitForFigure(page);
}

const fillPaste = (figure, text) => figure.getByLabel("Paste the output here").fill(text);
const chooseKeyFile = (figure, content, name = "keys.csv") =>
  figure.getByLabel("Choose a key file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
const answerQuestion = (figure, question, reply) =>
  getButton(figure.getByRole("group", { name: question }), reply).click();
const getVerdict = (figure) => figure.locator(".pl-verdict h2");

async function fillCounts(figure, from, to) {
  await figure.getByLabel("Partitions now").fill(String(from));
  await figure.getByLabel("Partitions you want").fill(String(to));
}

async function downloadMovedKeys(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^Download/ }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

test("two counts give a forecast, and the answers select the plan", async ({ page }) => {
  const figure = await openCheckPage(page);
  await fillCounts(figure, 12, 18);
  await expect(figure).toContainText("moves about 67% of keys");
  await expect(getVerdict(figure)).toContainText("open question");
  await expect(figure).toContainText("this plan assumes that it does");
  await getButton(figure, "Answer the questions").click();
  await expect(figure.getByRole("group", { name: "versions" })).toBeInViewport();
  for (const question of ["versions", "compacted", "joined", "local state", "order"])
    await answerQuestion(figure, question, "No");
  await expect(getVerdict(figure)).toHaveText("Grow in place to 18 partitions");
  await getButton(figure, "24").click();
  await expect(figure).toContainText('--alter --topic "$TOPIC" --partitions 24');
  await answerQuestion(figure, "versions", "Yes");
  await expect(getVerdict(figure)).toContainText("migrate");

  await figure.getByLabel("Partitions you want").fill("24x");
  await expect(figure.getByRole("alert")).toContainText(
    "Partitions you want: expected a whole number from 1 to 10,000, got “24x”",
  );
  await expect(figure).toContainText("The answer is waiting for “Partitions you want”");
  await expect(getVerdict(figure)).toHaveCount(0);
});

test("a count that moves fewer keys is not described as lower risk", async ({ page }) => {
  const figure = await openCheckPage(page);
  const summary = figure.locator(".pl-verdict");
  await fillCounts(figure, 12, 18);
  await expect(summary).toContainText("Consider 24 in place of 18");
  await expect(summary).not.toContainText("no lower");
  await fillPaste(figure, Array.from({ length: 12 }, (_, id) => `listings:${id}:${1000 + id}\n`).join(""));
  await expect(summary).toContainText("the share at risk is no lower: 50%");
  await expect(summary).toContainText("at least 17% of keys move to a partition whose offsets are already high enough");
});

test("pastes are merged, prompt for ambiguous offsets, and accept overrides", async ({ page }) => {
  const figure = await openCheckPage(page);
  await fillPaste(figure, readSample("consumer-groups-describe-inactive"));
  await expect(figure.getByRole("alert")).toContainText("no end offset for partition 4");
  await figure.getByLabel("End of partition 4").fill("15,875");
  await expect(figure.getByRole("alert")).toHaveCount(0);
  await expect(figure).toContainText("now is 3, with 53% of the traffic");

  await getButton(figure, "Add a paste").click();
  await expect(figure.getByLabel("Paste the output here")).toBeFocused();
  await fillPaste(figure, readSample("get-offsets-earliest"));
  await figure.getByLabel("What are these numbers?").selectOption("start");
  await expect(figure.getByLabel("Start of partition 3")).toHaveValue("41,000");
  await expect(figure).toContainText("now is 3, with 40% of the traffic");
  await getButton(figure, "Remove this one").click();
  await expect(figure.getByLabel("Start of partition 3")).toHaveValue("");
});

test("two readings give a rate, and each topic keeps its own overrides", async ({ page }) => {
  const figure = await openCheckPage(page);
  await fillPaste(figure, "a:0:500\na:1:500\nb:0:7\na:0:1000\na:1:1000");
  await expect(figure.getByRole("alert")).toContainText("Is the lower its start, or an earlier reading?");
  await figure.getByLabel("What are these numbers?").selectOption("end");
  await figure.getByLabel("Seconds between your readings").fill("10");
  await expect(figure).toContainText("2 partitions would be behind, for about 40 seconds");
  await figure.getByLabel("End of partition 0").fill("2000");
  await figure.getByLabel("Topic to check").selectOption("b");
  await expect(figure.getByLabel("End of partition 0")).toHaveValue("7");
});

test("an example preserves the user's input, and stays within the download budget", async ({ page, site }) => {
  const kB = trackDownloadSize(page, site);
  const figure = await openCheckPage(page);
  await fillPaste(figure, "mine:0:5");
  await getButton(figure, "Try an example").click();
  await expect(figure).toContainText("no sign of an earlier resize");
  await expect(figure.getByRole("status")).toContainText("2,000 distinct keys");
  await getButton(figure, "Try a resized topic").click();
  await expect(figure).toContainText("resized already, most likely from 6 partitions");
  await getButton(figure, "Back to my own topic").click();
  await expect(figure.getByLabel("Paste the output here")).toHaveValue("mine:0:5");
  expect(kB()).toBeLessThan(480);
});

const encodeUtf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

for (const [name, content] of Object.entries({
  "a PowerShell table": encodeUtf16(`\r\nKey\r\n---\r\n${KEYS.join("   \r\n")}\r\n\r\n`),
  "big-endian UTF-16": encodeUtf16(KEYS.join("\r\n")).swap16(),
  "a spreadsheet with a title": `\ufeffTop keys;\r\n;\r\nCount;Key\r\n${KEYS.map((key) => `1;"${key}"\r\n;`).join("\r\n")}`,
  "tabs beside decimal commas": `price\tkey\n${KEYS.map((key) => `1,5\t${key}`).join("\n")}`,
})) {
  test(`${name} gives the same result as a plain list`, async ({ page }) => {
    const figure = await openCheckPage(page);
    await fillCounts(figure, 6, 24);
    await chooseKeyFile(figure, content);
    await expect(figure).toContainText("moves 758 of your 1,000 keys");
    await getButton(figure, "Remove the file").click();
    await expect(figure).toContainText("moves about 75% of keys");
  });
}

test("a pasted table follows the target and the client", async ({ page }) => {
  const figure = await openCheckPage(page);
  await fillCounts(figure, 6, 24);
  await figure.getByLabel("Paste keys here").fill(`key,count\n${KEYS.join(",2\n")},2`);
  await expect(figure).toContainText("Read 1,000 distinct keys, with 2,000 records");
  await figure.getByLabel("Partitions you want").fill("12");
  await expect(figure).toContainText("moves 506 of your 1,000 keys");
  await figure.getByLabel("Client library").selectOption("librdkafka");
  await expect(figure).toContainText("(CRC32)");
});

test("a guessed column waits to be confirmed, and a bad row is named", async ({ page }) => {
  const figure = await openCheckPage(page);
  await chooseKeyFile(figure, "shop,seller,price\nx,a,1\nx,b,2\n");
  await expect(figure).toContainText("This is a guess");
  await expect(figure.getByRole("status")).toBeEmpty();
  await figure.getByLabel("Key column").selectOption({ label: "seller" });
  await getButton(figure, "Confirm and read the keys").click();
  await expect(figure.getByRole("status")).toHaveText("Read 2 distinct keys.");

  await chooseKeyFile(figure, Buffer.from("key\na\ncafé\n", "latin1"));
  await expect(figure.getByRole("alert")).toContainText(/Line 3: .* is not UTF-8 or UTF-16/);
});

test("a file past the limit is refused unread, and a long one can be cancelled", async ({ page }, testInfo) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const figure = await openCheckPage(page);
  const path = testInfo.outputPath("keys.txt");
  writeFileSync(path, "");
  truncateSync(path, 2 ** 29 + 1);
  await figure.getByLabel("Choose a key file").setInputFiles(path);
  await expect(figure.getByRole("alert")).toContainText("512 MB");
  expect(requests.join()).not.toMatch(/worker|keys/);

  writeFileSync(path, Buffer.alloc(2 ** 27, "some-fairly-long-key\n"));
  await figure.getByLabel("Choose a key file").setInputFiles(path);
  await expect(figure.getByRole("progressbar")).toBeVisible();
  await getButton(figure, "Cancel").click();
  await expect(figure.getByRole("progressbar")).toHaveCount(0);
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(figure.getByLabel("Choose a key file")).toBeFocused();
});

test("user input is escaped, and is never sent or stored", async ({ page, context, site }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const figure = await openCheckPage(page);
  const markupKey = "=<img src=secret>";
  await fillPaste(figure, `secret:0:9\n0\t8\t${markupKey.length}\t${markupKey}\t1`);
  await figure.getByLabel("Partitions you want").fill("9999");
  const fromDump = await downloadMovedKeys(page);
  expect(fromDump).toMatch(/^\ufeffkey,partition_before,partition_after,records\n"'=<img src=secret>",0,\d+,1\n$/);
  await figure.getByLabel("Paste keys here").fill(markupKey);
  expect(await downloadMovedKeys(page)).toBe(fromDump);
  await chooseKeyFile(figure, `${markupKey}\n${markupKey}`, "secret.txt");
  await expect(figure.getByRole("status")).toContainText("with 2 records");
  expect(await downloadMovedKeys(page)).toBe(fromDump.replace(/1\n$/, "2\n"));
  await expect(figure.locator("img")).toHaveCount(0);

  await getButton(figure, "Copy as Markdown").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`- \`${markupKey}\`: 100%`);

  expect(page.url()).toBe(`${site.url}check.html`);
  expect(
    await page.evaluate(async () => [
      localStorage.length,
      sessionStorage.length,
      document.cookie,
      await indexedDB.databases(),
    ]),
  ).toEqual([0, 0, "", []]);
  for (const request of requests.filter((request) => !request.url().startsWith("blob:"))) {
    expect([request.method(), request.postData(), request.url().startsWith(site.url)]).toEqual(["GET", null, true]);
    expect(existsSync(join(DIST, request.url().slice(site.url.length))), request.url()).toBe(true);
  }
});

test("a dropped file is read, also in a cross-origin embed", async ({ page, site, blog }) => {
  await page.goto(
    blog.servePost(
      `<script type="module" src="${site.url}partition-lab.js"></script><partition-lab figure="check"></partition-lab>`,
    ),
  );
  const figure = await waitForFigure(page);
  await figure.getByLabel("Paste keys here").evaluate((textArea) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["key;count\na;2\nb;3"], "keys.csv"));
    textArea.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true }));
  });
  await expect(figure.getByRole("status")).toHaveText("Read 2 distinct keys, with 5 records.");
});

test("a full answer fits a phone, passes axe and prints without its form", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const figure = await openCheckPage(page);
  await getButton(figure, "Try a resized topic").click();
  await figure.getByLabel("Partitions you want").fill("18");
  await chooseKeyFile(figure, `a,1\n${"long".repeat(40)},2`);
  await expect(figure).toContainText("This is a guess");
  await getButton(figure, "Go to the answer").click();
  await expect(getVerdict(figure)).toBeInViewport();
  await getButton(figure, "Go to the steps").click();
  await expect(figure.getByText("Take stock")).toBeInViewport();
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);

  await page.emulateMedia({ media: "print" });
  await expect(figure.getByLabel("Partitions now")).toBeHidden();
  await expect(figure.getByText("Create the new topic")).toBeVisible();
});
