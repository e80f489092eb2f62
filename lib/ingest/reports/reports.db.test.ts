import { expect, onTestFinished, test, vi } from "vitest";
import { useTestDatabase } from "@/lib/db/testing/database";
import { importText } from "@/lib/features/imports/testing/import-text";
import { resetData } from "@/lib/rows/postgres/retention/testing/steps";
import { postgresStore } from "@/lib/rows/postgres/store";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { START } from "../sources/otlp/testing/export";
import { RETRY_MS } from "./settle-reports";
import { claudeCall, codexCall, LOG_LINE, testCountingOnce } from "./testing/count-once";

useTestDatabase();

testCountingOnce(resetData);

test("an import finds a reported call to be a duplicate", async () => {
  await claudeCall();
  expect(await importText(LOG_LINE)).toMatchObject({ accepted: 0, duplicates: 1 });
  expect(await storedRows()).toMatchObject([{ import_id: null, output_tokens: 200 }]);
});

test("so it does with a call of Codex's sub-agent, which has no id", async () => {
  await codexCall();
  const line = (type, payload) => JSON.stringify({ timestamp: new Date(START + 90_000), type, payload });
  const used = (input_tokens) => ({ input_tokens, output_tokens: 300 });
  const rollout = [
    line("session_meta", { id: "s-1", session_id: "parent" }),
    line("turn_context", { model: "gpt-5" }),
    line("event_msg", { type: "token_count", info: { total_token_usage: used(5000) } }),
    line("event_msg", { type: "token_count", info: { total_token_usage: used(10_000), last_token_usage: used(5000) } }),
  ];
  expect(await importText(rollout.join("\n"))).toMatchObject({ accepted: 1, duplicates: 1 });
});

test("while the store cannot be searched, an event is taken, and is compared later", async () => {
  await importText(LOG_LINE);
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(postgresStore, "everyPage").mockImplementationOnce(() => {
    throw new Error("down");
  });
  const timers = vi.spyOn(globalThis, "setTimeout");
  await claudeCall();
  expect(await storedRows()).toHaveLength(2);
  const at = timers.mock.calls.findIndex(([, ms]) => ms === RETRY_MS);
  clearTimeout(timers.mock.results[at].value);
  timers.mock.calls[at][0]();
  await expect.poll(storedRows, { timeout: 20_000 }).toMatchObject([{ import_id: null, output_tokens: 200 }]);
});
