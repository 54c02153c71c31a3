import { RUNTIME } from "../app/app.ts";
import { type JobEvent, logFields } from "../app/events.ts";
import { consoleLogger, LOG_LEVELS, type LogLevel } from "../app/logger.ts";
import type { Runtime } from "../app/runtime.ts";
import { parseChoice } from "../input/options.ts";
import { type Pool, parsePool } from "../work/pool.ts";
import { Worker } from "../work/worker.ts";
import { loadApp } from "./load-app.ts";

export interface WorkFlags {
  readonly config?: string;
  readonly queues?: string;
  readonly concurrency?: string;
  readonly drain?: boolean;
  readonly logLevel: string;
}

/** A wrapper such as npm passes on the Ctrl-C that the terminal has already sent, so one press arrives twice. */
const SAME_SIGNAL_MS = 1000;

/** Runs the app's pools until a signal or, with `drain`, until nothing is due. The caller must then exit. */
export async function work(flags: WorkFlags): Promise<void> {
  const workers: Worker[] = [];
  // Listening comes first, so that a signal during start-up is a clean stop too.
  const signalled = untilSignal(() => workers.forEach((worker) => void worker.shutDown(0, { isExiting: true })));
  const level = parseChoice(flags.logLevel, LOG_LEVELS, "--log-level");
  const app = await Promise.race([loadApp(flags.config), signalled]);
  if (!app) return;
  const runtime = app[RUNTIME];
  if (!runtime.config.hasOwnLogger) runtime.events.logger = consoleLogger(level);
  logEvents(runtime, level);

  const pools = poolsFor(runtime, flags);
  let isStopping = false;
  const running = (async () => {
    for (const pool of pools) if (!isStopping) workers.push(await Worker.start(runtime, pool));
    await (flags.drain ? drainAll(runtime, workers) : signalled);
  })();
  try {
    await Promise.race([running, signalled]);
  } finally {
    isStopping = true;
    const { shutdownTimeout } = runtime.config;
    await Promise.all([...runtime.workers].map((worker) => worker.shutDown(shutdownTimeout, { isExiting: true })));
    await app.close();
  }
}

function poolsFor({ config }: Runtime, { queues, concurrency: typed }: WorkFlags): readonly Pool[] {
  if (queues === undefined && typed === undefined) return config.pools;
  const concurrency = typed !== undefined && /^\s*\d+\s*$/.test(typed) ? Number(typed) : (typed as undefined);
  const pool = parsePool({ queues, concurrency }, config.fullQueueName);
  return queues === undefined ? config.pools.map((each) => ({ ...each, concurrency: pool.concurrency })) : [pool];
}

/** One pool's jobs may enqueue work for another, so all must be drained in one round in which nothing ran. */
async function drainAll({ events }: Runtime, workers: readonly Worker[]): Promise<void> {
  let anyStarted = false;
  if (workers.length > 1) events.on("started", () => (anyStarted = true));
  do {
    anyStarted = false;
    await Promise.all(workers.map((worker) => worker.drained()));
  } while (anyStarted);
}

function untilSignal(onSecond: () => void): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onSignal = () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > SAME_SIGNAL_MS) onSecond();
      resolve();
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}

/** Failures, deaths and recoveries are logged by every worker. The command adds the ordinary course of things. */
function logEvents({ events }: Runtime, level: LogLevel): void {
  if (level !== "debug" && level !== "info") return;
  const logJob = (message: string, at: LogLevel = "info") => {
    return ({ job, durationMs, waitMs, error }: JobEvent) => {
      const took = durationMs === undefined ? undefined : Math.round(durationMs * 10) / 10;
      events.log(at, { ...logFields(job), durationMs: took, waitMs, err: error }, message);
    };
  };
  events.on("startup", ({ worker }) => events.log("info", { ...worker, pid: process.pid }, "Worker started"));
  events.on("quiet", ({ worker }) => events.log("info", { id: worker.id }, "Worker is finishing its jobs"));
  events.on("shutdown", ({ worker }) => events.log("info", { id: worker.id }, "Worker stopped"));
  if (level === "debug") events.on("started", logJob("Job started", "debug"));
  events.on("succeeded", logJob("Job succeeded"));
  events.on("discarded", logJob("Job discarded"));
  events.on("interrupted", logJob("Job handed back"));
  events.on("retried", (event) => event.error === undefined && logJob("Job will run again")(event));
}
