// The four figures of hashing.html, and the index.html addresses that open them.

import { getButton, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const getTextbox = (figure, name) => figure.getByRole("textbox", { name, exact: true });
const waitUntilIdle = (figure) => expect(figure.locator("[aria-busy]")).toHaveCount(0, { timeout: 30_000 });

async function openFigure(page, id, hash = "") {
  await page.goto(`hashing.html${hash}`);
  return waitForFigure(page, `#${id}`);
}

test("remap counts real keys beside the closed form, and keeps its settings in the URL", async ({ page }) => {
  const figure = await openFigure(page, "remap", "#v=1&remap.keys=1000");
  await expect(figure).toContainText("758 of 1,000 keys move");
  await getButton(figure, "6 → 7").click();
  await expect(figure.locator(".pl-shares b").filter({ visible: true })).toHaveText(["13.4%", "14.0%", "72.6%"]);
  await expect(figure.locator(".pl-shares code").filter({ visible: true })).toHaveText([
    "1/7 = 14.3%",
    "1/7 = 14.3%",
    "5/7 = 71.4%",
  ]);

  await figure.getByRole("slider", { name: "Partitions after" }).press("Home");
  await expect(figure).toContainText("leave a removed partition");
  await expect(page).toHaveURL(/remap\.to=1&/);
  await page.reload();
  await expect(getTextbox(await waitForFigure(page, "#remap"), "After")).toHaveValue("1");
});

for (const delay of [100, 250, 1000]) {
  test(`remap keeps the focus in a cleared field, with ${delay} ms between keys`, async ({ page }) => {
    const figure = await openFigure(page, "remap");
    const afterField = getTextbox(figure, "After");
    await afterField.press("End");
    for (let count = 0; count < 2; count++) await page.keyboard.press("Backspace", { delay });
    await page.waitForTimeout(1000);
    await expect(figure.getByRole("alert")).toContainText("After: expected a whole number");
    // Unlike a locator's methods, `page.keyboard` does not restore the focus.
    await page.keyboard.type("12", { delay });
    await expect(afterField).toBeFocused();
    await expect(afterField).toHaveValue("12");
    await expect(getTextbox(figure, "Before")).toHaveValue("6");
    await expect(figure).toContainText(/Before: 6 partitions.*After: 12 partitions/);
    await expect(figure.getByRole("alert")).toHaveCount(0);
  });
}

test("remap handles a million skewed keys and 10,000 partitions on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const figure = await openFigure(page, "remap");
  await figure.getByRole("combobox", { name: "Keys" }).selectOption("1000000");
  await figure.getByRole("combobox", { name: "Traffic" }).selectOption("skewed");
  await figure.getByRole("slider", { name: "Partitions after" }).press("End");
  await getTextbox(figure, "Before").fill("9999");
  await waitUntilIdle(figure);
  await expect(figure).toContainText(
    /999,\d{3} of 1,000,000 keys move, with \d+\.\d% of the traffic\. Each column is 313 partitions/,
  );
  // Under Zipf's law the first of a million keys has 6.9% of the traffic, however many partitions there are.
  await expect(figure).toContainText(/After: 10,000 partitions, the busiest with (6\.9|7\.\d)%/);
  await expectNoSidewaysScroll(page);
  await expectAccessible(page, "#remap");
});

test("counts above their limits are reported, and the last valid diagram remains", async ({ page }) => {
  const figure = await openFigure(page, "remap", "#v=1&remap.keys=1000001");
  await expect(figure.getByRole("alert")).toHaveText("keys: 1,000,001 is past the limit of 1,000,000 keys in a figure");
  await getButton(figure, "Dismiss").click();
  await getTextbox(figure, "After").fill("10001");
  await expect(figure.getByRole("alert")).toHaveText("After: 10,001 is past the limit of 10,000 partitions");
  await getTextbox(figure, "After").fill("many");
  await expect(figure.getByRole("alert")).toHaveText("After: expected a whole number from 1 to 10,000, got “many”");
  await expect(figure).toContainText("After: 24 partitions");
  await getTextbox(figure, "After").fill("12");
  await expect(figure.getByRole("alert")).toHaveCount(0);
});

test("the plot shows moved keys and damaged documents for the selected counts", async ({ page }) => {
  const figure = await openFigure(page, "counts");
  await waitUntilIdle(figure);
  await expect(figure.getByRole("row")).toHaveCount(1 + 128 - 6);
  await expect(figure.getByRole("row", { name: "12 506 506" })).toHaveCount(1);

  await figure
    .locator(".pl-sweep > div")
    .filter({ visible: true })
    .first()
    .click({ position: { x: 4, y: 100 } });
  await expect(figure).toContainText(/6 → 7 moves 86% of keys.*damages 346 documents/);
  await getButton(figure, "6 → 12").click();
  await expect(figure).toContainText(/6 → 12 moves 50% of keys.*damages 506 documents/);
  await getButton(figure, "24 → 25").click();
  await expect(figure).toContainText("24 → 25 moves 96% of keys");

  await figure.getByRole("slider", { name: "Partitions before" }).press("End");
  await expect(figure).toContainText("127 → 128 moves 99% of keys");
  await getTextbox(figure, "After").fill("129");
  await expect(figure.getByRole("alert")).toContainText("limit of 128 partitions on the plot");
  await expectAccessible(page, "#counts");
});

