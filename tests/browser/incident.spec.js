// The incident's steps, settings and links. scene.spec.js tests its animation and layout.

import { readFileSync } from "node:fs";

import { expect, getButton, test, waitForFigure } from "./fixtures.js";
import { STEP_ALIASES, STEP_NAMES, getState, openIncident, runLookups, seekToStep } from "./incident-support.js";
import { INPUT_CASES, createDriver } from "./input-cases.js";

const SNAPSHOT_CAPTIONS = readFileSync(new URL("../transcripts/incident.snap", import.meta.url), "utf8")
  .split("---\n")[2]
  .trim()
  .split("\n\n")
  .map((step) => step.split("\n")[1]);

/** The caption of each step with the default settings, by name. */
const CAPTIONS = Object.fromEntries(STEP_NAMES.map((name, index) => [name, SNAPSHOT_CAPTIONS[index]]));

test.use({ reducedMotion: "reduce" });

test.describe("with motion", () => {
  test.use({ reducedMotion: "no-preference" });

  for (const [title, runCase] of Object.entries(INPUT_CASES))
    test(title, ({ page, site }) => runCase(createDriver(page, site.url)));
});

test("the mouse reaches every step, and Next does not move", async ({ page }) => {
  const { figure, caption, next, back } = await openIncident(page);
  await expect(back).toBeDisabled();
  const bounds = await next.boundingBox();
  for (const [index, name] of STEP_NAMES.entries()) {
    if (index) await next.click();
    if (name === "evidence") await runLookups(figure);
    await expect(caption).toHaveText(CAPTIONS[name]);
    expect(await next.boundingBox()).toEqual(bounds);
  }
  await expect(next).toBeDisabled();
  await back.click();
  await expect(caption).toHaveText(CAPTIONS.repair);
});

test("the keyboard reaches every step", async ({ page }) => {
  const { figure, caption, next } = await openIncident(page);
  await page.keyboard.press("ArrowRight");
  await expect(caption).toHaveText(CAPTIONS.mystery);
  await next.focus();
  for (const [index, name] of STEP_NAMES.slice(2).entries()) {
    await page.keyboard.press(["Enter", "Space", "ArrowRight"][index % 3]);
    await expect(caption).toHaveText(name === "evidence" ? /Look up both/ : CAPTIONS[name]);
  }
  await page.keyboard.press("ArrowLeft");
  await expect(caption).toHaveText(CAPTIONS.repair);
  await getButton(figure, "Play").focus();
  await page.keyboard.press("Tab");
  await expect(figure.getByRole("slider", { name: "Step" })).toBeFocused();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await expect(caption).toHaveText(CAPTIONS.mystery);
});

test("Play advances until Pause is pressed", async ({ page }) => {
  await page.clock.install();
  const { figure } = await openIncident(page, "#step=key");
  await getButton(figure, "Play").click();
  await expect(async () => {
    await page.clock.runFor(2000);
    expect(await getState(figure)).toMatchObject({ step: "versions", playing: true });
  }).toPass({ intervals: [20] });
  await getButton(figure, "Pause").click();
  const state = await getState(figure);
  expect(state.playing).toBe(false);
  await page.clock.runFor(60_000);
  expect(await getState(figure)).toEqual(state);
});

test("the guess is graded for the current counts", async ({ page }) => {
  const { figure, caption, back } = await openIncident(page, "#step=resize");
  await expect(figure).not.toContainText("75%");
  await getButton(figure, "Over 80%").click();
  await expect(caption).toContainText("Not quite.");
  await back.click();
  await getButton(figure, "51–80%").click();
  await expect(caption).toContainText("Right.");
  await page.goto("index.html#step=resize&to=12");
  await getButton(figure, "1–50%").click();
  await expect(caption).toContainText(/Right\..*50% of all keys move/);
});

test("the lookups and the write rate respond to the reader", async ({ page }) => {
  const { figure, caption, next } = await openIncident(page, "#step=refused");
  const [, offset, version] = (await caption.textContent()).match(/at offset (\d+)\. The index holds (\d+)/);
  await expect(figure.locator(".pl-comparison")).toHaveText(`${offset} ≤ ${version} rejected`);
  await seekToStep(figure, "evidence");
  await getButton(figure, "Ask Kafka").click();
  await expect(caption).toContainText("Look up both");
  await getButton(figure, "Ask the index").click();
  await expect(figure.getByRole("group", { name: "Lookups" }).getByRole("button")).toHaveText([
    `Newest offset: ${Number(offset) + 1}`,
    `Stored version: ${version}`,
  ]);
  await expect(caption).toContainText("No log can do that");
  await next.click();
  await expect(figure).toContainText(/734,232,221.*204 days/);
  await figure.getByRole("slider", { name: "writes/s" }).fill("0");
  await expect(figure).toContainText("56 years");
});

