// One producer or worker process. It opens a contender's queue and does what the scenario asks over IPC.
import "./native-sqlite.js";
import { setTimeout as sleep } from "node:timers/promises";

const BULK = 1000;
const WARM_UP = 300;
const PADDING = "x".repeat(93);

const { contender, ...options } = JSON.parse(process.argv[2]);
const queue = await (await import(`./contenders/${contender}.js`)).open(options);

/** Milliseconds on a clock that every process on the machine shares. */
const clock = () => Number(process.hrtime.bigint()) / 1e6;
let made = 0;
/** About 150 bytes as JSON. No two have the same `n`. */
const payload = (sentAt = 0) => ({ n: made++, sentAt, user: "u-1234567", kind: "bench", note: PADDING });
const bulk = (length = BULK) => Array.from({ length }, () => payload());
const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;
/** So that sends do not fall into step with anyone's polls. */
const pauseUnevenly = () => sleep(3 + Math.random() * 4);

let handled = 0;
const latencies = [];
const starts = [];

async function rateOf(callers, ms, send) {
  let sent = 0;
  const startedAt = clock();
  const call = async () => {
    while (clock() - startedAt < ms) {
      const jobs = await send();
      sent += jobs;
    }
  };
  await Promise.all(Array.from({ length: callers }, call));
  return (sent / (clock() - startedAt)) * 1000;
}

const actions = {
  async enqueueRate({ callers, inBulk, ms }) {
    if (inBulk && !queue.enqueueAll) return null;
    const send = inBulk
      ? () => queue.enqueueAll(bulk()).then(() => BULK)
      : () => queue.enqueue(payload()).then(() => 1);
    await rateOf(callers, WARM_UP, send);
    return rateOf(callers, ms, send);
  },

  async fill({ jobs }) {
    const startedAt = clock();
    for (let n = 0; n < jobs; n += BULK) {
      const payloads = bulk(Math.min(BULK, jobs - n));
      await (queue.enqueueAll?.(payloads) ?? Promise.all(payloads.map(queue.enqueue)));
    }
    return clock() - startedAt;
  },

  /** Streams the jobs into one batch. */
  async fillBatch({ jobs }) {
    function* payloads() {
      for (let n = 0; n < jobs; n++) yield payload();
    }
    const startedAt = clock();
    await queue.enqueueBatch(payloads());
    return { ms: clock() - startedAt, megabytes: peakMegabytes() };
  },

  /** One job and its dependants: all directly on it, or each on the one before. */
  async fillWorkflow({ jobs, isChain }) {
    const nodes = bulk(jobs).map((payload, n) => ({ payload, after: n === 0 ? [] : [isChain ? n - 1 : 0] }));
    const startedAt = clock();
    await queue.enqueueWorkflow(nodes);
    return clock() - startedAt;
  },

  async resultLatencies({ jobs }) {
    const times = [];
    for (let n = 0; n < jobs; n++) {
      const sentAt = clock();
      await queue.resultOf(payload());
      times.push(clock() - sentAt);
      await pauseUnevenly();
    }
    return times;
  },

  async trickle({ jobs }) {
    for (let n = 0; n < jobs; n++) {
      await queue.enqueue(payload(clock()));
      await pauseUnevenly();
    }
  },

  /** With `until`, answers once that many jobs are handled and the backend shows only `left`. */
  async work({ concurrency, until, left = 0, keepsStarts }) {
    const { promise: allHandled, resolve } = Promise.withResolvers();
    const startedAt = clock();
    await queue.work(concurrency, async ({ sentAt }) => {
      if (sentAt) latencies.push(clock() - sentAt);
      if (keepsStarts) starts.push(clock());
      if (++handled === until) resolve();
    });
    if (!until) return null;
    await allHandled;
    while ((await queue.remaining()) > left) await sleep(1);
    return { ms: clock() - startedAt, megabytes: peakMegabytes() };
  },

  handled: () => handled,
  remaining: () => queue.remaining(),
  latencies: () => latencies,
  starts: () => starts,
  cpuMicroseconds: () => process.cpuUsage().user + process.cpuUsage().system,
  ...queue.actions,
};

process.on("message", async ({ action, ...parameters }) => process.send({ result: await actions[action](parameters) }));
process.on("disconnect", () => process.exit());
process.send({});
