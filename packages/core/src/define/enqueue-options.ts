import { ConfigurationError } from "../errors.ts";
import { type Duration, LONGEST_WAIT, parseDuration } from "../input/duration.ts";
import { parsePriority, parseQueueName } from "../input/names.ts";
import { checkOptions } from "../input/options.ts";
import { show } from "../input/show.ts";

/** Null and undefined values are ignored. */
export interface EnqueueOptions {
  wait?: Duration | null;
  /** Beats `wait`. A time in the past means now. */
  waitUntil?: Date | null;
  queue?: string | null;
  /** Lower runs first. The default is 0. */
  priority?: number | null;
}

/** Checked options, with times in milliseconds. */
export interface Settings {
  readonly wait?: number;
  readonly waitUntil?: number;
  readonly queue?: string;
  readonly priority?: number;
}

export const ENQUEUE_OPTIONS = ["wait", "waitUntil", "queue", "priority"];

/** `earlier`, overridden option by option. */
export function applyOptions(earlier: Settings, options: EnqueueOptions, where = "set()"): Settings {
  checkOptions(options, ENQUEUE_OPTIONS, where);
  const { wait, waitUntil, queue, priority } = options;
  return {
    wait: wait == null ? earlier.wait : parseDuration(wait, "wait"),
    waitUntil: waitUntil == null ? earlier.waitUntil : parseTime(waitUntil),
    queue: queue == null ? earlier.queue : parseQueueName(queue, "The queue name"),
    priority: priority == null ? earlier.priority : parsePriority(priority, "priority"),
  };
}

function parseTime(value: Date): number {
  const time = typeof value.getTime === "function" ? value.getTime() : Number.NaN;
  if (time <= Date.now() + LONGEST_WAIT) return time;
  throw new ConfigurationError(`waitUntil must be a valid Date within a hundred years, but got ${show(value)}.`);
}
