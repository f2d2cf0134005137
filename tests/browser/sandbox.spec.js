// The sandbox: controls, timeline, import and export.

import { readFileSync } from "node:fs";

import { getButton, expect, expectAccessible, expectNoSidewaysScroll, waitForFigure, test } from "./fixtures.js";

const readFrozenFormat = (name) => readFileSync(new URL(`../formats/${name}`, import.meta.url), "utf8");
const TABS = ["Produce", "Topic", "Consumers", "Brokers", "Sink"];

async function openSandbox(page, url = "sandbox.html") {
  await page.goto(url);
  const figure = await waitForFigure(page);
  return {
    figure,
    status: figure.locator(".pl-said"),
    getMeter: (label) => figure.locator(".pl-stat", { hasText: label }).locator("b"),
    type: (label, text) => figure.getByLabel(label, { exact: true }).first().fill(text),
    async press(...names) {
      for (const name of names) await getButton(figure, name).click();
    },
    async share(name) {
      await figure.locator(".pl-share").evaluate((details) => (details.open = true));
      await getButton(figure, name).click();
    },
  };
}

test("the page's own suggestions do what they say", async ({ page }) => {
  const { figure, getMeter, press, type } = await openSandbox(page);
  await press("Consumers");
  await type("Records a second", "1");
  await press("Set its speed", "Produce", "Send for 10 s", "Topic", "Resize", "Produce", "Send for 10 s");
  await expect(getMeter("went back")).not.toHaveText("0");
  await expect(figure.locator(".pl-harm")).toHaveText(`${await getMeter("went back").textContent()} went back`);

  await figure.getByLabel("Start from").selectOption("brokers");
  await press("Crash broker 1");
  await expect(getMeter("acked, then lost")).not.toHaveText("0");
  await press("Back");
  await expect(getMeter("acked, then lost")).toHaveText("0");
  await press("Heal broker 2", "Crash broker 1");
  await expect(getMeter("acked, then lost")).toHaveText("0");
  await expect(getButton(figure, "Next")).toBeDisabled();
});

test("a rejected command or an invalid field is reported, and changes nothing", async ({ page }) => {
  const { figure, press, type } = await openSandbox(page);
  const getStepCount = () => figure.evaluate((element) => element.state.total);
  const before = await getStepCount();
  await press("Topic");
  for (const [count, message] of [
    ["2", "2 would not be an increase"],
    ["257", "past the limit of 256"],
    ["six", "Partitions: expected a whole number from 0 to 1,000,000,000, got “six”"],
  ]) {
    await type("Partitions", count);
    await press("Resize");
    await expect(figure.getByRole("alert")).toContainText(message);
  }
  expect(await getStepCount()).toBe(before);
});

test("every control of every tab emits a well-formed command", async ({ page }) => {
  // The errors of well-formed commands that conflict with the state of the run.
  const stateErrors = [
    "name: expected a name that is not in use, got “second”",
    "topics: expected 2 topics for a join, got 1",
  ];
  for (const preset of ["start", "join", "incident"]) {
    const { figure, press } = await openSandbox(page, `sandbox.html#v=1&preset=${preset}`);
    for (const tab of TABS) {
      await press(tab);
      const alertTexts = await figure.evaluate(async ({ shadowRoot }) => {
        const alertTexts = [];
        const controls = () => shadowRoot.querySelectorAll(".pl-tab :is(button, select, [type=checkbox])");
        for (let index = 0; index < controls().length; index++) {
          const control = controls()[index];
          for (const option of control.options ? [...control.options].map(({ value }) => value) : [null]) {
            if (option === null) control.click();
            else
              Object.assign(controls()[index], { value: option }).dispatchEvent(new Event("change", { bubbles: true }));
            await new Promise((resolve) => setTimeout(resolve));
            alertTexts.push(shadowRoot.querySelector("[role=alert]")?.textContent ?? "");
          }
        }
        return alertTexts;
      });
      const errorTexts = alertTexts.filter((text) => /JSON|unknown|missing field|expected/.test(text));
      expect(errorTexts.filter((text) => !stateErrors.includes(text))).toEqual([]);
    }
  }
});

test("the address and a copied link reopen the run, at its step", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { status, press, type, share } = await openSandbox(page);
  await type("Key", 'é"<b>&');
  await press("Write", "+1 s", "Back");
  const before = await status.textContent();
  expect(before).toContain('Wrote é"<b>&');
  await expect(page).toHaveURL(/run=.*step=5/);
  await share("Copy link");
  for (const url of [page.url(), await page.evaluate(() => navigator.clipboard.readText())]) {
    const other = await openSandbox(await context.newPage(), url);
    await expect(other.status).toContainText(before.replace(/^Step 4 of 5, /, ""));
  }
});

