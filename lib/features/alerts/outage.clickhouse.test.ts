import { expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { MINUTE, toIso } from "@/lib/base/time-range";
import { prisma } from "@/lib/db/client";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { testService } from "@/lib/ingest/testing/post";
import { useTestClickHouse } from "@/lib/rows/clickhouse/testing/database";
import { createRule, listRules } from "./rules/endpoints";
import { evaluateNextRule } from "./testing/evaluate-next-rule";

const clickHouse = useTestClickHouse({ isOwn: true });

const NOON = Date.parse("2025-09-20T12:00:00Z");

test("while ClickHouse is down no rule fires for lack of calls, and none resolves", async () => {
  const service = testService();
  async function failACallAndCheck(at: number) {
    await service.post([{ timestamp: toIso(at - MINUTE), model: "m", status: "error" }]);
    await database.execute(sql`UPDATE alert_rules SET due_at = now() - interval '1 second'`);
    while (await evaluateNextRule(at));
  }
  const errors = async () => (await ask(listRules)).rules.map(({ last_check }) => last_check.error);
  for (const condition of [{ type: "no_data" }, { type: "threshold", metric: "errors", threshold: 0.5 }])
    await ask(createRule, {
      name: condition.type,
      condition: { ...condition, window_minutes: 5 },
      destination_ids: [],
    });

  await failACallAndCheck(NOON);
  const fired = await prisma().alertEvent.count();
  expect(fired).toBe(1);

  await clickHouse().kill();
  await failACallAndCheck(NOON + 10 * MINUTE);
  expect(await errors()).toEqual(["ClickHouse is not answering.", "ClickHouse is not answering."]);

  await clickHouse().start();
  await failACallAndCheck(NOON + 11 * MINUTE);
  expect(await errors()).toEqual([null, null]);
  expect(await prisma().alertEvent.count()).toBe(fired);
});
