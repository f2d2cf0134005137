// Compares the built simulator with OpenSearch and real Kafka clients. docs/conformance.md lists which components are mocked.

import assert from "node:assert/strict";
import { createHash, randomInt } from "node:crypto";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { init, simulate } from "../../dist/api.js";
import { startKafka } from "./kafka.js";
import { startOpenSearch } from "./opensearch.js";

const SEED = process.env.SEED ?? String(randomInt(2 ** 31));
/** Long enough that no delete marker expires within one bulk call, even on a busy machine. */
const GC_DELETES_MS = 5000;
const ONE_DAY_MS = 86_400_000;

let search, kafka;

before(async () => {
  await init();
  kafka = await startKafka();
  search = await startOpenSearch();
  console.log(
    `OpenSearch ${search.version}, ${Object.entries(kafka.versions)
      .map((pair) => pair.join(" "))
      .join(", ")}`,
  );
  console.log(`To repeat this run: SEED=${SEED} make conformance`);
});

after(() => Promise.all([search?.stop(), kafka?.stop()]));

/** Returns a random generator whose output depends only on `SEED` and `stream`. */
function createRandom(stream) {
  let drawCount = 0;
  const drawBytes = (length) =>
    createHash("shake256", { outputLength: length }).update(`${SEED} ${stream} ${drawCount++}`).digest();
  const drawInteger = (bound) => drawBytes(4).readUInt32LE() % bound;
  return { drawBytes, drawInteger, drawItem: (items) => items[drawInteger(items.length)] };
}

const generateArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const encodeHex = (key) => Buffer.from(key).toHex();
const sortByKey = (documents) => documents.toSorted((left, right) => (left.key < right.key ? -1 : 1));

/** Simulates `scenario`, and returns the record positions, index responses and documents to compare. */
function simulateScenario(scenario) {
  const report = simulate({ version: 1, ...scenario }, { events: true, documents: true });
  const filterEvents = (type) => report.events.filter((event) => event.type === type);
  const toResponse = ({ key, status, result, storedVersion, reason }) =>
    reason ? { key, status, reason } : { key, status, result, storedVersion };
  return {
    report,
    positions: filterEvents("produced").map(({ partition, offset }) => ({ partition, offset })),
    responses: filterEvents("delivered").map(toResponse),
    documents: report.documents,
  };
}

/** Stops at the first difference, so that a failure shows one item and not thousands. */
function assertEqualLists(label, simulated, actual) {
  actual.forEach((item, index) => assert.deepEqual({ label, index, ...simulated[index] }, { label, index, ...item }));
  assert.equal(simulated.length, actual.length, `number of ${label}`);
}

function assertEqualIndexes(simulated, actual) {
  assertEqualLists("responses", simulated.responses, actual.responses);
  assertEqualLists("documents", sortByKey(simulated.documents), sortByKey(actual.documents));
}

/** Generates the requests of one trace. Few ids, versions and values, so that ties, conflicts and repeats are common. */
function generateRequests(random, trace) {
  const types = [["external"], ["external_gte"], [undefined], ["external", "external_gte", undefined]][trace % 4];
  const base = [0, 734_232_221, 2 ** 52][trace % 3];
  return generateArray(30, () => {
    const versionType = random.drawItem(types);
    const action = random.drawItem(
      versionType ? ["index", "index", "delete"] : ["index", "upsert", "upsert", "delete"],
    );
    const value = action === "delete" ? undefined : `value ${random.drawInteger(3)}`;
    return {
      op: "request",
      action,
      key: `${trace}-${random.drawInteger(4)}`,
      value,
      version: versionType && base + random.drawInteger(16),
      versionType,
    };
  });
}

test("random traces get the same responses and leave the same documents", async (t) => {
  const random = createRandom("traces");
  const index = await search.createIndex(GC_DELETES_MS);
  const [commands, responses] = [[], []];
  for (let phase = 0; phase < 3; phase++) {
    if (phase > 0) {
      const ms = GC_DELETES_MS + 1000;
      commands.push({ op: "wait", ms });
      await sleep(ms);
    }
    for (let trace = 0; trace < 120; trace++) {
      const requests = generateRequests(random, trace);
      commands.push(...requests);
      responses.push(...(await index.sendBulk(requests)));
    }
  }
  const actual = { responses, documents: await index.listDocuments() };
  const simulateTrace = (commands, gcDeletesMs = GC_DELETES_MS) =>
    simulateScenario({ partitions: 1, sinks: [{ gcDeletesMs }], commands });
  assertEqualIndexes(simulateTrace(commands), actual);
  const results = new Set(responses.map((response) => response.result ?? "conflict"));
  assert.deepEqual([...results].sort(), ["conflict", "created", "deleted", "noop", "not_found", "updated"]);
  t.diagnostic(`${responses.length} responses, ${actual.documents.length} documents`);

  // Mutation tests: the comparison must fail when the simulated input models an incorrect rule.
  const simulateMutated = (mutate) => simulateTrace(commands.flatMap(mutate));
  const simulateRetyped = (from, to) =>
    simulateMutated((command) => (command.versionType === from ? { ...command, versionType: to } : command));
  const mutants = {
    "external accepts an equal version": () => simulateRetyped("external", "external_gte"),
    "external_gte refuses an equal version": () => simulateRetyped("external_gte", "external"),
    "a delete marker never expires": () => simulateTrace(commands, ONE_DAY_MS),
    "a delete leaves no marker": () =>
      simulateTrace(
        commands.flatMap((command) => [command, { op: "wait", ms: 1 }]),
        0,
      ),
    "a delete ignores its version": () =>
      simulateMutated((command) =>
        command.action === "delete" ? { ...command, version: undefined, versionType: undefined } : command,
      ),
    "an upsert that changes nothing still counts": () =>
      simulateMutated((command) => (command.action === "upsert" ? { ...command, action: "index" } : command)),
  };
  for (const [rule, runMutant] of Object.entries(mutants)) {
    await t.test(`the comparison fails if ${rule}`, () =>
      assert.throws(() => assertEqualIndexes(runMutant(), actual), assert.AssertionError),
    );
  }
});

