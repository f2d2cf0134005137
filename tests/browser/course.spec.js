// Lessons and the course map: guesses, fixes, tasks and stored progress.

import { readFileSync } from "node:fs";

import { getButton, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const STORAGE_KEY = "partition-lab:course";
const PROGRESS_V1 = readFileSync(new URL("../formats/course-progress-v1.json", import.meta.url), "utf8");

async function clickButtons(figure, ...names) {
  for (const name of names) await getButton(figure, name).click();
}

test("a reader guesses, sees the failure and applies the fix, by keyboard", async ({ page }) => {
  await page.goto("logs.html#v=1&step=three");
  const figure = await waitForFigure(page);
  await getButton(figure, "2–1").press("Enter");
  await expect(figure.locator(".pl-caption")).toContainText("Not quite. It shows 1–1");
  await expect(figure.locator(".pl-read-order")).toContainText("went back");
  await getButton(figure, "Send the whole match to one partition").press("Enter");
  await expect(figure.locator(".pl-caption")).toHaveText(/^In one partition.*The board shows 2–1\.$/);
  await expect(page).toHaveURL(/step=one-log/);
  await page.keyboard.press("ArrowLeft");
  await expect(figure.locator(".pl-title")).toContainText("5 of 6");
});

test("completed tasks persist across a reload and update the map in a second tab", async ({ page, context }) => {
  const map = await context.newPage();
  await map.goto("learn.html");
  await page.goto("logs.html");
  const figure = await waitForFigure(page, "#logs-try");
  const completedTasks = figure.locator(".pl-tasks [data-done]");
  await clickButtons(figure, "Write to P1", "Write to P1", "Read P1");
  await expect(completedTasks).toHaveCount(0);
  await clickButtons(figure, "Read P1");
  await expect(completedTasks).toHaveText(/offset 2 of P1/);
  await expect(map.locator('[data-lesson="logs"]')).toContainText("1 of 3 tasks");

  await clickButtons(figure, "Start again");
  await expect(figure.locator(".pl-ours")).toHaveCount(0);
  await page.reload();
  await waitForFigure(page, "#logs-try");
  await expect(completedTasks).toHaveCount(1);
  await clickButtons(figure, "Hints", "Write to P0", "Write to P1", "Read P1", "Read P0", "Rewind", "Read P0");
  await expect(completedTasks).toHaveCount(3);
  await expect(map.getByRole("status")).toHaveText("You have finished 1.");
  await expectAccessible(page, "#logs-try");
});

test("progress from the first release loads and can be cleared", async ({ page }) => {
  await page.goto("learn.html");
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [STORAGE_KEY, PROGRESS_V1]);
  await page.reload();
  await expect(page.locator(".course-map em").filter({ hasText: "·" })).toHaveText([
    "· done",
    "· 1 of 3 tasks",
    "· read",
  ]);
  page.once("dialog", (dialog) => dialog.accept());
  await clickButtons(page, "Forget my progress");
  await expect(page.locator(".course-map [data-done]")).toHaveCount(0);
});

for (const [text, message] of [
  ['{"version":2}', "newer version"],
  ["{oops", "damaged"],
]) {
  test(`progress that is ${message} is not overwritten, and the lesson still works`, async ({ page }) => {
    await page.addInitScript(
      ([key, text]) => localStorage.getItem(key) ?? localStorage.setItem(key, text),
      [STORAGE_KEY, text],
    );
    await page.goto("joins.html");
    const figure = await waitForFigure(page, "#joins-try");
    await clickButtons(figure, "Read payments");
    await expect(figure.locator(".pl-tasks [data-done]")).toHaveCount(1);
    await expect(page.locator(".not-kept")).toContainText(message);
    expect(await page.evaluate((key) => localStorage.getItem(key), STORAGE_KEY)).toBe(text);
  });
}

test("a story and an exercise open in the sandbox where the reader left them", async ({ page }) => {
  await page.goto("resize.html#v=1&resize-skipped.step=skipped");
  await (await waitForFigure(page, "#resize-skipped")).getByRole("link", { name: "Open in the sandbox" }).click();
  await expect(page).toHaveURL(/sandbox\.html/);
  await expect((await waitForFigure(page)).locator(".pl-said")).toContainText("skipped 3 records in P2");

  await page.goto("replicas.html");
  const exercise = await waitForFigure(page, "#replicas-try");
  await clickButtons(exercise, "acks=1", "Stall 2 and 3", "Write", "Crash broker 1");
  await exercise.getByRole("link", { name: "Open in the sandbox" }).click();
  await expect(page).toHaveURL(/sandbox\.html/);
  await expect((await waitForFigure(page)).locator(".pl-said")).toContainText("1 record lost, 1 acknowledged");
});

test("the calculator shows its calculation, keeps its last answer on bad input, and fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("sizing.html");
  const figure = await waitForFigure(page, "#calculator");
  await clickButtons(figure, "500,000 a second");
  await expect(figure.locator(".pl-decides")).toHaveText("To read it500,000 ÷ 10,00050");
  await expect(figure.locator(".pl-answer")).toContainText("84 partitions");
  await expectNoSidewaysScroll(page);
  await figure.getByLabel("Busiest key’s share of 1,000").fill("100");
  await expect(figure.locator(".pl-answer")).toContainText("No count keeps up");
  await figure.getByLabel("Peak records a second").fill("lots");
  await expect(figure.getByRole("alert")).toContainText(
    "Peak records a second: expected a whole number from 1 to 1,000,000,000, got “lots”",
  );
  await expect(page).toHaveURL(/calculator\.rate=500000/);
});

test("an invalid scenario shows an error in the figure", async ({ page, blog }) => {
  const scenario = { version: 1, partitions: 2, groups: [{}], show: ["logz"] };
  await page.goto(
    blog.servePost(`${blog.scriptTag}<partition-lab scenario='${JSON.stringify(scenario)}'></partition-lab>`),
  );
  await expect(page.getByRole("alert")).toContainText(
    "show: there is no panel called “logz”; choose from producers, logs",
  );
});
