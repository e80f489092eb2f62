import { setTimeout as sleep } from "node:timers/promises";
import { tryLockFolder } from "../../lib/base/folder-lock.js";
import { SDK_TOOLS, bundleSdk } from "./bundle-sdk.js";
import { isFresh, remakeIfStale } from "./freshness.js";
import { generatePrismaClient } from "./generate-prisma-client.js";
import { install, isInstalled, withPackages } from "./install.js";
import { ROOT, inRoot } from "./root.js";

const BUILD_SOURCES = [
  ...["app", "components", "lib", "prisma", "public", "scripts", "sdk/src", "instrumentation.ts", "proxy.ts"],
  ...["next.config.ts", "postcss.config.js", "tsconfig.json", "package.json", "package-lock.json"],
];
// The SDK bundles a few of the server's readers.
const SDK_SOURCES = ["sdk/src", "lib/base", "lib/trace", "scripts/support/bundle-sdk.js", "package-lock.json"];

/** @type {(work: () => Promise<void>) => Promise<void>} */
async function oneAtATime(work) {
  const folder = inRoot(".next-lock");
  let lock = await tryLockFolder(folder);
  if (!lock) console.error("Waiting for another install or build in this folder...");
  for (; !lock; lock = await tryLockFolder(folder)) await sleep(500);
  try {
    await work();
  } finally {
    lock.release();
  }
}

/** @type {() => Promise<void>} */
async function installAndGenerate() {
  if (!isInstalled()) install();
  await generatePrismaClient();
}

/** @type {() => Promise<void>} */
export const ensureInstalled = () => oneAtATime(installAndGenerate);

/**
 * Someone who wants the SDK `alone` need not install the dashboard's packages.
 * @type {(options?: { alone: boolean }) => Promise<void>}
 */
export async function ensureSdkBuilt({ alone } = { alone: false }) {
  if (isFresh("sdk/dist", SDK_SOURCES)) return;
  await oneAtATime(async () => {
    if (!alone && !isInstalled()) install();
    await remakeIfStale("sdk/dist", SDK_SOURCES, () =>
      isInstalled() ? bundleSdk(ROOT) : withPackages(SDK_TOOLS, bundleSdk),
    );
  });
}

/** @type {() => boolean} */
export const isBuilt = () => isFresh("dist", BUILD_SOURCES) && isInstalled({ forBuilding: false });

/** @type {() => Promise<void>} */
export async function ensureBuilt() {
  await ensureSdkBuilt();
  // A fresh build needs neither the build tools nor a writable checkout.
  if (isBuilt()) return;
  await oneAtATime(async () => {
    await installAndGenerate();
    await remakeIfStale("dist", BUILD_SOURCES, async () => (await import("./build-dist.js")).buildDist());
  });
}
