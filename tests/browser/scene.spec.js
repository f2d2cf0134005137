// The animated scene, as the incident draws it: playback, layout, inspectors and accessibility.

import { expect, expectAccessible, expectNoSidewaysScroll, getButton, test, waitForFigure } from "./fixtures.js";
import {
  FIGURE_SELECTOR,
  STEP_NAMES,
  getState,
  openIncident,
  runLookups,
  seekToStep,
  waitForMarkerMotion,
} from "./incident-support.js";

const [PHONE, LAPTOP] = [
  { width: 360, height: 640 },
  { width: 1280, height: 720 },
];

const LAYOUT_CASES = {
  "the defaults": "",
  "a 40-character key": `#key=${"order-0123".repeat(4)}`,
  "60 to 200 partitions and the widest 40-character key": `#from=60&to=200&key=${"W".repeat(40)}`,
};

/** The name of each dialog, and of the button that opens it at the step `refused`. */
const INSPECTOR_BUTTONS = {
  Producer: "Sellers: choose the client",
  Partition: /^Inspect the 24 partitions/,
  Key: "Inspect the keys in Search index",
  Settings: "Settings",
};

const getTime = async (diagram) => Number(await diagram.getAttribute("data-time"));

/** Sets the scrubber to `value`, as a drag would. The value `n` is the end of step `n`. */
function scrubToPosition(figure, value) {
  return figure.getByRole("slider", { name: "Step" }).evaluate((input, value) => {
    input.value = value;
    input.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  }, value);
}

/** Returns the bounds of the figure, and of its rows that must not move between steps. */
function measureLayout(figure) {
  return figure.evaluate((element) => {
    const rows = element.shadowRoot.querySelectorAll(".pl-canvas, .pl-index, .pl-retarget, .pl-transport");
    return [element, ...rows].map((part) => {
      const { top, right, bottom, left } = part.getBoundingClientRect();
      return { top, right, bottom, left };
    });
  });
}

/** Calls `check` with a label at the start and at the end of every step after the first. */
async function visitSteps(figure, check) {
  for (const step of STEP_NAMES.slice(1)) {
    await figure.evaluate(async (element) => {
      await element.next();
      await element.pause();
    });
    await check(`start of ${step}`);
    if (step === "evidence") await runLookups(figure);
    await seekToStep(figure, step);
    await check(`end of ${step}`);
  }
}

/** Returns the centre of each visible marker, as a fraction of the diagram's size. */
function measureMarkers(diagram) {
  return diagram.evaluate(async (element) => {
    // A pause, and a resize observer, take effect in the next frame.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const bounds = element.getBoundingClientRect();
    return [...element.querySelectorAll(".pl-marker")]
      .filter((marker) => marker.checkVisibility({ opacityProperty: true }))
      .map((marker) => marker.getBoundingClientRect())
      .map(({ x, y, width, height }) => ({
        x: (x + width / 2 - bounds.x) / bounds.width,
        y: (y + height / 2 - bounds.y) / bounds.height,
      }));
  });
}

