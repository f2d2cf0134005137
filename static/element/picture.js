// Renders a figure as a PNG, by laying out its markup and styles inside an SVG image.

import { serializeSheet } from "./load.js";

const SCALE = 2;

/**
 * @param {HTMLElement} root The figure's `.pl-root`.
 * @param {readonly CSSStyleSheet[]} sheets
 * @returns {Promise<Blob>}
 */
export async function renderPicture(root, sheets) {
  const clone = /** @type {HTMLElement} */ (root.cloneNode(true));
  const { controls } = root.dataset;
  root.dataset.controls = clone.dataset.controls = "picture";
  const { offsetWidth: width, offsetHeight: height } = root;
  if (controls === undefined) delete root.dataset.controls;
  else root.dataset.controls = controls;

  // An SVG image has no inherited styles or input state, so write both into the clone.
  const computedStyle = getComputedStyle(root);
  const dark = Number(computedStyle.color.match(/[\d.]+/)?.[0]) > 127;
  const themeProperties = ["followed", "accepted", "rejected", "background", "text", "font"].map(
    (name) => `--partition-lab-${name}`,
  );
  const inherited = themeProperties
    .filter((name) => computedStyle.getPropertyValue(name))
    .map((name) => `${name}:${computedStyle.getPropertyValue(name)}`);
  clone.dataset.theme = dark ? "dark" : "light";
  const clonedInputs = clone.querySelectorAll("input");
  root.querySelectorAll("input").forEach((input, index) => {
    clonedInputs[index].setAttribute("value", input.value);
    clonedInputs[index].toggleAttribute("checked", input.checked);
  });

  const xml = new XMLSerializer();
  const styles = xml.serializeToString(
    new Text(`${sheets.map(serializeSheet).join("\n")}\nsvg{${inherited.join(";")}}`),
  );
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><style>${styles}</style>` +
      `<foreignObject width="100%" height="100%">${xml.serializeToString(clone)}</foreignObject></svg>`,
  )}`;
  await image.decode().catch(() => {
    throw new Error("the picture could not be drawn; this page’s policy may not allow `img-src data:`");
  });

  const canvas = new OffscreenCanvas(width * SCALE, height * SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
