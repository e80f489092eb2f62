import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "@/lib/rows/clickhouse/testing/front";
import type { TestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import type { Site } from "../site";
import { until } from "../until";
import type { Send } from "./tap";

/** An insert that a server has sent, and that has yet to be passed on. */
export interface Scene {
  clickHouse: TestClickHouse;
  sender: Site;
  send: Send;
  /** How long an insert lately took. */
  usualMs: number;
  random(): number;
  /** Whether the other server has sent the same batch since. */
  isSentByOther(): boolean;
}

interface FaultKind {
  /** One fault at a time aims at ClickHouse, and one at the servers. */
  target: "clickhouse" | "server";
  /** Of every 20 faults. */
  share: number;
  /** Sends the insert, mends what it broke, and says whether the fault is known to have struck. */
  strike(scene: Scene): Promise<boolean>;
}

/** Some stalls outlast the 7 seconds after which a server gives a request up. */
const STALLS_MS = [500, 1000, 2000, 3500, 8000];
const TAKEOVER_MS = 15_000;

/** Sends the insert, and waits for a moment within it. Null if it was over by then. */
async function midInsert({ send, random, usualMs }: Scene): Promise<{ replied: Promise<boolean> } | null> {
  const replied = send();
  return Promise.race([replied.then(() => null), sleep(random() * usualMs, { replied })]);
}

const ofFront = (fault: Fault): FaultKind => ({
  target: "clickhouse",
  share: 3,
  async strike({ clickHouse, send }) {
    await clickHouse.fail(fault);
    const hasReplied = await send();
    return !hasReplied && (await clickHouse.fail()) === 0;
  },
});

async function killClickHouse(scene: Scene): Promise<boolean> {
  const insert = await midInsert(scene);
  if (!insert) return false;
  await scene.clickHouse.kill();
  await scene.clickHouse.start();
  return !(await insert.replied);
}

async function stallClickHouse(scene: Scene): Promise<boolean> {
  const insert = await midInsert(scene);
  if (!insert) return false;
  scene.clickHouse.pause();
  const stallMs = STALLS_MS[Math.floor(scene.random() * STALLS_MS.length)];
  const isHeld = await Promise.race([insert.replied.then(() => false), sleep(stallMs, true)]);
  scene.clickHouse.resume();
  return isHeld;
}

async function killServer(scene: Scene): Promise<boolean> {
  const { id } = scene.sender.webServer();
  if (!(await midInsert(scene))) return false;
  process.kill(id, "SIGKILL");
  await scene.sender.restart();
  return true;
}

/** Half the time the stalled server's copy arrives first, and half the time only after the other's. */
async function stallServer({ sender, send, random, isSentByOther }: Scene): Promise<boolean> {
  const { id } = sender.webServer();
  const isHeldBack = random() < 0.5;
  const deadline = Date.now() + TAKEOVER_MS;
  const resume = (): void => void process.kill(id, "SIGCONT");
  process.kill(id, "SIGSTOP");
  // A stopped process would not notice that its launcher has gone.
  process.prependListener("exit", resume);
  try {
    if (!isHeldBack) void send();
    await until("the other server takes over", () => isSentByOther() || Date.now() > deadline, 10);
    await sleep(random() * 600);
    if (isHeldBack) void send();
    return isSentByOther();
  } finally {
    process.off("exit", resume);
    resume();
  }
}

export const FAULT_KINDS = {
  "reply lost": ofFront("lose-reply"),
  "request lost": ofFront("lose-request"),
  "insert arrived late": ofFront("arrive-late"),
  "token kept and rows lost": ofFront("lose-part"),
  "ClickHouse killed": { target: "clickhouse", share: 2, strike: killClickHouse },
  "ClickHouse stalled": { target: "clickhouse", share: 2, strike: stallClickHouse },
  "server killed": { target: "server", share: 1, strike: killServer },
  "server stalled, and two shipped one batch": { target: "server", share: 3, strike: stallServer },
} satisfies Record<string, FaultKind>;

export type FaultName = keyof typeof FAULT_KINDS;
