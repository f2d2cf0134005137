// Review across days, export and import, and storage failures.

import { getButton, expect, expectAccessible, test } from "./fixtures.js";
import {
  PROGRESS_V1,
  STORAGE_KEY,
  downloadText,
  getFigure,
  gradeCard,
  importText,
  openPage,
  readStoredText,
  readStoredKeys,
} from "./practice-support.js";

test.use({ timezoneId: "America/New_York" });

/** Returns 21:00 local time on `day`, which is already the next day in UTC. */
const getEveningTime = (day) => new Date(Date.UTC(2027, 0, 11 + day, 2));

/** Locates the counts of due, new and relearning cards. */
const getCardCounts = (page) => getFigure(page, "review").locator(".pr-counts b");

async function reopenAtTime(page, time) {
  await page.clock.setFixedTime(time);
  await page.goto("about:blank");
  await openPage(page);
}

test("cards come back across days: a forgotten one today, a known one at growing intervals", async ({ page }) => {
  await reopenAtTime(page, getEveningTime(0));
  await expect(getCardCounts(page)).toHaveText(["0", "15", "0"]);
  const forgotten = await gradeCard(page, "Forgot");
  for (let card = 0; card < 14; card++) await gradeCard(page, "Remembered");
  await expect(getCardCounts(page)).toHaveText(["0", "0", "1"]);
  expect(await gradeCard(page, "Remembered")).toBe(forgotten);
  await expect(getFigure(page, "review")).toContainText("The next cards are due tomorrow");
  await getButton(page, "Learn 15 more cards").click();
  await expect(getCardCounts(page)).toHaveText(["0", "15", "0"]);

  // The tab is left open overnight.
  await page.clock.setFixedTime(getEveningTime(0).getTime() + 10 * 3_600_000);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(getCardCounts(page)).toHaveText(["15", "15", "0"]);
  for (let card = 0; card < 15; card++) await gradeCard(page, "Remembered");

  await reopenAtTime(page, getEveningTime(2));
  await expect(getCardCounts(page).first()).toHaveText("0");
  await reopenAtTime(page, getEveningTime(5));
  await expect(getCardCounts(page).first()).toHaveText("15");
});

test("an interview date paces the deck, and counts down", async ({ page }) => {
  await reopenAtTime(page, getEveningTime(0));
  const days = page.getByLabel("Days until my interview");
  await days.fill("soon");
  await expect(page.getByRole("alert")).toContainText("expected a whole number from 0 to 365, got “soon”");
  await days.fill("1");
  await expect(getCardCounts(page)).toHaveText(["0", "88", "0"]);
  await days.fill("4");
  await expect(getCardCounts(page)).toHaveText(["0", "44", "0"]);
  await getButton(page, "Show the answer").click();
  await expectAccessible(page, '[figure="review"]');

  await reopenAtTime(page, getEveningTime(3));
  await expect(days).toHaveValue("1");
  await expect(getFigure(page, "review")).toContainText("Your interview is tomorrow");
  await reopenAtTime(page, getEveningTime(5));
  await expect(days).toHaveValue("");
});

test("progress goes from one browser to another, and merges with what is there", async ({ page, browser, site }) => {
  await openPage(page);
  await gradeCard(page, "Remembered");
  await gradeCard(page, "Forgot");
  const file = await downloadText(page, "Export progress");

  const otherPage = await browser.newPage({ baseURL: site.url });
  await openPage(otherPage);
  await getFigure(otherPage, "drill").locator(".pr-option").first().click();
  const status = getFigure(otherPage, "progress").getByRole("status");
  await importText(otherPage, file);
  await expect(status).toHaveText("Imported. The file added 2 answers.");
  await importText(otherPage, `\ufeff${file}\r\n`);
  await expect(status).toHaveText("Imported. The file added 0 answers.");
  await importText(otherPage, PROGRESS_V1);
  await expect(status).toHaveText("Imported. The file added 7 answers.");
  const before = await readStoredText(otherPage);
  expect(await readStoredKeys(otherPage)).toHaveLength(10);

  for (const [text, cause] of [
    [file.slice(0, 60), "not valid JSON"],
    ["", "not valid JSON"],
    ['{"version":1,"partitions":6}', "unknown field `partitions`"],
    ['{"version":2}', "format version 2"],
  ]) {
    await importText(otherPage, text);
    await expect(otherPage.getByRole("alert")).toContainText(cause);
  }
  await otherPage.getByLabel("Import progress").evaluate((input) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(17 << 20)], "large.json"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await expect(otherPage.getByRole("alert")).toContainText("16 MB");
  expect(await readStoredText(otherPage)).toBe(before);
  await otherPage.close();
});

