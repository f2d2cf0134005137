// Loads bundles and style sheets, each once per page.

import { BUNDLES } from "../bundles/index.js";

/** Whether these files are still in the built site. A bundler renames them and omits the site's pages. */
export const IS_SERVED_FROM_SITE = import.meta.url.endsWith("/element/load.js");

/** @type {Map<string, Promise<any>>} */
const loadCache = new Map();

/**
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
function loadOnce(key, load) {
  const promise = loadCache.get(key) ?? load();
  loadCache.set(key, promise);
  // Evict a failed load, so that a later figure retries it.
  promise.catch(() => loadCache.delete(key));
  return promise;
}

/**
 * @param {URL | string} url
 * @param {string} [accept] The `Accept` header. Without `text/css`, Vite's development server sends a sheet as a script.
 * @returns {Promise<Response>}
 */
export async function fetchOrThrow(url, accept = "*/*") {
  const response = await fetch(url, { headers: { accept } }).catch(() => {
    throw new Error(`${url} could not be fetched: the network, this page’s policy or CORS refused it`);
  });
  if (!response.ok) throw new Error(`${url} could not be fetched: HTTP ${response.status}`);
  return response;
}

/**
 * Returns the name of the bundle that contains a figure.
 * @param {string} figure
 */
export function findBundleName(figure) {
  const name = Object.keys(BUNDLES).find((name) => BUNDLES[name].figures.includes(figure));
  if (name) return name;
  const validNames = Object.values(BUNDLES).flatMap((bundle) => bundle.figures);
  throw new Error(`there is no figure called “${figure}”; choose from ${validNames.join(", ")}`);
}

/**
 * Instantiates a bundle and returns its exports.
 * @param {string} name
 */
export function loadBundle(name) {
  return loadOnce(name, async () => {
    const wasm = fetchOrThrow(BUNDLES[name].wasm());
    const [glue] = await Promise.all([BUNDLES[name].code(), wasm]);
    await glue.default({ module_or_path: wasm });
    return glue;
  });
}

/**
 * Loads a bundle's style sheets. Unlike a link, an adopted sheet does not flash when its element is moved.
 * @param {string} name
 */
export function loadStyles(name) {
  return Promise.all(BUNDLES[name].styles().map((url) => loadOnce(url.href, () => loadSheet(url))));
}

/** @param {URL} url */
async function loadSheet(url) {
  // The site's own pages already have these sheets, for their first frames.
  const linked = url.origin === location.origin && [...document.styleSheets].find((sheet) => sheet.href === url.href);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(linked ? serializeSheet(linked) : await (await fetchOrThrow(url, "text/css")).text());
  return sheet;
}

/**
 * Serializes `sheet`. This loses a shorthand with `var()` if its own rule overrides a part of it; a test checks
 * that no sheet has one.
 * @param {CSSStyleSheet} sheet
 */
export function serializeSheet(sheet) {
  return [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
}
