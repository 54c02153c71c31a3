import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { HOST } from "./kinds/kind.ts";

/** Below the range of outgoing connections, any of which could take the port while its server is down. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 32_768);
  const probe = createServer().listen(port, HOST);
  try {
    await once(probe, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(probe.close(), "close");
  return port;
}
