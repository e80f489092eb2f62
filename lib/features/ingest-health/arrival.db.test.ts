import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { arrivalJobs } from "@/lib/ingest/health/arrivals";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { CLAUDE_CALL, CLAUDE_CODE, claudeEvent } from "@/lib/ingest/sources/otlp/testing/agents";
import { logsOf } from "@/lib/ingest/sources/otlp/testing/export";
import { call } from "@/lib/server/testing/call";

useTestDatabase();

const ADMIN = { key: "an admin key that is long enough to be trusted" };
beforeEach(() => void vi.stubEnv("TOKENSCOPE_API_KEY", ADMIN.key));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const makeKey = (scope = "ingest") => call("POST keys", { name: "api", scope }, ADMIN);
const row = (fields = {}) => ({ id: randomUUID(), model: "gpt-4o", ...fields });
const runJobs = () => Promise.all(arrivalJobs().map((job) => job.step()));
const keptOf = ({ id }) => database.select(sql`SELECT detail FROM arrivals WHERE sender = ${id}`);

/** Asks what has arrived since this moment. */
async function watch(key?) {
  await sleep(100);
  const since = Date.now() - 50;
  return () => {
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now());
    const asked = call(`GET arrival?within_ms=${Date.now() - since}&key_id=${key?.id ?? ""}`, undefined, ADMIN);
    return asked.finally(() => now.mockRestore());
  };
}

test("a row counts by when it arrives, whatever its timestamp, and a demo row never does", async () => {
  await call("POST traces", row(), ADMIN);
  const arrived = await watch();
  await ingestRows([{ value: row() }], { skipHealth: true });
  await ingestRows([{ value: row() }], { isPreview: true });
  expect(await arrived()).toMatchObject({ status: 200, row: null, rejected: null, turned_away: null });

  const old = row({ timestamp: "2021-03-04T05:06:07Z" });
  await call("POST traces", old, ADMIN);
  expect((await arrived()).row).toMatchObject({ id: old.id, timestamp: "2021-03-04T05:06:07.000Z" });
});

test("a key's watch sees only that key, and of a post its first model call", async () => {
  const [mine, other] = [await makeKey(), await makeKey()];
  const arrived = await watch(mine);
  await call("POST traces", [row(), row({ ttft_ms: -1 })], other);
  expect(await arrived()).toMatchObject({ row: null, rejected: null });

  const sent = [row({ kind: "step" }), row(), row()];
  await call("POST traces", sent, mine);
  await call("POST traces", row(), other);
  expect((await arrived()).row.id).toBe(sent[1].id);
});

test("a coding agent's event is its key's row", async () => {
  const key = await makeKey();
  const arrived = await watch(key);
  const body = JSON.parse(
    logsOf([claudeEvent("api_request", CLAUDE_CALL)], "application/json", CLAUDE_CODE).toString(),
  );
  await call("POST /otlp/v1/logs", body, key, { "content-type": "application/json" });
  expect((await arrived()).row).toMatchObject({ service: "claude-code", tenant: "platform" });
});

test("a row that is sent again has arrived too", async () => {
  const key = await makeKey();
  const sent = row();
  await call("POST traces", sent, ADMIN);
  const arrived = await watch(key);
  expect(await call("POST traces", sent, key)).toMatchObject({ duplicates: 1 });
  expect((await arrived()).row.id).toBe(sent.id);
});

test("a rejected row and a refused post give their cause, without the sender's text", async () => {
  const key = await makeKey();
  const arrived = await watch(key);
  await call("POST traces", row({ ttft_ms: "Dear Wanda, how are you" }), key);
  const { row: stored, rejected } = await arrived();
  expect(stored).toBeNull();
  expect(rejected.message).toContain("ttft_ms");
  expect(rejected.message).not.toContain("Wanda");

  await call("POST traces", row(), key, { "content-encoding": "zip" });
  expect((await arrived()).rejected.message).toContain("Content-Encoding zip");
});

test("a post that is not let in shows in every watch, and a refused read in none", async () => {
  const reader = await makeKey("read");
  const arrived = await watch(await makeKey());
  await call("GET status");
  expect((await arrived()).turned_away).toBeNull();
  await call("POST traces", row());
  expect((await arrived()).turned_away.message).toContain("This request has no key");
  await call("POST traces", row(), reader);
  expect((await arrived()).turned_away.message).toContain("This key has the scope read");
});

test("the jobs share an arrival with other replicas, and later forget it", async () => {
  const key = await makeKey();
  const sent = row();
  await call("POST traces", sent, key);
  expect(await keptOf(key)).toEqual([]);
  await runJobs();
  expect(await keptOf(key)).toEqual([{ detail: sent.id }]);

  vi.spyOn(Date, "now").mockReturnValue(Date.now() + DAY);
  await runJobs();
  expect(await keptOf(key)).toEqual([]);
});
