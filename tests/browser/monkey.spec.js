// Monkey test: seeded random input to the controls of every page must cause no panic, console error or incorrect caption.

import { init, partitionFor } from "../../dist/api.js";
import { listPages } from "../support/site.js";
import { loadAllFigures, expect, expectNoSidewaysScroll, test } from "./fixtures.js";

const SEED = Number(process.env.MONKEY_SEED ?? 1);
const ACTION_COUNT = Number(process.env.MONKEY_PRESSES ?? 400);
/** The steps of the incident whose caption states the followed key's partition: before and after the resize. */
const CLAIM_STEPS = ["key", "refused"];

/**
 * Runs in the page. Performs `actionCount` random actions, then seeks the incident figure to each of `finalSteps`.
 * Returns the number of distinct controls used, any invalid rendered text, and the partitions that captions stated.
 */
async function runMonkey({ seed, actionCount, finalSteps }) {
  const TEXT_INPUTS = [
    "",
    "0",
    "1",
    "2",
    "6",
    "7",
    "12",
    "24",
    "25",
    "48",
    "49",
    "256",
    "257",
    "10000",
    "10001",
    "-1",
    "1.5",
    "abc",
    " 8 ",
    "é😀",
    "<b>{lag}",
    "99999999999999999999",
    "a".repeat(300),
    "orders:0:10\norders:1:20",
    "{}",
  ];
  const drawInteger = (bound) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % bound;
  const drawItem = (items) => items[drawInteger(items.length)];
  const collectRoots = (root) => [
    root,
    ...[...root.querySelectorAll("partition-lab")].flatMap((figure) => collectRoots(figure.shadowRoot)),
  ];
  const [usedControls, invalidTexts, claims] = [new Set(), new Set(), []];
  const INCIDENT_SELECTOR = "[figure=incident]:not([src])";
  const collectClaim = ({ state, shadowRoot }) => {
    const match = shadowRoot
      .querySelector(".pl-caption")
      ?.textContent.match(/(?:picks|lands in|stay in) partition (\d+)/);
    if (state && match) claims.push({ ...state.settings, step: state.step, partition: Number(match[1]) });
  };
  const waitForRender = () => new Promise((resolve) => setTimeout(resolve));
  // Disables downloads and dialogs, which have their own tests.
  HTMLAnchorElement.prototype.click = window.print = window.prompt = () => {};
  // Some presets navigate to the other sandbox page, which is tested separately.
  window.navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());

  for (let index = 0; index < actionCount; index++) {
    const root = drawItem(
      collectRoots(document.body).filter((root) => root !== document.body || root.querySelector("form")),
    );
    const isUsable = (control) =>
      control.checkVisibility() &&
      !control.disabled &&
      control.type !== "file" &&
      !control.textContent.includes("picture");
    const control = drawItem(
      [...root.querySelectorAll("button, input, select, textarea, summary, [role=slider]")].filter(isUsable),
    );
    if (!control) continue;
    usedControls.add(control);
    if (control.matches("button, summary, [type=checkbox], [type=radio]")) control.click();
    else if (control.matches("[role=slider]")) {
      control.dispatchEvent(
        new KeyboardEvent("keydown", {
          key: drawItem(["ArrowLeft", "ArrowRight", "Home", "End", "Enter"]),
          bubbles: true,
          composed: true,
        }),
      );
    } else {
      if (control.matches("select"))
        control.value = drawItem([...control.options].filter((option) => !option.disabled))?.value;
      else
        control.value =
          control.type === "range" ? +control.min + drawInteger(control.max - control.min + 1) : drawItem(TEXT_INPUTS);
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    }
    await waitForRender();

    const container = root.host ? root : root.querySelector("form");
    for (const [text] of container.textContent.matchAll(/\bNaN\b|\bundefined\b|\[object |\]\(#\w+\)/g))
      invalidTexts.add(`${text} in ${root.host?.getAttribute("figure") ?? "a form"}`);
    if (root.host?.matches(INCIDENT_SELECTOR)) collectClaim(root.host);
  }
  for (const step of finalSteps) {
    const figure = document.querySelector(INCIDENT_SELECTOR);
    await figure.seek(step);
    await waitForRender();
    collectClaim(figure);
  }
  return { controlCount: usedControls.size, invalidTexts: [...invalidTexts], claims };
}

for (const file of listPages("<partition-lab")) {
  test(`${file} handles ${ACTION_COUNT} random actions, seed ${SEED}`, async ({ page }) => {
    test.slow();
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(file);
    await loadAllFigures(page);
    const finalSteps = file === "index.html" ? CLAIM_STEPS : [];
    const { controlCount, invalidTexts, claims } = await page.evaluate(runMonkey, {
      seed: SEED,
      actionCount: ACTION_COUNT,
      finalSteps,
    });
    expect(controlCount).toBeGreaterThan(2);
    expect(invalidTexts).toEqual([]);
    await expectNoSidewaysScroll(page);

    expect(
      claims.map(({ step }) => step),
      "steps whose caption states a partition",
    ).toEqual(expect.arrayContaining(finalSteps));
    await init();
    for (const { step, from = 6, to = 24, client, key = "listing-42", partition } of claims) {
      expect(partition, `${step} of ${key} from ${from} to ${to}`).toBe(
        partitionFor({ key, client, partitions: Number(step === "key" ? from : to) }),
      );
    }
  });
}
