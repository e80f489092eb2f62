import { z } from "zod";
import { endpoint } from "@/lib/base/endpoint";
import { time } from "@/lib/base/reply-schemas";
import { DAY, MINUTE, toIso } from "@/lib/base/time-range";
import { type Arrival, listArrivals } from "@/lib/ingest/health/arrivals";
import { type Confinement, confinementOf, rows } from "@/lib/rows";
import { type ApiRow, presentRow } from "@/lib/trace/present";
import { apiRowSchema } from "@/lib/trace/row-schemas";

const MOST_ATTEMPTS = 100;

const failureSchema = z.object({ message: z.string(), at: time }).nullable();

const failureOf = (arrival?: Arrival): z.infer<typeof failureSchema> =>
  arrival ? { message: arrival.detail, at: toIso(arrival.at) } : null;

/** The last attempt of the first of these calls that is still stored. */
async function firstStored(confinement: Confinement, arrivals: Arrival[]): Promise<ApiRow | null> {
  for (const { detail } of arrivals) {
    const attempts = await rows.find(confinement, { ids: [detail], inOrderFrom: "oldest", limit: MOST_ATTEMPTS });
    const last = attempts.at(-1);
    if (last) return presentRow(last);
  }
  return null;
}

export const getArrival = endpoint({
  route: "GET /api/v1/arrival",
  access: "read-all",
  summary: "Say whether a row has just arrived, whatever its timestamp, and why a post was rejected.",
  query: z.strictObject({
    // A length of time and not an instant, so that the asker's clock may be wrong.
    within_ms: z.coerce
      .number()
      .min(0)
      .max(DAY)
      .default(MINUTE)
      .describe("How far back to look. Arrivals are kept for an hour."),
    key_id: z.string().optional().describe("Only what this key sent."),
  }),
  reply: z.object({
    row: apiRowSchema.nullable().describe("From a sender's latest post. Never a demo row."),
    rejected: failureSchema.describe("The latest post that was refused, or had a row rejected."),
    turned_away: failureSchema.describe("The latest post, by anyone, that was not let in."),
  }),
  async handle({ caller, query: { within_ms, key_id } }) {
    const arrivals = await listArrivals(Date.now() - within_ms);
    const own = arrivals.filter(({ sender }) => key_id === undefined || sender === key_id);
    const stored = own.filter(({ outcome }) => outcome === "stored");
    return {
      row: await firstStored(confinementOf(caller), stored),
      rejected: failureOf(own.findLast(({ outcome }) => outcome === "rejected")),
      turned_away: failureOf(arrivals.findLast(({ outcome }) => outcome === "turned_away")),
    };
  },
});
