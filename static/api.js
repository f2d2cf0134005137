// The simulator's JavaScript API, for browsers and Node. Await `init` once; every other function is synchronous.
// Invalid input throws an Error that names the field and the cause. The module remains usable afterwards.

import {
  checkOptionalName,
  checkPartitionCount,
  serializeJson,
  checkOptionNames,
  formatValue,
} from "./api/arguments.js";
import { forecastWith } from "./api/forecast.js";
import { feedKeys } from "./api/keys.js";
import { packScenario } from "./api/pack.js";
import instantiateWasm, * as exports from "./bundles/api.js";

/** @typedef {import("./types.js").Client} Client */
/** @typedef {import("./types.js").Command} Command */
/** @typedef {import("./types.js").Report} Report */
/** @typedef {import("./types.js").Scenario} Scenario */

/** @type {Promise<void> | undefined} */
let initPromise;
let isInitialized = false;

function getWasm() {
  if (!isInitialized) throw new Error("init: call `await init()` before anything else");
  return exports;
}

/**
 * Loads the wasm module. Later calls return the same promise, unless loading failed.
 * @returns {Promise<void>}
 */
export function init() {
  initPromise ??= (async () => {
    const url = new URL("./bundles/api_bg.wasm", import.meta.url);
    // Node's `fetch` does not support `file:` URLs. Browser bundlers ignore `getBuiltinModule`, unlike an import.
    const source = url.protocol === "file:" ? await process.getBuiltinModule("node:fs/promises").readFile(url) : url;
    await instantiateWasm({ module_or_path: source });
    isInitialized = true;
  })().catch((error) => {
    initPromise = undefined;
    throw error;
  });
  return initPromise;
}

export default init;

const PLACEMENT_OPTIONS = ["key", "partitions", "client", "encoding"];

/**
 * Returns the partition that `client` assigns to `key`, or null if the key does not determine the partition.
 * @param {object} options
 * @param {string | Uint8Array | null} options.key
 * @param {number} options.partitions
 * @param {Client} [options.client] By default `java`.
 * @param {string} [options.encoding] How a string key becomes bytes. By default `string`, which is UTF-8.
 * @returns {number | null}
 */
export function partitionFor(options) {
  checkOptionNames(options, PLACEMENT_OPTIONS);
  const { key, encoding } = options;
  const partitions = checkPartitionCount("partitions", options.partitions);
  const client = checkOptionalName("client", options.client);
  if (typeof key === "string")
    return getWasm().partitionForText(key, partitions, client, checkOptionalName("encoding", encoding)) ?? null;
  if (key !== null && !(key instanceof Uint8Array))
    throw new Error(`key: expected a string, a Uint8Array or null, found ${formatValue(key)}`);
  if (encoding !== undefined) throw new Error("encoding: only a string key has one; bytes are hashed as they are");
  return getWasm().partitionForBytes(key ?? undefined, partitions, client) ?? null;
}

const REMAP_OPTIONS = ["keys", "from", "to", "client", "encoding", "flows"];

/**
 * Counts the keys that move when the partition count changes. A repeated key is counted once per occurrence.
 * @param {object} options
 * @param {readonly string[] | Uint8Array} options.keys An array of keys, or a file with one key per line. Blank lines are skipped.
 * @param {number} options.from The partition count before the change.
 * @param {number} options.to The partition count after the change. It may be lower than `from`.
 * @param {Client} [options.client] By default `java`.
 * @param {string} [options.encoding] How a key's text becomes bytes. By default `string`, which is UTF-8.
 * @param {boolean} [options.flows] Whether to report the key count for each pair of partitions.
 * @returns {import("./types.js").RemapReport}
 */
export function remap(options) {
  checkOptionNames(options, REMAP_OPTIONS);
  const { from, to, client, encoding, flows = false } = options;
  if (typeof flows !== "boolean") throw new Error(`flows: expected true or false, found ${formatValue(flows)}`);
  const { Remapper } = getWasm();
  const remapper = new Remapper(
    checkPartitionCount("from", from),
    checkPartitionCount("to", to),
    checkOptionalName("client", client),
    checkOptionalName("encoding", encoding),
  );
  try {
    feedKeys(remapper, options.keys);
    return remapper.finish(flows);
  } finally {
    remapper.free();
  }
}

/**
 * Runs a scenario to its end.
 * @param {Scenario | string} scenario A scenario, or its JSON text.
 * @param {import("./types.js").ReportOptions} [options] Whether the report includes documents and events.
 * @returns {Report}
 */
export function simulate(scenario, options = {}) {
  const listing = serializeJson("options", options);
  const packed = packScenario(scenario);
  const report =
    packed &&
    getWasm().simulatePacked(serializeJson("scenario", packed.remainder), packed.opcodes, packed.keys, listing);
  return (
    report ?? getWasm().simulate(typeof scenario === "string" ? scenario : serializeJson("scenario", scenario), listing)
  );
}

/**
 * Parses the output of Kafka's command-line tools. Parse errors are returned in `problems`, with line numbers.
 * @param {string} text
 * @param {import("./types.js").PasteOptions} [options] Metadata that `text` does not contain.
 * @returns {import("./types.js").ParseResult}
 */
export function readPaste(text, options = {}) {
  if (typeof text !== "string") throw new Error(`text: expected a string, found ${formatValue(text)}`);
  checkOptionNames(options, ["offsets", "topic", "format"]);
  return getWasm().readPaste(text, serializeJson("options", options));
}

/**
 * Returns the key movement and risks of a new partition count, a diagnosis of earlier resizes, and a migration plan.
 * @param {import("./api/forecast.js").ForecastOptions} options Requires `from`, or a `paste` that contains the partition count.
 * @returns {import("./types.js").ForecastResult}
 */
export function forecast(options) {
  return forecastWith(getWasm().Forecaster, options);
}
