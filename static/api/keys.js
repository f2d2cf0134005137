// Passes keys to wasm in chunks that fit the CPU cache, so that a large input is never copied whole.

import { checkKeysSize } from "../bundles/api.js";
import { formatValue } from "./arguments.js";

const CHUNK_BYTES = 1 << 16;
const CHUNK_KEYS = 1024;

/** @typedef {Pick<import("../bundles/api.js").Remapper, "addFileChunk" | "addJoinedKeys" | "addKey">} Remapper */

/**
 * @param {Remapper} remapper
 * @param {unknown} keys
 */
export function feedKeys(remapper, keys) {
  if (keys instanceof Uint8Array) feedFile(remapper, keys);
  else if (Array.isArray(keys)) feedStrings(remapper, keys);
  else throw new Error(`keys: expected an array of strings, or a Uint8Array of lines, found ${formatValue(keys)}`);
}

/**
 * @param {Remapper} remapper
 * @param {Uint8Array} file
 */
function feedFile(remapper, file) {
  checkKeysSize(0, file.length);
  // PowerShell writes UTF-16 with a byte-order mark.
  const utf16Encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(file[0] << 8) | file[1]];
  const [decoder, encoder] = [utf16Encoding && new TextDecoder(utf16Encoding), new TextEncoder()];
  for (let offset = 0; offset < file.length; offset += CHUNK_BYTES) {
    const chunk = file.subarray(offset, offset + CHUNK_BYTES);
    remapper.addFileChunk(
      decoder ? encoder.encode(decoder.decode(chunk, { stream: offset + CHUNK_BYTES < file.length })) : chunk,
    );
  }
}

/**
 * @param {Remapper} remapper
 * @param {unknown[]} keys
 */
function feedStrings(remapper, keys) {
  checkKeysSize(keys.length, 0);
  const encoder = new TextEncoder();
  const buffer = new Uint8Array(4 * CHUNK_BYTES);
  for (let start = 0, end = 0; start < keys.length; start = end) {
    for (let length = 0; end < keys.length && end - start < CHUNK_KEYS && length < CHUNK_BYTES; end++) {
      const key = keys[end];
      if (typeof key !== "string") throw new Error(`keys[${end}]: expected a string, found ${formatValue(key)}`);
      length += key.length;
    }
    const chunk = /** @type {string[]} */ (keys.slice(start, end));
    const text = chunk.join("\n");
    const { read, written } = encoder.encodeInto(text, buffer);
    if (read === text.length && remapper.addJoinedKeys(buffer.subarray(0, written), chunk.length)) continue;
    for (const key of chunk) remapper.addKey(encoder.encode(key));
  }
}
