// Every HTML snippet in the docs or from the builder, pasted into a post.

import MarkdownIt from "markdown-it";

import { BUNDLES } from "../../dist/bundles/index.js";
import { PLACEHOLDER_URL, readSnippets } from "../support/snippets.js";
import { getButton, expect, waitForFigure, test } from "./fixtures.js";

const FIGURES = Object.values(BUNDLES).flatMap((bundle) => bundle.figures);

/** Pastes a snippet into a Markdown post, and returns the live figure. */
async function pasteSnippet(page, blog, snippet) {
  await page.goto(blog.servePost(new MarkdownIt({ html: true }).render(`Before.\n\n${snippet}\n\nAfter.`)));
  const scope = snippet.includes("<iframe") ? page.frameLocator("iframe") : page;
  const figure = await waitForFigure(scope);
  await expect(scope.getByRole("alert")).toHaveCount(0);
  await expect(figure.locator(".pl-body > *").first()).toBeVisible();
  return figure;
}

for (const { name, code } of readSnippets("html")) {
  test(`${name} works`, async ({ page, blog, site }) => {
    await pasteSnippet(page, blog, code.replaceAll(PLACEHOLDER_URL, site.url));
    if (code.includes('id="show"')) {
      await getButton(page, "Show me the rejection").click();
      await expect(page.locator("output")).toHaveText("Step 9 of 14");
    }
  });
}

async function readSnippet(page, kind) {
  await page.getByRole("radio", { name: kind, exact: true }).check();
  await expect(page.locator("#snippet")).toContainText(kind === "Iframe" ? "<iframe" : "<partition-lab");
  return page.locator("#snippet").textContent();
}

for (const name of FIGURES) {
  test(`the builder's snippets for ${name} work, with no layout shift`, async ({ page, blog }) => {
    await page.goto("embed.html");
    await waitForFigure(page);
    await page.locator(`[name=figure][value=${name}]`).check();
    await expect(page.locator("#snippet")).toContainText(`figure="${name}"`);
    const [element, iframe] = [await readSnippet(page, "Element"), await readSnippet(page, "Iframe")];
    await pasteSnippet(page, blog, iframe);

    for (const width of [360, 1280]) {
      await page.setViewportSize({ width, height: 900 });
      const getOffsetTop = () => page.locator("#after").evaluate((after) => after.offsetTop);
      await page.goto(
        blog.servePost(
          new MarkdownIt({ html: true }).render(`Before.\n\n${element.replace(/<script.*/, "")}\n\nAfter.`),
        ),
      );
      const offsetBeforeLoad = await getOffsetTop();
      await pasteSnippet(page, blog, element);
      expect(await getOffsetTop(), `at ${width} px`).toBe(offsetBeforeLoad);
    }
  });
}

test("the builder follows its fields and its figure, and escapes values", async ({ page, blog, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("embed.html");
  const preview = await waitForFigure(page);
  const settings = page.locator("#settings");
  await settings.getByLabel("to", { exact: true }).fill("abc");
  await expect(getButton(page, "Copy the snippet")).toBeDisabled();
  await expect(page.locator("#refusal")).toContainText("expected a whole number from 1 to 256, got “abc”");
  await getButton(preview, "Dismiss").click();
  await page.getByRole("radio", { name: "Iframe" }).check();
  await expect(page.locator("#snippet")).toContainText('figure=incident"');
  await page.getByRole("radio", { name: "Element", exact: true }).check();
  await settings.getByLabel("to", { exact: true }).fill("18");
  await settings.getByLabel("key", { exact: true }).fill('"><i>&');
  await getButton(preview, "Next").click();
  await expect(settings.getByLabel("step", { exact: true })).toHaveValue("mystery");
  await expect(page.locator("#snippet")).toContainText('step="mystery"');
  await page.getByRole("radio", { name: "Phone" }).check();
  expect((await preview.boundingBox()).width).toBe(360);

  await page.getByRole("radio", { name: "no inline style" }).check();
  await expect(page.locator("#snippet")).not.toContainText("style=");
  await getButton(page, "Copy the snippet").click();
  await expect(page.getByRole("status")).toHaveText("Copied.");
  const figure = await pasteSnippet(page, blog, await page.evaluate(() => navigator.clipboard.readText()));
  expect(await figure.evaluate((element) => element.state.settings)).toEqual({
    step: "mystery",
    to: "18",
    key: '"><i>&',
  });
});

test("the builder reports an invalid value whose render is deferred past the next frame", async ({ page }) => {
  await page.goto("embed.html");
  await page.locator("#preview").evaluate((preview) => preview.pause());
  const field = page.locator("#settings").getByLabel("to", { exact: true });
  await field.fill("18");
  await expect(page.locator("#snippet")).toContainText('to="18"');
  await field.evaluate(async (input) => {
    // Simulates a slow device: Yew defers to a timer after every render, and timers fire after the next frame.
    const originalSetTimeout = window.setTimeout;
    let nowMs = Date.now();
    Date.now = () => (nowMs += 20);
    window.setTimeout = (callback, delayMs = 0) => originalSetTimeout(callback, delayMs + 300);
    for (const value of ["18", "18x"]) {
      input.value = value;
      input.dispatchEvent(new InputEvent("input", { bubbles: true }));
      await new Promise((resolve) => originalSetTimeout(resolve));
    }
  });
  await expect(getButton(page, "Copy the snippet")).toBeDisabled();
  await expect(page.locator("#refusal")).toContainText("got “18x”");
});

test("selecting a figure or a story resets its fields and keeps the theme", async ({ page }) => {
  await page.goto("embed.html");
  const preview = await waitForFigure(page);
  const [settings, snippet] = [page.locator("#settings"), page.locator("#snippet")];
  await settings.locator("[name=theme]").selectOption("dark");
  await settings.locator("[name=to]").fill("18");
  await expect(snippet).toContainText('figure="incident" to="18" theme="dark"');

  await page.locator("[name=figure][value=lesson]").check();
  await expect(snippet).toContainText('/scenarios/lessons/logs.json" theme="dark"');
  await settings.locator("[name=step]").fill("2");
  await expect(snippet).toContainText('step="2"');
  await page.locator("[name=src]").selectOption("scenarios/lessons/keys.json");
  await expect(snippet).toContainText('/scenarios/lessons/keys.json" theme="dark"');
  await expect(preview).toHaveAttribute("src", "scenarios/lessons/keys.json");
});

test("a lesson's iframe leaves room for steps that are taller than its first", async ({ page, blog }) => {
  await page.goto("embed.html");
  await waitForFigure(page);
  await page.locator("[name=figure][value=lesson]").check();
  await expect(page.locator("#snippet")).toContainText('figure="lesson"');
  const figure = await pasteSnippet(page, blog, await readSnippet(page, "Iframe"));
  await figure.evaluate((element) => element.seek(element.state.total));
  expect((await figure.boundingBox()).height).toBeLessThanOrEqual((await page.locator("iframe").boundingBox()).height);
});
