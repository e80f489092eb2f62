import type { Feature } from "@/lib/base/feature";
import { listRuns } from "./list-runs";

export const runs = { endpoints: [listRuns] } satisfies Feature;
