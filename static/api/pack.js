// Packs a scenario's plain write and delete commands into byte arrays. Serializing them as JSON is slower than running them.

/** Scenarios with fewer commands are not packed. */
const MIN_COMMAND_COUNT = 100;
/** Longer keys are faster to pass as JSON. */
const MAX_KEY_LENGTH = 256;
const NEWLINE = 10;

/**
 * Returns 1 for `{ op: "write", key }`, 2 for `{ op: "delete", key }`, and 0 for any other value or field.
 * @param {any} command
 */
function getOpcode(command) {
  if (typeof command?.key !== "string") return 0;
  let fieldCount = 0;
  for (const name in command) {
    if (name !== "op" && name !== "key") return 0;
    fieldCount++;
  }
  if (fieldCount !== 2) return 0;
  return command.op === "write" ? 1 : command.op === "delete" ? 2 : 0;
}

/**
 * Copies `key` to `bytes` at `start`. Returns false if `key` is too long, is not ASCII or contains a newline.
 * @param {string} key
 * @param {Uint8Array} bytes
 * @param {number} start
 */
function copyKey(key, bytes, start) {
  if (key.length > MAX_KEY_LENGTH) return false;
  for (let index = 0; index < key.length; index++) {
    const code = key.charCodeAt(index);
    if (code > 127 || code === NEWLINE) return false;
    bytes[start + index] = code;
  }
  return true;
}

/**
 * @param {any} scenario
 * @returns {{ remainder: object, opcodes: Uint8Array, keys: Uint8Array } | undefined} Undefined if no command is packed.
 *   `opcodes` has one entry per command, `keys` is newline-separated, and `remainder` keeps the commands with opcode 0.
 */
export function packScenario(scenario) {
  const commands = scenario?.commands;
  if (!Array.isArray(commands) || commands.length < MIN_COMMAND_COUNT) return undefined;
  const opcodes = new Uint8Array(commands.length);
  const unpackedCommands = [];
  let keys = new Uint8Array(16 * commands.length);
  let end = 0;
  for (let index = 0; index < commands.length; index++) {
    const command = commands[index];
    const opcode = getOpcode(command);
    if (opcode && end + MAX_KEY_LENGTH >= keys.length) {
      const resizedKeys = new Uint8Array(2 * keys.length + MAX_KEY_LENGTH);
      resizedKeys.set(keys);
      keys = resizedKeys;
    }
    if (opcode && copyKey(command.key, keys, end)) {
      opcodes[index] = opcode;
      end += command.key.length;
      keys[end++] = NEWLINE;
    } else {
      unpackedCommands.push(command);
    }
  }
  return end > 0
    ? { remainder: { ...scenario, commands: unpackedCommands }, opcodes, keys: keys.subarray(0, end - 1) }
    : undefined;
}
