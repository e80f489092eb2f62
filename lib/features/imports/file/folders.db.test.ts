import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { useTestDatabase } from "@/lib/db/testing/database";
import { importText, previewText } from "../testing/import-text";
import { describeLines } from "./import-report";

useTestDatabase();

const timestamp = "2026-06-01T10:00:00Z";
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const message = (id, output_tokens, sessionId = "s") => ({
  type: "assistant",
  sessionId,
  timestamp,
  message: { id, model: "claude-sonnet-4-5", usage: { input_tokens: 0, output_tokens } },
});

/** Three calls of $1.50 each, which are logged six times. */
function agentLogs() {
  const [own, delegated, thread] = [randomUUID(), randomUUID(), randomUUID()];
  const progress = { type: "progress", uuid: "u", sessionId: "s", data: { message: message(delegated, 1) } };
  const info = { total_token_usage: { input_tokens: 0, output_tokens: 150_000 } };
  return {
    "s.jsonl": lines(message(own, 1), message(own, 100_000), progress),
    "s/subagents/agent.jsonl": lines({ ...message(delegated, 100_000), isSidechain: true }),
    "resumed.jsonl": lines({ type: "summary", leafUuid: "u" }, message(own, 100_000, "resumed")),
    "rollout.jsonl": lines(
      { timestamp, type: "session_meta", payload: { id: thread } },
      { timestamp, type: "turn_context", payload: { model: "gpt-4o" } },
      { timestamp, type: "event_msg", payload: { type: "token_count", info } },
    ),
  };
}

test("calls that several files repeat are previewed and stored once, and a file alone then adds nothing", async () => {
  const logs = agentLogs();
  const expected = { accepted: 3, duplicates: 3, rejected: 0, added: { calls: 3, cost_usd: expect.closeTo(4.5, 9) } };
  expect(await previewText(logs)).toMatchObject(expected);
  expect(await importText(logs)).toMatchObject(expected);
  for (const again of [logs, ...Object.values(logs)])
    expect(await importText(again)).toMatchObject({ accepted: 0, rejected: 0, added: { calls: 0 } });
});

test("a sub-agent's call is read from its parent's log, if it has no file", async () => {
  expect(await importText(agentLogs()["s.jsonl"])).toMatchObject({ accepted: 2 });
});

test("a folder is replaced as one", async () => {
  const logs = agentLogs();
  await importText(logs, { defaults: { tenant: "wrong" } });
  const { added, replaced } = await importText(logs, { defaults: { tenant: "right" }, replace: true });
  expect([added, replaced]).toMatchObject(Array(2).fill({ calls: 3, cost_usd: expect.closeTo(4.5, 9) }));
});

test("like lines of two files are two calls unless a time ties them, as when the files are imported alone", async () => {
  const files = {
    "a.csv": `timestamp,ttft_ms\n,1\n,7\n${timestamp},8`,
    "b.csv": `timestamp,ttft_ms\n,2\n,7\n${timestamp},8\n,-1`,
  };
  const report = await importText(files);
  expect(report).toMatchObject({ accepted: 5, duplicates: 1 });
  expect(report.reasons.map(describeLines)).toEqual(["b.csv:5"]);
  expect(await importText(files["b.csv"])).toMatchObject({ accepted: 0, duplicates: 3 });
});

test("a mapping serves every file of a folder, unless they are both CSV and JSON", async () => {
  const options = { renames: [["w", "ttft_ms"]] };
  const files = { "a.csv": "model,w\nm,11", "b.csv": "w;model\n12;m" };
  expect(await importText(files, options)).toMatchObject({ accepted: 2 });
  await expect(importText({ ...files, "c.json": '{"w":13}' }, options)).rejects.toThrow("separately");
});

test("an export whose own columns are renamed is read by those, and not as its format", async () => {
  const csv = `generation_id,created_at,model_permaslug,cost_total\n${randomUUID()},${timestamp},m,2`;
  const costWith = async (...renames) => (await previewText(csv, { renames })).added.cost_usd;
  expect([await costWith(), await costWith(["model_permaslug", "model"])]).toEqual([2, null]);
});
