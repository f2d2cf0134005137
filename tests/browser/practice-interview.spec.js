// Mock interviews, drills and flaws on interview.html.

import { readFileSync } from "node:fs";

import { getButton, expect, expectAccessible, expectNoSidewaysScroll, test, trackDownloadSize } from "./fixtures.js";
import { getFigure, openPage, readStoredKeys } from "./practice-support.js";

/** Tabs to the next control whose text or label contains `text`, and presses `key` unless it is null. */
async function activateControl(page, text, key = "Enter") {
  const getFocusedText = () =>
    page.evaluate(() => {
      const element = document.activeElement.shadowRoot?.activeElement;
      return element?.matches("button, input, textarea") ? (element.closest("label") ?? element).textContent : "";
    });
  // Wait for the previous answer to render.
  await expect(getFigure(page, "interview")).toContainText(text);
  // Options are shuffled, so the target may precede the focused control.
  for (const tabKey of [...Array(14).fill("Tab"), ...Array(28).fill("Shift+Tab")]) {
    if ((await getFocusedText()).includes(text)) return key && page.keyboard.press(key);
    await page.keyboard.press(tabKey);
  }
  throw new Error(`the keyboard did not reach “${text}”`);
}

test("the page with every figure live is within 480 kB", async ({ page, site }) => {
  const kilobytes = trackDownloadSize(page, site);
  await openPage(page);
  expect(kilobytes()).toBeLessThanOrEqual(480);
});

test("a whole interview by keyboard: the usual answer skips records, and the follow-ups say so", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await openPage(page);
  const interview = getFigure(page, "interview");
  await page.getByRole("link", { name: "the course" }).focus();
  await activateControl(page, "Raise the partition count");
  await activateControl(page, "Start the timer");
  await activateControl(page, "draft your answer", null);
  await page.keyboard.type("Alter it <b>and</b> watch lag");
  await activateControl(page, "I have finished");
  await expect(interview).toContainText("Alter it <b>and</b> watch lag");
  await activateControl(page, "Give the command", "Space");
  await activateControl(page, "On to the questions");
  await expect(interview).toContainText("You can ask me three things");

  for (const text of ["What is the lag", "I have seen enough", "Seven.", "--zookeeper", "Restart it."])
    await activateControl(page, text);
  await expect(interview).toContainText("has invalid partitions: expected: 12; actual: 6");
  // At the top of the screen, below the page's scroll padding and its own margin.
  await expect
    .poll(async () => Math.round((await interview.locator('[data-focus="latest"]').boundingBox()).y))
    .toBe(32);
  for (const text of ["handler idempotent", "Run my plan", "Alter the topic", "Scale billing"])
    await activateControl(page, text);
  await expect(interview.getByRole("button", { pressed: true })).toHaveCount(2);
  await expectAccessible(page, '[figure="interview"]');
  for (const text of ["Run my plan", "Lag on every", "I have seen enough"]) await activateControl(page, text);
  await expect(interview).toContainText(/[1-9]\d* records were written and never billed/);
  await activateControl(page, "from earliest");
  await expect(interview).toContainText("An order went back to an older status");
  expect(await readStoredKeys(page)).toEqual([]);
  for (const text of ["Compare each record’s version", "Alter it back"]) await activateControl(page, text);

  await expect(interview).toContainText("6 would not be an increase");
  await expect(interview).toContainText("The verdict: 3 of 11 points");
  await expect(interview).toContainText("With your corrections, it does no harm");
  const getSection = (title) => interview.locator(".pr-section", { hasText: title });
  await expect(getSection("What was missed").getByRole("link")).toHaveCount(8);
  await expect(getSection("Left out of your own words").getByRole("link")).toHaveCount(6);
  await expect(getSection("in 30 seconds")).toContainText("no way back");
  await expect(getSection("in 2 minutes").locator(".pr-model p")).toHaveCount(5);
  expect(await readStoredKeys(page)).toHaveLength(11);
  await expect(getFigure(page, "progress")).toContainText("Your weakest topic");
  await expectNoSidewaysScroll(page);
  await expectAccessible(page, '[figure="interview"]');

  // Following a link to a lesson and coming back loses nothing, and counts nothing twice.
  await expect(page).toHaveURL(/answers=see-lag\.enough\..*shrink/);
  expect(page.url()).not.toContain("watch");
  await page.reload();
  await expect(interview).toContainText("The verdict: 3 of 11 points");
  expect(await readStoredKeys(page)).toHaveLength(11);
  await getButton(interview, "Another interview").click();
  await expect(interview).toContainText("Last time: 3 of 11 points");
});

test("the timer counts down and announces its expiry", async ({ page }) => {
  await page.clock.install();
  await openPage(page, "#v=1&name=stale");
  await getButton(page, "Start the timer").click();
  await page.clock.fastForward(61_000);
  await expect(page.getByRole("timer")).toHaveText(/0:5\d/);
  await page.clock.fastForward(60_000);
  await expect(page.getByRole("timer")).toHaveText("0:00");
  await expect(getFigure(page, "interview").getByRole("status")).toContainText("Time is up");
});

test("an answer can be shown as a figure, and undone", async ({ page }) => {
  await openPage(page, "#v=1&name=design&answers=enough.by-city");
  const interview = getFigure(page, "interview");
  await getButton(interview, "Show me").click();
  await expect(interview.locator("partition-lab")).toHaveAttribute("ready");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await getButton(interview, "Take back my last answer").click();
  await interview
    .getByRole("button", { name: "keyed by trip id." })
    .and(page.getByRole("button", { name: /^One topic/ }))
    .click();
  await expect(interview).toContainText("How do they read it?");
  await expect(interview).not.toContainText("the capital");
});

