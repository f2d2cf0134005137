// A temporary OpenSearch node on loopback, on ephemeral ports.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { startProcess } from "./child.js";

const NOBODY_UID = 65534;
const STARTUP_TIMEOUT_MS = 300_000;

function writeConfig(home, runDirectory) {
  for (const name of ["data", "logs", "tmp"]) mkdirSync(join(runDirectory, name));
  cpSync(join(home, "config"), join(runDirectory, "config"), { recursive: true });
  const jvmOptionsFile = join(runDirectory, "config/jvm.options");
  writeFileSync(
    jvmOptionsFile,
    readFileSync(jvmOptionsFile, "utf8")
      .replaceAll("logs/", `${runDirectory}/logs/`)
      .replace("HeapDumpPath=data", `HeapDumpPath=${runDirectory}/data`),
  );
  const settings = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": 0,
    "transport.port": 0,
    "node.portsfile": true,
    "path.data": join(runDirectory, "data"),
    "path.logs": join(runDirectory, "logs"),
    "cluster.routing.allocation.disk.threshold_enabled": false,
  };
  writeFileSync(join(runDirectory, "config/opensearch.yml"), JSON.stringify(settings));
}

export async function startOpenSearch() {
  const home = process.env.OPENSEARCH_HOME;
  assert.ok(home, "OPENSEARCH_HOME is not set; run this with: make conformance");
  const runDirectory = mkdtempSync(join(tmpdir(), "partition-lab-opensearch-"));
  process.once("exit", () => rmSync(runDirectory, { recursive: true, force: true, maxRetries: 5 }));
  writeConfig(home, runDirectory);

  const user = process.getuid?.() === 0 ? { uid: NOBODY_UID, gid: NOBODY_UID } : {};
  if (user.uid) execFileSync("chown", ["-R", String(NOBODY_UID), runDirectory]);
  const env = {
    ...process.env,
    OPENSEARCH_PATH_CONF: join(runDirectory, "config"),
    OPENSEARCH_TMPDIR: join(runDirectory, "tmp"),
    // TieredStopAtLevel=1 disables the optimizing JIT compiler, which slows down a run this short.
    OPENSEARCH_JAVA_OPTS: "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
  };
  const { child, isRunning, stop } = startProcess(join(home, "bin/opensearch"), [], {
    ...user,
    env,
    cwd: runDirectory,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (output = (output + text).slice(-4000)));

  const portsFile = join(runDirectory, "logs/http.ports");
  for (const deadline = Date.now() + STARTUP_TIMEOUT_MS; !existsSync(portsFile); await sleep(250)) {
    if (isRunning() && Date.now() < deadline) continue;
    await stop();
    throw new Error(`OpenSearch did not start. Its last output:\n${output}`);
  }
  const address = readFileSync(portsFile, "utf8").trim();

  async function sendRequest(method, path, body, type = "application/json") {
    const response = await fetch(`http://${address}${path}`, { method, body, headers: { "content-type": type } });
    const text = await response.text();
    assert.equal(response.status, 200, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }

  await sendRequest("GET", "/_cluster/health?wait_for_status=green");
  let indexCount = 0;
  return {
    version: (await sendRequest("GET", "/")).version.number,
    stop,
    createIndex: (gcDeletesMs) => createIndex(sendRequest, `index-${indexCount++}`, gcDeletesMs),
  };
}

/** Returns the NDJSON lines for one request of a `_bulk` call. */
function toBulkLines({ action, key, value, version, versionType }) {
  const target = { _id: key, version, version_type: version === undefined ? undefined : versionType };
  if (action === "delete") return [{ delete: target }];
  return action === "index"
    ? [{ index: target }, { value }]
    : [{ update: target }, { doc: { value }, doc_as_upsert: true }];
}

/** Creates an index with one shard, so that `_bulk` applies requests in order. Responses use the simulator's field names. */
async function createIndex(sendRequest, name, gcDeletesMs) {
  const settings = {
    number_of_shards: 1,
    number_of_replicas: 0,
    gc_deletes: `${gcDeletesMs}ms`,
    "translog.durability": "async",
  };
  await sendRequest("PUT", `/${name}`, JSON.stringify({ settings, mappings: { dynamic: false } }));
  return {
    async sendBulk(requests) {
      const body = requests.flatMap(toBulkLines).map((line) => `${JSON.stringify(line)}\n`);
      const { items } = await sendRequest("POST", `/${name}/_bulk`, body.join(""), "application/x-ndjson");
      return items.flatMap(Object.values).map(({ _id: key, status, result, _version: storedVersion, error }) => {
        return error ? { key, status, reason: error.reason } : { key, status, result, storedVersion };
      });
    },
    async listDocuments() {
      await sendRequest("POST", `/${name}/_refresh`);
      const { hits } = await sendRequest("GET", `/${name}/_search?size=10000&version=true`);
      return hits.hits.map((hit) => ({ key: hit._id, version: hit._version, value: hit._source.value }));
    },
  };
}
