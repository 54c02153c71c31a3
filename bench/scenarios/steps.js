// What scenarios are made of.
import { setTimeout as sleep } from "node:timers/promises";

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => percentile(values, 0.5);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const count = (value) => Number(value.toPrecision(3)).toLocaleString("en");

/** Resolves to the milliseconds that it took. */
export async function fill(spawn, jobs) {
  const producer = await spawn();
  const ms = await producer.ask("fill", { jobs });
  await producer.end();
  return ms;
}

/** Runs the stored jobs in new worker processes, which it leaves running. */
export async function drainWith(spawn, jobs, processes, options) {
  const workers = await Promise.all(Array.from({ length: processes }, () => spawn()));
  const askAll = (...message) => Promise.all(workers.map((worker) => worker.ask(...message)));
  const cpuBefore = sum(await askAll("cpuMicroseconds"));
  const startedAt = performance.now();
  await askAll("work", { concurrency: 10, ...options });
  while (sum(await askAll("handled")) < jobs) await sleep(10);
  while ((await workers[0].ask("remaining")) > 0) await sleep(1);
  const rate = (jobs / (performance.now() - startedAt)) * 1000;
  return { workers, rate, cpuMicrosecondsPerJob: (sum(await askAll("cpuMicroseconds")) - cpuBefore) / jobs };
}

export const enqueue = (title, callers, inBulk) => ({
  title,
  measuresEnqueue: true,
  async run({ spawn, scale }) {
    const producer = await spawn();
    return { rate: await producer.ask("enqueueRate", { callers, inBulk, ms: 2000 * scale }) };
  },
});

/** Jobwright alone, as a share of its own plain drain. `share` scales the job count to keep a trial short. */
export const featureDrain = (title, feature, share) => (processes) => ({
  title,
  feature,
  baseline: "drain-10",
  async run({ spawn, jobs: plainJobs }) {
    const jobs = Math.round(plainJobs * share);
    await fill(spawn, jobs);
    const { rate, cpuMicrosecondsPerJob } = await drainWith(spawn, jobs, processes);
    return { rate, cpuMicrosecondsPerJob };
  },
});

/** Makes two scenarios of each function of a number of processes: `name` and `name-x4`. */
export function withOneAndFourWorkers(makers) {
  const titled = (scenario, workers) => ({ ...scenario, title: `${scenario.title}, ${workers}` });
  return Object.fromEntries(
    Object.entries(makers).flatMap(([name, make]) => [
      [name, titled(make(1), "1 worker process")],
      [`${name}-x4`, titled(make(4), "4 worker processes")],
    ]),
  );
}
