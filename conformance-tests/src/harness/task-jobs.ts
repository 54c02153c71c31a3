import { setTimeout as sleep } from "node:timers/promises";
import { Job, TimeoutError } from "@jobwright/core";
import type { Ledger } from "./ledger.ts";

export type Mishap = "die" | "freeze" | "freezeThenThrow";

/** A job's argument: its name in the ledger, and what it is to do. */
export interface Task {
  readonly id: string;
  /** Its key under a concurrency limit. */
  readonly key?: string;
  /** Waits at the gate that is named after its id. */
  readonly gated?: boolean;
  /** What it does if `signal` aborts while it waits there. By default it ignores that. */
  readonly onSignal?: "return" | "throw";
  readonly sleepMs?: number;
  /** Blocks the event loop, after its gate. */
  readonly blockMs?: number;
  /** How many of its executions throw. */
  readonly failures?: number;
  /** What it does to a child process that runs it, in place of waiting at its gate. */
  readonly mishap?: Mishap;
}

export const keyOf = ({ key = "key" }: Task) => key;

/** The job classes that cases and their child processes share. */
export function taskJobs(ledger: Ledger, suffer?: (mishap: Mishap) => Promise<void>) {
  class TaskJob extends Job {
    static jobName = "task";
    static {
      this.afterDiscard((job, error) => {
        ledger.write({ event: "discarded", id: job.arguments[0]?.id, error: (error as Error).name });
      });
    }

    async perform({ id, gated, onSignal, sleepMs, blockMs, failures = 0, mishap }: Task): Promise<void> {
      const { executions } = this;
      ledger.write({ event: "start", id, executions });
      try {
        if (mishap && suffer) await suffer(mishap);
        else if (gated) await ledger.waitAt(id, onSignal && this.signal);
        if (onSignal === "throw") this.signal.throwIfAborted();
        if (sleepMs) await sleep(sleepMs);
        if (blockMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, blockMs);
        if (executions <= failures) throw new Error(`failure ${executions}`);
      } finally {
        ledger.write({ event: "end", id, executions });
      }
    }
  }

  class OnePerKeyJob extends TaskJob {
    static jobName = "one-per-key";
    static {
      this.limitsConcurrency({ key: keyOf });
    }
  }

  class TwoPerKeyJob extends TaskJob {
    static jobName = "two-per-key";
    static {
      this.limitsConcurrency({ key: keyOf, to: 2 });
    }
  }

  class TimedJob extends TaskJob {
    static jobName = "timed";
    static {
      this.timeoutAfter("300ms");
      this.retryOn(TimeoutError, { attempts: 1 });
    }
  }

  const classes = { TaskJob, OnePerKeyJob, TwoPerKeyJob, TimedJob };
  return classes as Record<keyof typeof classes, TaskClass>;
}

declare class AnyTaskJob extends Job {
  static jobName: string;
  perform(task: Task): Promise<void>;
}

export type TaskClass = typeof AnyTaskJob;
