import { expect, test } from "vitest";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { ingestRows } from "./ingest-rows";
import { scrubbing } from "./scrubbing";

useTestDatabase();

const storedRows = () => database.select(sql`SELECT * FROM traces ORDER BY id, retry_count`);

test("stored rows lose their content and keys and nothing else, through a restart at every step", async () => {
  const sent = { model: "m", http_status: 400, input_tokens: 9, error: { code: "bad" }, metadata: { plan: "pro" } };
  await ingestRows(Array.from({ length: 7 }, (_, n) => ({ value: { ...sent, id: `r${n >> 1}`, retry_count: n % 2 } })));
  const clean = await storedRows();
  await database.execute(sql`
    UPDATE traces SET error = '{"code": "bad", "config": {"data": "Zebra owes money"}}',
      metadata = '{"plan": "pro", "question": "What does Zebra owe us?", "api_key": "hunter2", "user": "sk-0123456789abcdef"}',
      user_id = 'sk-0123456789abcdef'`);

  expect(await scrubbing(2).step()).toBe(false);
  await database.execute(sql`INSERT INTO scrub_cursor VALUES ('', -1)`);
  while (await scrubbing(2).step());

  expect(await storedRows()).toEqual(
    clean.map((row) => ({ ...row, metadata: { plan: "pro", api_key: "[masked]", user: "[masked]" } })),
  );
  expect(await database.select(sql`SELECT * FROM scrub_cursor`)).toEqual([]);
});
