import { createRequire } from "node:module";
import path from "node:path";
import { installEngine } from "./install-engine.js";

/** One connection to ClickHouse in this process. Those of one folder share its tables, and each has its own settings. */
export interface EngineSession {
  query(sql: string, format?: string): string;
  queryAsync(sql: string, options: { format: string }): Promise<{ bytes(): Uint8Array }>;
  close(): void;
}

export type Engine = new (folder: string, options?: { connectionArgs: string[] }) => EngineSession;

export function loadEngine(): Engine {
  return (createRequire(path.join(installEngine(), "index.js"))("chdb") as { Session: Engine }).Session;
}
