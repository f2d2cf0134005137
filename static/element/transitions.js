// Moves the records that a step has just written or read into their panels.

const ANIMATION_MS = 420;

/**
 * Each root's last `data-trip` value and its animations. `getAnimations()` would force a layout during a step.
 * @type {WeakMap<Element, { stepId: string | undefined, animations: Animation[] }>}
 */
const animationStates = new WeakMap();

/**
 * When `data-trip` takes a new value, moves each `data-from` element in from the `data-anchor` of that name, one after
 * another. Any change of `data-trip` cancels the running animations.
 * @param {HTMLElement} root
 */
export function animateTransitions(root) {
  const stepId = root.querySelector("[data-trip]")?.getAttribute("data-trip") ?? undefined;
  const last = animationStates.get(root) ?? { stepId: undefined, animations: [] };
  if (stepId === last.stepId) return;
  animationStates.set(root, Object.assign(last, { stepId }));
  for (const animation of last.animations.splice(0)) animation.cancel();
  if (stepId === undefined || matchMedia("(prefers-reduced-motion: reduce)").matches) return;

  const moves = [...root.querySelectorAll("[data-from]")].flatMap((element) => {
    const anchor = root.querySelector(`[data-anchor="${CSS.escape(element.getAttribute("data-from") ?? "")}"]`);
    return anchor ? [{ element, from: anchor.getBoundingClientRect(), to: element.getBoundingClientRect() }] : [];
  });
  last.animations = moves.map(({ element, from, to }, index) => {
    const x = from.x + from.width / 2 - (to.x + to.width / 2);
    const y = from.y + from.height / 2 - (to.y + to.height / 2);
    return element.animate(
      { translate: [`${x}px ${y}px`, "0 0"], opacity: [0, 1, 1, 1] },
      { duration: ANIMATION_MS, delay: index * ANIMATION_MS, easing: "ease-in-out", fill: "backwards" },
    );
  });
}
