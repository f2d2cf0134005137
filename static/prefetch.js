// Fills the HTTP cache with the `course` bundle once the page's first figure is ready, so that a lesson opens quickly.
// A `<link rel="prefetch">` would start at once and share bandwidth with that figure.

import { BUNDLES } from "./bundles/index.js";
import "./partition-lab.js";

const figure = /** @type {import("./partition-lab.js").PartitionLab} */ (document.querySelector("partition-lab"));
const urls = [BUNDLES.course.wasm(), "bundles/course.js", ...BUNDLES.course.styles()];

// A failure is ignored: the lesson requests the file again.
figure.load().then(
  () => Promise.allSettled(urls.map(async (url) => (await fetch(url, { priority: "low" })).arrayBuffer())),
  () => {},
);
