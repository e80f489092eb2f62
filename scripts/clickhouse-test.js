import "./support/require-node.js";

const { ensureInstalled } = await import("./support/ensure-built.js");
const { inRoot } = await import("./support/root.js");
const { stopWithNpm } = await import("./support/stop-with-npm.js");

stopWithNpm();
await ensureInstalled();
// In this process, so that a signal meant for ClickHouse reaches it.
(await import("tsx/esm/api")).register({ tsconfig: inRoot("tsconfig.json") });
await import(new URL("../lib/rows/clickhouse/testing/serve.ts", import.meta.url).href);
