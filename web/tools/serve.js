// A static file server on loopback, with gzip. Usage: `node web/tools/serve.js DIRECTORY PORT`.

import { once } from "node:events";
import { createServer } from "node:http";
import { argv } from "node:process";

import compression from "@polka/compression";
import sirv from "sirv";

/**
 * @param {string} directory
 * @param {{ port?: number, base?: string, headers?: Record<string, string> }} [options] `base` is the site's path prefix.
 * @returns {Promise<{ url: string, close: () => void } & Disposable>}
 */
export async function serveDirectory(directory, { port = 0, base = "/", headers = {} } = {}) {
  const compress = compression({ mimes: /text|javascript|json|xml|wasm/, level: 6, threshold: 0 });
  const sendFile = sirv(directory, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(base)) return void response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    compress(request, response, () => sendFile(request, response));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}${base}`, close, [Symbol.dispose]: close };
}

if (import.meta.main) {
  // The CORS header lets a page on another origin, or a `file:` URL, load the element.
  const { url } = await serveDirectory(argv[2], {
    port: Number(argv[3]),
    headers: { "Access-Control-Allow-Origin": "*" },
  });
  console.log(`Partition Lab is at ${url} (Ctrl-C stops it)`);
}
