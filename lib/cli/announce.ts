import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "@/lib/base/setup-error";
import type { Home } from "@/lib/rows/home";
import type { ReplyOf } from "@/lib/server/routes";
import { callServer, type ServerReply } from "./call-server";
import { leaveContact } from "./people/contact";
import type { Settings } from "./settings";
import { welcome } from "./welcome";

const POLL_MS = 100;
const PATIENCE_MS = 120_000;

async function waitFor(settings: Settings, route: string): Promise<ServerReply> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const reply = await callServer(settings, "GET", route).catch(() => undefined);
    if (reply?.status === 200) return reply;
    if (Date.now() > deadline) {
      throw new SetupError(`The web server is not healthy (${reply?.status ?? "no answer"}): see its output above.`);
    }
    await sleep(reply ? 10 * POLL_MS : POLL_MS);
  }
}

async function askForSetupToken(settings: Settings): Promise<string | null> {
  const { body } = await waitFor(settings, "/api/v1/setup");
  return (JSON.parse(body) as ReplyOf<"GET /api/v1/setup">).setup_token;
}

async function loadDemo(settings: Settings): Promise<void> {
  console.log("Loading demo data...");
  const { status, body } = await callServer(settings, "POST", "/api/v1/demo");
  if (status >= 300) throw new SetupError(`The demo data did not load (${status}): ${body.slice(0, 300)}`);
  const { accepted, duplicates } = JSON.parse(body) as ReplyOf<"POST /api/v1/demo">;
  console.log(`Demo data is loaded: ${accepted} new rows, ${duplicates} already there.`);
}

/** Waits for the server, says how to use it, and loads the demo if asked. */
export async function announce(settings: Settings, home: Home | null): Promise<void> {
  if (!settings.databaseUrl) leaveContact(settings);
  await waitFor(settings, "/api/health");
  console.log(welcome(settings, await askForSetupToken(settings), home));
  if (settings.demo) await loadDemo(settings);
}
