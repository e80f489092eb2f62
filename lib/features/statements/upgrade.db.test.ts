import { expect, test } from "vitest";
import { prisma } from "@/lib/db/client";
import { useUpgradedDatabase } from "@/lib/db/testing/upgraded-database";
import { generateDemoRows } from "@/lib/features/demo/generate";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { UNCONFINED } from "@/lib/rows";
import { closeMonth, reopenMonth } from "./close-month";
import { wholeStatement } from "./testing/whole-statement";

const DEMO = [...generateDemoRows(Date.parse("2025-03-20"))].filter((_, at) => at % 100 === 0);
const LOOKS_SIMULATED = { environment: "demo", metadata: { simulated: true } };
const REAL = [
  { id: "billed", tenant: "acme", cost_nanos: 1e9 },
  { id: "in demo", tenant: "acme", cost_nanos: 2e9, ...LOOKS_SIMULATED },
  { id: `call_${"a".repeat(20)}`, tenant: "acme", service: "search", cost_nanos: 4e9, ...LOOKS_SIMULATED },
  { id: "tool", tenant: "acme", kind: "tool", cost_nanos: 8e9 },
  { id: "open", tenant: "acme", timestamp: "2025-04-10Z", cost_nanos: 16e9, ...LOOKS_SIMULATED },
  { id: "partly expired", tenant: "acme", timestamp: "2025-02-20Z", cost_nanos: 32e9 },
];
const totalOf = async (month) => Number((await wholeStatement(UNCONFINED, { month })).totals.total_usd);

const demo = DEMO.map(({ id, retry_count = 0, tenant, service, environment, metadata }) => ({
  id,
  retry_count,
  tenant,
  service,
  environment,
  metadata,
  cost_nanos: 1e9,
}));
const stored = { timestamp: "2025-03-10Z", received_at: "2025-03-10Z", retry_count: 0, kind: "llm", status: "error" };
const rows = JSON.stringify([...demo, ...REAL].map((row) => ({ ...stored, ...row })));
useUpgradedDatabase(
  `INSERT INTO traces SELECT * FROM json_populate_recordset(NULL::traces, '${rows}');
    UPDATE retention SET horizon = '2025-02-15Z';
    INSERT INTO statements (month, format, timezone, starts_at, ends_at, closed_at) VALUES
      ('2025-02', 1, 'UTC', '2025-02-01Z', '2025-03-01Z', now()), ('2025-03', 1, 'UTC', '2025-03-01Z', '2025-04-01Z', now());
    INSERT INTO statement_lines VALUES ('2025-02', 0, '2025-02', 'acme', NULL, NULL, NULL, 'unsplit', 0, 99e9, 0, 0),
      ('2025-03', 0, '2025-03', 'acme', NULL, NULL, NULL, 'unsplit', 0, 1e9, 0, 0)`,
);

test("the rows that the demo loaded are marked as simulated, and no others", async () => {
  const unmarked = await prisma().trace.findMany({ where: { simulated: false } });
  expect(unmarked.map(({ id }) => id).sort()).toEqual(REAL.map(({ id }) => id).sort());
  expect(await prisma().trace.count({ where: { simulated: true } })).toBe(DEMO.length);
});

test("closed months gain no adjustment, except by a row that comes afterwards or a reopening", async () => {
  expect(await wholeStatement(UNCONFINED, { month: "2025-03" })).toMatchObject({
    adjustments: [],
    warnings: [expect.stringContaining("without $14.00")],
  });
  expect((await wholeStatement(UNCONFINED, { month: "2025-02" })).warnings).toEqual([
    expect.stringMatching(/no longer stored/),
  ]);
  expect(await totalOf("2025-04")).toBe(16);

  const late = { id: "late", timestamp: "2025-03-11", tenant: "acme", model: "own", cost_usd: 64, ...LOOKS_SIMULATED };
  await ingestRows([{ value: late }]);
  expect(await totalOf("2025-04")).toBe(80);

  await reopenMonth("2025-03");
  await closeMonth("2025-03", { timezone: "UTC" });
  expect([await totalOf("2025-03"), await totalOf("2025-04")]).toEqual([79, 16]);
  await reopenMonth("2025-03");
  await expect(reopenMonth("2025-02")).rejects.toMatchObject({ code: "rows_expired" });
});