for (const viewport of [PHONE, LAPTOP]) {
  test.describe(`at ${viewport.width} x ${viewport.height}`, () => {
    test.use({ viewport });

    for (const [settings, hash] of Object.entries(LAYOUT_CASES)) {
      test(`the figure runs in view on arrival, and no step shifts the layout, with ${settings}`, async ({ page }) => {
        const { figure, diagram } = await openIncident(page, hash);
        expect(await page.evaluate(() => scrollY)).toBe(0);
        await expect(page.getByRole("alert")).toHaveCount(0);
        await expect(diagram).toHaveAttribute("data-running");
        await expect(figure).toBeInViewport({ ratio: 1 });
        const layout = await measureLayout(figure);
        await visitSteps(figure, async (label) => {
          expect(await measureLayout(figure), label).toEqual(layout);
          await expectNoSidewaysScroll(page);
        });
      });
    }

    test("full screen fills the screen, and the same button leaves it", async ({ page }) => {
      const { figure, next } = await openIncident(page, "#step=refused");
      const root = figure.locator(".pl-root");
      const toggleFullScreen = async () => {
        if (viewport === PHONE) await getButton(figure, "Settings").click();
        await getButton(figure, "Full screen").click();
      };
      const layout = await measureLayout(figure);
      await toggleFullScreen();
      await expect(figure.locator(".pl-root:fullscreen")).toBeVisible();
      expect(await root.boundingBox()).toEqual({ x: 0, y: 0, ...viewport });
      expect(await root.evaluate((element) => element.scrollHeight)).toBe(viewport.height);
      const [, canvas] = await measureLayout(figure);
      expect(canvas.bottom - canvas.top).toBeGreaterThan(layout[1].bottom - layout[1].top);
      await next.click();
      await expect(figure.locator(".pl-title b")).toHaveText("The item sells");
      await toggleFullScreen();
      await expect(figure.locator(".pl-root:fullscreen")).toHaveCount(0);
      expect(await measureLayout(figure)).toEqual(layout);
    });
  });
}

test("growing the topic makes documents wrong while the dashboard stays green", async ({ page }) => {
  const { figure, caption, diagram } = await openIncident(page);
  await expect(figure.locator(".pl-column")).toHaveCount(6);
  await expect(figure.locator(".pl-wrong-count")).toHaveText("0 of 24 wrong");
  const framesHandle = await figure.evaluateHandle(({ shadowRoot }) => {
    const frames = [];
    new MutationObserver(() => {
      if (shadowRoot.host.state.step !== "mystery") return;
      frames.push({
        caption: shadowRoot.querySelector(".pl-caption").textContent,
        wrongCount: parseInt(shadowRoot.querySelector(".pl-wrong-count").textContent),
        tones: [...shadowRoot.querySelectorAll(".pl-metrics .pl-tone")].map((metric) => metric.dataset.tone).join(),
      });
    }).observe(shadowRoot, { subtree: true, attributeFilter: ["data-time"] });
    return frames;
  });
  await figure.getByRole("button", { name: "Grow to 24 partitions" }).click();
  await expect(caption).toContainText("yet the dashboard is green", { timeout: 60_000 });
  await expect(diagram).not.toHaveAttribute("data-running");

  const frames = await framesHandle.jsonValue();
  const { wrongCount } = frames.at(-1);
  expect(frames[0]).toMatchObject({ wrongCount: 0, caption: expect.stringContaining("now has 24 partitions") });
  expect(wrongCount).toBeGreaterThan(5);
  expect(new Set(frames.map((frame) => frame.tones))).toEqual(new Set(["accepted,accepted"]));
  // The caption reports the outcome only in frames that show it.
  for (const frame of frames.filter((frame) => frame.caption.includes("wrong")))
    expect(frame.wrongCount).toBe(wrongCount);
  await expect(caption).toContainText(`wrong about ${wrongCount} of 24`);
  await expect(figure.locator(".pl-column")).toHaveCount(24);
  await expect(figure.locator(".pl-document:is([data-kind=stale], [data-kind=ghost])")).toHaveCount(wrongCount);
  await expect(figure.locator(".pl-metrics .pl-tone")).toHaveText(["lag 0", "errors 0"]);
});

test("the scrubber shows a step's intro before its outcome, and Back shows a step's end", async ({ page }) => {
  const { figure, caption, diagram, back } = await openIncident(page, "#step=delete");
  const followedDocument = figure.locator(".pl-document[data-part=followed]");
  await scrubToPosition(figure, "8.05");
  await expect(caption).toContainText("falls to €25");
  await expect(figure.locator(".pl-comparison")).toHaveCount(0);
  await expect(followedDocument).not.toHaveAttribute("data-kind", "stale");
  await scrubToPosition(figure, "9");
  await expect(caption).toContainText("rejects it");
  await expect(followedDocument).toHaveAttribute("data-kind", "stale");
  await scrubToPosition(figure, "9.05");
  await back.click();
  await expect(caption).toContainText("rejects it");
  await expect(diagram).not.toHaveAttribute("data-running");
});

