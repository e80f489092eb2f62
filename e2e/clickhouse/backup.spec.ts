import fs from "node:fs";
import path from "node:path";
import { mergeTests } from "@playwright/test";
import { runSql } from "@/lib/db/testing/empty-database";
import { startTestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { run, succeed } from "../backup/command";
import { expect, test as launcherTest } from "../launcher/fixtures";
import { postRows } from "../support/post-rows";
import { test as postgresTest } from "../support/postgres";

const test = mergeTests(launcherTest, postgresTest);

const DAY = { from: "2025-03-01T00:00:00Z", to: "2025-03-02T00:00:00Z" };

const batch = (label: string) =>
  Array.from({ length: 500 }, (_, n) => ({ id: `${label}-${n}`, timestamp: DAY.from, model: "example" }));

test("from a running embedded database to a server, and back over the original", async ({
  start,
  scratch,
  postgres,
}) => {
  test.slow();
  const clickHouse = await startTestClickHouse();
  const tables = async () =>
    (await (await fetch(clickHouse.url, { method: "POST", body: "SHOW TABLES" })).text()).split("\n").filter(Boolean);
  const [first, second, failed] = ["first", "second", "failed"].map((name) => path.join(scratch, `${name}.backup`));
  const embedded = { TOKENSCOPE_CLICKHOUSE_URL: clickHouse.url, TOKENSCOPE_DATA_DIR: path.join(scratch, "data") };
  const onServer = { ...embedded, DATABASE_URL: postgres.url };

  try {
    const source = await start({ env: embedded });
    await postRows(source.url, batch("before"));
    await succeed(["backup", first], embedded);
    await postRows(source.url, batch("after"));
    await source.dispose();
    const [original] = await tables();

    expect(await succeed(["restore", first], onServer)).toContain("with 500 trace rows in ClickHouse");
    expect(await runSql(postgres.url, "SELECT FROM traces")).toEqual([]);
    await succeed(["backup", second], onServer);
    expect(await tables()).toHaveLength(2);

    expect(await run(["restore", second], embedded)).toEqual({ code: 1, output: expect.stringContaining("--replace") });
    await succeed(["backup", first], embedded);
    await succeed(["restore", second, "--replace"], embedded);
    expect(await tables()).toEqual(Array(2).fill(expect.not.stringContaining(original)));

    const restored = await start({ env: embedded });
    expect(await postRows(restored.url, batch("before"))).toMatchObject({ duplicates: 500 });
    const body = JSON.stringify({ ...DAY, metrics: ["requests"] });
    const totals = await fetch(`${restored.url}/api/v1/query`, { method: "POST", body });
    expect((await totals.json()).rows).toEqual([{ requests: 500 }]);

    const output = await succeed(["restore", first, "--replace"], { ...onServer, TOKENSCOPE_CLICKHOUSE_URL: "" });
    expect(output).toMatch(/with 1,000 trace rows, into[^]*was not dropped/);

    await clickHouse.kill();
    const refused = await run(["backup", failed], embedded);
    expect(refused).toEqual({
      code: 1,
      output: expect.stringMatching(/^The backup .*ClickHouse: .*ECONNREFUSED.*\n$/),
    });
    expect(fs.readdirSync(scratch).filter((name) => name.startsWith("failed"))).toEqual([]);
  } finally {
    await clickHouse.stop();
  }
});
