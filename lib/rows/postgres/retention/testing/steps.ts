import type { Job } from "@/lib/base/job";
import { sql } from "@/lib/db/sql";
import { changeAndRebuild, rebuildStep } from "@/lib/rows/postgres/rollups/rebuild";

/** Steps a job until `isDone`. One that rests may only be waiting for a lock, or for another replica. */
export async function stepUntil(job: Job, isDone: () => Promise<boolean>): Promise<void> {
  while (!(await isDone())) await job.step();
}

export async function resetData(): Promise<void> {
  await changeAndRebuild(async (session) => {
    await session.execute(
      sql`TRUNCATE traces, pending, span_links, statement_lines, statements, erasures, expired_usage, audit_log`,
    );
    await session.execute(
      sql`UPDATE retention SET days = NULL, horizon = DEFAULT, lost_before = DEFAULT, summed_before = DEFAULT, lifts = 0, is_deleting = false`,
    );
  });
  while (await rebuildStep());
}
