import { once } from "node:events";
import net from "node:net";
import { SetupError } from "@/lib/base/setup-error";
import type { Settings } from "./settings";

type Address = Pick<Settings, "host" | "port">;

/** Node's own 511 makes some of a thousand connections that open at once wait a second. */
const BACKLOG = 4096;

/** Where this machine reaches the server. */
export function localUrl({ host, port }: Address): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${net.isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

/** `variables` says whether PORT and HOST are read too. */
export async function listen(server: net.Server, { host, port }: Address, { variables = true } = {}): Promise<void> {
  const [portSource, hostSource] = variables ? ["PORT or --port", "HOST or --host"] : ["--port", "--host"];
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") {
      throw new SetupError(
        `Port ${port} is already in use: stop what is using it, or choose another with ${portSource}.`,
      );
    }
    if (code === "EACCES") {
      throw new SetupError(`This user may not listen on port ${port}: choose one above 1023 with ${portSource}.`);
    }
    throw new SetupError(
      `Cannot listen on ${host} (${code}): set ${hostSource} to an address of this machine, such as 127.0.0.1.`,
    );
  }
}

export async function requireFreeAddress(address: Address): Promise<void> {
  const probe = net.createServer((socket) => socket.destroy());
  await listen(probe, address);
  await once(probe.close(), "close");
}
