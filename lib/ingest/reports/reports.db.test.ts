import { expect, onTestFinished, test, vi } from "vitest";
import { useTestDatabase } from "@/lib/db/testing/database";
import { importText } from "@/lib/features/imports/testing/import-text";
import { resetData } from "@/lib/rows/postgres/retention/testing/steps";
import { postgresStore } from "@/lib/rows/postgres/store";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { RETRY_MS } from "./settle-reports";
import { claudeCall, LOG_LINE, testCountingOnce } from "./testing/count-once";

useTestDatabase();

testCountingOnce(resetData);

test("an import finds a reported call to be a duplicate", async () => {
  await claudeCall();
  expect(await importText(LOG_LINE)).toMatchObject({ accepted: 0, duplicates: 1 });
  expect(await storedRows()).toMatchObject([{ import_id: null, output_tokens: 200 }]);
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
