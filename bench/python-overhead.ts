// What the Python package adds to the openai client's streams, beside OpenTelemetry's instrumentation of that client.
// Usage: npm run bench:python -- [--rounds 500] [--tokens 100] [--gap-ms 0]
// TEST_PYTHON needs openai, opentelemetry-sdk, opentelemetry-exporter-otlp-proto-http and, for the target,
// opentelemetry-instrumentation-openai-v2.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import { parseArgs } from "node:util";
import { MACHINE, compare, milliseconds, printReport, progress, record, rounded } from "./report";
import type { Addresses } from "./sdk-servers";
import { median } from "./timing";

type Recorder = "tokenscope" | "peer";
type Clock = "wall" | "cpu";

interface Times {
  versions: string;
  /** Null where a stand-in took the instrumentation's place. */
  peer: string | null;
  delivered: number;
  calls: Array<Record<Recorder | "bare" | "control", Record<Clock, number>>>;
  deliveries: Array<Record<Recorder, number>>;
}

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "500" },
    tokens: { type: "string", default: "100" },
    "gap-ms": { type: "string", default: "0" },
  },
});
const [rounds, tokens, gapMs] = [Number(values.rounds), Number(values.tokens), Number(values["gap-ms"])];
if (!(Number.isInteger(rounds) && rounds >= 50 && tokens >= 1 && gapMs >= 0)) {
  throw new Error("Give --rounds of 50 or more, --tokens of 1 or more, and --gap-ms of 0 or more.");
}

const plans = { paced: { tokens, gapMs }, unpaced: {} };
const servers = fork(new URL("sdk-servers.ts", import.meta.url), [JSON.stringify(plans)]);
const [{ paced, collector }] = (await once(servers, "message")) as [Addresses];
progress(`Timing ${rounds} rounds of streams`);
const output = execFileSync(
  process.env.TEST_PYTHON ?? "python3",
  ["bench/python_overhead.py", `${paced}/v1`, collector, String(rounds)],
  { env: { ...process.env, PYTHONPATH: "sdk/python/src" }, encoding: "utf8", maxBuffer: Infinity },
);
servers.disconnect();
const { versions, peer, delivered, calls, deliveries } = JSON.parse(output) as Times;
if (delivered < rounds)
  throw new Error(`Only ${delivered} calls were recorded, so the figures do not show the package.`);

const added = (side: Recorder | "control", clock: Clock): number =>
  median(calls.map((call) => call[side][clock] - call.bare[clock]));
const delivery = (side: Recorder): number => median(deliveries.map((one) => one[side]));

function recordBoth(work: string, figure: (side: Recorder) => number, hasTarget = false): void {
  const [ours, theirs] = [milliseconds(figure("tokenscope")), milliseconds(figure("peer"))];
  compare(work, ours, peer ?? "a bare OpenTelemetry span", theirs, hasTarget && peer ? { atMost: 0.5 } : undefined);
}

const bare = median(calls.map((call) => call.bare.wall));
record(["A second bare client, as control", `${rounded(added("control", "wall"))} ms`, `a call: ${rounded(bare)} ms`]);
recordBoth("Time added to a call", (side) => added(side, "wall"), true);
recordBoth("CPU added to the caller's thread", (side) => added(side, "cpu"));
recordBoth("CPU to deliver a call's record", delivery);
printReport(
  `${rounds} rounds of four clients in random order, ${tokens} tokens ${gapMs} ms apart. ` +
    `${versions}; ${MACHINE}; load ${os.loadavg()[0]!.toFixed(1)}.` +
    (peer ? "" : " opentelemetry-instrumentation-openai-v2 is not installed, so the target was not measured."),
);
