// Moves a diagram's markers between the anchors that they name. The figure decides which markers exist, and when.

import { paintDenseMarkers } from "./dense-markers.js";
import { measureWaypoints } from "./marker-paths.js";

/** A running marker is resynchronised with the figure's clock if it drifts further than this. */
const MAX_DRIFT_MS = 150;

/** @type {WeakMap<Element, Animation>} */
const animations = new WeakMap();

/** @type {WeakSet<Element>} */
const observedDiagrams = new WeakSet();

/**
 * Returns the keyframes of `marker`, which keep it inside `diagram`.
 * @param {HTMLElement} diagram
 * @param {HTMLElement} marker
 * @returns {Keyframe[]}
 */
function buildKeyframes(diagram, marker) {
  const [self, bounds] = [marker.getBoundingClientRect(), diagram.getBoundingClientRect()];
  return measureWaypoints(diagram, marker, self).map(([x, y, offset, opacity = 1]) => {
    const left = Math.max(bounds.left - 8, Math.min(x - self.width / 2, bounds.right + 8 - self.width));
    return { offset, opacity, transform: `translate(${left - self.x}px, ${y - self.height / 2 - self.y}px)` };
  });
}

/**
 * Rebuilds the markers' animations whenever `diagram` changes size, because their keyframes are in pixels.
 * @param {HTMLElement} root
 * @param {HTMLElement} diagram
 */
function observeDiagramSize(root, diagram) {
  observedDiagrams.add(diagram);
  const observer = new ResizeObserver(() => {
    if (!diagram.isConnected) {
      observedDiagrams.delete(diagram);
      return observer.disconnect();
    }
    for (const marker of diagram.querySelectorAll("[data-motion]")) {
      animations.get(marker)?.cancel();
      animations.delete(marker);
    }
    synchroniseMarkers(root);
  });
  observer.observe(diagram);
}

/**
 * Starts the animation of each new marker in `root`, and aligns every marker with the diagram's `data-time`.
 * @param {HTMLElement} root
 */
export function synchroniseMarkers(root) {
  const diagram = /** @type {HTMLElement | null} */ (root.querySelector("[data-time]"));
  if (!diagram) return;
  if (!observedDiagrams.has(diagram)) observeDiagramSize(root, diagram);
  const isRunning = "running" in diagram.dataset;
  /** @param {HTMLElement} marker */
  const getLocalTime = (marker) => Number(diagram.dataset.time) - Number(marker.dataset.start);
  const selector = paintDenseMarkers(diagram) ? "[data-motion]:not(.pl-marker)" : "[data-motion]";
  const markers = [.../** @type {NodeListOf<HTMLElement>} */ (diagram.querySelectorAll(selector))];
  // Measure all before starting any, so that there is one layout.
  const newMarkers = markers.filter(
    (marker) => !animations.has(marker) && getLocalTime(marker) < Number(marker.dataset.duration),
  );
  for (const [marker, keyframes] of new Map(newMarkers.map((marker) => [marker, buildKeyframes(diagram, marker)]))) {
    const timing = { duration: Number(marker.dataset.duration) };
    const keyTiming = /** @type {const} */ ({ fill: "backwards", easing: "ease-in-out" });
    const animation = marker.animate(
      keyframes,
      marker.dataset.motion === "remap" ? { ...timing, ...keyTiming } : timing,
    );
    animation.currentTime = getLocalTime(marker);
    animations.set(marker, animation);
  }
  for (const marker of markers) {
    const animation = animations.get(marker);
    if (!animation) continue;
    const timeMs = getLocalTime(marker);
    if (!isRunning) {
      animation.pause();
      animation.currentTime = timeMs;
    } else if (animation.playState === "paused" || Math.abs(Number(animation.currentTime) - timeMs) > MAX_DRIFT_MS) {
      // Unlike `play()`, this does not rewind a marker that has yet to start.
      animation.startTime = Number(document.timeline.currentTime) - timeMs;
    }
  }
}
