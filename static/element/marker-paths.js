// The path of a marker between the anchors that it names.

/** @typedef {[x: number, y: number, offset: number, opacity?: number]} Waypoint */

/** @param {DOMRect} box */
const getCentreX = (box) => box.x + box.width / 2;

/**
 * The waypoints of each `data-motion`, in viewport coordinates. `fill` is the filled part of a partition's column.
 * @type {Record<string, (boxes: { from: DOMRect, to: DOMRect, fill: DOMRect, self: DOMRect }) => Waypoint[]>}
 */
const PATHS = {
  produce({ from, to, fill }) {
    // The same curve as the wire.
    const wire = [0, 0.2, 0.4, 0.6, 0.8, 1].map((t) => {
      const [x, y] = [t * t * (3 - 2 * t), t * (2.1 + t * (2.2 * t - 3.3))];
      return /** @type {Waypoint} */ ([
        getCentreX(from) + x * (getCentreX(to) - getCentreX(from)),
        from.bottom + y * (to.y - from.bottom),
        t * 0.7,
      ]);
    });
    return [...wire, [getCentreX(to), fill.y, 1]];
  },
  deliver: ({ from, to, fill }) => [
    [getCentreX(from), fill.y, 0],
    [getCentreX(from), fill.y, 0.15],
    [getCentreX(from), from.bottom, 0.4],
    [getCentreX(to), to.y, 1],
  ],
  reject: ({ to }) => [
    [getCentreX(to), to.y, 0],
    [getCentreX(to) + to.height * 0.2, to.y - to.height * 0.9, 0.15],
    [getCentreX(to) + to.height * 0.3, to.y - to.height * 0.7, 0.3],
    [getCentreX(to) + to.height * 0.3, to.y - to.height * 0.7, 0.8],
    [getCentreX(to) + to.height * 0.4, to.y - to.height * 0.4, 1, 0],
  ],
  remap: ({ from, self }) => {
    const [startX, y] = [getCentreX(from), self.y + self.height / 2];
    const lift = Math.min(Math.abs(startX - getCentreX(self)) / 4, from.height / 2);
    return [
      [startX, y, 0],
      [(startX + getCentreX(self)) / 2, y - lift, 0.5],
      [getCentreX(self), y, 1],
    ];
  },
};

/**
 * Returns the waypoints of `marker`, whose own box is `self`.
 * @param {HTMLElement} diagram
 * @param {HTMLElement} marker
 * @param {DOMRect} self
 */
export function measureWaypoints(diagram, marker, self) {
  const [from, to] = [marker.dataset.from, marker.dataset.to].map(
    (name) => (name && diagram.querySelector(`[data-anchor="${name}"]`)) || marker,
  );
  const fill = to.querySelector("rect") ?? from.querySelector("rect") ?? from;
  const [fromBox, toBox, fillBox] = [from, to, fill].map((element) => element.getBoundingClientRect());
  return PATHS[marker.dataset.motion ?? ""]({ from: fromBox, to: toBox, fill: fillBox, self });
}
