// Forwards `index.html` addresses that name a figure or a section of `hashing.html`.
// It must run before `site.js`, which reports unknown keys in the fragment.

const DESTINATION = "hashing.html";
const FIGURE_IDS = ["remap", "counts", "key", "hashing"];
const ANCHORS = [
  ...FIGURE_IDS,
  "was-it-75-or-95",
  "try-other-counts",
  "moved-is-not-the-same-as-broken",
  "where-does-your-key-go",
  "would-a-cleverer-hash-have-helped",
];
/** The `sessionStorage` key of the link's fragment, which the address no longer holds after a reload. */
const STORAGE_KEY = "partition-lab-moved-settings";

/** @type {HTMLElement | undefined} */
let notice;

/**
 * Shows a link to `DESTINATION` with `fragment`, or removes the link if `fragment` is empty.
 * @param {string} fragment
 */
function updateNotice(fragment) {
  notice?.remove();
  if (!fragment) return;
  const href = `${DESTINATION}#${fragment}`;
  const link = Object.assign(document.createElement("a"), { href, textContent: "Open those figures" });
  notice = document.createElement("p");
  notice.append("This link also has settings for figures that are now on another page. ", link, ".");
  document.querySelector("partition-lab")?.before(notice);
}

/**
 * Stores `fragment` if it is given, and returns the stored fragment. Returns `fragment` if storage is blocked.
 * @param {string} [fragment]
 */
function syncStoredFragment(fragment) {
  try {
    if (fragment) sessionStorage.setItem(STORAGE_KEY, fragment);
    else if (fragment === "") sessionStorage.removeItem(STORAGE_KEY);
    return sessionStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    return fragment ?? "";
  }
}

/** Removes the moved figures' settings from the address and forwards them. Returns whether there were any. */
function forwardFragment() {
  const fragment = location.hash.slice(1);
  // The pairs are not decoded, so `DESTINATION` receives them unchanged.
  const pairs = fragment.split("&").filter(Boolean);
  const isMoved = (/** @type {string} */ pair) => FIGURE_IDS.some((id) => pair.startsWith(`${id}.`));
  const isVersion = (/** @type {string} */ pair) => pair.startsWith("v=");
  const isAnchor = ANCHORS.includes(fragment);
  if (!isAnchor && !pairs.some(isMoved)) return false;

  const remainingPairs = pairs.filter((pair) => !isMoved(pair));
  if (isAnchor || remainingPairs.every(isVersion)) {
    // `site.js` still runs while the next page loads.
    history.replaceState(null, "", location.pathname + location.search);
    location.replace(`${DESTINATION}${location.search}#${fragment}`);
  } else {
    history.replaceState(null, "", `#${remainingPairs.join("&")}`);
    updateNotice(syncStoredFragment(pairs.filter((pair) => isVersion(pair) || isMoved(pair)).join("&")));
  }
  return true;
}

if (!forwardFragment()) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  updateNotice(syncStoredFragment(navigation?.type === "navigate" ? "" : undefined));
}
addEventListener("hashchange", forwardFragment);
