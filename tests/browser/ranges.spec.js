// Key ranges: the split cursor, the fault switches and the sandbox.

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";

import { getButton, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const getMeter = (figure, label) => figure.locator(".pl-stat", { hasText: label }).locator("b");
const getSplitCursor = (figure) => figure.getByRole("slider", { name: /Where to cut/ });

test("ranges are split and merged by keyboard, and an invalid split is rejected", async ({ page }) => {
  await page.goto("ranges.html");
  const figure = await waitForFigure(page, "#ranges-cut");
  await getSplitCursor(figure).press("ArrowLeft");
  await getSplitCursor(figure).press("Enter");
  await expect(figure.locator(".pl-said")).toContainText("r0 split into r2 (0 to 24,063) and r3 (24,064 to 32,767)");
  await expect(getMeter(figure, "open ranges")).toHaveText("3");

  await getButton(figure, "Split r3 at 24,064").click();
  await expect(figure.locator(".pl-said")).toContainText("a cut at 24,064 would leave one side empty");
  await expect(getMeter(figure, "open ranges")).toHaveText("3");

  await getSplitCursor(figure).press("Enter");
  await getButton(figure, "Merge r4 and r1").click();
  await expect(figure.locator(".pl-tasks [data-done]", { hasText: "one range" })).toBeVisible();
  await getButton(figure, "Undo").click();
  await expect(getMeter(figure, "open ranges")).toHaveText("2");
});

test("a double click splits at the pointer, and the run continues in the sandbox", async ({ page }) => {
  await page.goto("ranges.html");
  const figure = await waitForFigure(page, "#ranges-cut");
  const { width } = await getSplitCursor(figure).boundingBox();
  await getSplitCursor(figure).dblclick({ position: { x: width * 0.75, y: 40 } });
  await expect(figure.locator(".pl-said")).toContainText("Split r1 at 49,152");
  await getButton(figure, "Write every key").click();

  await figure.getByRole("link", { name: "Open in the sandbox" }).click();
  const sandbox = await waitForFigure(page, '[figure="elastic-sandbox"]');
  await expect(sandbox.locator(".pl-events")).toContainText("r1 split into r2 (32,768 to 49,151)");
  await expect(getMeter(sandbox, "lag")).toHaveText("24");
});

test("each fault raises its own meter, and clearing the fault resets it", async ({ page }) => {
  await page.goto("range-costs.html");
  const figure = await waitForFigure(page, "#costs-switches");
  for (const [name, affectedMeter] of [
    ["No seal", "records missed"],
    ["No wait for the parent", "keys out of order"],
    ["Wait for one parent only", "keys out of order"],
    ["Children start at the latest offset", "records missed"],
    ["No state hand-off", "left out of totals"],
  ]) {
    await figure.getByRole("checkbox", { name }).check();
    await expect(getMeter(figure, affectedMeter)).not.toHaveText("0");
    await expect(figure.locator(".pl-lineage")).toContainText(name === "No seal" ? "r0 unsealed" : "r0 sealed");
    await figure.getByRole("checkbox", { name }).uncheck();
    await expect(figure.locator(".pl-stat b")).toHaveText(["0", "0", "0"]);
  }
});

test("the main sandbox opens presets, links and files with elastic topics", async ({ page }) => {
  const expectElasticRun = async (title) => {
    const sandbox = await waitForFigure(page, '[figure="sandbox"]');
    await expect(sandbox.getByLabel("Start from").locator(":checked")).toContainText(title);
    await expect(sandbox.locator(".pl-tabs button")).toHaveText(["Ranges", "Produce", "Read", "Sink", "Break"]);
    return sandbox;
  };
  await page.goto("sandbox.html");
  await (await waitForFigure(page)).getByLabel("Start from").selectOption("kinesis-expired");
  await expect((await expectElasticRun("an expired parent")).locator(".pl-described")).toContainText("waits for r0");

  await page.goto("sandbox.html#v=1&preset=kinesis-children");
  await expectElasticRun("children read too soon");

  await page.goto("sandbox.html");
  const buffer = readFileSync(new URL("../formats/elastic-v1.json", import.meta.url));
  await (
    await waitForFigure(page)
  )
    .locator("input[type=file]")
    .setInputFiles({ name: "run.json", mimeType: "application/json", buffer });
  await expectElasticRun("Your own run");
});

test("the sandbox for ranges opens a fixed preset, and a link with faults and JSON commands", async ({ page }) => {
  await page.goto("sandbox-ranges.html#v=1&preset=start");
  await expect((await waitForFigure(page)).locator(".pl-tabs")).toContainText("Brokers");

  const source = JSON.stringify({ version: 1, topics: [{ name: "items", partitions: 2, elastic: {} }] });
  const pressed = JSON.stringify({ op: "split", range: 1, at: 49152 });
  await page.goto(`sandbox-ranges.html#${new URLSearchParams({ v: "1", source, pressed, faults: "noSeal" })}`);
  const sandbox = await waitForFigure(page);
  await expect(sandbox.locator(".pl-events")).toContainText("r1 split into r2 (32,768 to 49,151)");
  await getButton(sandbox.locator(".pl-tabs"), "Break").click();
  await expect(sandbox.getByRole("checkbox", { name: "No seal" })).toBeChecked();
});

test("every control of the sandbox works on a phone, and the address keeps the run", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("sandbox-ranges.html");
  const sandbox = await waitForFigure(page);
  for (const [tab, ...presses] of [
    ["Produce", "Hold in batches", "Write", "Delete"],
    ["Read", "Read one", "Checkpoint", "Add a consumer", "Set its speed", "Crash it"],
    ["Ranges", "Halve its range", "Use this policy", "Switch it off", "Wait an hour"],
    ["Produce", "Flush", "Send for 10 s"],
    ["Read", "Restore it", "Replay from the start", "Stop it cleanly"],
    ["Sink", "Deliver"],
    ["Break"],
  ]) {
    await getButton(sandbox.locator(".pl-tabs"), tab).click();
    for (const press of presses) {
      await getButton(sandbox, press).click();
      await expect(sandbox.getByRole("alert")).toHaveCount(0);
    }
    await expectNoSidewaysScroll(page);
  }
  await sandbox.getByRole("checkbox", { name: "No seal" }).check();
  await expectAccessible(page);

  const readRunFromUrl = () => {
    const link = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("run");
    return inflateSync(Buffer.from(link, "base64url")).toString();
  };
  await expect.poll(readRunFromUrl).toContain("noSeal");
  const log = await sandbox.locator(".pl-events").textContent();
  await page.reload();
  await expect((await waitForFigure(page)).locator(".pl-events")).toHaveText(log);
});
