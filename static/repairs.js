// Handles the scoreboard's `watch` signal: opens the fix in the `repair` figure, with the scoreboard's settings.

import { applySetting } from "./element/attributes.js";

document.addEventListener("partition-lab-signal", (event) => {
  const { kind, name: figureId, text: fix } = /** @type {CustomEvent} */ (event).detail;
  const figure = kind === "watch" && document.getElementById(figureId);
  if (!figure) return;
  const settings = /** @type {import("./partition-lab.js").PartitionLab} */ (event.target).state?.settings;
  const attributes = { from: null, to: null, client: null, stress: null, ...settings, fix, step: null };
  for (const [attribute, value] of Object.entries(attributes)) applySetting(figure, attribute, value);
  figure.scrollIntoView();
  /** @type {HTMLElement | null | undefined} */ (figure.shadowRoot?.querySelector("select"))?.focus({
    preventScroll: true,
  });
});
