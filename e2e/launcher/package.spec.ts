import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { freePort } from "@/lib/db/testing/free-port";
import { startProvider } from "@/sdk/testing/mock-provider";
import { succeed } from "../backup/command";
import { postRows } from "../support/post-rows";
import { expect, row, test } from "./fixtures";

test("from the tarball, npx tokenscope serves rows, pages and assets, proxies a call, backs up, and stops with npx", async ({
  start,
  scratch,
}) => {
  test.slow();
  const [{ filename }] = JSON.parse(
    execFileSync("npm", ["pack", "--json", "--pack-destination", scratch], { encoding: "utf8", maxBuffer: Infinity }),
  );
  execFileSync("tar", ["-xzf", filename], { cwd: scratch });
  // Linking the declared dependencies stands in for installing them, which would need the network.
  const manifest = JSON.parse(fs.readFileSync(path.join(scratch, "package/package.json"), "utf8"));
  for (const name of Object.keys(manifest.dependencies)) {
    const link = path.join(scratch, "node_modules", name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.resolve("node_modules", name), link);
  }

  fs.mkdirSync(path.join(scratch, "node_modules/.bin"));
  fs.symlinkSync(
    path.join(scratch, "package", manifest.bin.tokenscope),
    path.join(scratch, "node_modules/.bin/tokenscope"),
  );

  const packed = { command: ["npx", "--offline", "--no", "tokenscope"], cwd: scratch };
  const { url, child, closed, dataDir } = await start(packed);
  expect(await postRows(url, [row("packed")])).toMatchObject({ accepted: 1 });
  const page = await fetch(url);
  expect(page.status).toBe(200);
  const [stylesheet] = /\/_next\/static\/[^"]+\.css/.exec(await page.text())!;
  expect((await fetch(url + stylesheet)).status).toBe(200);

  const env = { TOKENSCOPE_DATA_DIR: dataDir };
  const [provider, port] = [await startProvider(), String(await freePort())];
  const flags = ["--port", port, "--url", url, "--no-default-upstreams", "--upstream", `openai=${provider.url}`];
  const options = { cwd: scratch, env: { ...process.env, ...env } };
  const proxy = spawn("npx", ["--offline", "--no", "tokenscope", "proxy", ...flags], options);
  try {
    const chat = { method: "POST", body: '{"model":"through-the-proxy"}' };
    await expect(() => fetch(`http://127.0.0.1:${port}/openai/v1/chat/completions`, chat)).toPass();
    await expect.poll(async () => (await fetch(`${url}/api/v1/traces`)).text()).toContain("through-the-proxy");
  } finally {
    proxy.kill();
    await Promise.all([once(proxy, "close"), provider.close()]);
  }

  await succeed(["backup", "packed.backup"], env, packed);
  expect(await succeed(["restore", "packed.backup", "--check"], env, packed)).toContain("is whole");

  child.kill("SIGTERM");
  await closed;
  await expect(fetch(url)).rejects.toThrow();
});
