/**
 * How jobs are stored. Fields are parted by NUL (shown as |), which no text contains.
 *
 *   job    = state|stamp|owner|at|entry
 *   entry  = queue|place name|notes|payload
 *   place  = priority(10 digits) rank(16 digits) id|size(7 digits)
 *   member = group|place     in its state's index; the group is the queue, the line, or the time (16 digits) and queue
 *   mark   = stamp|owner|queue of a running job, or the stamp alone of a promoted one; it overrides the job's state
 *
 * All members have the score 0 and sort by their bytes, since a score cannot hold a priority, a rank and an id.
 */
import type { Claim, JobState, JobWrite, StoredJob, StoredRecord } from "@jobwright/core/adapter";

export const FORMAT_VERSION = 1;

const PRIORITY_OFFSET = 2 ** 31;
const digits = (value: number, length: number) => `${value}`.padStart(length, "0");
const USUAL_PRIORITY = digits(PRIORITY_OFFSET, 10);

export function entryOf({ queue, priority, rank, id, name, notes, payload }: JobWrite): string {
  const turn = (priority === 0 ? USUAL_PRIORITY : digits(priority + PRIORITY_OFFSET, 10)) + digits(rank, 16);
  return `${queue}\0${turn}${id}\0${digits(payload.length, 7)}${name}\0${notes}\0${payload}`;
}

/** Far quicker than cutting out a string to convert. */
function numberIn(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) value = value * 10 + (text.charCodeAt(index) - 48);
  return value;
}

/** A job that `claim` has taken is still stored as it was before. */
export function parseJob(text: string, claim?: Claim): StoredJob {
  const stamp = text.indexOf("\0") + 1;
  const owner = text.indexOf("\0", stamp) + 1;
  const at = text.indexOf("\0", owner) + 1;
  const queue = text.indexOf("\0", at) + 1;
  const place = text.indexOf("\0", queue) + 1;
  const size = text.indexOf("\0", place + 26) + 1;
  const notes = text.indexOf("\0", size + 7) + 1;
  const payload = text.indexOf("\0", notes) + 1;
  return {
    id: text.slice(place + 26, size - 1),
    name: text.slice(size + 7, notes - 1),
    queue: text.slice(queue, place - 1),
    priority: (numberIn(text, place, place + 10) - PRIORITY_OFFSET) | 0,
    rank: numberIn(text, place + 10, place + 26),
    state: claim ? "running" : (text.slice(0, stamp - 1) as JobState),
    owner: claim ? claim.worker : text.slice(owner, at - 1),
    payload: text.slice(payload),
    notes: text.slice(notes, payload - 1),
    at: numberIn(text, at, queue - 1),
    stamp: claim ? claim.stamp : text.slice(stamp, owner - 1),
  };
}

export function parseRecord(text: string): StoredRecord {
  const [key, stamp, at, expiresAt, value] = text.split("\0") as [string, string, string, string, string];
  return { key, value, stamp, at: Number(at), expiresAt: expiresAt === "" ? null : Number(expiresAt) };
}
