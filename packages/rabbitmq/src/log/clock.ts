import { performance } from "node:perf_hooks";
import type { Stream } from "./stream.ts";

/** In seconds, as are the broker's times here. */
const TOLERANCE = 1;
const END_OF_TIME = 2 ** 33;

/** Gives undefined once the machine has slept or its clock has been set, after which it must be measured again. */
export type Clock = () => number | undefined;

/**
 * A steady clock within about two seconds of the broker's. The log's time never goes back, so one writer whose clock
 * was ahead would end every lease and run scheduled jobs early. AMQP cannot ask the broker's time, but a reader can
 * start at a given second, and so learn whether a probe was stored before it.
 */
export async function brokerClock(stream: Stream): Promise<Clock> {
  const sentAt = Date.now();
  const probe = await stream.findEnd();
  const [readAt, origin] = [Date.now(), performance.now()];
  const isStoredSince = async (seconds: number) => (await stream.firstOffsetSince(seconds)) <= probe;
  const startingAt = (time: number) => () => {
    const elapsed = performance.now() - origin;
    return Math.abs(Date.now() - readAt - elapsed) > TOLERANCE * 1000 ? undefined : Math.floor(time + elapsed);
  };

  const earliest = Math.max(0, Math.floor(sentAt / 1000) - TOLERANCE);
  const latest = Math.ceil(readAt / 1000) + TOLERANCE;
  if ((await isStoredSince(earliest)) && !(await isStoredSince(latest))) return startingAt(readAt);
  let [low, high] = [0, END_OF_TIME];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (await isStoredSince(middle)) low = middle;
    else high = middle;
  }
  return startingAt(low * 1000);
}
