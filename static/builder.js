// embed.html: mounts the `builder` figure (web/src/figures/builder/) and reports the preview's state and size to it.

import { createAlert, copyText, downloadBlob } from "./element/effects.js";
import { loadBundle } from "./element/load.js";
import "./partition-lab.js";

/** The widths in px at which the preview is measured. The narrowest width of a layout is usually its tallest. */
const PHONE_WIDTHS = [320, 360, 480, 599];
const COLUMN_WIDTHS = [602, 680, 900];

const form = /** @type {HTMLFormElement} */ (document.getElementById("builder"));
const preview = /** @type {import("./partition-lab.js").PartitionLab} */ (document.getElementById("preview"));

// The builder's bundle loads second, so that it does not delay the preview. The preview displays its own errors.
await preview.load().catch(() => {});
const { MountedFigure } = await loadBundle("sandbox").catch((error) => {
  form.before(createAlert(`The builder could not start: ${error.message}.`));
  throw error;
});

/** @type {import("./element/types.js").Host} */
const host = {
  onRender() {},
  async onSignal(kind, name, text) {
    if (kind === "picture") await savePicture(name);
    else if (kind === "copy" && (await copyText(text))) notifyBuilder("copied");
  },
};
const attributes = ["catalog", form.dataset.catalog ?? null, "site", new URL(".", location.href).href];
const builder = new MountedFigure("builder", form.children[0], attributes, host);

/** @param {object | string} event A `PageEvent`; see web/src/figures/builder/mod.rs. */
function notifyBuilder(event) {
  builder.call("notify", JSON.stringify(event));
}

/** @param {string} fileName */
async function savePicture(fileName) {
  try {
    downloadBlob(fileName, await preview.picture());
  } catch (error) {
    notifyBuilder({ pictureFailed: /** @type {Error} */ (error).message });
  }
}

/** @param {number[]} widths */
function measureMaxHeight(widths) {
  const heights = widths.map((width) => {
    preview.style.width = `${width}px`;
    return Math.ceil(preview.getBoundingClientRect().height);
  });
  preview.style.width = "";
  return Math.max(...heights);
}

function reportMeasurement() {
  if (!preview.hasAttribute("ready")) return;
  const measurement = {
    error: preview.shadowRoot?.querySelector(".pl-problems .pl-alert")?.textContent,
    phoneHeight: measureMaxHeight(PHONE_WIDTHS),
    columnHeight: measureMaxHeight(COLUMN_WIDTHS),
    hasSteps: Boolean(preview.state?.step),
  };
  notifyBuilder({ previewMeasured: measurement });
}

/**
 * Reports the measurement once the builder and the preview have rendered. After 16 ms of work, Yew defers further
 * messages to a timer, so this waits for one timer for each of the two figures.
 */
async function scheduleMeasurement() {
  await new Promise(requestAnimationFrame);
  for (let count = 0; count < 2; count++) await new Promise((resolve) => setTimeout(resolve));
  reportMeasurement();
}

/** @param {"previewReady" | "previewChanged"} eventName */
function reportSettings(eventName) {
  const focusedField = document.activeElement?.getAttribute("name");
  notifyBuilder({ [eventName]: { settings: preview.state?.settings ?? {}, focusedField } });
  scheduleMeasurement();
}

preview.addEventListener("partition-lab-ready", () => reportSettings("previewReady"));
preview.addEventListener("partition-lab-change", () => reportSettings("previewChanged"));
form.addEventListener("input", ({ target }) => target !== preview && scheduleMeasurement());
form.addEventListener("submit", (event) => event.preventDefault());
for (const fieldset of form.children) fieldset.removeAttribute("disabled");
// The reader may have used the preview while the bundle loaded.
reportSettings("previewChanged");
