import { getButton, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const waitUntilIdle = (figure) => expect(figure.locator("[aria-busy]")).toHaveCount(0, { timeout: 30_000 });
const getRow = (scoreboard, fix) => scoreboard.locator(`[data-fix="${fix}"]`).filter({ visible: true });
const seekToVerdict = (figure) => figure.getByRole("slider", { name: "Step" }).press("End");

test.use({ reducedMotion: "reduce" });

/** Returns the menu of fixes and its labels, and checks that it lists every fix. */
async function readFixMenu(figure) {
  const menu = figure.getByRole("combobox", { name: "Pick a fix" });
  const labels = await menu.getByRole("option").allTextContents();
  expect(labels).toHaveLength(17);
  return { menu, labels };
}

test("a guess is marked, and a fix that passes without stress fails under lag", async ({ page }) => {
  await page.goto("repairs.html");
  const figure = await waitForFigure(page);
  await getButton(figure, "It works").click();
  await expect(figure).toContainText("The topic grows");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(figure).toContainText("right about every listing");
  await getButton(figure, "Next").click();
  await expect(figure).toContainText(/Verdict: trap.*You said “It works”\. Not quite\./);
  await expectAccessible(page, "#repair");

  await figure.getByRole("group", { name: "Watch it break" }).getByRole("button", { name: "Lag" }).click();
  await expect(figure).toContainText("The connector is 1,000 records behind");
  for (let step = 0; step < 3; step++) await getButton(figure, "Next").click();
  await expect(figure).toContainText("684 stale listings and 74 ghosts");
  await expect(page).toHaveURL(/stress=lag&step=deliver/);

  await getButton(figure, "Next").click();
  await getButton(figure, "Try another fix").click();
  await getButton(figure, "It’s a trap").click();
  await seekToVerdict(figure);
  await expect(figure).toContainText(/leaves 74 listings wrong.*Right\..*write\.method=upsert/);
});

test("every fix runs to a verdict on a phone, under every stress at once", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("repairs.html#v=1&stress=lag,expired,tied,skewed,late,odd,again,rebuild");
  const figure = await waitForFigure(page);
  const { menu, labels } = await readFixMenu(figure);
  for (const label of labels) {
    await menu.selectOption({ label });
    await seekToVerdict(figure);
    await expect(figure).toContainText(
      /Verdict: (repairs|prevents|conditional|trap|fails here|passes here).*This run: 6 → 7 with lag.*Cost.*Setting/,
    );
    await expectNoSidewaysScroll(page);
  }
});

for (const viewport of [
  { width: 360, height: 640 },
  { width: 1280, height: 720 },
]) {
  test(`every step of every fix fits a ${viewport.width} x ${viewport.height} viewport`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await page.goto("repairs.html");
    const figure = await waitForFigure(page);
    const { menu, labels } = await readFixMenu(figure);
    for (const label of labels) {
      await menu.selectOption({ label });
      const heights = await figure.evaluate(async (element) => {
        const heights = [];
        for (let number = 1; number <= element.state.total; number++) {
          await element.seek(number);
          heights.push(element.offsetHeight);
        }
        return heights;
      });
      expect(heights.length, label).toBeGreaterThan(1);
      expect.soft(Math.max(...heights), label).toBeLessThanOrEqual(viewport.height);
      expect.soft(new Set(heights), `${label} has one height`).toEqual(new Set([heights[0]]));
      await expectNoSidewaysScroll(page);
    }
  });
}

for (const selector of ["#repair", "#score"]) {
  test(`${selector} keeps the focus in a cleared field, and applies the count typed after a pause`, async ({
    page,
  }) => {
    await page.goto("repairs.html");
    const figure = await waitForFigure(page, selector);
    if (selector === "#repair") await figure.getByText("Change the run").click();
    const afterField = figure.getByRole("textbox", { name: "After" });
    await afterField.press("End");
    for (let count = 0; count < 2; count++) await page.keyboard.press("Backspace", { delay: 250 });
    await page.waitForTimeout(1000);
    await expect(figure.getByRole("alert")).toContainText("After: expected a whole number");
    // Unlike a locator's methods, `page.keyboard` does not restore the focus.
    await page.keyboard.type("12", { delay: 600 });
    await expect(afterField).toBeFocused();
    await expect(afterField).toHaveValue("12");
    await expect(figure.getByRole("textbox", { name: "Before" })).toHaveValue("6");
    await expect(figure.getByRole("alert")).toHaveCount(0);
    expect(await figure.evaluate((element) => element.state.settings)).toEqual({ from: "6", to: "12" });
  });
}

test("the drawer stays open while stresses are toggled", async ({ page }) => {
  await page.goto("repairs.html");
  const figure = await waitForFigure(page);
  await figure.getByText("Change the run").click();
  const drawer = figure.getByRole("dialog", { name: "Settings" });
  for (const stress of ["Lag", "Skewed clocks"]) {
    await getButton(drawer, stress).click();
    await expect(getButton(drawer, stress)).toHaveAttribute("aria-pressed", "true");
    await expect(getButton(drawer, stress)).toBeFocused();
  }
  await expect(page).toHaveURL(/stress=lag(,|%2C)skewed/);
});

