// As much of ClickHouse's HTTP interface as its client and a person with curl need, in front of chdb, which cannot listen on
// a port. It has one user, `default`. POST /faults?next=KIND makes the next insert go wrong.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "@/lib/db/sql";
import { render } from "../connection/render";
import { loadEngine } from "./engine";

/**
 * Each ends the insert's connection with no reply. `lose-reply`: the insert is done. `lose-request`: it is not. `arrive-late`: it is
 * done some time later. `lose-part`: its token is noted and its rows are not, as when ClickHouse is killed between the two.
 */
export const FAULTS = ["lose-reply", "lose-request", "arrive-late", "lose-part"] as const;
export type Fault = (typeof FAULTS)[number];

export interface FrontOptions {
  port: number;
  dataDir: string;
  password: string;
  /** A server configuration, such as one that defines a cluster. */
  configFile?: string;
}

const LATE_MS = 700;
const ON_CLUSTER = /^(\s*(?:CREATE|ALTER|OPTIMIZE|DROP|TRUNCATE) [^(']*)ON CLUSTER '\w+'/;
/** Parameters of the HTTP interface itself. Any other is a setting. */
// prettier-ignore
const NOT_SETTINGS = [
  "query", "query_id", "database", "user", "password", "default_format", "wait_end_of_query", "session_id", "quota_key",
];

function credentialsOf({ headers }: http.IncomingMessage, parameters: URLSearchParams): string {
  const basic = /^Basic (.*)$/.exec(headers.authorization ?? "")?.[1];
  if (basic) return Buffer.from(basic, "base64").toString();
  const user = headers["x-clickhouse-user"] ?? parameters.get("user") ?? "default";
  return `${user}:${headers["x-clickhouse-key"] ?? parameters.get("password") ?? ""}`;
}

function refuse(reply: http.ServerResponse, status: number, message: string): void {
  const code = /Code: (\d+)/.exec(message)?.[1] ?? "1001";
  reply.writeHead(status, { "x-clickhouse-exception-code": code }).end(message);
}

export async function serveFront({ port, dataDir, password, configFile }: FrontOptions): Promise<http.Server> {
  const Session = loadEngine();
  const [folder, uploads] = [path.resolve(dataDir, "data"), path.resolve(dataDir, "uploads")];
  const options = { connectionArgs: configFile ? [`--config-file=${path.resolve(configFile)}`] : [] };
  fs.rmSync(uploads, { recursive: true, force: true });
  fs.mkdirSync(uploads, { recursive: true });
  // The engine stops with its last session.
  const keeper = new Session(folder, options);
  const faults: Fault[] = [];
  const lostTokens = new Set<string | null>();

  async function run(query: string, parameters: URLSearchParams): Promise<Uint8Array> {
    const session = new Session(folder, options);
    try {
      const settings = [...parameters].filter(([name]) => !NOT_SETTINGS.includes(name) && /^\w+$/.test(name));
      const database = parameters.get("database");
      if (database) session.query(`USE "${database.replace(/["\\]/g, "\\$&")}"`);
      if (settings.length > 0)
        session.query(`SET ${settings.map(([name, value]) => `${name} = ${render(sql`${value}`)}`).join()}`);
      return (await session.queryAsync(query, { format: parameters.get("default_format") ?? "TabSeparated" })).bytes();
    } finally {
      session.close();
    }
  }

  /** chdb has no Keeper. So a statement for a cluster is parsed as it is, and then run for one server with plain engines. */
  async function forOneServer(statement: string): Promise<string> {
    if (!ON_CLUSTER.test(statement)) return statement;
    await run(render(sql`SELECT formatQuery(${statement})`), new URLSearchParams());
    return statement.replace(ON_CLUSTER, "$1").replace(/Replicated(\w+\()'[^']*', '\{replica\}', /, "$1");
  }

  /** chdb takes a query as text, so rows go through a file. */
  async function insert([, head, format]: RegExpExecArray, body: Buffer, parameters: URLSearchParams): Promise<void> {
    if (lostTokens.has(parameters.get("insert_deduplication_token"))) return;
    const file = path.join(uploads, randomUUID());
    await fs.promises.writeFile(file, body);
    await run(`${head} FROM INFILE ${render(sql`${file}`)} ${format}`, parameters).finally(() => fs.rmSync(file));
  }

  async function answer(request: http.IncomingMessage, reply: http.ServerResponse): Promise<unknown> {
    const { pathname, searchParams: parameters } = new URL(request.url!, "http://front");
    const body = await buffer(request);
    const query = parameters.get("query") ?? "";
    if (pathname === "/faults") return reply.end(String(faults.push(...(parameters.getAll("next") as Fault[]))));
    if (pathname === "/ping" || (!query && body.length === 0)) return reply.end("Ok.\n");
    if (credentialsOf(request, parameters) !== `default:${password}`)
      return refuse(reply, 403, "Code: 516. DB::Exception: The user or password is wrong. (AUTHENTICATION_FAILED)");

    const inserting = /^\s*(INSERT\b.*)\b(FORMAT \w+)\s*$/is.exec(query);
    if (!inserting) return reply.end(await run(await forOneServer(`${query}\n${body}`), parameters));
    const fault = faults.shift();
    if (fault === "lose-part") lostTokens.add(parameters.get("insert_deduplication_token"));
    if (fault === "arrive-late") await sleep(LATE_MS, reply.destroy());
    if (fault !== "lose-request") await insert(inserting, body, parameters);
    return fault ? reply.destroy() : reply.end();
  }

  const server = http.createServer({ keepAliveTimeout: 30_000, maxHeaderSize: 2 ** 20 }, (request, reply) => {
    answer(request, reply).catch((error: Error) => refuse(reply, 500, error.message));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server.on("close", () => keeper.close());
}