test("settings rerun the story and its transcript, and survive a reload and Back", async ({ page }) => {
  const { figure, caption } = await openIncident(page, "#step=refused");
  const transcriptItem = page.locator(".transcript li").nth(STEP_NAMES.indexOf("refused"));
  const defaultCaption = await caption.textContent();
  await figure.getByLabel("From partitions").fill("12");
  await figure.getByLabel("To partitions").fill("15");
  await figure.getByLabel("Key to follow").fill("TT0124");
  await getButton(figure, "Settings").click();
  await figure.getByRole("combobox", { name: "Client" }).selectOption("librdkafka");
  await expect(caption).toContainText(/TT0124.*partition 9\b/);
  const expectedCaption = await caption.textContent();
  const expectSettings = async () => {
    await expect(page).toHaveURL(/#v=1&step=refused&from=12&to=15&client=librdkafka&key=TT0124$/);
    await expect((await waitForFigure(page)).locator(".pl-caption")).toHaveText(expectedCaption);
    await expect(figure.getByLabel("To partitions")).toHaveValue("15");
    await expect(transcriptItem).toContainText(expectedCaption);
    await expect(page.locator(".transcript ol")).not.toContainText("listing-42");
  };
  await expectSettings();
  await page.reload();
  await expectSettings();
  await page.locator('main a[href="logs.html"]').first().click();
  await expect(page).toHaveURL(/logs\.html/);
  await page.goBack();
  await expectSettings();

  await getButton(figure, "Settings").click();
  await getButton(figure, "Reset").click();
  await expect(caption).toHaveText(defaultCaption);
  await expect(transcriptItem).toContainText(defaultCaption);
  await expect(figure.getByRole("combobox", { name: "Client" })).toHaveValue("java");
  await getButton(figure, "Start again").click();
  await expect(page).toHaveURL(/index\.html$/);
});

test("an in-page link and a reload keep the run", async ({ page }) => {
  const { figure } = await openIncident(page, "#v=1&step=refused&to=12");
  await page.locator('a[href="#content"]').press("Enter");
  await expect(page).toHaveURL(/#v=1&step=refused&to=12$/);
  await page.reload();
  await waitForFigure(page);
  expect((await getState(figure)).settings).toEqual({ step: "refused", to: "12" });
});

test("the slider shows which keys move, and a button returns to the previous step", async ({ page }) => {
  const { figure, caption } = await openIncident(page, "#step=key");
  const slider = figure.getByRole("slider", { name: "Partitions after the resize" });
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width * 0.4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(figure.locator(".pl-column")).toHaveCount(48);
  await expect(page).toHaveURL(/#v=1&step=moved&to=48$/);

  await slider.fill("11");
  await slider.press("ArrowRight");
  await expect(figure.getByLabel("To partitions")).toHaveValue("12");
  await expect(figure.locator(".pl-moved-share")).toHaveText("50% of keys move");
  const [, movedCount] = (await caption.textContent()).match(/Here it is (\d+) of 24/);
  await expect(figure.locator(".pl-residents > [data-moved]")).toHaveCount(Number(movedCount));
  await getButton(figure, "Return to step 3").click();
  await expect(page).toHaveURL(/#v=1&step=key&to=12$/);
  await expect(figure.getByRole("button", { name: "Return to step" })).toHaveCount(0);
});

test("a key that stays has its own caption, and a key is never parsed as markup", async ({ page }) => {
  const { figure, caption, next } = await openIncident(page, "#step=refused&key=item-1");
  await expect(caption).toContainText("happens to stay in partition 3");
  await next.click();
  await expect(caption).toContainText("accepted");
  await page.goto(`index.html#step=key&key=${encodeURIComponent("<img src=x> {lag}")}`);
  await expect(caption).toContainText("<img src=x> {lag}");
  await expect(page.locator(".transcript ol")).toContainText("<img src=x> {lag}");
  await expect(figure.locator("img").or(page.locator(".transcript img"))).toHaveCount(0);
});

test("an invalid count shows an error that names its field, and keeps the step", async ({ page }) => {
  const { figure, caption } = await openIncident(page, "#step=refused");
  const [field, expectedCaption] = [figure.getByLabel("To partitions"), await caption.textContent()];
  const causes = {
    0: "expected a whole number from 1 to 256, got “0”",
    "-1": "“-1”",
    1.5: "“1.5”",
    abc: "“abc”",
    3: "3 would not be an increase",
    257: "limit of 256",
  };
  for (const [text, cause] of Object.entries(causes)) {
    await field.fill(text);
    await field.press("Enter");
    await expect(figure.getByRole("alert")).toContainText(cause);
    await expect(figure.getByRole("alert")).toContainText(/^To partitions/);
    await expect(caption).toHaveText(expectedCaption);
  }
  await field.fill("256");
  await field.blur();
  await expect(figure.getByRole("alert")).toHaveCount(0);
  await expect(figure.locator(".pl-column")).toHaveCount(256);
});

test("an invalid link shows an error, and the figure still works", async ({ page }) => {
  const causes = {
    "step=refused&to=abc": "to: expected a whole number from 1 to 256, got “abc”",
    "step=nowhere": "there is no step called “nowhere”",
    "client=go": "there is no client called “go”",
    "v=9&step=3": "version “9”",
    "key=%E2%8": "broken % escape",
    "src=elsewhere.json": "no setting called “src”",
  };
  for (const [hash, cause] of Object.entries(causes)) {
    await page.goto("about:blank");
    const { figure, next } = await openIncident(page, `#${hash}`);
    await expect(page.getByRole("alert")).toContainText(cause);
    await next.click();
    expect((await getState(figure)).step).toBe(hash.includes("refused") ? "delete" : "mystery");
  }
});

test("a link with one invalid setting keeps the others", async ({ page }) => {
  const { figure } = await openIncident(page, "#from=30&client=sarama&key=abc");
  await expect(page.getByRole("alert")).toContainText("30");
  expect((await getState(figure)).settings).toEqual({ client: "sarama", key: "abc" });
});

test("a link of version 1 opens with all its settings", async ({ page }) => {
  await page.goto(readFileSync(new URL("../formats/address-v1.txt", import.meta.url), "utf8").trim());
  const settings = { step: "refused", from: "12", to: "15", client: "librdkafka", key: "TT0124" };
  expect((await getState(await waitForFigure(page))).settings).toEqual(settings);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the 25 step names of 0.2.0 work in a link, `step`, `steps` and `seek()`", async ({ page }) => {
  const names = STEP_NAMES.slice(1).flatMap((step) => [step, ...STEP_ALIASES[step]].map((name) => [name, step]));
  expect(names).toHaveLength(25);
  const { figure } = await openIncident(page);
  for (const route of ["link", "seek", "step", "steps"]) {
    const actual = await figure.evaluate(
      async (element, [route, names]) => {
        const results = [];
        for (const [name] of names) {
          // Leave the previous step first, because neighbouring names may open the same one.
          element.removeAttribute("steps");
          await element.seek("running");
          if (route === "link") {
            location.hash = `v=1&step=${name}`;
            await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
          } else if (route === "seek") await element.seek(name);
          else element.setAttribute(route, route === "steps" ? `${name}..${name}` : name);
          await element.pause();
          results.push([name, element.shadowRoot.querySelector("[role=alert]")?.textContent ?? element.state.step]);
        }
        return results;
      },
      [route, names],
    );
    expect(actual, route).toEqual(names);
  }
});

test("a term in a caption or in the prose highlights its part", async ({ page }) => {
  const { figure, caption } = await openIncident(page);
  const [kafka, search] = ["kafka", "search"].map((part) => figure.locator(`[data-part=${part}]`));
  await caption.getByText("Kafka").hover();
  await expect(kafka).toHaveCSS("outline-style", "solid");
  await page.mouse.move(0, 0);
  await expect(kafka).toHaveCSS("outline-style", "none");
  await page.locator("main > p [data-tone=search]").first().focus();
  await expect(search).toHaveCSS("outline-style", "solid");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the first frame and every step can be read", async ({ page }) => {
    await page.goto("index.html");
    const figure = page.locator("partition-lab");
    await expect(figure.locator(".pl-column:visible")).toHaveCount(6);
    await expect(figure.locator(".pl-document:visible")).toHaveCount(24);
    await expect(page.locator(".transcript li")).toHaveCount(STEP_NAMES.length);
    await expect(page.locator(".transcript li").last()).toBeVisible();
    await expect(figure.locator(".pl-caption")).toHaveText(CAPTIONS.running);
    await expect(page.locator(".transcript li")).toContainText(SNAPSHOT_CAPTIONS);
  });
});
