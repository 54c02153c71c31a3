import { randomBytes } from "node:crypto";
import type { Settings } from "../define/enqueue-options.ts";
import type { Placement } from "../store/notes.ts";

const TIME_DIGITS = 9;
const COUNTERS = Array.from({ length: 1000 }, (_, counter) => counter.toString(36).padStart(2, "0"));
const PROCESS = randomBytes(8).readBigUInt64BE().toString(36).padStart(13, "0").slice(-11);

let last = 0;
let lastMs = 0;
let lastMsText = "";

/** The time in thousandths of a millisecond, and higher at every call even if the clock goes back. */
function nextArrival(): number {
  last = Math.max(last + 1, Date.now() * 1000);
  return last;
}

/** Ids sort by arrival, which keeps index writes together and breaks ties between equal ranks in order. */
export function newId(): string {
  const arrival = nextArrival();
  const ms = Math.floor(arrival / 1000);
  if (ms !== lastMs) {
    lastMs = ms;
    lastMsText = ms.toString(36).padStart(TIME_DIGITS, "0");
  }
  return lastMsText + COUNTERS[arrival - ms * 1000] + PROCESS;
}

export function arrivalOf(id: string): Date {
  return new Date(Number.parseInt(id.slice(0, TIME_DIGITS), 36));
}

/** Where a job with these waits goes. It takes its turn as if it arrived when it is due. */
export function arrive(
  { wait = 0, waitUntil }: Settings,
  clock: { now(): number },
): Required<Pick<Placement, "state" | "at" | "delay" | "rank">> {
  if (waitUntil !== undefined && waitUntil > clock.now()) {
    return { state: "scheduled", at: waitUntil, delay: 0, rank: Math.max(nextArrival(), waitUntil * 1000) };
  }
  const delay = waitUntil === undefined ? wait : 0;
  return { state: delay > 0 ? "scheduled" : "ready", at: null, delay, rank: nextArrival() + delay * 1000 };
}
