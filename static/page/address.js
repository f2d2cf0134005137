// Keeps figures' settings in the URL fragment, which browsers do not send to a server:
// `#v=1&step=refused&to=12&remap.from=24`. The first figure of a page needs no prefix.

import { applySetting } from "../element/attributes.js";
import { createAlert } from "../element/effects.js";

const VERSION = "1";
/** Browsers limit `replaceState` to about three calls per second. */
const REFILL_INTERVAL_MS = 350;
/** The number of calls that browsers allow in a burst. */
const MAX_TOKENS = 60;

/** @typedef {import("../partition-lab.js").PartitionLab} Figure */

const figures = /** @type {Figure[]} */ ([...document.querySelectorAll("partition-lab[data-address]")]);

/** The attributes that a link may set, by their key in the fragment. */
const bindings = new Map(
  figures.flatMap((figure) =>
    (figure.dataset.address ?? "").split(" ").map((name) => {
      const binding = { figure, name, initialValue: figure.getAttribute(name) };
      return /** @type {const} */ ([figure.dataset.prefix + name, binding]);
    }),
  ),
);

/** @type {HTMLElement | undefined} */
let urlErrorElement;

/** @param {string} cause */
function showUrlError(cause) {
  urlErrorElement = createAlert(`This link is damaged: ${cause}.`);
  figures[0].before(urlErrorElement);
}

/**
 * Returns the settings in `hash`, or shows an error and returns null.
 * @param {string} hash
 */
function parseFragment(hash) {
  try {
    decodeURIComponent(hash);
  } catch {
    showUrlError("it has a broken % escape, so it may have been cut short");
    return null;
  }
  const link = new URLSearchParams(hash);
  const version = link.get("v") ?? VERSION;
  link.delete("v");
  if (version === VERSION) return link;
  showUrlError(`it has version “${version}”, and this release reads version ${VERSION}`);
  return null;
}

/** Applies the fragment's settings to the figures. A hash with no `=` is an ordinary anchor. */
function applyFragment() {
  urlErrorElement?.remove();
  const link = location.hash.includes("=") && figures.length ? parseFragment(location.hash.slice(1)) : null;
  if (!link) return;
  const unknownKey = [...link.keys()].find((key) => !bindings.has(key));
  if (unknownKey !== undefined) showUrlError(`this page has no setting called “${unknownKey.slice(0, 40)}”`);

  for (const [key, { figure, name, initialValue }] of bindings) {
    const value = link.get(key) ?? initialValue;
    if (value !== null || figure.hasAttribute(name) || name in (figure.state?.settings ?? {}))
      applySetting(figure, name, value);
  }
  const first = bindings.get([...link.keys()][0])?.figure;
  if (first && first !== figures[0]) first.scrollIntoView();
}

/** Returns the fragment that reproduces the figures' settings, or "" if they are the defaults. */
function buildFragment() {
  const link = new URLSearchParams({ v: VERSION });
  for (const [key, { figure, name, initialValue }] of bindings) {
    const value = figure.state ? figure.state.settings[name] : figure.getAttribute(name);
    if (value !== undefined && value !== null && value !== initialValue) link.set(key, value);
  }
  return link.size > 1 ? `#${link}` : "";
}

function writeFragment() {
  history.replaceState(null, "", buildFragment() || location.pathname + location.search);
}

/** Restores the settings that an in-page link has replaced in the fragment, so that a reload keeps them. */
function restoreFragment() {
  if (location.hash && !location.hash.includes("=") && buildFragment()) writeFragment();
}

export function syncUrlWithFigures() {
  applyFragment();
  addEventListener("hashchange", applyFragment);
  addEventListener("hashchange", restoreFragment);

  // A token bucket rate-limits writes, which matters while a slider is dragged.
  let tokenCount = MAX_TOKENS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let refillTimer;
  let isWritePending = false;
  const requestWrite = () => {
    isWritePending = tokenCount === 0;
    if (!isWritePending) {
      tokenCount--;
      writeFragment();
    }
    refillTimer ??= setTimeout(refillToken, REFILL_INTERVAL_MS);
  };
  const refillToken = () => {
    refillTimer = ++tokenCount < MAX_TOKENS ? setTimeout(refillToken, REFILL_INTERVAL_MS) : undefined;
    if (isWritePending) requestWrite();
  };
  for (const figure of figures) figure.addEventListener("partition-lab-change", requestWrite);
}
