import type { Socket } from "node:net";
import { clearInterval, clearTimeout, setInterval, setTimeout } from "node:timers";
import { BackendError } from "@jobwright/core/adapter";
import type { ChannelModel } from "amqplib";
import { connect, explain, ignore, LONGEST_SILENCE } from "./connect.ts";
import type { Address } from "./url.ts";

/** amqplib has no public way to drop a connection, or to let the process end while one is open. */
interface Internals {
  readonly stream: Socket;
  readonly heartbeater: { readonly sendTimer: NodeJS.Timeout; readonly recvTimer: NodeJS.Timeout } | null;
}

interface Call {
  seconds: number;
  reject(error: Error): void;
}

const LONGEST_GOODBYE = 1000;

/** One connection, opened on demand and again after it is lost. It keeps the process alive only during a call. */
export class Link {
  /** Whether the broker has stopped reading from it because of an alarm. */
  isBlocked = false;
  readonly #address: Address;
  readonly #closing = new AbortController();
  readonly #calls = new Set<Call>();
  #model: Promise<ChannelModel> | undefined;
  #socket: Socket | undefined;
  #clock: NodeJS.Timeout | undefined;

  constructor(address: Address) {
    this.#address = address;
  }

  /** Always ends. A connection that leaves a call unanswered is dropped. */
  call<T>(work: (model: ChannelModel) => Promise<T> | T): Promise<T> {
    if (this.#closing.signal.aborted) return Promise.reject(new BackendError("the adapter has been closed"));
    return new Promise<T>((resolve, reject) => {
      const call = { seconds: 0, reject };
      this.#calls.add(call);
      this.#clock ??= setInterval(this.#tick, 1000);
      this.#clock.ref();
      this.#model ??= this.#open();
      this.#model.then(work).then(
        (result) => {
          this.#end(call);
          resolve(result);
        },
        (error) => {
          this.#end(call);
          reject(explain(error));
        },
      );
    });
  }

  /** `last` may finish what is under way, if the broker answers soon. */
  async close(last?: () => Promise<unknown>): Promise<void> {
    if (this.#socket) {
      const model = this.#model;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, LONGEST_GOODBYE);
        Promise.resolve(last?.())
          .then(async () => (await model)?.close())
          .catch(ignore)
          .finally(() => resolve(clearTimeout(timer)));
      });
    }
    this.#closing.abort();
    clearInterval(this.#clock);
    for (const call of this.#calls) call.reject(new BackendError("the adapter has been closed"));
  }

  #end(call: Call): void {
    this.#calls.delete(call);
    if (this.#calls.size === 0) this.#clock?.unref();
  }

  /** Counts ticks and not time, so that a blocked event loop is not taken for a silent broker. */
  readonly #tick = (): void => {
    for (const call of this.#calls) {
      if (++call.seconds <= LONGEST_SILENCE) continue;
      const error = new BackendError(
        this.isBlocked ? "RabbitMQ has a memory or disk alarm" : "RabbitMQ did not answer in time",
      );
      this.#end(call);
      call.reject(error);
      // A new connection would be blocked too, and would send the same messages again.
      if (!this.isBlocked) this.#socket?.destroy(error);
    }
    if (this.#calls.size > 0) return;
    clearInterval(this.#clock);
    this.#clock = undefined;
  };

  async #open(): Promise<ChannelModel> {
    const model = await connect(this.#address, this.#closing.signal).catch((error) => {
      this.#model = undefined;
      throw error;
    });
    const { stream, heartbeater } = model.connection as unknown as Internals;
    for (const handle of [stream, heartbeater?.sendTimer, heartbeater?.recvTimer]) handle?.unref();
    this.#socket = stream;
    model.on("blocked", () => {
      this.isBlocked = true;
    });
    model.on("unblocked", () => {
      this.isBlocked = false;
    });
    model.once("close", () => {
      this.#model = this.#socket = undefined;
      this.isBlocked = false;
      // amqplib only ends its own half, which a silent broker never answers.
      stream.destroySoon();
    });
    return model;
  }
}
