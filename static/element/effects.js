// Side effects that the element performs for a figure.

/**
 * Calls `onChange` with the tone of the hovered or focused text in `scope`, or "" if there is none.
 * @param {EventTarget} scope
 * @param {(tone: string) => void} onChange
 */
export function observeTones(scope, onChange) {
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
    scope.addEventListener(type, ({ target }) => {
      if (!(target instanceof HTMLElement && target.matches(".pl-tone[tabindex]"))) return;
      onChange(type.endsWith("out") ? "" : (target.dataset.tone ?? ""));
    });
  }
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function downloadBlob(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/**
 * Writes `text` to the clipboard and returns whether that succeeded. If access is denied, shows `text` in a prompt.
 * @param {string} text
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    prompt("The browser would not copy this. Select it and copy it yourself.", text);
    return false;
  }
}

/**
 * Creates a message element that screen readers announce.
 * @param {string} text
 */
export function createAlert(text) {
  return Object.assign(document.createElement("p"), { className: "pl-alert", role: "alert", textContent: text });
}

/**
 * Shows `element` in full screen, or leaves full screen. A refusal is shown in `element`.
 * @param {HTMLElement} element
 */
export async function toggleFullScreen(element) {
  try {
    await (element.matches(":fullscreen") ? document.exitFullscreen() : element.requestFullscreen());
  } catch {
    element.append(createAlert("This browser or page does not allow full screen."));
  }
}

/**
 * Ignores the second click of a double click if it lands on a button that the first click put there.
 * @param {HTMLElement} root
 */
export function guardDoubleClicks(root) {
  /** @type {string | null | undefined} */
  let firstLabel;
  /** @param {MouseEvent} event */
  const handleClick = (event) => {
    const label = /** @type {Element} */ (event.target).closest("button")?.textContent;
    if (event.detail < 2) firstLabel = label;
    else if (label && label !== firstLabel) event.stopPropagation();
  };
  root.addEventListener("click", handleClick, { capture: true });
}
