// Performs figures' storage effects; see `Effect::Load` and `Effect::Store` in web/src/figure/effect.rs.

/** @typedef {import("../partition-lab.js").PartitionLab} Figure */

export function serveStorage() {
  /**
   * The figures that have loaded each key.
   * @type {Map<string, Set<Figure>>}
   */
  const subscribers = new Map();

  /**
   * Runs `operation`. If it throws, notifies `figure` and every subscriber of `key`.
   * @param {string} key
   * @param {Figure} figure
   * @param {() => void} operation
   */
  function accessStorage(key, figure, operation) {
    try {
      operation();
    } catch (error) {
      const cause = /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "blocked";
      for (const target of new Set([figure, ...(subscribers.get(key) ?? [])])) target.call("storage-failed", cause);
    }
  }

  /**
   * @param {string} key
   * @param {Figure} figure
   */
  function sendValue(key, figure) {
    accessStorage(key, figure, () => figure.call("stored", localStorage.getItem(key) ?? ""));
  }

  /**
   * @param {string} key
   * @param {Figure} [writer] The figure to skip.
   */
  function notifySubscribers(key, writer) {
    for (const figure of subscribers.get(key) ?? []) if (figure !== writer) sendValue(key, figure);
  }

  document.addEventListener("partition-lab-signal", (event) => {
    const figure = /** @type {Figure} */ (event.target);
    const { kind, name: key, text } = /** @type {CustomEvent} */ (event).detail;
    if (kind === "load") {
      subscribers.set(key, (subscribers.get(key) ?? new Set()).add(figure));
      sendValue(key, figure);
    } else if (kind === "store") {
      accessStorage(key, figure, () => {
        localStorage.setItem(key, text);
        notifySubscribers(key, figure);
      });
    }
  });
  addEventListener("storage", ({ key }) => key !== null && notifySubscribers(key));
}
