// Validates the options of `forecast`. Keys are passed to wasm in chunks, and the other options as JSON text.

import { serializeJson, checkOptionNames, formatValue } from "./arguments.js";
import { feedKeys } from "./keys.js";

/**
 * @typedef {object} ForecastOptions
 * @property {string} [paste] Tool output, as for `readPaste`. Join several pastes with newlines.
 * @property {import("../types.js").OffsetKind} [offsets] The meaning of unlabelled offsets in the paste.
 * @property {string} [format] The `kcat -f` format of a dump in the paste.
 * @property {string} [topic] The topic to forecast, if the paste has several or names none.
 * @property {readonly string[] | Uint8Array} [keys] As for `remap`, but a repeated key is one key with more traffic.
 * @property {readonly number[]} [counts] The record count of each of `keys`.
 * @property {number} [from] The current partition count.
 * @property {number} [to] Defaults to twice `from`.
 * @property {import("../types.js").Client} [client] Defaults to the value inferred from a dump, or else `java`.
 * @property {string} [encoding] Defaults to the value inferred from a dump, or else `string`.
 * @property {number} [rate] Records per second, over the whole topic.
 * @property {number} [secondsBetween] The interval between two readings of the end offsets in the paste.
 * @property {import("../types.js").Dependents} [depends] What depends on the topic. Omit unknown values.
 */

const OPTION_NAMES = [
  "paste",
  "offsets",
  "format",
  "topic",
  "keys",
  "counts",
  "from",
  "to",
  "client",
  "encoding",
  "rate",
  "secondsBetween",
  "depends",
];

/**
 * @param {unknown} counts
 * @param {unknown} keys
 */
function validateCounts(counts, keys) {
  if (counts === undefined) return new Uint32Array();
  if (!Array.isArray(counts) || !Array.isArray(keys) || counts.length !== keys.length) {
    throw new Error("counts: expected an array with one number for each string in keys");
  }
  const invalidIndex = counts.findIndex((count) => typeof count !== "number" || count !== count >>> 0);
  if (invalidIndex >= 0)
    throw new Error(
      `counts[${invalidIndex}]: expected a whole number from 0 to 4,294,967,295, found ${formatValue(counts[invalidIndex])}`,
    );
  return Uint32Array.from(counts);
}

/**
 * @param {typeof import("../bundles/api.js").Forecaster} Forecaster
 * @param {ForecastOptions} options
 */
export function forecastWith(Forecaster, options) {
  checkOptionNames(options, OPTION_NAMES);
  const { keys, counts, ...request } = options;
  const forecaster = new Forecaster(serializeJson("options", request), validateCounts(counts, keys));
  try {
    if (keys !== undefined) feedKeys(forecaster, keys);
    return forecaster.finish();
  } finally {
    forecaster.free();
  }
}
