import { clearTimeout, setTimeout } from "node:timers";
import type { Redis } from "ioredis";
import { LONGEST_SILENCE } from "./clients.ts";

// Both in milliseconds.
const RECONNECT_DELAY = 500;
/** Nothing else would show that a listening connection has gone silent. */
const CHECK_INTERVAL = 30_000;

/** Listens to one channel, on a connection of its own that it replaces whenever it fails. */
export class Subscription {
  readonly #open: () => Promise<Redis>;
  readonly #channel: string;
  /** Called without a message when some may have been missed. */
  readonly #hear: (message?: string) => void;
  #client: Redis | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(open: () => Promise<Redis>, channel: string, hear: (message?: string) => void) {
    this.#open = open;
    this.#channel = channel;
    this.#hear = hear;
    void this.#connect();
  }

  close(): void {
    this.#isClosed = true;
    this.#disconnect();
  }

  async #connect(): Promise<void> {
    // Whatever is wrong with the server, the exchanges report it.
    const client = await this.#open().catch(() => undefined);
    if (this.#isClosed) return;
    if (!client) return this.#after(RECONNECT_DELAY, () => this.#connect());
    this.#client = client;
    const startOver = () => {
      if (this.#client !== client) return;
      this.#disconnect();
      this.#after(RECONNECT_DELAY, () => this.#connect());
    };
    const subscribe = async () => {
      this.#after(LONGEST_SILENCE, startOver);
      try {
        if (client.status === "wait") await client.connect();
        await client.subscribe(this.#channel);
      } catch (error) {
        // Without the right to the channel, asking often would only fill the server's ACL log.
        if (!String(error).includes("NOPERM")) startOver();
      }
      if (this.#client === client) this.#after(CHECK_INTERVAL, subscribe);
    };
    client.on("end", startOver).on("message", (_, message) => this.#hear(message));
    await subscribe();
    if (this.#client === client) this.#hear();
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms).unref();
  }

  #disconnect(): void {
    clearTimeout(this.#timer);
    this.#client?.disconnect();
    this.#client = undefined;
  }
}
