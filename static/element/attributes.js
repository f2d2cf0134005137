// Reads an element's settings from its attributes and children.

import { fetchOrThrow } from "./load.js";

/** Lower-case attributes that belong to the page but have no `HTMLElement` property of the same name. */
const PAGE_ATTRIBUTES =
  /^(class|ready|tabindex|accesskey|contenteditable|exportparts|is|item[a-z]+|markdown|inputmode|on[a-z]+)$/;

/** Attributes whose change restarts the figure. */
export const RESTART_ATTRIBUTES = ["figure", "src", "scenario"];

/**
 * Returns whether `name` is passed to the figure. Misspelt names are, so that the figure can report them.
 * @param {string} name
 */
export function isSetting(name) {
  return (
    /^[a-z]+$/.test(name) &&
    !PAGE_ATTRIBUTES.test(name) &&
    !(name in HTMLElement.prototype) &&
    !RESTART_ATTRIBUTES.includes(name)
  );
}

/**
 * Sets an attribute. A `value` of null restores the default, even if the user changed it and the attribute is absent.
 * @param {Element} element
 * @param {string} name
 * @param {string | null} value
 */
export function applySetting(element, name, value) {
  // Removing an absent attribute triggers no mutation, so set it first.
  element.setAttribute(name, value ?? "");
  if (value === null) element.removeAttribute(name);
}

/**
 * @param {Element} element
 * @param {Iterable<string>} names
 * @returns {import("./types.js").AttributeList}
 */
export function readAttributeList(element, names) {
  // React reserves `key`, so `follow` is an alias for it.
  return [...names].flatMap((name) => [name === "follow" ? "key" : name, element.getAttribute(name)]);
}

/**
 * Returns the element's scenario as JSON (a promise if it comes from `src`), or null if it has none.
 * @param {Element} element
 * @param {object | string | undefined} property
 * @returns {string | Promise<string> | null}
 */
export function readScenario(element, property) {
  if (property) return typeof property === "string" ? property : JSON.stringify(property);
  const src = element.getAttribute("src");
  if (src !== null) return fetchOrThrow(src).then((response) => response.text());
  return (
    element.getAttribute("scenario") ??
    element.querySelector(':scope > script[type="application/json"]')?.textContent ??
    null
  );
}
