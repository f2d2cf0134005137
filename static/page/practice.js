// Page script of interview.html, whose figures share one study progress.

import { copyText } from "../element/effects.js";

const figures = /** @type {import("../partition-lab.js").PartitionLab[]} */ ([
  ...document.querySelectorAll("partition-lab"),
]);

/** Renders the figures again, because another figure may have changed the progress, or the date may have changed. */
function redrawFigures() {
  for (const figure of figures) if (figure.state && figure.getAttribute("figure") !== "cards") figure.call("redraw");
}

document.addEventListener("partition-lab-signal", (event) => {
  const { kind, text } = /** @type {CustomEvent} */ (event).detail;
  if (kind === "share") {
    // Copy only this figure's parameters: the current URL may also contain interview answers.
    const { prefix } = /** @type {HTMLElement} */ (event.target).dataset;
    const parameters = [...new URLSearchParams(text)].map(([name, value]) => [prefix + name, value]);
    copyText(new URL(`#${new URLSearchParams([["v", "1"], ...parameters])}`, location.href).href);
  } else {
    queueMicrotask(redrawFigures);
  }
});

// The shared page script scrolls to every linked figure except the first, which may be off screen on this page.
addEventListener("hashchange", () => location.hash.includes("&name=") && figures[0].scrollIntoView());

document.addEventListener("visibilitychange", redrawFigures);
document.querySelector(".print")?.addEventListener("click", () => print());
