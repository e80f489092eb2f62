import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startTestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { run, succeed } from "../backup/command";
import { expect, test } from "../launcher/fixtures";
import { launch } from "../support/launch";
import { postRows } from "../support/post-rows";

const MARCH = { from: "2025-03-01T00:00:00Z", to: "2025-03-04T00:00:00Z" };
const OLD_ROWS = 6000;

const oldRows = Array.from({ length: OLD_ROWS }, (_, n) => ({
  id: `old-${n}`,
  timestamp: Date.parse(MARCH.from) + n * 40_000,
  ...{ provider: "openai", model: "gpt-4o-mini", tenant: `t${n % 3}`, status: n % 50 ? "ok" : "error" },
  ...{ input_tokens: 100 + n, output_tokens: n % 90, duration_ms: 500 + n / 8, metadata: { n } },
}));

const query = (url: string, asked: object) =>
  fetch(`${url}/api/v1/query`, { method: "POST", body: JSON.stringify(asked) });

async function exportAndFigures(url: string) {
  const exported = await fetch(`${url}/api/v1/traces?format=ndjson&${new URLSearchParams(MARCH)}`);
  const metrics = ["requests", "errors", "input_tokens", "cost_usd", "duration_ms_p95"];
  const figures = await query(url, { ...MARCH, interval: "1d", group_by: ["tenant"], metrics });
  expect([exported.status, figures.status]).toEqual([200, 200]);
  return { lines: (await exported.text()).trim().split("\n"), figures: (await figures.json()).rows };
}

test("moves beside a server that takes posts, through a kill, and back while it is stopped", async ({
  start,
  scratch,
}) => {
  test.slow();
  const own = process.env.TEST_CLICKHOUSE_URL ? null : await startTestClickHouse();
  const plain = { TOKENSCOPE_DATA_DIR: path.join(scratch, "data") };
  const env = { ...plain, TOKENSCOPE_CLICKHOUSE_URL: own?.url ?? process.env.TEST_CLICKHOUSE_URL! };
  const from = new Date().toISOString();
  let [posted, isPosting] = [0, true];

  async function expectEverything(url: string, before: Awaited<ReturnType<typeof exportAndFigures>>) {
    const { lines, figures } = await exportAndFigures(url);
    expect([figures, lines.length]).toEqual([before.figures, OLD_ROWS]);
    expect(lines.find((line, at) => line !== before.lines[at])).toBeUndefined();
    const live = await query(url, { from, metrics: ["requests"] });
    expect((await live.json()).rows).toEqual([{ requests: posted }]);
    expect(await postRows(url, [oldRows[0], { id: "live-0", model: "m" }])).toMatchObject({ duplicates: 2 });
  }

  try {
    const unaware = await start({ env: plain });
    await postRows(unaware.url, oldRows);
    const before = await exportAndFigures(unaware.url);
    expect(before.lines).toHaveLength(OLD_ROWS);
    expect(await run(["move", "--to", "clickhouse"], plain)).toEqual({
      code: 1,
      output: expect.stringMatching(/^TOKENSCOPE_CLICKHOUSE_URL is not set.*\n$/),
    });

    const posting = (async () => {
      for (; isPosting; await sleep(100)) await postRows(unaware.url, [{ id: `live-${posted++}`, model: "m" }]);
    })();
    const killed = await launch({ args: ["move", "--to", "clickhouse"], env });
    await killed.printed("Copied ");
    killed.child.kill("SIGKILL");
    await killed.closed;
    const output = await succeed(["move", "--to", "clickhouse"], env);
    expect(output).toMatch(/^Copied 6,\d+ of[^]*Moved 6,\d+ rows to ClickHouse/);
    const postedByThen = posted;
    await expect.poll(() => posted).toBeGreaterThan(postedByThen + 1);
    isPosting = false;
    await posting;
    const refused = await query(unaware.url, { from, metrics: ["requests"] });
    expect([refused.status, await refused.text()]).toEqual([503, expect.stringContaining("TOKENSCOPE_CLICKHOUSE_URL")]);
    await unaware.dispose();

    const aware = await start({ env });
    await expectEverything(aware.url, before);
    expect(await succeed(["move", "--to", "clickhouse"], env)).toContain("already in ClickHouse");
    await aware.dispose();

    expect(await succeed(["move", "--to", "postgres"], env)).toContain("rows to Postgres");
    await expectEverything((await start({ env: plain })).url, before);
  } finally {
    isPosting = false;
    await own?.stop();
  }
});
