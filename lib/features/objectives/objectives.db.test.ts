import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { Courier } from "@/lib/features/alerts/delivery/courier";
import { slackMessage } from "@/lib/features/alerts/delivery/slack";
import { createDestination } from "@/lib/features/alerts/destinations/endpoints";
import { explainNextAlert } from "@/lib/features/alerts/explain/explain";
import { listFiring, listHistory } from "@/lib/features/alerts/history/endpoints";
import { createRule, editRule, findRule, listRules, removeRule } from "@/lib/features/alerts/rules/endpoints";
import { createSilence, endSilence } from "@/lib/features/alerts/silences/endpoints";
import { evaluateNextRule } from "@/lib/features/alerts/testing/evaluate-next-rule";
import { startReceiver } from "@/lib/features/alerts/testing/receiver";
import { listAudit } from "@/lib/features/audit/endpoints";
import { findErasure, startErasure } from "@/lib/features/retention/erasures/endpoints";
import { erasing } from "@/lib/features/retention/erasures/erasing";
import { testService } from "@/lib/ingest/testing/post";
import { stepUntil } from "@/lib/rows/postgres/retention/testing/steps";
import { createObjective, editObjective, findObjective, listObjectives, removeObjective } from "./endpoints";

useTestDatabase();

const CHAT = { name: "Chat", filters: { route: "/chat" }, good: { call_ttft_ms: 2000 }, target: 0.99, window: "28d" };
const QUOTA = { name: "Quota", condition: { type: "quota", window_minutes: 5 } };

beforeEach(() => database.execute(sql`TRUNCATE alert_rules, alert_events, alert_destinations, audit_log CASCADE`));

test("an objective is given back as sent, changed in part and deleted, with an audit entry for each", async () => {
  const { id, ...made } = await ask(createObjective, CHAT);
  expect(made).toEqual({ ...CHAT, destination_ids: [], paused: false, revision: 1, created_at: expect.any(String) });
  const filters = { provider: "OpenAI", streaming: "true", model: { not: "m" } };
  const changed = await ask(editObjective, { id, filters, revision: 1 });
  expect(changed).toEqual({
    id,
    ...made,
    filters: { provider: "openai", streaming: true, model: { not: ["m"] } },
    revision: 2,
  });
  await expect(ask(editObjective, { id, target: 0.9, revision: 1 })).rejects.toMatchObject({ status: 409 });
  await ask(editObjective, { id, paused: true });
  expect((await ask(listObjectives)).objectives).toMatchObject([
    { id, target: 0.99, paused: true, status: { bad: 0 } },
  ]);
  await ask(removeObjective, { id });
  for (const gone of [id, "\0"]) await expect(ask(findObjective, { id: gone })).rejects.toMatchObject({ status: 404 });
  const actions = (await ask(listAudit)).entries.map(({ action }) => action).reverse();
  expect(actions).toEqual(["created", "changed", "paused", "deleted"].map((verb) => `objective.${verb}`));
});

test("a bad objective is refused by the name of its field", async () => {
  const { id } = await ask(createObjective, CHAT);
  const faults = [
    ...[99, 1, 0, -0.5, "0.99", null].map((target) => [{ target }, /^target: .*0\.99/]),
    ...["0d", "91d", "28", "4w", "1.5d", 28].map((window) => [{ window }, /^window: .*"28d"/]),
    ...[-1, 0, "2s", null].map((itl_ms) => [{ good: { itl_ms } }, /^good\.itl_ms: /]),
    ...[null, [], 2000].map((good) => [{ good }, /^good: .*call_ttft_ms/]),
    [{ good: { ttft_ms: 2000 } }, /^good: .*"ttft_ms".*call_ttft_ms/],
    [{ filters: { rout: "/chat" } }, /^filters\.rout: .*route/],
    [{ filters: { route: [] } }, /^filters\.route: is empty/],
    [{ filters: { route: Array(20).fill("x".repeat(1000)) } }, /^filters: are over/],
    [{ name: " " }, /^name: is empty/],
    [{ destination_ids: ["nowhere"] }, /^destination_ids: /],
    [{ goal: 0.99 }, /"goal"/],
  ];
  for (const [fault, words] of faults) {
    const refusal = { status: 400, message: expect.stringMatching(words) };
    await expect(ask(createObjective, { ...CHAT, ...fault })).rejects.toMatchObject(refusal);
    await expect(ask(editObjective, { id, ...fault })).rejects.toMatchObject(refusal);
  }
  expect((await ask(listObjectives)).objectives).toMatchObject([{ ...CHAT, revision: 1 }]);
});