test("the scoreboard follows the reader's stress and counts", async ({ page }) => {
  await page.goto("repairs.html");
  const scoreboard = await waitForFigure(page, "#score");
  await waitUntilIdle(scoreboard);
  await expect(getRow(scoreboard, "nothing")).toContainText("684 stale 74 ghost 0 missing");
  await expect(getRow(scoreboard, "new-topic-and-index")).toContainText("repairs 0 stale 0 ghost");
  await expect(getRow(scoreboard, "timestamp")).toContainText("conditional 0 stale 0 ghost");

  await getButton(scoreboard, "Skewed clocks").click();
  await expect(getRow(scoreboard, "timestamp")).toContainText("fails here 200 stale 50 ghost");
  await getButton(scoreboard, "Expired delete markers").click();
  await expect(getRow(scoreboard, "source-version")).toContainText("fails here 0 stale 74 ghost");

  for (const stress of ["Skewed clocks", "Expired delete markers"]) await getButton(scoreboard, stress).click();
  await scoreboard.getByRole("textbox", { name: "After" }).fill("7");
  await expect(getRow(scoreboard, "pad-new")).toContainText("trap 181 stale 25 ghost");
  await waitUntilIdle(scoreboard);
  await getRow(scoreboard, "pad-new").locator("summary").click();
  await expect(getRow(scoreboard, "pad-new")).toContainText("3,540 filler records");
  await expectAccessible(page, "#score");

  await getButton(getRow(scoreboard, "pad-new"), "Watch it run").click();
  await expect(page.locator("#repair")).toBeInViewport();
  await expect(page.locator("#repair")).toContainText(
    /Change the run: 6 → 7 without stress.*Pad the new partitions1 of/,
  );
});

test("the scoreboard describes a stress for the counts in force", async ({ page }) => {
  await page.goto("repairs.html#v=1&score.from=12&score.to=18&score.stress=odd");
  const scoreboard = await waitForFigure(page, "#score");
  await expect(scoreboard).toContainText("18 is already not a multiple of 12");
  await waitUntilIdle(scoreboard);
  await expect(scoreboard).toContainText("From 12 to 18 partitions");
});

test("a second resize past the drawn limit has the same numbers in both figures", async ({ page }) => {
  await page.goto("repairs.html#v=1&fix=pad-all&stress=again&step=verdict&to=200&score.to=200&score.stress=again");
  await expect(await waitForFigure(page)).toContainText("It leaves 452 listings wrong in this run");
  const scoreboard = await waitForFigure(page, "#score");
  await waitUntilIdle(scoreboard);
  await expect(getRow(scoreboard, "pad-all")).toContainText("fails here 385 stale 67 ghost");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the scoreboard computes every row while off screen, for printing", async ({ page }) => {
  await page.goto("repairs.html");
  const scoreboard = page.locator("#score");
  await scoreboard.evaluate((element) => element.load());
  await waitUntilIdle(scoreboard);
  await expect(getRow(scoreboard, "sink-epoch")).toContainText("trap under lag");
  await expect(scoreboard).not.toBeInViewport();
});

test("the steps attribute persists after a change of count", async ({ page }) => {
  await page.goto("frame.html?figure=repair&fix=wait&steps=changes..deliver");
  const figure = await waitForFigure(page);
  await figure.getByText("Change the run").click();
  await figure.getByRole("textbox", { name: "After" }).fill("12");
  await expect(figure).toContainText(/6 → 12.*Listings keep changing1 of 2/);

  await figure.getByRole("combobox").first().selectOption("nothing");
  const getStep = () => figure.evaluate((element) => element.state.step);
  const initialStep = await getStep();
  await figure.evaluate((element) => element.setAttribute("to", "18"));
  await expect(figure).toContainText("6 → 18");
  expect(await getStep()).toBe(initialStep);
});

test("the followed listing's values are not truncated at a width of 680 px", async ({ page }) => {
  await page.setViewportSize({ width: 680, height: 900 });
  await page.goto("frame.html?figure=repair&fix=nothing");
  const values = (await waitForFigure(page)).locator(".pl-document[data-part=followed] > *");
  await expect(values).toHaveText([/^€\d+$/, /^\d+$/]);
  expect(
    await values.evaluateAll((elements) => elements.map((value) => value.scrollWidth - value.clientWidth)),
  ).toEqual([0, 0]);
});

test("the source version leaves ghosts under the expired and rebuild stresses", async ({ page }) => {
  await page.goto("repairs.html");
  for (const stress of ["expired", "rebuild"]) {
    const figure = await waitForFigure(page, `partition-lab[stress="${stress}"]`);
    await seekToVerdict(figure);
    await expect(figure).toContainText("still finds 74 deleted listings");
  }
});

test("invalid attributes are reported with their values", async ({ page }) => {
  await page.goto("repairs.html#v=1&fix=pray&stress=fire&to=257");
  const figure = await waitForFigure(page);
  for (const cause of ["no fix called “pray”", "no stress called “fire”", "limit of 256 partitions"]) {
    await expect(figure.getByRole("alert").filter({ hasText: cause })).toHaveCount(1);
  }
  const scoreboard = await waitForFigure(page, "#score");
  await scoreboard.getByRole("textbox", { name: "After" }).fill("3");
  await expect(scoreboard.getByRole("alert")).toContainText("3 would not be an increase");
});

test("the scoreboard keeps its height on a phone while it computes rows", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("frame.html?figure=scoreboard");
  await waitForFigure(page);
  const heights = await page.evaluate(async () => {
    const figure = document.body.appendChild(document.createElement("partition-lab"));
    figure.setAttribute("figure", "scoreboard");
    await figure.load();
    const heights = [];
    while (figure.shadowRoot.querySelector("[aria-busy]")) {
      heights.push(figure.offsetHeight);
      await new Promise((resolve) => setTimeout(resolve));
    }
    return [...heights, figure.offsetHeight];
  });
  expect(heights.length).toBeGreaterThan(1);
  expect(new Set(heights).size).toBe(1);
});
