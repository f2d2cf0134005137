// Behaviour of the site's own pages. Third-party pages that embed a figure do not load this.

import { observeTones } from "./element/effects.js";
import { syncUrlWithFigures } from "./page/address.js";
import { serveStorage } from "./page/storage.js";
import "./partition-lab.js";

const figures = [...document.querySelectorAll("partition-lab")];

syncUrlWithFigures();
serveStorage();

// The live figure replaces its first frame.
document.addEventListener("partition-lab-ready", ({ target }) => {
  /** @type {Element} */ (target).querySelector(".first-frame")?.remove();
});

// A transcript that follows a figure reads as the reader's own run.
document.addEventListener("partition-lab-signal", (event) => {
  const { detail, target } = /** @type {CustomEvent<{ kind: string, text: string }>} */ (event);
  if (detail.kind !== "transcript") return;
  /** @param {[string, string]} step */
  const createItem = ([title, caption]) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("b"), { textContent: title }), ` ${caption}`);
    return item;
  };
  const list = /** @type {Element} */ (target).nextElementSibling?.querySelector(".transcript > ol");
  list?.replaceChildren(...JSON.parse(detail.text).map(createItem));
});

// Hovering over toned text in the prose highlights the matching part of each figure.
observeTones(document, (tone) => {
  for (const figure of figures) {
    if (tone) figure.setAttribute("highlight", tone);
    else figure.removeAttribute("highlight");
  }
});

// With nothing in focus, the arrow keys step the figure in the middle of the screen.
document.addEventListener("keydown", (event) => {
  const method = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
  if (!method || event.target !== document.body || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
    return;
  const centredFigure = /** @type {import("./partition-lab.js").PartitionLab | undefined} */ (
    figures.find((figure) => {
      const { top, bottom } = figure.getBoundingClientRect();
      return top < innerHeight * 0.75 && bottom > innerHeight * 0.25;
    })
  );
  if (centredFigure?.state?.step) centredFigure.call(method);
});

// Expand the transcripts, so that they are printed.
addEventListener("beforeprint", () => {
  for (const transcript of document.querySelectorAll("details.transcript")) transcript.setAttribute("open", "");
});
