import { setTimeout as sleep } from "node:timers/promises";

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

export const percentile95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? NaN;

const TICK_MS = 10;

/** A process's processor time, from its `stat` under Linux's /proc. */
export function busyMsIn(stat: string): number {
  const [user, system] = stat.split(") ").at(-1)!.split(" ").slice(11);
  return (Number(user) + Number(system)) * TICK_MS;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work, after warming up. They take turns, so that a busy moment slows them alike. */
export async function medianTimes<const Works extends (() => Promise<unknown>)[]>(
  works: Works,
  runs: number,
): Promise<{ [At in keyof Works]: number }> {
  const times = works.map((): number[] => []);
  const warmUps = Math.ceil(runs / 4);
  for (let run = 0; run < warmUps + runs; run++) {
    for (const [at, work] of works.entries()) times[at]!.push(await elapsedMs(work));
  }
  return times.map((taken) => median(taken.slice(warmUps))) as { [At in keyof Works]: number };
}

/** Uneven, so that nothing falls into step with it. */
export const unevenPauseMs = (step: number): number => 100 + ((step * 37) % 200);

/** Starts the work on a schedule, whether or not the last has ended, so that a stall delays everything that is due in it. */
export async function timesOnSchedule(
  work: () => Promise<unknown>,
  goesOn: (started: number) => boolean,
): Promise<number[]> {
  const times: Promise<number>[] = [];
  for (; goesOn(times.length); await sleep(unevenPauseMs(times.length))) times.push(elapsedMs(work));
  return Promise.all(times);
}

/** Hands the items to several clients, each taking the next when it is free. */
export async function inParallel<Item>(
  items: Iterable<Item>,
  clients: number,
  work: (item: Item, client: number) => Promise<unknown>,
): Promise<void> {
  const queue = items[Symbol.iterator]();
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      for (let next = queue.next(); !next.done; next = queue.next()) await work(next.value, client);
    }),
  );
}