test("objectives and rules do not reach each other, and have limits of their own", async () => {
  const [objective, rule] = [await ask(createObjective, CHAT), await ask(createRule, QUOTA)];
  const reaches = [
    [objective.id, findRule, editRule, removeRule],
    [rule.id, findObjective, editObjective, removeObjective],
  ];
  for (const [id, ...endpoints] of reaches) {
    for (const endpoint of endpoints)
      await expect(ask(endpoint, { id, ...(endpoint.body && { name: "Taken" }) })).rejects.toMatchObject({
        status: 404,
      });
  }
  expect(await ask(listRules)).toMatchObject({ rules: [{ name: "Quota" }], objectives: [{ name: "Chat" }] });

  await database.execute(sql`
    INSERT INTO alert_rules (id, name, condition, destination_ids, paused)
    SELECT copy::text, name, condition, destination_ids, paused FROM alert_rules, generate_series(2, 100) copy WHERE id = ${objective.id}`);
  await expect(ask(createObjective, CHAT)).rejects.toMatchObject({ status: 422, code: "too_many_objectives" });
  expect(await ask(createRule, QUOTA)).toMatchObject({ name: "Quota" });
});

test.each(["tenant", "user_id"])(
  "an objective loses the name of an erased %s, and covers nobody else",
  async (field) => {
    await testService().post(
      ["cust-4711", "other"].map((name) => ({ timestamp: Date.now() - HOUR, model: "m", [field]: name })),
    );
    const { id } = await ask(createObjective, {
      ...CHAT,
      name: "For cust-4711",
      filters: { [field]: "cust-4711" },
      good: {},
    });
    const erasure = await ask(startErasure, { [field]: "cust-4711", confirm: "cust-4711" });
    await stepUntil(erasing(), async () => (await ask(findErasure, { id: erasure.id })).finished_at !== null);
    const left = await ask(findObjective, { id });
    expect(JSON.stringify(left)).not.toContain("cust-4711");
    expect(left).toMatchObject({ paused: true, status: { good: 0 } });
  },
);

