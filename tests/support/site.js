// Serves the built site for tests and benchmarks: under a path prefix, with a strict Content Security Policy.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { serveDirectory } from "../../web/tools/serve.js";

export const DIST = join(import.meta.dirname, "../../dist");

export const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; " +
  "frame-src 'self'; img-src 'self' data: blob:";

export function serveSite() {
  return serveDirectory(DIST, {
    base: "/some/folder/",
    headers: { "Content-Security-Policy": CONTENT_SECURITY_POLICY, "Access-Control-Allow-Origin": "*" },
  });
}

/** Returns the file names of the built pages whose HTML contains `text`. */
export function listPages(text = "") {
  return readdirSync(DIST).filter(
    (file) => file.endsWith(".html") && readFileSync(join(DIST, file), "utf8").includes(text),
  );
}

export function listLessonPages() {
  return listPages('src="scenarios/lessons/');
}

/** Returns the path of the first of `names` that is on PATH. */
export function findExecutable(...names) {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], {
    encoding: "utf8",
  }).trim();
}

export const CHROMIUM = {
  // A getter, so that tests without a browser can import this module where Chromium is not installed.
  get executablePath() {
    return process.env.CHROMIUM ?? findExecutable("chromium", "chromium-browser", "google-chrome");
  },
  args: ["--disable-gpu", "--disable-quic"],
};
