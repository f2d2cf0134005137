// Parses a key file in chunks and answers the check figure's requests. A new request cancels the previous one.

import initWasm, { decodeHead, detectSeparator, KeyFile, MovedKeysExport } from "../bundles/keys.js";

const CHUNK_BYTES = 1 << 20;
const HEAD_BYTES = 1 << 16;
/** The minimum interval between progress messages, each of which redraws the figure. */
const PROGRESS_INTERVAL_MS = 120;

/**
 * @typedef {{ requestId: number, kind: "peek" | "measure" | "export", file: Blob, request: string }} Request
 * @typedef {{ requestId: number, kind: string, text?: string, number?: number, file?: Blob }} Reply
 */

/**
 * Yields the chunks of `file` from byte `offset`, then an empty chunk.
 * @param {Blob} file
 * @param {number} offset
 */
async function* readChunks(file, offset) {
  /** @param {number} offset */
  const readChunk = async (offset) => new Uint8Array(await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
  for (let next = readChunk(offset); ;) {
    const chunk = await next;
    offset += chunk.length;
    // Prefetches the next chunk while this one is hashed. A rejection is ignored unless the chunk is awaited.
    (next = readChunk(offset)).catch(() => {});
    yield { chunk, offset };
    if (!chunk.length) return;
  }
}

/** @param {{ onmessage: ((event: MessageEvent) => void) | null, postMessage: (reply: Reply) => void }} port */
export function serveRequests(port) {
  /** @type {Promise<unknown> | undefined} */
  let initPromise;
  /** The keys parsed so far, and the byte offset reached. @type {{ keys: KeyFile, offset: number, done: boolean } | undefined} */
  let cache;
  let latestId = 0;
  let lastProgressTime = 0;

  /** @type {(requestId: number, bytes: number) => void} */
  function reportProgress(requestId, bytes) {
    if (performance.now() - lastProgressTime < PROGRESS_INTERVAL_MS) return;
    lastProgressTime = performance.now();
    port.postMessage({ requestId, kind: "progress", number: bytes });
  }

  function clearCache() {
    cache?.keys.free();
    cache = undefined;
  }

  /** @param {Request} message */
  async function handleRequest({ requestId, kind, file, request }) {
    await (initPromise ??= initWasm({ module_or_path: new URL("../bundles/keys_bg.wasm", import.meta.url) }));
    // Yields to the event loop, so that a queued request can cancel this one.
    await new Promise((resolve) => setTimeout(resolve));
    if (kind === "peek") clearCache();
    if (requestId !== latestId) return;
    if (kind === "peek") {
      const text = decodeHead(new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()), file.size <= HEAD_BYTES);
      return port.postMessage({ requestId, kind: "peeked", text, number: detectSeparator(text) });
    }

    if (!cache?.keys.canAnswer(request)) clearCache();
    const state = (cache ??= { keys: new KeyFile(request), offset: 0, done: false });
    for await (const { chunk, offset } of state.done ? [] : readChunks(file, state.offset)) {
      if (requestId !== latestId) return;
      state.keys.feed(chunk);
      Object.assign(state, { offset, done: !chunk.length });
      reportProgress(requestId, offset);
    }
    if (requestId !== latestId) return;
    if (kind === "measure")
      return port.postMessage({ requestId, kind: "measured", text: state.keys.answerRequest(request) });

    const [exporter, parts] = [new MovedKeysExport(state.keys, request), /** @type {Blob[]} */ ([])];
    try {
      for await (const { chunk, offset } of readChunks(file, 0)) {
        if (requestId !== latestId) return;
        parts.push(new Blob([exporter.feed(state.keys, chunk)]));
        reportProgress(requestId, offset);
      }
    } finally {
      exporter.free();
    }
    port.postMessage({ requestId, kind: "exported", file: new Blob(parts, { type: "text/csv" }) });
  }

  port.onmessage = ({ data }) => {
    latestId = data.requestId;
    if (data.kind === "close") return clearCache();
    handleRequest(data).catch((error) => {
      if (data.requestId !== latestId) return;
      clearCache();
      port.postMessage({ requestId: data.requestId, kind: "failed", text: error.message });
    });
  };
}
