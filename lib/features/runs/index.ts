import type { Feature } from "@/lib/base/feature";
import { getRun } from "./detail/get-run";
import { listRuns } from "./list-runs";
import { listTools } from "./tools";

export const runs = { endpoints: [listRuns, getRun, listTools] } satisfies Feature;
