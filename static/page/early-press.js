// A first frame's buttons are disabled until the figure is live. The last press on one is repeated on the live figure.

/** @type {WeakMap<Element, string | null>} */
const pressedLabels = new WeakMap();

export function replayEarlyPresses() {
  // A disabled button receives pointer events, but no `click`.
  document.addEventListener("pointerup", ({ target }) => {
    const button = target instanceof Element ? target.closest(".first-frame button") : null;
    const figure = button?.closest("partition-lab");
    if (button && figure) pressedLabels.set(figure, button.textContent);
  });
  document.addEventListener("partition-lab-ready", ({ target }) => {
    const figure = /** @type {Element} */ (target);
    const buttons = [...(figure.shadowRoot?.querySelectorAll("button") ?? [])];
    buttons.find((button) => button.textContent === pressedLabels.get(figure))?.click();
    pressedLabels.delete(figure);
  });
}
