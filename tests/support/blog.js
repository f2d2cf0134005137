// A mock third-party site on a second origin, which serves the files that a test registers.

import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";

const CONTENT_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
};

export async function serveBlog() {
  const files = new Map();
  const server = createServer((request, response) => {
    const file = files.get(request.url.split("?")[0]);
    response.writeHead(file ? 200 : 404, file?.headers).end(file?.text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://localhost:${server.address().port}`;

  /** Serves `text` as `name`, and returns its URL. */
  const serveFile = (name, text, headers = {}) => {
    files.set(`/${name}`, { text, headers: { "Content-Type": CONTENT_TYPES[extname(name)], ...headers } });
    return `${origin}/${name}`;
  };
  /** Serves a post with `body` in a 680 px column, and returns its URL. */
  const servePost = (body, { css = "", policy } = {}) => {
    serveFile("post.css", `body { max-width: 680px; margin: 0 auto; } ${css}`);
    const head =
      '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><link rel="stylesheet" href="post.css">';
    const html = `<!doctype html><html lang="en"><title>A post</title>${head}<main><h1>A post</h1>${body}<p id="after">More words.</p></main>`;
    return serveFile("post.html", html, policy ? { "Content-Security-Policy": policy } : {});
  };
  const close = () => server.close().closeAllConnections();
  return { serveFile, servePost, close, [Symbol.dispose]: close };
}
