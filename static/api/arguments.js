// Type checks for JavaScript arguments. The wasm module validates their values.

/**
 * Formats `value` for an error message.
 * @param {unknown} value
 */
export function formatValue(value) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/**
 * Throws unless `options` is an object whose property names are all in `allowedNames`.
 * @param {unknown} options
 * @param {string[]} allowedNames
 */
export function checkOptionNames(options, allowedNames) {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new Error(`options: expected an object with ${allowedNames.join(", ")}, found ${formatValue(options)}`);
  }
  for (const name in options) {
    if (!allowedNames.includes(name))
      throw new Error(`${name}: there is no such option; choose from ${allowedNames.join(", ")}`);
  }
}

/**
 * Returns `value` if it is an unsigned 32-bit integer. wasm-bindgen would silently coerce any other value.
 * @param {string} field
 * @param {unknown} value
 * @returns {number}
 */
export function checkPartitionCount(field, value) {
  if (typeof value === "number" && value === value >>> 0) return value;
  throw new Error(
    `${field}: expected a whole number of partitions, from 1 up to the limit of 10,000, found ${formatValue(value)}`,
  );
}

/**
 * @param {string} field
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function checkOptionalName(field, value) {
  if (value === undefined || typeof value === "string") return value;
  throw new Error(`${field}: expected a name, as a string, found ${formatValue(value)}`);
}

/**
 * Serializes `value`. Throws on NaN and Infinity, which `JSON.stringify` would write as null (an absent field).
 * @param {string} field
 * @param {unknown} value
 * @returns {string}
 */
export function serializeJson(field, value) {
  if (typeof value !== "object" || value === null)
    throw new Error(`${field}: expected an object, found ${formatValue(value)}`);
  /** @type {(name: string, property: unknown) => unknown} */
  const checkProperty = (name, property) => {
    if (typeof property === "bigint")
      throw new Error(`${name}: found a BigInt; give a number, or a decimal string for a version`);
    if (typeof property === "number" && !Number.isFinite(property))
      throw new Error(`${name}: expected a whole number, found ${property}`);
    return property;
  };
  // A replacer is slow, so it runs only if the fast path throws or its output contains null.
  try {
    const text = JSON.stringify(value);
    if (!text.includes("null")) return text;
  } catch {
    // `checkProperty` throws an error that names the field.
  }
  return JSON.stringify(value, checkProperty);
}