for (const client of [
  "librdkafka",
  "librdkafka-murmur2",
  "librdkafka-fnv1a",
  "kafka-python",
  "kafkajs",
  "kafkajs-legacy",
]) {
  test(`${client} gets the simulator's partitions and offsets for fresh keys`, async (t) => {
    const random = createRandom(client);
    const keyGenerators = [
      () => `order-${random.drawInteger(1e9)}`,
      () => random.drawBytes(1 + random.drawInteger(40)),
      () => random.drawBytes(200 + random.drawInteger(200)),
      () => generateArray(1 + random.drawInteger(12), () => random.drawItem(["é", "ß", "鍵", "🔑", " ", "a"])).join(""),
    ];
    const counts = [6, 24, 2 + random.drawInteger(98)];
    for (const partitions of counts) {
      const keys = generateArray(250, () => encodeHex(random.drawItem(keyGenerators)()));
      const records = generateArray(500, () => ({ key: random.drawItem(keys), value: "v" }));
      const commands = records.map(({ key }) => ({ op: "write", key }));
      const actual = await kafka.produce[client](await kafka.createTopic(partitions), records);
      assertEqualLists(
        `records at ${partitions} partitions`,
        simulateScenario({ partitions, client, encoding: "hex", commands }).positions,
        actual,
      );
    }
    t.diagnostic(`500 records at each of ${counts.join(", ")} partitions`);
  });
}

for (const [client, to] of [
  ["kafka-python", 24],
  ["librdkafka-murmur2", 12],
  ["librdkafka-murmur2", 7],
  ["librdkafka", 24],
]) {
  test(`the incident from end to end: ${client}, 6 to ${to} partitions`, async (t) => {
    const [keyCount, roundCount] = [1000, 20];
    const index = await search.createIndex(ONE_DAY_MS);
    const createRecord = (change, isDelete) => ({
      key: encodeHex(`item-${change % keyCount}`),
      value: isDelete ? null : `#${change + 1}`,
    });
    // Emulates the connector: the key is the id, the offset is the version, and a null value is a delete.
    const indexRecords = (records) => {
      const toRequest = ({ key, value, offset }) => ({
        action: value === null ? "delete" : "index",
        key: Buffer.from(key, "hex").toString(),
        value,
        version: offset,
        versionType: "external",
      });
      return index.sendBulk(records.map(toRequest));
    };

    const originalTopic = await kafka.createTopic(6);
    const positionsBefore = await kafka.produce[client](
      originalTopic,
      generateArray(keyCount * roundCount, (change) => createRecord(change, false)),
    );
    const history = await kafka.consume(originalTopic, Array(6).fill(0));
    const responses = await indexRecords(history);

    // The mock cannot grow a topic. A larger one is given the same records at the same offsets.
    const grownTopic = await kafka.createTopic(to);
    const copiedPositions = await kafka.produce.librdkafka(grownTopic, history);
    assertEqualLists(
      "copied records",
      copiedPositions,
      history.map(({ partition, offset }) => ({ partition, offset })),
    );

    const positionsAfter = await kafka.produce[client](
      grownTopic,
      generateArray(keyCount, (number) => createRecord(keyCount * roundCount + number, number % 10 === 0)),
    );
    const endOffsets = generateArray(
      to,
      (partition) => history.filter((record) => record.partition === partition).length,
    );
    responses.push(...(await indexRecords(await kafka.consume(grownTopic, endOffsets))));

    const commands = [
      { op: "rounds", keys: keyCount, count: roundCount, drain: false },
      { op: "drain" },
      { op: "grow", to },
      { op: "rounds", keys: keyCount, count: 1, deleteEvery: 10 },
    ];
    const simulated = simulateScenario({ partitions: 6, client, commands });
    const documents = await index.listDocuments();
    assertEqualLists("records", simulated.positions, [...positionsBefore, ...positionsAfter]);
    assertEqualIndexes(simulated, { responses, documents });

    // Stale documents and ghosts are counted from the real index only.
    const parseKeyNumber = ({ key }) => Number(key.slice("item-".length));
    const ghosts = documents.filter((document) => parseKeyNumber(document) % 10 === 0).length;
    const stale =
      documents.filter(
        (document) => document.value !== createRecord(keyCount * roundCount + parseKeyNumber(document), false).value,
      ).length - ghosts;
    assert.deepEqual({ stale: simulated.report.stale, ghosts: simulated.report.ghosts }, { stale, ghosts });
    assert.ok(stale > 0 && ghosts > 0);
    t.diagnostic(`${responses.length} records and responses; ${stale} stale documents and ${ghosts} ghosts`);
  });
}
