import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { makeDataFolder, runSql } from "@/lib/db/testing/empty-database";
import { freePort } from "@/lib/db/testing/free-port";
import { type PostgresServer, startPostgresServer } from "@/lib/db/testing/postgres-server";
import { until } from "./until";

export type Database = "embedded" | "postgres";
export type Victim = "postgres" | "server" | "launcher";

export const HEAP_CAP_MB = 512;
const INHERITED_SETTINGS = /^(TOKENSCOPE_.*|DATABASE_URL|HOST|PORT|npm_.*)$/;

/** The built product under a heap cap, with a scratch database. It comes back on the same port and data folder. */
export class Site {
  readonly url: string;
  private launcher?: ChildProcess;
  private isRunning = false;
  private output = "";

  private constructor(
    private readonly port: number,
    private readonly dataDir: string,
    readonly postgres: PostgresServer | undefined,
    private readonly settings: Record<string, string>,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  /** Lends `use` a running site, and removes all of it afterwards. */
  static async with<Result>(database: Database, use: (site: Site) => Promise<Result>): Promise<Result> {
    const postgres = database === "postgres" ? await startPostgresServer() : undefined;
    const stop = (): void => postgres?.stop();
    process.once("exit", stop);
    return Site.on(postgres, {}, use).finally(() => (process.off("exit", stop), stop()));
  }

  /** The same on the caller's Postgres, which others may share. */
  static async on<Result>(
    postgres: PostgresServer | undefined,
    settings: Record<string, string>,
    use: (site: Site) => Promise<Result>,
  ): Promise<Result> {
    const site = new Site(await freePort(), await makeDataFolder(), postgres, settings);
    const abandon = (): void => {
      site.launcher?.kill("SIGKILL");
      fs.rmSync(site.dataDir, { recursive: true, maxRetries: 5 });
    };
    process.once("exit", abandon);
    try {
      await site.recover();
      return await use(site);
    } catch (cause) {
      throw new Error(`${String(cause)}\nTokenscope's last output:\n${site.output.slice(-3000)}`, { cause });
    } finally {
      process.off("exit", abandon);
      site.launcher?.kill("SIGTERM");
      await until("Tokenscope has stopped", () => !site.isRunning).finally(abandon);
    }
  }

  async ask<Reply>(path: string, body?: object): Promise<Reply> {
    const reply = await fetch(`${this.url}/api/v1/${path}`, body && { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    return (await reply.json()) as Reply;
  }

  /** Finds the victim beforehand, so that the kill comes when it is called for. */
  aimAt(victim: Victim): () => Promise<void> {
    if (victim === "postgres") return () => this.postgres!.kill().then(this.postgres!.start);
    const id = victim === "launcher" ? this.launcher!.pid! : this.webServer().id;
    return async () => {
      process.kill(id, "SIGKILL");
      await until("no orphan is left", () => !this.isRunning);
      // Postgres finishes a dead client's statement, which must not commit in the middle of a check.
      const sessions = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'tokenscope'";
      const { postgres } = this;
      if (postgres) await until("its sessions end", async () => (await runSql(postgres.url, sessions)).length === 0);
    };
  }

  /** Starts Tokenscope unless it is running, and waits until it is healthy. */
  async recover({ mayStart = true } = {}): Promise<void> {
    if (!this.isRunning && mayStart) this.start();
    await until("Tokenscope is healthy", async () => {
      if (!this.isRunning) throw new Error("Tokenscope stopped by itself.");
      return (await fetch(`${this.url}/api/health`).catch(() => null))?.status === 200;
    });
  }

  /** After its web server was killed. It does not start while ClickHouse is down, so it may take several tries. */
  async restart(): Promise<void> {
    await until("no orphan is left", () => !this.isRunning);
    await until(
      "Tokenscope starts",
      () =>
        this.recover().then(
          () => true,
          () => false,
        ),
      1000,
    );
  }

  webServer(): { id: number; megabytes: number } {
    const processes = execFileSync("ps", ["-A", "-o", "ppid=,pid=,rss="], { encoding: "utf8" }).trim().split("\n");
    const [, id, kilobytes] =
      processes.map((line) => line.trim().split(/\s+/).map(Number)).find(([parent]) => parent === this.launcher?.pid) ??
      [];
    if (!id || kilobytes === undefined) throw new Error("The web server is not running.");
    return { id, megabytes: Math.round(kilobytes / 1024) };
  }

  private start(): void {
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED_SETTINGS.test(name))),
      ...(this.postgres && { DATABASE_URL: this.postgres.url }),
      ...this.settings,
      PORT: String(this.port),
      TOKENSCOPE_DATA_DIR: this.dataDir,
      // A killed launcher cannot remove its socket's folder.
      TMPDIR: this.dataDir,
      NODE_OPTIONS: `--max-old-space-size=${HEAP_CAP_MB}`,
      NODE_ENV: "production" as const,
    };
    const launcher = spawn(process.execPath, ["scripts/start.js"], { env });
    for (const stream of [launcher.stdout, launcher.stderr]) stream.on("data", (text) => (this.output += text));
    // The web server shares these pipes, so they close only when it too is gone.
    this.launcher = launcher.on("close", () => (this.isRunning = false));
    this.isRunning = true;
  }
}
