import type { Feature } from "@/lib/base/feature";
import { arrivalJobs } from "@/lib/ingest/health/arrivals";
import { getArrival } from "./arrival";
import { getIngestHealth } from "./endpoint";

export const ingestHealth = { endpoints: [getIngestHealth, getArrival], jobs: arrivalJobs } satisfies Feature;
