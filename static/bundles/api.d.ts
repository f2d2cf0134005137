// The wasm-bindgen exports of web/src/bin/api.

export default function instantiateWasm(options: { module_or_path: URL | BufferSource }): Promise<unknown>;
export function partitionForText(
  key: string,
  partitions: number,
  client?: string,
  encoding?: string,
): number | undefined;
export function partitionForBytes(key: Uint8Array | undefined, partitions: number, client?: string): number | undefined;
export function simulate(scenario: string, options: string): any;
export function simulatePacked(remainder: string, opcodes: Uint8Array, keys: Uint8Array, options: string): any;
export function checkKeysSize(keyCount: number, byteCount: number): void;
export class Remapper {
  constructor(from: number, to: number, client?: string, encoding?: string);
  addFileChunk(chunk: Uint8Array): void;
  addJoinedKeys(keys: Uint8Array, count: number): boolean;
  addKey(key: Uint8Array): void;
  finish(flows: boolean): any;
  free(): void;
}
export function readPaste(text: string, options: string): any;
export class Forecaster {
  constructor(request: string, counts: Uint32Array);
  addFileChunk(chunk: Uint8Array): void;
  addJoinedKeys(keys: Uint8Array, count: number): boolean;
  addKey(key: Uint8Array): void;
  finish(): any;
  free(): void;
}