test("a recommendation links to a drill on the weakest topic", async ({ page }) => {
  await openPage(page);
  await importText(page, JSON.stringify({ version: 1, answers: [["card/isr", 1, false]] }));
  await expect(getFigure(page, "progress")).toContainText("Your weakest topic is “Replicas”: 0 of 1 right");
  await page.getByRole("link", { name: "Drill it" }).click();
  await expect(getFigure(page, "drill")).toContainText("three replicas");
  await expect(getFigure(page, "drill")).toBeInViewport();
  await page.getByRole("link", { name: "Start the interview" }).click();
  await expect(getButton(page, "Start the timer")).toBeInViewport();
});

test("the deck exports to Anki", async ({ page }) => {
  await openPage(page);
  await page.getByText("Browse the cards").click();
  const lines = (await downloadText(page, "to Anki")).trim().split("\n");
  expect(lines[0]).toBe("#separator:tab");
  expect(lines.filter((line) => line.startsWith("partition-lab-"))).toHaveLength(88);
});

test("two tabs lose nothing, even if one overwrites the other", async ({ page, context }) => {
  const otherPage = await context.newPage();
  await openPage(page);
  await openPage(otherPage);
  await gradeCard(page, "Remembered");
  await expect(getCardCounts(otherPage)).toHaveText(["0", "14", "0"]);
  const old = await readStoredText(page);
  await Promise.all([
    gradeCard(otherPage, "Remembered"),
    getFigure(page, "drill").locator(".pr-option").first().click(),
  ]);
  await expect.poll(() => readStoredKeys(page)).toHaveLength(3);

  await otherPage.evaluate(([key, text]) => localStorage.setItem(key, text), [STORAGE_KEY, old]);
  await expect.poll(() => readStoredKeys(otherPage)).toHaveLength(3);
});

/** Expects one alert that contains `cause`, working figures, and an export with `answerCount` answers. */
async function expectWorksWithoutStorage(page, cause, answerCount = 2) {
  await gradeCard(page, "Remembered");
  await expect(page.getByRole("alert")).toHaveCount(1);
  await expect(getFigure(page, "review").getByRole("alert")).toContainText(cause);
  await expect(getCardCounts(page).nth(1)).toHaveText("14");
  await getFigure(page, "drill").locator(".pr-option").first().click();
  await expect(getFigure(page, "drill").getByRole("alert")).toContainText(cause);
  await expect(getFigure(page, "progress")).toContainText(`${answerCount} answers`);
  expect(JSON.parse(await downloadText(page, "Export progress")).answers).toHaveLength(answerCount);
}

test("blocked storage", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  });
  await openPage(page);
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await expectWorksWithoutStorage(page, "blocks storage");
});

test("full storage keeps what was saved, and saving resumes when space is freed", async ({ page }) => {
  await openPage(page);
  await getFigure(page, "flaws").getByRole("button", { name: "--zookeeper" }).click();
  await getFigure(page, "flaws").getByRole("button", { name: "--bootstrap-server" }).click();
  const before = await readStoredText(page);
  await page.evaluate(() => {
    for (let filler = "", size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        // Quota exceeded: retry with half of `size`.
      }
    }
  });
  await expectWorksWithoutStorage(page, "storage is full", 3);
  expect(await readStoredText(page)).toBe(before);

  await page.evaluate(() => localStorage.removeItem("filler"));
  await gradeCard(page, "Remembered");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await readStoredKeys(page)).toHaveLength(4);
});

for (const [name, text, cause] of [
  ["damaged", PROGRESS_V1.slice(0, 100), "it is damaged"],
  ["newer", '{"version":2,"log":[1,2,3]}', "format version 2, from a newer release"],
]) {
  test(`${name} storage is never overwritten`, async ({ page }) => {
    await page.goto("glossary.html");
    await page.evaluate(([key, text]) => localStorage.setItem(key, text), [STORAGE_KEY, text]);
    await openPage(page);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expectWorksWithoutStorage(page, cause);
    await importText(page, PROGRESS_V1);
    await expect(getFigure(page, "progress")).toContainText("9 answers, not saved");
    expect(await readStoredText(page)).toBe(text);
    expect(await downloadText(page, "Download the old data")).toBe(text);
  });
}