test("markers move, stop on Pause, and resume on Play", async ({ page }) => {
  const { figure, diagram } = await openIncident(page);
  await expect(async () => {
    await figure.evaluate((element) => element.play());
    await figure.evaluate(waitForMarkerMotion);
    await getButton(figure, "Pause").click();
    expect(await measureMarkers(diagram)).not.toEqual([]);
  }).toPass();
  const [markers, timeMs] = [await measureMarkers(diagram), await getTime(diagram)];
  await page.waitForTimeout(400);
  expect(await measureMarkers(diagram)).toEqual(markers);
  expect(await getTime(diagram)).toBe(timeMs);
  await getButton(figure, "Play").click();
  expect(await figure.evaluate(waitForMarkerMotion)).toBeGreaterThan(0);
});

test("a paused marker follows the diagram when the window is resized", async ({ page }) => {
  const { figure, diagram, next } = await openIncident(page, "#step=moved");
  await next.click();
  await scrubToPosition(figure, "8.5");
  const [before] = await measureMarkers(diagram);
  await page.setViewportSize({ width: 640, height: 900 });
  const [after] = await measureMarkers(diagram);
  expect(after.x).toBeCloseTo(before.x, 1);
});

test("with reduced motion nothing plays by itself, and Next shows a step's end", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { figure } = await openIncident(page);
  const frames = await figure.evaluate(async (element) => {
    const frames = [];
    for (let number = 1; number <= element.state.total; number++, await element.next()) {
      const { shadowRoot } = element;
      frames.push({
        isRunning: Boolean(shadowRoot.querySelector("[data-running]")),
        animationCount: shadowRoot.getAnimations().filter(({ playState }) => playState === "running").length,
        position: number === 1 ? 1 : shadowRoot.querySelector(".pl-scrubber input").valueAsNumber,
      });
    }
    return frames;
  });
  expect(frames).toEqual(STEP_NAMES.map((_, index) => ({ isRunning: false, animationCount: 0, position: index + 1 })));
});

