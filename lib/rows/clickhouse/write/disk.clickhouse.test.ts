import fs from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { DAY } from "@/lib/base/time-range";
import { sql } from "@/lib/db/sql";
import { findRetention, setRetention } from "@/lib/features/retention/endpoints";
import { findErasure, startErasure } from "@/lib/features/retention/erasures/endpoints";
import { erasing } from "@/lib/features/retention/erasures/erasing";
import { expiry } from "@/lib/features/retention/expiry";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { stepUntil } from "../../postgres/retention/testing/steps";
import { storedRows } from "../../testing/stored-rows";
import { execute } from "../connection/client";
import { currentView } from "../read/view";
import { clickHouseStore as store } from "../store";
import { emptyClickHouse, useTestClickHouse } from "../testing/database";

const clickHouse = useTestClickHouse({ isOwn: true });

beforeEach(async () => {
  await emptyClickHouse();
  const { local } = (await currentView()).table;
  // Uncompressed, so that a name can be searched for in the files. ClickHouse's own merges must not do the work by chance.
  await execute(sql`ALTER TABLE ${local} MODIFY COLUMN tenant CODEC(NONE), MODIFY COLUMN id CODEC(NONE)`);
  await execute(sql`ALTER TABLE ${local} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 1`);
});

/** Everywhere in ClickHouse's folder: also in parts that are outdated, detached or being deleted. */
function filesThatHold(text: string): string[] {
  const found = [];
  const folders = [clickHouse().dataDir];
  for (const folder of folders) {
    try {
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
        const file = path.join(folder, entry.name);
        if (entry.isDirectory()) folders.push(file);
        else if (entry.isFile() && fs.readFileSync(file).includes(text)) found.push(file);
      }
    } catch (error) {
      if (error.code !== "ENOENT") throw error;
      return filesThatHold(text);
    }
  }
  return found;
}

/** Makes a part of its own. */
async function post(daysAgo, ...tenants) {
  const timestamp = Date.now() - daysAgo * DAY;
  await ingestRows(tenants.map((tenant) => ({ value: { id: `${tenant}-${daysAgo}`, tenant, timestamp, model: "m" } })));
  await currentView();
}

test("when an erasure ends, no file of ClickHouse's holds the tenant, even in a row's earlier form", async () => {
  await post(1, "leaver-ltd", "stayer");
  await post(2, "leaver-ltd");
  await post(3, "stayer");
  await store.change([{ id: "leaver-ltd-1", retry_count: 0 }], (row) => ({ ...row, cost_nanos: 7 }));
  await currentView();
  expect(filesThatHold("leaver-ltd").length).toBeGreaterThanOrEqual(3);

  const { id } = await ask(startErasure, { tenant: "leaver-ltd", confirm: "leaver-ltd" });
  await stepUntil(erasing(), async () => (await ask(findErasure, { id })).finished_at !== null);
  expect(filesThatHold("leaver-ltd")).toEqual([]);
  expect(filesThatHold("stayer").length).toBeGreaterThanOrEqual(2);
  expect((await storedRows()).map(({ id }) => id)).toEqual(["stayer-3", "stayer-1"]);
});

test("nor does any hold an erased user, even in the metadata of a row that stays", async () => {
  const { local } = (await currentView()).table;
  await execute(sql`ALTER TABLE ${local} MODIFY COLUMN user_id CODEC(NONE), MODIFY COLUMN metadata CODEC(NONE)`);
  const sent = [{ user_id: "leaver-7" }, { user_id: "stayer-8", metadata: { user: "leaver-7" } }];
  await ingestRows(sent.map((row, at) => ({ value: { ...row, timestamp: Date.now() - at * DAY, model: "m" } })));
  await currentView();
  expect(filesThatHold("leaver-7").length).toBeGreaterThanOrEqual(2);

  const { id } = await ask(startErasure, { user_id: "leaver-7", confirm: "leaver-7" });
  await stepUntil(erasing(), async () => (await ask(findErasure, { id })).finished_at !== null);
  expect(filesThatHold("leaver-7")).toEqual([]);
  expect(await storedRows()).toMatchObject([{ user_id: "stayer-8", metadata: null }]);
});

test("retention deletes the files of expired days", async () => {
  await post(40, "expired");
  await post(1, "kept");
  expect(filesThatHold("expired-40")).not.toEqual([]);

  await ask(setRetention, { days: 30, confirm: true });
  await stepUntil(expiry(), async () => !(await ask(findRetention)).deleting);
  await expect.poll(() => filesThatHold("expired-40"), { timeout: 30_000, interval: 250 }).toEqual([]);
  expect(filesThatHold("kept-1")).not.toEqual([]);
});
