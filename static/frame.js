// frame.html: one figure, configured from the query string, that posts its height to the parent.

import { RESTART_ATTRIBUTES, isSetting } from "./element/attributes.js";
import { createAlert } from "./element/effects.js";
import "./partition-lab.js";

const figure = /** @type {HTMLElement} */ (document.querySelector("partition-lab"));

// Settings in the fragment, as in the site's links, are accepted too.
for (const [name, value] of [...new URLSearchParams(location.search), ...new URLSearchParams(location.hash.slice(1))]) {
  if (RESTART_ATTRIBUTES.includes(name) || (isSetting(name) && name !== "v")) figure.setAttribute(name, value);
  // Hosts add parameters of their own, such as `utm_source`. Only a purely alphabetic name is reported.
  else if (/^[a-z]{2,}$/i.test(name)) figure.before(createAlert(`There is no setting called “${name.slice(0, 40)}”.`));
}

// The document follows the figure's theme instead of the system's.
const theme = figure.getAttribute("theme");
if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;

new ResizeObserver(() => {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage({ type: "partition-lab-height", height }, "*");
}).observe(document.body);
