import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import pg from "pg";
import type { QueryResult } from "@/lib/query/query";
import { type Instance, startInstance } from "./instance";
import { INGEST_CLIENTS, ingestRate, post, rolledUp } from "./load";
import { queryCall } from "./questions";
import { progress, rounded } from "./report";
import { BATCH_ROWS, timeAt, trafficBodies, type TrafficShape } from "./traffic";

const PROGRESS_STEPS = 20;

export async function connect(connectionString: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client;
}

export function scratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-bench-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface LoadFigures {
  /** Rows a second. Of a load that was stopped and taken up again, it covers the last stretch. */
  rate: number;
  /** The web server's peak memory. */
  megabytes: number;
}

/** A Tokenscope that holds the traffic's first rows. Whatever adds more takes the next ones, so its thirty days move on. */
export class Site {
  instance!: Instance;
  storedRows = 0;
  load: LoadFigures = { rate: 0, megabytes: 0 };
  private stoppedMegabytes = 0;

  constructor(
    readonly shape: TrafficShape,
    private readonly settings: Record<string, string>,
  ) {}

  /** The time just after the newest row. */
  get now(): number {
    return timeAt(this.storedRows, this.shape);
  }

  /** The most memory that any of the site's web servers has held, in the load or in this run. */
  peakMegabytes(): number {
    return Math.max(this.load.megabytes, this.stoppedMegabytes, this.instance.peakMegabytes());
  }

  async start(): Promise<void> {
    this.instance = await startInstance(this.settings);
    await rolledUp(this.instance);
  }

  async restart(): Promise<void> {
    this.stoppedMegabytes = this.peakMegabytes();
    await this.instance.stop();
    await this.start();
  }

  /** The bodies of the next rows, which the caller must post. */
  nextBodies(batches: number): Buffer[] {
    return [...trafficBodies(this.shape, this.storedRows, (this.storedRows += batches * BATCH_ROWS))];
  }

  /** Posts the next batch, and gives the time that it took. It passes over any that a stopped run left ahead of the rest. */
  async addBatch(): Promise<number> {
    for (;;) {
      const [body] = this.nextBodies(1);
      const start = performance.now();
      if ((await post(this.instance, body!)) === BATCH_ROWS) return performance.now() - start;
    }
  }

  /** Posts the rows that the site lacks, making them on the way. Gives the rate, or null if it had them all. */
  async fill(onFigures: () => Promise<unknown> = async () => {}): Promise<number | null> {
    const { instance, shape } = this;
    const stored = (this.storedRows = await this.countRows());
    if (stored >= shape.rows) return null;
    // The batches in flight when a load was stopped may have ended in any order.
    const first = Math.max(0, stored - 2 * INGEST_CLIENTS * BATCH_ROWS);
    let steps = 0;
    const rate = await ingestRate(instance, trafficBodies(shape, first, shape.rows), async (total) => {
      if (total < ((steps + 1) * (shape.rows - stored)) / PROGRESS_STEPS) return;
      steps++;
      this.load.megabytes = this.peakMegabytes();
      progress(`${rounded(stored + total)} rows stored, in at most ${rounded(this.load.megabytes)} MB`);
      await onFigures();
    });
    await rolledUp(instance);
    this.load = { rate, megabytes: this.peakMegabytes() };
    await onFigures();
    this.storedRows = await this.countRows();
    if (this.storedRows !== shape.rows) throw new Error(`${shape.rows} rows were sent, and ${this.storedRows} stored.`);
    return rate;
  }

  async countRows(): Promise<number> {
    const call = queryCall({ from: "2020-01-01", to: "now+1d", metrics: ["requests"] });
    return (await this.instance.ask<QueryResult>(call)).rows[0]?.requests ?? 0;
  }
}

export class ServerSite extends Site {
  /** Scratch space that the database server can write to as well. */
  readonly folder = scratchFolder();

  constructor(
    shape: TrafficShape,
    readonly databaseUrl: string,
    readonly postgres: pg.Client,
    settings: Record<string, string> = {},
  ) {
    super(shape, { ...settings, DATABASE_URL: databaseUrl });
    fs.chmodSync(this.folder, 0o1777);
  }
}
