import { setTimeout as sleep } from "node:timers/promises";

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const enqueue = (title, callers, inBulk) => ({
  title,
  measuresEnqueue: true,
  async run({ spawn, scale }) {
    const producer = await spawn();
    return { rate: await producer.ask("enqueueRate", { callers, inBulk, ms: 2000 * scale }) };
  },
});

async function fill(spawn, jobs) {
  const producer = await spawn();
  await producer.ask("fill", { jobs });
  await producer.end();
}

const drain = (concurrency) => ({
  title: `Drain at concurrency ${concurrency}`,
  async run({ spawn, jobs }) {
    await fill(spawn, jobs);
    const { ms, megabytes } = await (await spawn()).ask("work", { concurrency, until: jobs });
    return { rate: (jobs / ms) * 1000, megabytes };
  },
});

const latency = {
  title: "Latency from another process",
  async run({ spawn, scale }) {
    const jobs = Math.round(500 * scale);
    const worker = await spawn();
    await worker.ask("work", { concurrency: 10 });
    await (await spawn()).ask("trickle", { jobs });
    while ((await worker.ask("handled")) < jobs) await sleep(20);
    // The first fifth warms both processes up.
    return { ms: median((await worker.ask("latencies")).slice(jobs / 5)) };
  },
};

/** Jobwright alone, as a share of its own plain drain. `share` scales the job count to keep a trial short. */
const feature = (title, options, share, processes) => ({
  title: `${title}, ${processes} worker process${processes > 1 ? "es" : ""}`,
  feature: options,
  baseline: "drain-10",
  async run({ spawn, jobs: plainJobs }) {
    const jobs = Math.round(plainJobs * share);
    await fill(spawn, jobs);
    const workers = await Promise.all(Array.from({ length: processes }, spawn));
    const askAll = (...message) => Promise.all(workers.map((worker) => worker.ask(...message)));
    const startedAt = performance.now();
    await askAll("work", { concurrency: 10 });
    while ((await askAll("handled")).reduce((sum, handled) => sum + handled) < jobs) await sleep(10);
    while ((await workers[0].ask("remaining")) > 0) await sleep(1);
    return { rate: (jobs / (performance.now() - startedAt)) * 1000 };
  },
});

const FEATURES = {
  "limit-keys": ["Limit 1 over 1,000 keys", { keys: 1000, to: 1 }, 0.2],
  "limit-10": ["Limit 10 on one key", { keys: 1, to: 10 }, 0.1],
  "limit-1": ["Limit 1 on one key", { keys: 1, to: 1 }, 0.02],
  delayed: ["Delayed jobs", { wait: "1ms" }, 0.5],
};

export const SCENARIOS = {
  "one-caller": enqueue("Enqueue, one caller", 1, false),
  "100-callers": enqueue("Enqueue, 100 callers", 100, false),
  bulk: enqueue("Enqueue in bulks of 1,000", 1, true),
  "drain-10": drain(10),
  "drain-100": drain(100),
  // Node 24 lets the young generation grow to 128 MB on a large machine. This is the most that Node 20 gives it.
  "drain-small-heap": {
    ...drain(10),
    title: "Drain at concurrency 10, `--max-semi-space-size=16`",
    execArgv: ["--max-semi-space-size=16"],
  },
  latency,
  ...Object.fromEntries(
    Object.entries(FEATURES).flatMap(([name, parameters]) => [
      [name, feature(...parameters, 1)],
      [`${name}-x4`, feature(...parameters, 4)],
    ]),
  ),
};
