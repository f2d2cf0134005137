// The incident's expected steps, and helpers that its specs share.

import { getButton, waitForFigure } from "./fixtures.js";

export const FIGURE_SELECTOR = 'partition-lab[figure="incident"]';

/** Each step's name, in order, with the other names that 0.2.0 had for it. */
export const STEP_ALIASES = {
  running: [],
  mystery: [],
  key: ["pipeline", "offset"],
  "race-lost": ["race"],
  versions: [],
  compaction: ["tombstone"],
  resize: ["busy"],
  moved: [],
  refused: ["new-home"],
  delete: ["silence"],
  evidence: ["plot", "crowd"],
  wait: ["scale"],
  repair: [],
  prevent: ["day-one", "yours"],
};

export const STEP_NAMES = Object.keys(STEP_ALIASES);

/** Opens `index.html` with `hash`, and returns locators for the figure and its parts. */
export async function openIncident(page, hash = "") {
  await page.goto(`index.html${hash}`);
  const figure = await waitForFigure(page);
  return {
    figure,
    caption: figure.locator(".pl-caption"),
    diagram: figure.locator(".pl-diagram"),
    next: getButton(figure, "Next"),
    back: getButton(figure, "Back"),
  };
}

export function getState(figure) {
  return figure.evaluate((element) => element.state);
}

export function seekToStep(figure, step) {
  return figure.evaluate((element, step) => element.seek(step), step);
}

/** Presses both buttons of the step `evidence`, which reveals its caption. */
export async function runLookups(figure) {
  await getButton(figure, "Ask Kafka").click();
  await getButton(figure, "Ask the index").click();
}

/** Runs in the page. Waits until a visible marker of `figure` moves between two frames, and returns the distance in px. */
export async function waitForMarkerMotion(figure) {
  for (;;) {
    const markers = [...figure.shadowRoot.querySelectorAll(".pl-marker")];
    const isVisible = (marker) => marker.checkVisibility({ opacityProperty: true });
    const positions = new Map(markers.filter(isVisible).map((marker) => [marker, marker.getBoundingClientRect().y]));
    await new Promise(requestAnimationFrame);
    for (const [marker, y] of positions) {
      const distance = Math.abs(marker.getBoundingClientRect().y - y);
      if (distance > 0 && isVisible(marker)) return distance;
    }
  }
}
