import fs from "node:fs";

const POLL_MS = 500;
const OWN_SCRIPT = /^(node scripts\/(start|dev)\.js|.* scripts\/clickhouse-test\.js|["']?tokenscope["']?)$/;

/**
 * npm runs a script through a shell, which outlives a killed npm. Only Linux lets us see past it.
 * @type {() => string}
 */
function lineage() {
  try {
    const [, name, parent] = /\((.*)\) \S (\d+)/.exec(fs.readFileSync(`/proc/${process.ppid}/stat`, "utf8")) ?? [];
    return name === "sh" ? `${process.ppid} ${parent}` : `${process.ppid}`;
  } catch {
    return `${process.ppid}`;
  }
}

/**
 * Stops this process once the npm that started it is gone, since npm's shell does not always pass a signal on.
 * @type {() => void}
 */
export function stopWithNpm() {
  if (!OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? "")) return;
  const atStart = lineage();
  setInterval(() => lineage() === atStart || process.kill(process.pid, "SIGTERM"), POLL_MS).unref();
}
