import { endpoint } from "@/lib/base/endpoint";
import { groupBy } from "@/lib/base/group-by";
import { toIso } from "@/lib/base/time-range";
import { scopeParamsSchema } from "@/lib/query/list-schema";
import { confinementOf, type HeaderReadings, type HeadroomReading, rows } from "@/lib/rows";
import { readLimitHeaders } from "@/lib/trace/limits/headers";
import { type Headroom, headroomReportSchema, type Remainder } from "../schemas";
import { selectionOf } from "./selection";

const MOST_ROWS = 50;
const HEADROOM_SLICES = 42;

/** By share, since a limit can change within the range. Readings with no limit come last. */
const tighterFirst = (a: HeadroomReading | Remainder, b: HeadroomReading | Remainder): number =>
  (a.share ?? 2) - (b.share ?? 2) || a.remaining - b.remaining;

const present = (reading: HeadroomReading): Remainder => ({ ...reading, time: toIso(reading.time) });

/** Each limit that the headers report, tightest first. */
function headroomOf(found: HeaderReadings[]): Headroom[] {
  const named = found.flatMap((each) =>
    readLimitHeaders({ [each.header]: "1" }, each.provider, 0).map(({ name, window }) => ({ ...each, name, window })),
  );
  return [...groupBy(named, (each) => [each.provider, each.provider_account, each.model, each.name]).values()]
    .map((parts): Headroom => {
      const { provider, provider_account, model, name, window } = parts[0];
      const over_time = Array<number | null>(HEADROOM_SLICES).fill(null);
      // A gateway can repeat a header under a second name, and that is still one call.
      const calls = Array<number>(HEADROOM_SLICES).fill(0);
      for (const { slice, share, readings } of parts.flatMap(({ slices }) => slices)) {
        if (share !== null) over_time[slice] = Math.min(over_time[slice] ?? 1, share);
        calls[slice] = Math.max(calls[slice]!, readings);
      }
      return {
        ...{ provider, provider_account, model, name, window, over_time },
        readings: calls.reduce((sum, count) => sum + count),
        lowest: present(parts.map(({ lowest }) => lowest).sort(tighterFirst)[0]!),
        latest: present(parts.map(({ latest }) => latest).sort((a, b) => b.time - a.time)[0]!),
      };
    })
    .sort((a, b) => tighterFirst(a.lowest, b.lowest));
}

export const limitHeadroom = endpoint({
  route: "GET /api/v1/advice/headroom",
  access: "read",
  summary: "Say how much of each rate limit was left, by the headers of every attempt.",
  query: scopeParamsSchema,
  reply: headroomReportSchema,
  async handle({ caller, query }) {
    const confinement = confinementOf(caller);
    const selection = await selectionOf(confinement, query);
    const limits = headroomOf(await rows.headroom(confinement, selection, HEADROOM_SLICES));
    const { from, to } = selection.range;
    return { from: toIso(from), to: toIso(to), rows: limits.slice(0, MOST_ROWS), limits: limits.length };
  },
});
