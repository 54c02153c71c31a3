import type { JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { parseArguments } from "../arguments/schema.ts";
import type { Definition } from "../define/definition.ts";
import type { Settings } from "../define/enqueue-options.ts";
import { Run } from "../define/run.ts";
import { FEATURES } from "../features/index.ts";
import { formatNotes, type Notes } from "../store/notes.ts";
import type { Sending } from "../telemetry/tracing.ts";
import { arrive, newId } from "./arrival.ts";

export function beginEnqueue(runtime: Runtime, definition: Definition, args: unknown[], settings: Settings): Run {
  runtime.config.registry.checkName(definition);
  return new Run(definition, runtime, newId(), args, settings);
}

/**
 * Checks and serializes a job. Usually synchronous, and the payload is taken first, so a caller who
 * changes the arguments after the call does not change the job.
 */
export function prepare(
  runtime: Runtime,
  run: Run,
  notes: Notes = {},
  sending?: Sending,
): JobWrite | Promise<JobWrite> {
  const { definition } = run;
  const { codec, context } = runtime.config;
  const payload = codec.encode(run.arguments, definition.jobName, run.isEncrypted ? run.storedName : undefined);
  const stores = notes.context ?? context.capture(run);
  if (stores) notes.context = stores;
  const finish = (parsed: unknown[]): JobWrite => {
    run.parsed = parsed;
    const { state, at, delay, rank } = arrive(run.settings, runtime.backend);
    if (run.tick !== undefined) notes.tick = run.tick;
    if (definition.keep) notes.keep = Math.max(definition.keep, notes.keep ?? 0);
    if (definition.expiry) notes.expiresAt = (at ?? runtime.backend.now() + delay) + definition.expiry;
    if (definition.hasFeatures) for (const feature of FEATURES) feature.annotate?.(run, notes);
    if (sending) notes.trace = sending.add(run);
    return {
      id: run.id,
      name: definition.jobName,
      queue: run.queue,
      priority: run.priority,
      rank,
      state,
      owner: "",
      payload,
      notes: formatNotes(notes),
      at,
      delay,
    };
  };
  const parsed = parseArguments(definition.schema, run.arguments, definition.jobName);
  const needsTime = definition.expiry !== undefined || (run.settings.waitUntil ?? Number.NaN) <= Date.now();
  // A transaction does not wait for the queue, which may be down.
  if (needsTime && !runtime.backend.knowsTime && !run.settings.tx)
    return Promise.all([parsed, runtime.backend.learnTime()]).then(([args]) => finish(args));
  return parsed instanceof Promise ? parsed.then(finish) : finish(parsed);
}