test("the plot computes every point while off screen, for printing", async ({ page }) => {
  await page.goto("hashing.html");
  const figure = page.locator("#counts");
  await figure.evaluate((element) => element.load());
  await expect(figure.getByRole("row")).toHaveCount(1 + 128 - 6, { timeout: 30_000 });
  await expect(figure).not.toBeInViewport();
});

test("the inspector shows a key's bytes, hash and partitions under every client", async ({ page }) => {
  const figure = await openFigure(page, "key", "#v=1&key.key=100:48069&key.from=12");
  await expect(figure.getByRole("row", { name: /^murmur2/ })).toContainText("1009543857");
  await expect(
    figure
      .getByRole("row", { name: /^legacy murmur2/ })
      .getByRole("cell")
      .first(),
  ).toHaveText("6");

  await figure.getByRole("combobox", { name: "Encoding" }).selectOption("avro-long:1");
  await expect(figure.getByRole("alert")).toContainText("is not a whole number");
  await getTextbox(figure, "Key").fill("42");
  await expect(figure).toContainText("6 bytes 00 00 00 00 01 54");
  await expect(
    figure
      .getByRole("row", { name: /^CRC32/ })
      .getByRole("cell")
      .first(),
  ).toHaveText("7");

  await figure.getByRole("combobox", { name: "Encoding" }).selectOption("string");
  await getTextbox(figure, "Key").fill("");
  await expect(figure.getByRole("row", { name: /^CRC32/ })).toContainText("an empty key is not hashed");
  await expectAccessible(page, "#key");
});

test("other hashes move fewer keys, but not at 6 to 24", async ({ page }) => {
  const figure = await openFigure(page, "hashing");
  const moved = figure.locator(".pl-stat b").filter({ visible: true, hasText: "%" });
  await expect(moved).toHaveText(["85.7%", "14.3%", "8.3%"]);
  await getButton(figure, "6 → 24").click();
  await expect(moved).toHaveText(["75.0%", "75.0%", "75.0%"]);
  await expect(figure).toContainText(/24 is a multiple of 6.*damages (\d+) of the \1 that move/);
  await expectAccessible(page, "#hashing");
});

test("an index.html address that sets only moved figures opens them with their settings", async ({ page }) => {
  await page.goto("learn.html");
  await page.goto("index.html#v=1&remap.to=7&hashing.from=6&key.key=a%26b", { waitUntil: "commit" });
  await expect(page).toHaveURL(/hashing\.html#v=1&remap\.to=7&hashing\.from=6/);
  await expect(getTextbox(await waitForFigure(page, "#remap"), "After")).toHaveValue("7");
  await expect(getTextbox(await waitForFigure(page, "#key"), "Key")).toHaveValue("a&b");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.goBack();
  await expect(page).toHaveURL(/learn\.html$/);
});

for (const anchor of [
  "was-it-75-or-95",
  "try-other-counts",
  "moved-is-not-the-same-as-broken",
  "where-does-your-key-go",
  "would-a-cleverer-hash-have-helped",
  "counts",
]) {
  test(`index.html#${anchor} opens that section of hashing.html`, async ({ page }) => {
    await page.goto(`index.html#${anchor}`, { waitUntil: "commit" });
    await expect(page).toHaveURL(new RegExp(`hashing\\.html#${anchor}$`));
    await expect(page.locator(`#${anchor}`)).toBeInViewport();
  });
}

test("a change of fragment on index.html also opens a moved figure", async ({ page }) => {
  await page.goto("index.html");
  await page.evaluate(() => void (location.hash = "v=1&remap.to=7"));
  await expect(page).toHaveURL(/hashing\.html#v=1&remap\.to=7$/);
});

test("an address that sets the incident and a moved figure loses neither, even after a reload", async ({ page }) => {
  await page.goto("index.html#v=1&from=12&to=18&key=TT0124&remap.to=7");
  const link = page.getByRole("link", { name: "Open those figures" });
  await expect(link).toHaveAttribute("href", "hashing.html#v=1&remap.to=7");
  await page.reload();
  const incident = await waitForFigure(page);
  expect(await incident.evaluate((element) => element.state.settings)).toMatchObject({ to: "18", key: "TT0124" });
  await expect(page.getByRole("alert")).toHaveCount(0);
  await link.click();
  await expect(getTextbox(await waitForFigure(page, "#remap"), "After")).toHaveValue("7");
});
