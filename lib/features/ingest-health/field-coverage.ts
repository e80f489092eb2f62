import { DAY, HOUR, type TimeRange, toIso } from "@/lib/base/time-range";
import { type Aggregator, unlessTooMany, type Selection, withDefaultKind } from "@/lib/query/aggregation";
import type { Condition } from "@/lib/query/filters";
import { clampRange } from "@/lib/query/horizon";
import { type Confinement, rows } from "@/lib/rows";
import type { Dimension } from "@/lib/trace/dimensions";
import {
  CALL_DIMENSIONS,
  CALL_MEASURES,
  type Calls,
  type Expectation,
  EXPECTATIONS,
  SAMPLED_EXPECTATIONS,
} from "./expectations";
import type { Coverage, CoverageWindow, Gap, ServiceCoverage } from "./schemas";

type Service = string | null;

/** Successful calls that are alike, and whether they have each of the fields that no stored total counts. */
interface SampledCalls extends Record<"headers" | "provider_request_id", boolean> {
  service: Service;
  provider: string | null;
  requests: number;
}

const SAMPLE_ROWS = 10_000;
const MAX_SERVICES = 500;
const MOST_GROUPS = 100_000;
const WINDOWS_MS: Record<CoverageWindow, number> = { "1h": HOUR, "24h": DAY, "7d": 7 * DAY, "30d": 30 * DAY };

/** Ends at the newest row, so that an old file is judged too, and lies on whole rollup rows, so that the rollups answer alone. */
async function rangeOf(confinement: Confinement, window: CoverageWindow, now: number): Promise<TimeRange> {
  const { last, horizon } = await rows.extent(confinement);
  const end = Math.min(now, last ?? now);
  const grain = WINDOWS_MS[window] > DAY ? DAY : HOUR;
  const from = Math.floor((end - WINDOWS_MS[window]) / grain) * grain;
  return clampRange({ from, to: (Math.floor(end / DAY) + 1) * DAY }, horizon);
}

function sumByService<Group extends { service: Service }>(
  groups: Group[],
  count: (group: Group) => number,
): Map<Service, number> {
  const sums = new Map<Service, number>();
  for (const group of groups) sums.set(group.service, (sums.get(group.service) ?? 0) + count(group));
  return sums;
}

async function readCalls(aggregate: Aggregator, selection: Selection, nullIn?: Dimension): Promise<Calls[]> {
  // No rollup crosses the tenant with the outcome.
  const groupBy: Dimension[] = nullIn === "tenant" ? ["service"] : [...CALL_DIMENSIONS];
  const conditions = [...selection.conditions, ...(nullIn ? [{ field: nullIn, in: [null] }] : [])];
  const measures = nullIn ? ["requests" as const] : [...CALL_MEASURES];
  const groups = await aggregate({
    ...selection,
    conditions,
    groupBy,
    measures,
    distributions: [],
    mostTotals: MOST_GROUPS,
  });
  return groups.map(
    (totals) =>
      Object.fromEntries([
        ...groupBy.map((name, at) => [name, totals.group?.[at] ?? null]),
        ...measures.map((name) => [name, totals.total(name)]),
      ]) as Calls,
  );
}

async function judgeServices(aggregate: Aggregator, selection: Selection): Promise<ServiceCoverage[]> {
  const all = await readCalls(aggregate, selection);
  const services = [...sumByService(all, (calls) => calls.requests)]
    .map(([service, requests]): ServiceCoverage => ({ service, requests, gaps: [] }))
    .sort((a, b) => b.requests - a.requests || (a.service ?? "").localeCompare(b.service ?? ""));

  async function countMissing({ field, expected, missing }: Expectation): Promise<Map<Service, number>> {
    if (missing) return sumByService(all, (calls) => (expected(calls) > 0 ? missing(calls) : 0));
    return sumByService(await readCalls(aggregate, selection, field as Dimension), expected);
  }

  for (const expectation of EXPECTATIONS) {
    const { field, consequence, fix, filters = { status: "ok", [field]: null } } = expectation;
    const [missingBy, expectedBy] = [await countMissing(expectation), sumByService(all, expectation.expected)];
    for (const { service, gaps } of services) {
      const [missing = 0, expected = 0] = [missingBy.get(service), expectedBy.get(service)];
      if (missing === 0) continue;
      gaps.push({ field, missing, expected, sampled: false, consequence, fix, filters: { service, ...filters } });
    }
  }
  return services;
}

/** The successful calls among the range's newest rows, the busiest first. */
async function newestCalls(confinement: Confinement, range: TimeRange): Promise<SampledCalls[]> {
  const counts = await rows.count(confinement, {
    range,
    conditions: [],
    by: ["kind", "status", "service", "provider", { has: "headers" }, { has: "provider_request_id" }],
    among: { newest: SAMPLE_ROWS },
  });
  return counts
    .sort((a, b) => b.rows - a.rows)
    .flatMap(({ group: [kind, status, service, provider, headers, provider_request_id], rows: requests }) =>
      kind === "llm" && status === "ok"
        ? ({ service, provider, headers, provider_request_id, requests } as SampledCalls)
        : [],
    );
}

function sampledGaps(sample: SampledCalls[], service: Service): Gap[] {
  return SAMPLED_EXPECTATIONS.flatMap(({ field, consequence, fix, providers }) => {
    const calls = sample.filter((group) => group.service === service && providers.includes(group.provider ?? ""));
    const expected = calls.reduce((sum, group) => sum + group.requests, 0);
    const missing = calls.reduce((sum, group) => sum + (group[field] ? 0 : group.requests), 0);
    return missing > 0 ? [{ field, missing, expected, sampled: true, consequence, fix, filters: null }] : [];
  });
}

/** Null when there are too many groups to add up. */
function tryToJudge(
  confinement: Confinement,
  range: TimeRange,
  services?: Service[],
): Promise<ServiceCoverage[] | null> {
  const conditions: Condition[] = withDefaultKind(services ? [{ field: "service", in: services }] : []);
  return rows
    .snapshot(confinement, ({ aggregate }) => judgeServices(aggregate, { range, conditions }))
    .catch(unlessTooMany);
}

/** Which fields each service leaves out. The rollups count every call, so a small service is judged like a large one. */
export async function fieldCoverage(
  confinement: Confinement,
  window: CoverageWindow,
  now: number,
  service?: string,
): Promise<Coverage> {
  const range = await rangeOf(confinement, window, now);
  const sample = await newestCalls(confinement, range);
  let judged = await tryToJudge(confinement, range, service === undefined ? undefined : [service]);
  const isWhole = judged !== null && judged.length <= MAX_SERVICES;
  if (judged === null && service === undefined) {
    judged = await tryToJudge(
      confinement,
      range,
      [...new Set(sample.map((calls) => calls.service))].slice(0, MAX_SERVICES),
    );
  }
  const note = judged
    ? `There are too many services to list, so these are ${MAX_SERVICES} of the busiest at most. Ask for another with /api/v1/ingest-health?service=NAME.`
    : "This window has too many groups of attempts to judge. Choose a shorter one.";
  return {
    from: toIso(range.from),
    to: toIso(range.to),
    sample_rows: SAMPLE_ROWS,
    services: (judged ?? [])
      .slice(0, MAX_SERVICES)
      .map((one) => ({ ...one, gaps: [...one.gaps, ...sampledGaps(sample, one.service)] })),
    note: isWhole ? null : note,
  };
}
