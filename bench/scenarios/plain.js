// Plain jobs, against the peers.
import { setTimeout as sleep } from "node:timers/promises";
import { enqueue, fill, median } from "./steps.js";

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

export const plain = {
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
  "drain-unmetered": {
    ...drain(10),
    title: "Drain at concurrency 10, `metrics: false`",
    feature: { metrics: false },
    baseline: "drain-10",
  },
  latency,
};
