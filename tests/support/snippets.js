// Extracts the fenced code blocks of the README and the docs, so that tests can run them.

import { globSync, readFileSync } from "node:fs";

import MarkdownIt from "markdown-it";

const ROOT = new URL("../../", import.meta.url);
const FILES = ["README.md", ...globSync("docs/*.md", { cwd: ROOT }).sort()];

/** The site URL that the docs use in examples. */
export const PLACEHOLDER_URL = "https://example.com/partition-lab/";

/** Returns the code blocks in `language`, or all if it is omitted, as `{ name, language, code }`. */
export function readSnippets(language) {
  return FILES.flatMap((file) =>
    new MarkdownIt()
      .parse(readFileSync(new URL(file, ROOT), "utf8"), {})
      .filter((token) => token.type === "fence" && (!language || token.info === language))
      .map((token) => ({ name: `${file}:${token.map[0] + 1}`, language: token.info, code: token.content })),
  );
}
