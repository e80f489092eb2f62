import { z } from "zod";
import { count } from "@/lib/base/reply-schemas";
import { BURN_TESTS } from "./objective";

/** What a pair of spans shows. */
export const burnSchema = z.object({
  long: z.enum(BURN_TESTS.map(({ long }) => long)),
  short: z.enum(BURN_TESTS.map(({ short }) => short)),
  threshold: z.number().describe("The burn rate that both spans must pass."),
  long_rate: z.number(),
  short_rate: z.number().nullable(),
  long_bad: count,
  short_bad: count,
});
export type Burn = z.infer<typeof burnSchema>;
