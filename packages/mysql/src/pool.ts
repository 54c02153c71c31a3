import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createPool, type Pool, type PoolConnection, type PoolOptions } from "mysql2";
import { inTime } from "./patience.ts";
import type { Server } from "./url.ts";

export interface Connections {
  /** Whether settings may stay on a connection. */
  readonly isOwn: boolean;
  /** Whether several statements may be sent as one. */
  readonly sharesTrips: boolean;
  acquire(): Promise<PoolConnection>;
  /** Others to the same server, which the caller closes. */
  twin(): Connections;
  close(): Promise<void>;
}

const GOODBYE = 1000;

const ignore = () => {};
const socketOf = (connection: PoolConnection) => (connection as unknown as { stream: Socket }).stream;

export function lentPool(pool: Pool): Connections {
  const { connectionConfig } = pool.config as { connectionConfig?: PoolOptions };
  return {
    isOwn: false,
    sharesTrips: connectionConfig?.multipleStatements === true,
    acquire: () => acquire(pool),
    twin() {
      const other = new (pool.constructor as new (options: object) => Pool)({ config: pool.config });
      return { ...lentPool(other), close: async () => other.end(ignore) };
    },
    close: async () => {},
  };
}

export function ownPool({ options, mayDropTls }: Server): Connections {
  const sockets = new Set<Socket>();
  const open = (overrides?: PoolOptions) =>
    createPool({ ...options, ...overrides, multipleStatements: true, trace: false, flags: ["-LOCAL_FILES"] }).on(
      "connection",
      (connection) => {
        const socket = socketOf(connection.on("error", ignore));
        sockets.add(socket.unref().once("close", () => sockets.delete(socket)));
      },
    );
  const first = open();
  const plain = mayDropTls ? open({ ssl: undefined as never }) : undefined;
  let pool = first;
  return {
    isOwn: true,
    sharesTrips: true,
    async acquire() {
      try {
        return await acquire(pool);
      } catch (error) {
        const lacksTls = (error as { code?: string }).code === "HANDSHAKE_NO_SSL_SUPPORT";
        // The next server at this address may have TLS.
        pool = plain && lacksTls ? plain : first;
        if (pool === first) throw error;
        return acquire(pool);
      }
    },
    twin: () => ownPool({ options, mayDropTls }),
    async close() {
      const closed = Promise.allSettled([...sockets].map((socket) => once(socket.ref(), "close")));
      first.end(ignore);
      plain?.end(ignore);
      await Promise.race([closed, sleep(GOODBYE, undefined, { ref: false })]);
      for (const socket of sockets) socket.destroy();
    },
  };
}

async function acquire(pool: Pool): Promise<PoolConnection> {
  const arrival = new Promise<PoolConnection>((resolve, reject) => {
    pool.getConnection((error, connection) => (error ? reject(error) : resolve(connection.on("error", ignore))));
  });
  try {
    return await inTime(arrival);
  } catch (error) {
    arrival.then(release, ignore);
    throw error;
  }
}

export function release(connection: PoolConnection): void {
  connection.off("error", ignore).release();
}

/** The server then rolls back, and frees every lock. */
export function discard(connection: PoolConnection): void {
  connection.destroy();
  // The driver only half-closes the socket, which a silent server would leave open.
  socketOf(connection).destroy();
}
