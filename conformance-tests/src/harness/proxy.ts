import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Rig } from "./rig.ts";

const LOOPBACK = "127.0.0.1";

/** Puts a TCP proxy before the adapters that the rig opens from now on. It knows no protocol: a reply is one read. */
export async function interposeProxy(rig: Rig) {
  const url = new URL(rig.url as string);
  const target = { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port), noDelay: true };
  const sockets = new Set<Socket>();
  let repliesToPass = Number.POSITIVE_INFINITY;
  let cuts = 0;

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect(target);
    client.pipe(upstream);
    upstream.on("data", (reply) => {
      if (repliesToPass-- > 0) return void client.write(reply);
      repliesToPass = Number.POSITIVE_INFINITY;
      cuts++;
      client.destroy();
    });
    client.on("close", () => upstream.destroy());
    upstream.on("close", () => client.destroySoon());
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      // "close" follows every error.
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    }
  });
  await once(server.listen(0, LOOPBACK), "listening");
  rig.defer(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  url.host = `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  rig.url = url.href;

  return {
    /** During `action`, passes so many replies and ends the connection of the next. Says whether it came to that. */
    async cutsDuring(passed: number, action: () => Promise<unknown>): Promise<boolean> {
      const before = cuts;
      repliesToPass = passed;
      try {
        await action();
      } finally {
        repliesToPass = Number.POSITIVE_INFINITY;
      }
      return cuts > before;
    },
  };
}
