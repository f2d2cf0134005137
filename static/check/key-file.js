// The check figure's client for `serve.js`.

import { downloadBlob } from "../element/effects.js";

export class KeyChannel {
  /** @type {Worker | MessagePort} */
  #port;
  #requestId = 0;
  #fileName = "";

  /** @param {(kind: string, text: string, number: number) => void} onReply Receives the replies to the latest request. */
  constructor(onReply) {
    const onLoadError = () =>
      onReply("failed", "The reader for key files could not be loaded. Check the connection and try again.", 0);
    if (new URL(import.meta.url).origin === location.origin) {
      this.#port = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      this.#port.onerror = onLoadError;
    } else {
      // Browsers block cross-origin workers, so an embedded figure parses on the main thread.
      const { port1, port2 } = new MessageChannel();
      import("./serve.js").then(({ serveRequests }) => serveRequests(port2), onLoadError);
      this.#port = port1;
    }
    /** @param {MessageEvent<import("./serve.js").Reply>} event */
    this.#port.onmessage = ({ data }) => {
      if (data.requestId !== this.#requestId) return;
      if (data.file) downloadBlob(this.#fileName, data.file);
      onReply(data.kind, data.text ?? "", data.number ?? 0);
    };
  }

  /**
   * @param {string} kind
   * @param {Blob | string} file
   * @param {string} request
   * @param {string} fileName The file name of a download.
   */
  sendRequest(kind, file, request, fileName) {
    this.#fileName = fileName;
    this.#port.postMessage({
      requestId: ++this.#requestId,
      kind,
      file: typeof file === "string" ? new Blob([file]) : file,
      request,
    });
  }

  close() {
    this.sendRequest("close", "", "", "");
    if (this.#port instanceof Worker) {
      this.#port.onerror = null;
      this.#port.terminate();
    }
  }
}