test("a later answer's figure opens at that answer", async ({ page }) => {
  await openPage(page, "#v=1&name=grow&answers=see-readers.enough.to-12.by-total.earliest.alter");
  const interview = getFigure(page, "interview");
  await getButton(interview, "Show me").last().click();
  await expect(interview.locator("partition-lab[ready] .pl-title")).toContainText("Alter the topic to 12");
});

test("ending an evidence question focuses its result, or else the next question", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const interview = getFigure(page, "interview");
  for (const [answers, expectedText] of [
    ["see-lag.see-load", "question 2 of up to 10"],
    ["see-readers.enough.to-12.by-total.earliest.alter.check-lag", "Here is what the simulator saw"],
  ]) {
    await page.goto("about:blank");
    await openPage(page, `#v=1&name=grow&answers=${answers}`);
    await getButton(interview, "I have seen enough").click();
    await expect(interview.locator(":focus")).toContainText(expectedText);
    await expect(interview.locator(".pr-option").last()).toBeInViewport();
  }
});

test("links to finished interviews from the first release still open", async ({ page }) => {
  for (const link of readFileSync(new URL("../formats/interview-links-v1.txt", import.meta.url), "utf8")
    .trim()
    .split("\n")) {
    await page.goto("about:blank");
    await openPage(page, link.slice(link.indexOf("#")));
    await expect(getFigure(page, "interview")).toContainText("The verdict: ");
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("a damaged link restarts the interview and shows the error", async ({ page }) => {
  await openPage(page, "#v=1&name=behind&answers=see-lag.nonsense");
  await expect(page.getByRole("alert")).toContainText("no option left here called “nonsense”");
  await expect(getFigure(page, "interview")).toContainText("You have 3 requests left");
});

test("an interview runs with no further download", async ({ page }) => {
  await openPage(page, "#v=1&name=behind");
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await getButton(page, "Skip to the choices").click();
  await expect(getFigure(page, "interview")).toContainText("You can ask for three things");
  expect(urls.filter((url) => url.includes("/bundles/"))).toEqual([]);
});

test("a link with answers focuses the last answer", async ({ page }) => {
  await page.goto("interview.html#v=1&name=design&answers=enough.by-city");
  await expect(getFigure(page, "interview").locator('[data-focus="latest"]')).toBeFocused();
});

test("every kind of drill explains each option, shows its solution and opens as a figure", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await openPage(page);
  const drill = getFigure(page, "drill");
  for (let index = 0; index < 9; index++) {
    const optionCount = await drill.locator(".pr-option").count();
    await drill.locator(".pr-option").first().click();
    await expect(drill.locator(".pr-why")).toHaveCount(optionCount);
    await expect(drill.getByRole("img", { name: "Right:" })).toHaveCount(1);
    await expect(drill.locator(".pr-working li").first()).toBeVisible();
    await getButton(drill, "Show me").click();
    await expect(drill.locator("partition-lab")).toHaveAttribute("ready");
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expectNoSidewaysScroll(page);
    if (index === 3) await expectAccessible(page, '[figure="drill"]');
    await getButton(drill, "Next question").click();
  }
  expect(new Set(await readStoredKeys(page)).size).toBe(9);
});

test("a copied link reproduces a drill, and holds nothing else", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openPage(page, "#v=1&name=grow");
  const drill = getFigure(page, "drill");
  await drill.getByRole("combobox").selectOption("compaction");
  await expect(drill).toContainText("Which records are left?");
  const question = await drill.locator(".pr").innerText();
  await drill.locator(".pr-option").first().click();
  await getButton(drill, "Copy link").click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/interview\.html#v=1&drill\.kind=compaction&drill\.seed=\d+$/);

  const otherPage = await context.newPage();
  await otherPage.goto(link);
  await expect(getFigure(otherPage, "drill")).toBeInViewport();
  await expect(getFigure(otherPage, "drill")).toHaveAttribute("ready");
  expect(await getFigure(otherPage, "drill").locator(".pr").innerText()).toBe(question);
});

test("a flaw is found and corrected, and the next visit starts at another", async ({ page }) => {
  await openPage(page);
  const flaws = getFigure(page, "flaws");
  await flaws.getByRole("button", { name: "The brokers stay up" }).click();
  await expect(flaws).toContainText("it is sound");
  await flaws.getByRole("button", { name: "--zookeeper" }).click();
  await flaws.getByRole("button", { name: "--bootstrap-server" }).click();
  await expect(flaws.getByRole("link")).toHaveAttribute("href", /resize\.html$/);
  await expectAccessible(page, '[figure="flaws"]');
  expect(await readStoredKeys(page)).toEqual(["flaw/zookeeper"]);

  await page.goto("about:blank");
  await openPage(page);
  await expect(flaws).toContainText("Question 2 of");
});

test("the cheat sheet is all that prints, on one or two pages", async ({ page }) => {
  await openPage(page);
  for (const format of ["A4", "Letter"]) {
    const pdf = (await page.pdf({ format })).toString("latin1");
    expect([1, 2]).toContain(pdf.match(/\/Type \/Page\b/g).length);
  }
  await page.emulateMedia({ media: "print" });
  await expect(getFigure(page, "interview")).toBeHidden();
  await expect(page.getByRole("heading", { name: "Growing a topic" })).toBeVisible();
});

test("a lesson ends with its cards, which need no script", async ({ browser, site }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(`${site.url}resize.html`);
  await page.getByText("How do you lower a topic’s partition count?").click();
  await expect(page.getByText("You cannot. Kafka refuses")).toBeVisible();
  await page.close();
});
