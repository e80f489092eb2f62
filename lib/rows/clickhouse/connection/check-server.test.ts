import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { text } from "node:stream/consumers";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { SetupError } from "@/lib/base/setup-error";
import { freePort } from "@/lib/db/testing/free-port";
import { checkServer } from "./check-server";
import { closeClickHouse, selectNamed } from "./client";
import { MayPass } from "./explain-failure";
import { sql } from "@/lib/db/sql";

const PASSWORD = "hunter2-secret";

afterEach(async () => {
  vi.unstubAllEnvs();
  await closeClickHouse();
});

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

const replying = (answer) =>
  http.createServer(async (request, reply) => {
    const [status, body] = answer(request, decodeURIComponent(request.url) + (await text(request)));
    reply.writeHead(status, { connection: "close" }).end(body);
  });

const exception = (code, type, message) => [
  500,
  `Code: ${code}. DB::Exception: ${message}. (${type}) (version 26.3.1.1)`,
];

const clickHouse = (first, other = () => [200, "1\n"]) =>
  replying((_, asked) => (asked.includes("version()") ? [200, `${first.join("\t")}\n`] : other(asked)));

function pointAt(port, { scheme = "http", rest = "" } = {}) {
  vi.stubEnv("TOKENSCOPE_CLICKHOUSE_URL", `${scheme}://ada:${PASSWORD}@127.0.0.1:${port}/calls${rest}`);
}

function selfSigned() {
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -keyout -";
  const pem = execFileSync("openssl", words.split(" "), { stdio: "pipe" });
  return https.createServer({ key: pem, cert: pem });
}

const NATIVE =
  "HTTP/1.0 400 Bad Request\r\n\r\nPort 9000 is for clickhouse-client program\r\nYou must use port 8123 for HTTP.\r\n";
const raw = (bytes) => net.createServer((socket) => socket.once("data", () => socket.end(bytes)));
const SOUND = ["26.3.1.896", 0, 1, 0];

// prettier-ignore
const CAUSES = [
  ["nothing there", null, {}, /^Nothing listens at 127/, true],
  ["a web server", () => replying(() => [200, "<html>Welcome</html>"]), {}, /is not ClickHouse/, true],
  ["one that repeats the password", () => replying(({ headers }) => [404, atob(headers.authorization.slice(6))]), {}, /is not ClickHouse/, true],
  ["another protocol", () => raw("SSH-2.0-OpenSSH\r\n"), {}, /is not ClickHouse/, true],
  ["the native port", () => raw(NATIVE), {}, /native port/, false],
  ["https to a plain port", () => clickHouse(SOUND), { scheme: "https" }, /does not speak TLS/, true],
  ["http to a TLS port", selfSigned, {}, /use https:\/\//, true],
  ["an unknown certificate", selfSigned, { scheme: "https" }, /not trusted.*NODE_EXTRA_CA_CERTS/, true],
  ["a wrong password", () => replying(() => exception(516, "AUTHENTICATION_FAILED", "ada: Authentication failed")), {}, /refused the user ada or its password/, false],
  ["an old version", () => clickHouse(["25.12.4.35", 0, 1, 0]), {}, /is 25\.12\.4\.35: upgrade it to 26\.3/, false],
  ["readonly = 1", () => replying(() => exception(164, "READONLY", "Cannot modify 'max_query_size' setting in readonly mode")), {}, /read-only profile/, false],
  ["readonly = 2", () => clickHouse(["26.3.1.896", 2, 1, 0]), {}, /read-only profile/, false],
  ["allow_ddl = 0", () => clickHouse(["26.3.1.896", 0, 0, 0]), {}, /read-only profile/, false],
  ["a constraint", () => clickHouse(SOUND, () => exception(452, "SETTING_CONSTRAINT_VIOLATION", "Setting async_insert should not be changed")), {}, /async_insert should not be changed\): lift/, false],
  ["a busy server", () => replying(() => exception(202, "TOO_MANY_SIMULTANEOUS_QUERIES", "Too many")), {}, /TOO_MANY_SIMULTANEOUS_QUERIES/, true],
  ["a cluster on Cloud", () => clickHouse(["26.4.1.1", 0, 1, 1]), { rest: "?cluster=default" }, /leave \?cluster out/, false],
];

test.each(CAUSES)("%s is named, without the password", async (_, make, address, cause, mayPass) => {
  pointAt(make ? await listen(make()) : await freePort(), address);
  const error = await checkServer().catch((error) => error);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(cause);
  expect(error.message).not.toMatch(new RegExp(`\n|${PASSWORD}`));
  expect(error instanceof MayPass).toBe(mayPass);
});

test.each(["26.3.1.896", "26.10.1.1", "27.1.1.1"])("version %s will do", async (version) => {
  pointAt(await listen(clickHouse([version, 0, 1, 0])));
  await expect(checkServer()).resolves.toBeUndefined();
});

test("a read waits for a replica that has yet to fetch the last batch", async () => {
  const lagging = exception(289, "REPLICA_IS_NOT_IN_QUORUM", "Replica doesn't have part 20000_1_1_0");
  const replies = [lagging, lagging, [200, '{"data":[{"n":1}]}']];
  pointAt(await listen(replying(() => replies.shift())));
  expect(await selectNamed(sql`SELECT 1 AS n`)).toEqual([{ n: 1 }]);
});
