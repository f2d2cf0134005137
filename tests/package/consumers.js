// Tests the npm package and the crate from temporary projects outside the checkout, using the documented examples.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium, expect } from "@playwright/test";

import { serveDirectory } from "../../web/tools/serve.js";
import { CHROMIUM } from "../support/site.js";
import { readSnippets } from "../support/snippets.js";

export const ROOT = join(import.meta.dirname, "../..");

export function runCommand(cwd, command, ...args) {
  // A child process that inherits NODE_TEST_CONTEXT reports to the test runner instead of printing.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, CARGO_TARGET_DIR: join(ROOT, "target/consumers") };
  return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/** Writes `files` (contents by relative path) to a directory that is removed after the test, and returns its path. */
export function createProject(t, files) {
  const { path: directory, remove } = mkdtempDisposableSync(join(tmpdir(), "partition-lab-"));
  t.after(() => remove());
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

const INCIDENT_SOURCE = `
import "partition-lab";
import { init, simulate } from "partition-lab/api";
await init();
const { stale, ghosts } = simulate({ version: 1, partitions: 6, commands: [
  { op: "rounds", keys: 1000, count: 20 }, { op: "grow", to: 24 }, { op: "rounds", keys: 1000, count: 1, deleteEvery: 10 } ] });
export const result = \`\${stale} stale, \${ghosts} ghosts\`;
`;

const TYPESCRIPT_SOURCE = `
import "partition-lab";
import { partitionFor, simulate, type Scenario } from "partition-lab/api";
const scenario: Scenario = { version: 1, partitions: 6, commands: [{ op: "grow", to: 24 }] };
export const stale: number = simulate(scenario).stale;
export const step: string | undefined = document.querySelector("partition-lab")?.state?.step;
// @ts-expect-error There is no such client.
partitionFor({ key: "a", partitions: 6, client: "go" });
// @ts-expect-error A grow needs its count.
simulate({ version: 1, commands: [{ op: "grow" }] });
`;

const APP_SOURCE = `
import { createRoot } from "react-dom/client";
import { result } from "./incident.js";
import Resize from "./Resize.jsx";
createRoot(document.querySelector("#app")).render(<><output>{result}</output><Resize /></>);
`;

async function expectWorkingApp(url) {
  await using browser = await chromium.launch(CHROMIUM);
  const page = await browser.newPage();
  await page.goto(url);
  await expect(page.locator("output")).toHaveText("684 stale, 74 ghosts", { timeout: 60_000 });
  await page.locator("partition-lab").evaluate((figure) => figure.seek("resize"));
  await expect(page.locator("partition-lab")).toContainText("From 12 to 18 partitions");
  await expect(page.getByRole("textbox", { name: "Key to follow" })).toHaveValue("order-7");
  expect((await page.locator(".pl-root").boundingBox()).height).toBe(594);

  // The app has none of the site's pages, so a lesson offers no link to the sandbox.
  await page.locator("partition-lab").evaluate((figure) => {
    figure.scenario = {
      version: 1,
      title: "A story",
      partitions: 12,
      follow: "a",
      groups: [{}],
      commands: [{ op: "grow", to: 18 }],
    };
  });
  await expect(page.locator("partition-lab")).toContainText("A story");
  await expect(page.getByRole("link")).toHaveCount(0);
}

/** `getSource(t)` returns the package specifier for `npm install`. */
export function testPackage(name, getSource) {
  test(`the npm package, ${name}`, async (t) => {
    const documentedFiles = Object.fromEntries(
      readSnippets("js").map(({ code }, index) => [`documented-${index}.js`, code]),
    );
    const app = createProject(t, {
      "package.json": '{ "type": "module", "private": true }',
      "index.html":
        '<!doctype html><title>App</title><div id="app"></div><script type="module" src="app.jsx"></script>',
      "app.jsx": APP_SOURCE,
      "Resize.jsx": readSnippets("jsx")[0].code,
      "incident.js": INCIDENT_SOURCE,
      "typed.ts": TYPESCRIPT_SOURCE,
      ...documentedFiles,
    });
    runCommand(app, "npm", "install", "--no-audit", "--no-fund", getSource(t), "vite@8", "react@19", "react-dom@19");

    await t.test("runs the incident in Node, where importing the element does not throw", () => {
      assert.equal(
        runCommand(app, "node", "--input-type=module", "-e", 'console.log((await import("./incident.js")).result)'),
        "684 stale, 74 ghosts\n",
      );
    });
    for (const [index, { name, code }] of readSnippets("js").entries()) {
      await t.test(`runs ${name}, with the documented output`, () => {
        const expectedLines = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, text]) => text);
        assert.deepEqual(runCommand(app, "node", `documented-${index}.js`).split("\n").filter(Boolean), expectedLines);
      });
    }
    await t.test("has types and a manifest", () => {
      runCommand(
        app,
        join(ROOT, "node_modules/.bin/tsc"),
        "--noEmit",
        "--strict",
        "--target",
        "es2022",
        "--module",
        "nodenext",
        "typed.ts",
      );
      const readInstalledJson = (file) =>
        JSON.parse(readFileSync(join(app, "node_modules/partition-lab", file), "utf8"));
      const element = readInstalledJson(readInstalledJson("package.json").customElements).modules[0].declarations.find(
        ({ tagName }) => tagName === "partition-lab",
      );
      assert.ok(
        ["from", "to", "step"].every((name) => element.attributes.some((attribute) => attribute.name === name)),
      );
    });
    await t.test("runs the incident in a Vite app, built and in development", async () => {
      runCommand(app, "npx", "vite", "build", "--logLevel", "warn");
      using previewServer = await serveDirectory(join(app, "dist"));
      await expectWorkingApp(previewServer.url);

      const { createServer } = await import(pathToFileURL(join(app, "node_modules/vite/dist/node/index.js")));
      const devServer = await (
        await createServer({ root: app, logLevel: "warn", server: { host: "127.0.0.1" } })
      ).listen();
      await expectWorkingApp(devServer.resolvedUrls.local[0]).finally(() => devServer.close());
    });
  });
}

/** `getSource(t)` returns the fields of the dependency in `Cargo.toml`. */
export function testCrate(name, getSource) {
  test(`the crate, ${name}, runs the incident and the docs' examples in a new project`, (t) => {
    const examples = [
      readFileSync(join(ROOT, "core/examples/incident.rs"), "utf8"),
      ...readSnippets("rust").map(({ code }) => code),
    ];
    const app = createProject(t, {
      "Cargo.toml": `[package]\nname = "consumer"\nedition = "2024"\n[dependencies]\npartition-lab-core = { ${getSource(t)} }\n`,
      ...Object.fromEntries(examples.map((code, index) => [`src/bin/example${index}.rs`, code])),
    });
    const outputs = examples.map((_, index) => runCommand(app, "cargo", "run", "--quiet", "--bin", `example${index}`));
    assert.equal(outputs[0], "684 stale documents, 74 ghosts, lag 0\n");
  });
}
