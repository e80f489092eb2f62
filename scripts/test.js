import "./check.js";

const { ensureBuilt } = await import("./support/ensure-built.js");
const { ensureChromium } = await import("./support/chromium.js");
const { runTool } = await import("./support/run.js");

ensureChromium();
runTool("vitest", ["run", "--project", "db*"]);
await ensureBuilt();
runTool("@playwright/test", ["test", "--project", "default"], { bin: "playwright" });