describe("its alert", () => {
  const NOON = Date.parse("2025-09-20T12:00:00Z");
  let service, receiver, id;

  beforeEach(async () => {
    service = testService();
    receiver = await startReceiver();
    const hook = await ask(createDestination, { name: "Hook", type: "webhook", url: receiver.url });
    ({ id } = await ask(createObjective, { ...CHAT, filters: service.filters, destination_ids: [hook.id] }));
  });
  afterEach(() => receiver.close());

  /** Calls in the four minutes before `to`. */
  const calls = (to: number, count: number, { slower = 1, ...fields } = {}) =>
    Array.from({ length: count }, (_, at) => ({
      timestamp: to - 1000 - Math.floor((at * 4 * MINUTE) / count),
      model: "m",
      ttft_ms: slower * (390 + ((at * 7) % 20)),
      ...fields,
    }));

  /** What the receiver is sent after two replicas have both tried to check at this time. */
  async function sentAt(at: number) {
    await database.execute(sql`UPDATE alert_rules SET due_at = now() - interval '1 second'`);
    await Promise.all([evaluateNextRule(at), evaluateNextRule(at)]);
    while (await explainNextAlert());
    const courier = new Courier();
    while (await courier.dispatch()) await courier.settled();
    return receiver.received.splice(0).map(({ notice }) => notice);
  }

  test("one message when it burns, with the diagnosis, and one when it recovers", async () => {
    await service.post(
      ["a", "b", "c"].flatMap((tenant) => [
        ...calls(NOON - 2 * HOUR, 100, { tenant }),
        ...calls(NOON, 100, { tenant, slower: tenant === "b" ? 8 : 1 }),
        ...calls(NOON + 7 * HOUR, 10, { tenant }),
      ]),
    );
    const [fired, ...rest] = await sentAt(NOON);
    expect(rest).toEqual([]);
    expect(fired).toMatchObject({
      type: "alert.firing",
      data: {
        rule: { id, name: "Chat" },
        sample: 300,
        burn: { long: "1h", short: "5m", threshold: 14.4, long_bad: 100 },
        summary: expect.stringContaining("100 of 300 calls went bad in the last hour. That is 33.3× what the target"),
        diagnosis: { cause: "first_token", where: { tenant: "b" } },
      },
    });
    expect(JSON.stringify(slackMessage(fired))).toContain("99% of calls should succeed and start answering within 2 s");
    const { alert_id, diagnosis } = fired.data;
    expect((await ask(listFiring)).alerts).toMatchObject([{ alert_id, diagnosis }]);

    // It passes through the slower pairs, and then a time without calls.
    for (const later of [MINUTE, 20 * MINUTE, 2 * HOUR, 6.5 * HOUR]) expect(await sentAt(NOON + later)).toEqual([]);
    expect(await sentAt(NOON + 7 * HOUR)).toMatchObject([{ type: "alert.recovered", data: { alert_id } }]);
    expect(await sentAt(NOON + 8 * HOUR)).toEqual([]);
    expect((await ask(listHistory, { rule_id: id })).events).toHaveLength(2);
  });

  test("with few calls in the short span, the long one is diagnosed", async () => {
    const slow = [0, 15, 30, 45].flatMap((minutes) => calls(NOON - minutes * MINUTE, 8, { slower: 8 }));
    await service.post([...calls(NOON - 2 * HOUR, 100), ...slow]);
    expect(await sentAt(NOON)).toMatchObject([{ data: { diagnosis: { cause: "first_token" } } }]);
  });

  test("neither one bad call of a handful nor failed attempts that a retry made good fire it", async () => {
    const retried = calls(NOON, 8).flatMap((row, at) => [
      { ...row, id: `retried-${at}`, timestamp: row.timestamp - 100, http_status: 429 },
      { ...row, id: `retried-${at}`, retry_count: 1 },
    ]);
    await service.post([...calls(NOON, 1, { status: "error" }), ...retried]);
    expect(await sentAt(NOON)).toEqual([]);
    expect((await ask(listRules)).objectives[0].last_check.worst).toMatchObject({ sample: 9, burn: { long_bad: 1 } });
  });

  test("an outage during a slow burn is told again, once", async () => {
    await service.post([...calls(NOON - HOUR, 294), ...calls(NOON - HOUR, 6, { status: "error" })]);
    const [slow] = await sentAt(NOON);
    expect(slow.data.burn.long).toBe("3d");
    await service.post(calls(NOON + HOUR, 30, { status: "error" }));
    expect(await sentAt(NOON + HOUR)).toMatchObject([
      {
        type: "alert.firing",
        data: { alert_id: slow.data.alert_id, burn: { long: "1h" }, diagnosis: { cause: "errors" } },
      },
    ]);
    expect(await sentAt(NOON + HOUR + 10 * MINUTE)).toEqual([]);
    await ask(removeObjective, { id });
    expect(await sentAt(NOON + DAY)).toMatchObject([{ type: "alert.ended", data: { reason: "rule_deleted" } }]);
  });

  test("a second outage is told, though the first has kept the alert firing", async () => {
    const outages = [NOON, NOON + 20 * MINUTE, NOON + 3 * HOUR];
    await service.post([
      ...outages.flatMap((at) => calls(at, 50, { status: "error" })),
      ...[10 * MINUTE, 2 * HOUR].flatMap((later) => calls(NOON + later, 50)),
    ]);
    const told: number[] = [];
    for (const minutes of [0, 10, 20, 120, 180]) told.push((await sentAt(NOON + minutes * MINUTE)).length);
    expect(told).toEqual([1, 0, 0, 0, 1]);
  });

  test("calls that time out after ten minutes count in the five-minute span, and in the diagnosis", async () => {
    const timeouts = calls(NOON - 10 * MINUTE, 50, { status: "timeout", duration_ms: 600_000, ttft_ms: null });
    await service.post([...calls(NOON - 2 * HOUR, 100), ...timeouts, ...calls(NOON, 30)]);
    expect(await sentAt(NOON)).toMatchObject([
      { data: { burn: { short: "5m", short_bad: 50 }, diagnosis: { cause: "errors" } } },
    ]);
  });

  test("a silence holds it back until it ends", async () => {
    await service.post(calls(Date.now(), 20, { status: "error" }));
    const silence = await ask(createSilence, { rule_id: id, starts_at: "now-1m", ends_at: "now+1h" });
    expect(await sentAt(Date.now() + 1)).toEqual([]);
    await ask(endSilence, { id: silence.id });
    expect(await sentAt(Date.now())).toMatchObject([{ type: "alert.firing" }]);
    expect(await sentAt(Date.now())).toEqual([]);
  });
});
