// Runs every test that needs ClickHouse. They share one: that of TEST_CLICKHOUSE_URL, or else chdb.
import { startTestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { ensureChromium } from "./support/chromium.js";
import { runTool } from "./support/run.js";

// Tests make their own databases: they must never reach the one that this shell is set up to serve.
delete process.env.DATABASE_URL;

ensureChromium();
const shared = process.env.TEST_CLICKHOUSE_URL ? null : await startTestClickHouse();
if (shared) process.env.TEST_CLICKHOUSE_URL = shared.url;

runTool("vitest", ["run", "--project", "clickhouse*"]);
runTool("@playwright/test", ["test", "--project", "clickhouse"], { bin: "playwright" });
await shared?.stop();