test("a run exported as a file comes back, and a bad file or link leaves the run unchanged", async ({ page }) => {
  const { figure, status, share } = await openSandbox(page, readFrozenFormat("share-link-v1.txt").trim());
  await expect(status).toContainText("Step 7 of 7");
  const [download] = await Promise.all([page.waitForEvent("download"), share("Export a file")]);
  const exported = readFileSync(await download.path(), "utf8");
  expect(JSON.parse(exported)).toEqual({
    $schema: expect.stringContaining("scenario.schema.json"),
    ...JSON.parse(readFrozenFormat("scenario-course-v1.json")),
  });

  const uploadFile = (buffer) =>
    figure.locator("[type=file]").setInputFiles({ name: "run.json", mimeType: "application/json", buffer });
  await uploadFile(Buffer.from(exported.replace('"to":6', '"to":"six"')));
  await expect(figure.getByRole("alert")).toContainText('commands[4].to: found string "six"');
  await uploadFile(Buffer.from(exported.slice(0, 300)));
  await expect(figure.getByRole("alert")).toContainText(/not valid JSON: .* at line \d+/);
  await page.evaluate(() => (location.hash = location.hash.slice(0, 90)));
  await expect(figure.getByRole("alert").first()).toContainText("run: this link is damaged: it has been cut short");
  await expect(status).toContainText("Step 7 of 7");

  await uploadFile(
    Buffer.from(`\ufeff${exported.replace('"ms":60000', '"ms":9000').replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await expect(status).toContainText("Wait 9 seconds");
});

test("a run copied as an embed plays in a third-party page", async ({ page, context, blog }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { press, type, share } = await openSandbox(page);
  await type("Key", "</script>{lag}");
  await press("Write");
  await share("Copy as an embed");
  await page.goto(blog.servePost(await page.evaluate(() => navigator.clipboard.readText())));
  const figure = await waitForFigure(page);
  await figure.evaluate((element) => element.seek(element.state.total));
  await expect(figure.locator(".pl-caption")).toContainText("Wrote </script>{lag} (v1) to P");
});

test("a long run is imported and sought incrementally, and one that fails late leaves the run unchanged", async ({
  page,
}) => {
  const { figure, status } = await openSandbox(page);
  // More commands than there are snapshots, each of which exceeds one tick's work budget.
  const commands = Array(100).fill({ op: "traffic", seconds: 1, rate: 100, keys: 60_000 });
  const uploadFile = (commands) => {
    const buffer = Buffer.from(JSON.stringify({ version: 1, partitions: 8, groups: [{ speed: 40 }], commands }));
    return figure.locator("[type=file]").setInputFiles({ name: "run.json", mimeType: "application/json", buffer });
  };
  const before = await status.locator(".pl-label").textContent();
  // The import may finish between two polls of `expect`, so every status text is recorded.
  const statusTexts = await status.evaluateHandle((element) => {
    const texts = [];
    const options = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => texts.push(element.textContent)).observe(element, options);
    return texts;
  });
  await uploadFile([...commands, { op: "grow", to: 2 }]);
  await expect(figure.getByRole("alert")).toContainText("commands[100]", { timeout: 30_000 });
  expect(await statusTexts.jsonValue()).toContainEqual(expect.stringMatching(/Importing: [\d,]+ of 10,000 records/));
  await expect(status).toContainText(before);

  await uploadFile(commands);
  await expect(status).toContainText("Step 100 of 100", { timeout: 30_000 });
  const { finalLabels, intermediateLabels } = await figure.evaluate(async (element) => {
    const getLabel = () => element.shadowRoot.querySelector(".pl-said .pl-label").textContent;
    const [finalLabels, intermediateLabels] = [[], []];
    new MutationObserver(() => intermediateLabels.push(getLabel())).observe(element.shadowRoot, {
      subtree: true,
      characterData: true,
    });
    for (let step = 50; step > 42; step--) finalLabels.push(await element.seek(step + 1).then(getLabel));
    return { finalLabels, intermediateLabels };
  });
  expect(finalLabels).toEqual([50, 49, 48, 47, 46, 45, 44, 43].map((step) => `Step ${step} of 100, clock ${step} s`));
  expect(intermediateLabels.join()).toContain("on the way to");
});

test("a run that began without brokers can add one and crash it", async ({ page }) => {
  const { getMeter, press } = await openSandbox(page, "sandbox.html#v=1&preset=incident");
  await press("Brokers", "Add a broker", "Crash broker 1", "Produce", "Write");
  await expect(getMeter("failed writes")).toHaveText("1");
});

test("live traffic continues until the user steps back", async ({ page }) => {
  const { figure, status, press } = await openSandbox(page);
  await press("Live traffic");
  await expect(status).toContainText(/Step [5-9] of/);
  await press("Back");
  await expect(getButton(figure, "Live traffic")).toHaveAttribute("aria-pressed", "false");
});

test("the largest preset fits a phone and passes axe on every tab", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const { press } = await openSandbox(page, "sandbox.html#v=1&preset=largest");
  for (const tab of TABS) {
    await press(tab);
    await expectNoSidewaysScroll(page);
    await expectAccessible(page, "partition-lab");
  }
});