const SUSPENSIONS = {
  "off screen": (element, isSuspended) => {
    scrollTo({ top: isSuspended ? document.body.scrollHeight : 0, behavior: "instant" });
    return new Promise((resolve) => {
      new IntersectionObserver(([entry]) => entry.isIntersecting !== isSuspended && resolve()).observe(element);
    });
  },
  "in a hidden tab": (_, isSuspended) => {
    Object.defineProperty(document, "hidden", { value: isSuspended, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  },
};

for (const [condition, setSuspended] of Object.entries(SUSPENSIONS)) {
  test(`nothing ticks ${condition}`, async ({ page }) => {
    await page.clock.install();
    const { figure, diagram } = await openIncident(page);
    await expect.poll(() => getTime(diagram)).toBeGreaterThan(0);
    await figure.evaluate(setSuspended, true);
    const timeMs = await getTime(diagram);
    await page.clock.runFor(10_000);
    expect(await getTime(diagram)).toBe(timeMs);
    await figure.evaluate(setSuspended, false);
    await expect.poll(() => getTime(diagram)).not.toBe(timeMs);
  });
}

test.describe("with reduced motion", () => {
  test.use({ reducedMotion: "reduce" });

  test("a click inspects the document or the partition under the pointer", async ({ page }) => {
    const { figure, caption } = await openIncident(page, "#step=refused");
    const dialog = figure.getByRole("dialog");
    await figure.locator(".pl-column").nth(20).click();
    await expect(dialog.getByRole("combobox")).toHaveValue("20");
    await expect(dialog.locator("dd")).toHaveText(["0", "0", "0"]);
    await getButton(dialog, "+ Add a partition").click();
    await expect(figure.locator(".pl-column")).toHaveCount(25);
    await getButton(dialog, "Close").click();
    await expect(dialog).toHaveCount(0);

    await figure.locator(".pl-document").nth(5).click();
    await expect(dialog.getByRole("combobox")).toHaveValue("5");
    const key = await dialog.locator("option:checked").textContent();
    await expect(dialog).toContainText(Buffer.from(key).toString("hex").match(/../g).join(" "));
    await getButton(dialog, "Follow this key").click();
    await expect(figure.getByLabel("Key to follow")).toHaveValue(key);
    await expect(caption).toContainText(key);
    await page.keyboard.press("Escape");
    await expect(dialog).toHaveCount(0);

    await getButton(figure, INSPECTOR_BUTTONS.Producer).click();
    await dialog.getByLabel("Client").selectOption("librdkafka");
    expect((await getState(figure)).settings).toEqual({ step: "refused", to: "25", key, client: "librdkafka" });
  });

  test("the keyboard opens, operates and closes each inspector", async ({ page }) => {
    const { figure } = await openIncident(page, "#step=refused");
    for (const [name, buttonName] of Object.entries(INSPECTOR_BUTTONS)) {
      const dialog = figure.getByRole("dialog", { name });
      await getButton(figure, buttonName).press("Enter");
      await expect(dialog).toBeFocused();
      await page.keyboard.press("Tab");
      const picker = dialog.getByRole("combobox");
      await expect(picker).toBeFocused();
      const value = await picker.inputValue();
      await page.keyboard.press("ArrowDown");
      await expect(picker).not.toHaveValue(value);
      await page.keyboard.press("Escape");
      await expect(dialog).toHaveCount(0);
      await expect(figure).toBeFocused();
      expect((await getState(figure)).step).toBe("refused");
    }
  });

  for (const [colorScheme, viewport] of [
    ["light", PHONE],
    ["dark", LAPTOP],
  ]) {
    test.describe(`${colorScheme} theme, ${viewport.width} px`, () => {
      test.use({ colorScheme, viewport });

      test("every step passes axe", async ({ page }) => {
        const { figure } = await openIncident(page);
        for (const step of STEP_NAMES) {
          await seekToStep(figure, step);
          await test.step(step, () => expectAccessible(page, FIGURE_SELECTOR));
        }
      });

      test("every inspector is in view and passes axe", async ({ page }) => {
        const { figure } = await openIncident(page, "#step=refused");
        for (const [name, buttonName] of Object.entries(INSPECTOR_BUTTONS)) {
          await getButton(figure, buttonName).click();
          await expect(figure.getByRole("dialog", { name })).toBeInViewport({ ratio: 1 });
          await test.step(name, () => expectAccessible(page, FIGURE_SELECTOR));
          await getButton(figure, "Close").click();
        }
      });
    });
  }
});

test("the key inspector quotes the index's error for a rejected write", async ({ page }) => {
  const { figure } = await openIncident(page, "#v=1&step=refused");
  await figure.locator('.pl-document[data-part="followed"]').click();
  await expect(figure.getByRole("dialog")).toContainText(
    "[listing-42]: version conflict, current version [303] is higher or equal to the one provided [0]",
  );
});

test("dense markers are painted on a canvas, and sparse ones are elements again", async ({ page, blog }) => {
  const commands = [{ op: "traffic", keys: 24, rate: 110, seconds: 9 }];
  const step = { name: "busy", title: "Busy", show: ["live"], commands, say: [{ text: "Records are in flight." }] };
  const scenario = JSON.stringify({ version: 1, partitions: 24, sinks: [{ speed: 1000 }], steps: [step] });
  await page.goto(blog.servePost(`${blog.scriptTag}<partition-lab scenario='${scenario}'></partition-lab>`));
  const figure = await waitForFigure(page);
  const canvas = figure.locator(".pl-markers canvas");
  const hasPaintedPixels = (element) =>
    element.getContext("2d").getImageData(0, 0, element.width, element.height).data.some(Boolean);
  await scrubToPosition(figure, 0.5);
  await expect.poll(() => canvas.evaluate(hasPaintedPixels)).toBe(true);
  await scrubToPosition(figure, 0.004);
  await expect(canvas).toHaveCount(0);
  await expect(figure.locator(".pl-marker").first()).toBeVisible();
});
