// The wasm-bindgen exports of web/src/bin/keys.

export default function start(options: { module_or_path: URL | BufferSource }): Promise<{ memory: WebAssembly.Memory }>;
export function decodeHead(bytes: Uint8Array, isWholeFile: boolean): string;
export function detectSeparator(head: string): number | undefined;
export class KeyFile {
  constructor(request: string);
  canAnswer(request: string): boolean;
  feed(chunk: Uint8Array): void;
  answerRequest(request: string): string;
  free(): void;
}
export class MovedKeysExport {
  constructor(keys: KeyFile, request: string);
  feed(keys: KeyFile, chunk: Uint8Array): Uint8Array<ArrayBuffer>;
  free(): void;
}
