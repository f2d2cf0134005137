// Helpers for the tests of interview.html.

import { readFileSync } from "node:fs";

import { loadAllFigures, getButton, expect } from "./fixtures.js";

export const STORAGE_KEY = "partition-lab.practice";
export const PROGRESS_V1 = readFileSync(new URL("../formats/progress-v1.json", import.meta.url), "utf8").trim();

export async function openPage(page, hash = "") {
  await page.goto(`interview.html${hash}`);
  await loadAllFigures(page);
}

export function getFigure(page, name) {
  return page.locator(`partition-lab[figure="${name}"]`);
}

export function readStoredText(page) {
  return page.evaluate((key) => localStorage.getItem(key), STORAGE_KEY);
}

export async function readStoredKeys(page) {
  return JSON.parse((await readStoredText(page)) ?? '{"answers":[]}').answers.map(([key]) => key);
}

/** Reveals the current card and clicks the button called `gradeLabel`. Returns the card's question. */
export async function gradeCard(page, gradeLabel) {
  const review = getFigure(page, "review");
  const question = await review.locator(".pr-card .pr-question").innerText();
  await getButton(review, "Show the answer").click();
  await getButton(review, gradeLabel).click();
  await expect(getButton(review, gradeLabel)).toHaveCount(0);
  return question;
}

/** Clicks the button called `name`, and returns the text of the file that it downloads. */
export async function downloadText(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path(), "utf8");
}

export function importText(page, text) {
  return page
    .getByLabel("Import progress")
    .setInputFiles({ name: "progress.json", mimeType: "application/json", buffer: Buffer.from(text) });
}
