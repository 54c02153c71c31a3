import { configure, Job, memory } from "@jobwright/core";
import { onTestFinished } from "vitest";

export const SECOND = 1000;
export const DAY = 86_400_000;
export const quiet = { debug() {}, info() {}, warn() {}, error() {} };

export class Timeout extends Error {}
export class Declined extends Error {}

/** An app on the memory adapter, with a backend clock that the test moves and a record of its events. */
export function start(jobs, { wrap = (adapter) => adapter, ...options } = {}) {
  let offset = 0;
  const adapter = memory({ now: () => Date.now() + offset });
  const app = configure({ adapter: wrap(adapter), jobs, logger: quiet, ...options });
  onTestFinished(() => app.close());
  const events = { succeeded: [], retried: [], discarded: [], dead: [], error: [] };
  for (const [name, seen] of Object.entries(events)) app.on(name, (event) => seen.push(event));
  const advance = (ms) => {
    offset += ms;
  };
  return {
    app,
    adapter,
    events,
    advance,
    stored: (handle) => app.jobs.get(handle.id),
    waits: () => events.retried.map((event) => event.waitMs),
    async count() {
      const { ready, scheduled, running, blocked, dead } = (await app.stats()).totals;
      return ready + scheduled + running + blocked + dead;
    },
    /** Runs what is due, then moves the clock to each retry in turn, for at most `rounds` runs of a job. */
    async runOut(rounds = 40) {
      for (let round = 0; round < rounds; round++) {
        const before = events.retried.length;
        await app.drain();
        if (events.retried.length === before) return;
        advance(Math.max(...events.retried.slice(before).map((event) => event.waitMs)) + SECOND);
      }
    },
  };
}

let classes = 0;

/** A job class with a name of its own. `declare` gets the class, and `body` the job and its arguments. */
export function jobClass(declare = () => {}, body = () => {}, Parent = Job) {
  return class extends Parent {
    static jobName = `job${++classes}`;
    static {
      declare(this);
    }
    perform(...args) {
      return body(this, ...args);
    }
  };
}

export const throwing = (error) => () => {
  throw error;
};

export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error("Expected a rejection")),
    (error) => error,
  );
