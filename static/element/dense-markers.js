// Paints markers as dots on a canvas when there are too many to read, or to animate as elements.

import { measureWaypoints } from "./marker-paths.js";

/** The canvas is used from `ENTER_COUNT` markers until there are fewer than `EXIT_COUNT`. */
const [ENTER_COUNT, EXIT_COUNT] = [70, 35];
/** Painting continues for at most this long after a render, so that it stops when the figure does. */
const MAX_EXTRAPOLATION_MS = 300;
const RADIUS_EM = 0.33;

/** @typedef {{ startMs: number, durationMs: number, colour: string, waypoints: import("./marker-paths.js").Waypoint[] }} Dot */

/** @type {WeakMap<Element, { canvas: HTMLCanvasElement, dots: WeakMap<Element, Dot>, frameId: number }>} */
const painters = new WeakMap();

/**
 * @param {HTMLElement} diagram
 * @param {HTMLElement} marker
 * @param {HTMLCanvasElement} canvas
 * @param {DOMRect} bounds
 * @returns {Dot}
 */
function measureDot(diagram, marker, canvas, bounds) {
  const { start, duration, motion, hue } = marker.dataset;
  const shape = motion === "reject" ? null : diagram.querySelector(`.pl-document [data-hue="${hue}"]`);
  return {
    startMs: Number(start),
    durationMs: Number(duration),
    colour: shape ? getComputedStyle(shape).backgroundColor : getComputedStyle(canvas).color,
    waypoints: measureWaypoints(diagram, marker, bounds).map(([x, y, offset]) => [x - bounds.x, y - bounds.y, offset]),
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Dot} dot
 * @param {number} timeMs
 * @param {number} radius
 */
function paintDot(context, { startMs, durationMs, colour, waypoints }, timeMs, radius) {
  const progress = (timeMs - startMs) / durationMs;
  const index = waypoints.findIndex(([, , offset]) => offset > progress);
  if (index < 1) return;
  const [[fromX, fromY, fromOffset], [toX, toY, toOffset]] = [waypoints[index - 1], waypoints[index]];
  const share = (progress - fromOffset) / (toOffset - fromOffset);
  context.fillStyle = colour;
  context.fillRect(
    fromX + (toX - fromX) * share - radius,
    fromY + (toY - fromY) * share - radius,
    radius * 2,
    radius * 2,
  );
}

/**
 * Paints the markers of `diagram` if they are dense, and returns whether they are.
 * @param {HTMLElement} diagram
 */
export function paintDenseMarkers(diagram) {
  const layer = /** @type {HTMLElement} */ (diagram.querySelector(".pl-markers"));
  let painter = painters.get(layer);
  if (painter) cancelAnimationFrame(painter.frameId);
  if (layer.childElementCount < (painter ? EXIT_COUNT : ENTER_COUNT)) {
    if (painters.delete(layer)) layer.shadowRoot?.replaceChildren(document.createElement("slot"));
    return false;
  }
  const bounds = diagram.getBoundingClientRect();
  const [width, height] = [bounds.width, bounds.height].map(Math.round);
  if (!painter || painter.canvas.width !== width || painter.canvas.height !== height) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.style.color = "var(--pl-rejected)";
    // A shadow root without a slot hides the elements, which the figure still owns.
    (layer.shadowRoot ?? layer.attachShadow({ mode: "open" })).replaceChildren(canvas);
    painters.set(layer, (painter = { canvas, dots: new WeakMap(), frameId: 0 }));
  }
  const state = painter;
  const dots = [.../** @type {HTMLCollectionOf<HTMLElement>} */ (layer.children)].map((marker) => {
    const dot = state.dots.get(marker) ?? measureDot(diagram, marker, state.canvas, bounds);
    state.dots.set(marker, dot);
    return dot;
  });
  const context = /** @type {CanvasRenderingContext2D} */ (state.canvas.getContext("2d"));
  const radius = parseFloat(getComputedStyle(diagram).fontSize) * RADIUS_EM;
  const [renderedAtMs, timeMs, isRunning] = [
    performance.now(),
    Number(diagram.dataset.time),
    "running" in diagram.dataset,
  ];
  const paintFrame = () => {
    const elapsedMs = isRunning ? performance.now() - renderedAtMs : 0;
    context.clearRect(0, 0, width, height);
    for (const dot of dots) paintDot(context, dot, timeMs + elapsedMs, radius);
    if (isRunning && elapsedMs < MAX_EXTRAPOLATION_MS) state.frameId = requestAnimationFrame(paintFrame);
  };
  state.frameId = requestAnimationFrame(paintFrame);
  return true;
}
