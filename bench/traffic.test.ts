import { describe, expect, it } from "vitest";
import { groupBy } from "@/lib/base/group-by";
import { DAY, MINUTE } from "@/lib/base/time-range";
import { BUSIEST, SPAN, timeAt, trafficBodies, trafficRow } from "./traffic";

type Row = Record<string, unknown> & { timestamp: number; retry_count: number; metadata: Record<string, string> };

const shape = { rows: 40_960, tenants: 5000, end: Date.UTC(2026, 0, 31) };
const rows = [...trafficBodies(shape, 0, shape.rows)].flatMap((body) => JSON.parse(body.toString()) as Row[]);

const distinct = (field: string, among: Row[] = rows): number => new Set(among.map((row) => row[field])).size;
const groups = (field: string, among: Row[] = rows): Row[][] =>
  [...groupBy(among, (row) => String(row[field])).values()].sort((a, b) => b.length - a.length);
const share = (test: (row: Row, index: number) => boolean, among: Row[] = rows): number =>
  among.filter(test).length / among.length;
const hasFailed = (row: Row): boolean => row.finish_reason === undefined;

describe("the benchmark's traffic", () => {
  it("makes a row from its index alone, with an identity of its own", () => {
    for (const index of [40_000, 7, 12_345]) expect(trafficRow(index, shape)).toEqual(rows[index]);
    expect(new Set(rows.map((row) => `${row.id} ${row.retry_count}`)).size).toBe(shape.rows);
  });

  it("has every value of its dimensions and metadata", () => {
    const counts = { environment: 3, region: 4, provider_account: 3, model: 8, route: 30, release: 30 };
    for (const [field, count] of Object.entries(counts)) expect(distinct(field), field).toBe(count);
    const keys = Object.keys(rows[0]!.metadata);
    expect(keys.map((key) => new Set(rows.map((row) => row.metadata[key])).size)).toEqual([2, 8, 500, shape.rows]);
    for (const [field, value] of Object.entries(BUSIEST)) expect(groups(field)[0]![0]![field]).toBe(value);
  });

  it("shares users among tenants by Zipf's law", () => {
    const runs = groups("trace_id").map((run) => run[0]!);
    const rankOf = (row: Row): number => Number(String(row.tenant).slice("tenant-".length));
    for (const least of [5, 50, 500])
      expect(share((row) => rankOf(row) > least && rankOf(row) <= least * 10, runs)).toBeCloseTo(0.25, 1);
    expect(distinct("user_id")).toBeGreaterThan(runs.length * 0.97);
    expect(groups("user_id").every((own) => distinct("tenant", own) === 1)).toBe(true);
  });

  it("draws environments, regions and accounts apart from the tenant and the model", () => {
    for (const field of ["environment", "region", "provider_account"]) {
      const isCommonest = (
        (value) => (row: Row) =>
          row[field] === value
      )(groups(field)[0]![0]![field]);
      expect(share(isCommonest)).toBeGreaterThan(0.45);
      for (const other of ["tenant", "model"])
        expect(Math.abs(share(isCommonest, groups(other)[0]) - share(isCommonest))).toBeLessThan(0.08);
    }
  });

  it("gives a route a few main models, and a new prompt version each week", () => {
    for (const route of groups("route")) {
      expect(groups("model", route).slice(0, 3).flat().length / route.length).toBeGreaterThan(0.9);
      expect([5, 6]).toContain(distinct("prompt_version", route));
    }
  });

  it("interleaves runs of 1 to 40 turns, each in one session of one user", () => {
    const runs = groups("trace_id");
    const turns = runs.map((run) => distinct("id", run));
    expect([Math.min(...turns), Math.max(...turns)]).toEqual([1, 40]);
    expect(runs.every((run) => distinct("user_id", run) === 1)).toBe(true);
    expect(runs.every((run) => distinct("session_id", run) === 1)).toBe(true);
    expect(groups("session_id").every((session) => distinct("user_id", session) === 1)).toBe(true);
    expect(share((row, index) => row.trace_id === rows[index - 1]?.trace_id)).toBe(0);
  });

  it("fails 3% of attempts, and retries each", () => {
    expect(share(hasFailed)).toBeCloseTo(0.03, 2);
    const isRetriedToSuccess = (attempts: Row[]): boolean =>
      attempts.every((row, at) => row.retry_count === at && hasFailed(row) === at < attempts.length - 1);
    expect(groups("id").every(isRetriedToSuccess)).toBe(true);
  });

  it("covers thirty days in order, but for 1% of late rows, and then goes on", () => {
    expect(share(({ timestamp }, index) => timestamp < shape.end - SPAN || timestamp >= timeAt(index + 1, shape))).toBe(
      0,
    );
    expect(timeAt(shape.rows, shape)).toBe(shape.end);
    expect(share(({ timestamp }, index) => timestamp < timeAt(index, shape) - MINUTE)).toBeCloseTo(0.01, 2);
    expect(trafficRow(shape.rows * 1.5, shape).timestamp).toBeGreaterThan(shape.end + 12 * DAY);
  });

  it("has a few percent of prompts over 50,000 tokens", () => {
    const long = share((row) => Number(row.input_tokens) > 50_000);
    expect(long).toBeGreaterThan(0.02);
    expect(long).toBeLessThan(0.05);
  });
});
