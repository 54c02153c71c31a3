import type { LogLevel } from "../app/logger.ts";
import type { Pool } from "../work/pool.ts";

/** A child's watchdog thread has a socket of its own to the supervisor, since a thread cannot use `process.send`. */
export const WATCHDOG_FD = 4;
/** The variable that holds a child's `Brief`. */
export const BRIEF = "JOBWRIGHT_WORKER";

export interface Launch {
  readonly config: string | undefined;
  /** Where the command was started. The config may have left that folder since. */
  readonly cwd: string;
  readonly logLevel: LogLevel;
}

export interface Brief extends Launch {
  readonly pool: Pool;
  readonly isSolo: boolean;
}

export interface Suspect {
  readonly id: string;
  readonly stamp: string;
}

/** From the supervisor. One that has a `ticket` is answered. */
export type Order =
  | { type: "quiet" }
  | { type: "resume" }
  | { type: "resize"; concurrency: number }
  | { type: "stop"; timeout: number }
  | { type: "isolated"; suspect: Suspect }
  | (Question & { ticket: number });

export type Question = { type: "ping" } | { type: "report" } | { type: "drain" } | { type: "adopt"; suspect: Suspect };

/** From a child. */
export type News =
  | { type: "ready" | "busy" }
  /** It is dying, and not by the doing of the job that it holds. */
  | { type: "excused" }
  | { type: "stopped"; hasLeftNothing: boolean }
  | { type: "beat"; key: string; canClaim: boolean }
  /** By an operator. */
  | { type: "resized"; concurrency: number }
  | { type: "dismissed" }
  | { type: "retiring"; running: number }
  | { type: "isolate"; suspect: Suspect }
  | { type: "answer"; ticket: number; value: boolean }
  | { type: "failed"; message: string };

/** From its watchdog, as lines of JSON. */
export type Alarm = { type: "late"; key: string } | { type: "overdue"; ids: string[]; isCertain: boolean };

/** Jobs and their libraries can call `process.send` too, so ours are wrapped. */
export interface Envelope<T> {
  readonly jobwright?: T;
}
