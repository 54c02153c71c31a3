import type { Draft } from "../../store/draft.ts";
import type { Ending } from "../../store/notes.ts";
import { CONTESTED_PREFIX } from "../../store/turns.ts";
import { release } from "../hold.ts";

export const BATCH_PREFIX = CONTESTED_PREFIX;
export const PRODUCER_PREFIX = "producer/";
/** Lists the cancelled batches that still have members. */
export const CANCELLED_KEY = "cancelled";
const KEPT_FOR = 7 * 86_400_000;

export const keyOfBatch = (id: string) => BATCH_PREFIX + id;
/** Exists until the batch is sealed, and is rewritten for as long as its producer lives. Its value is the lease. */
export const keyOfProducer = (id: string) => PRODUCER_PREFIX + id;

/** Where a member stands. A nested batch is one member of its parent. */
export type Standing = "pending" | "dead" | Ending;
export type CallbackName = "onSuccess" | "onFinish" | "onDiscard";

export interface Batch extends Record<Standing, number> {
  /** The batches around it, the nearest first. */
  readonly parents: readonly string[];
  readonly description?: string;
  /** The ids of those that have not fired. They are blocked on this record's line. */
  readonly callbacks: Partial<Record<CallbackName, string>>;
  /** For a workflow: how many joins it has. */
  readonly joins?: number;
  /** Made by a job that its parent waits for. If that job crashes or fails half-way, it answers for that itself. */
  readonly isByMember?: true;
  isOpen?: true;
  isCancelled?: true;
  isAbandoned?: true;
  finishedAt?: number;
}

export function standingOf(batch: Batch): Standing {
  if (batch.isOpen || batch.pending > 0) return "pending";
  const hasFailedForGood = batch.discarded > 0 || (batch.dead > 0 && batch.cancelled > 0);
  if (batch.isAbandoned || (hasFailedForGood && !batch.isCancelled)) return "discarded";
  if (batch.isCancelled || batch.cancelled > 0) return "cancelled";
  return batch.dead > 0 ? "dead" : "succeeded";
}

/** Nothing in it can run again. */
export const isOver = (batch: Batch) => standingOf(batch) !== "pending" && batch.dead === 0;

/** Undefined if it does not count there. */
const inParent = (batch: Batch, standing: Standing) =>
  batch.isByMember && batch.isAbandoned && standing !== "pending" ? undefined : standing;

export function count(draft: Draft, id: string, from: Standing | undefined, to: Standing | undefined): void {
  if (from === to) return;
  update(draft, id, (batch) => {
    if (from) batch[from]--;
    if (to) batch[to]++;
  });
}

/** Changes a batch, and does all that follows: callbacks, its parent's count, and its own expiry. */
export function update(draft: Draft, id: string, edit: (batch: Batch) => void): void {
  const batch = draft.get<Batch>(keyOfBatch(id));
  if (!batch) return;
  const [before, wasListed] = [standingOf(batch), isListed(batch)];
  edit(batch);
  const after = standingOf(batch);
  if (after !== before) batch.finishedAt = after === "pending" ? undefined : (batch.finishedAt ?? draft.now);
  if (isListed(batch) !== wasListed) {
    const others = (draft.get<string[]>(CANCELLED_KEY) ?? []).filter((other) => other !== id);
    const list = wasListed ? others : [...others, id];
    draft.set(CANCELLED_KEY, list.length > 0 ? list : undefined);
  }
  // Before its parent hears of it, so that the parent waits for the callbacks too.
  if (!batch.isOpen) fireCallbacks(draft, batch, after);
  draft.set(keyOfBatch(id), batch, isOver(batch) ? KEPT_FOR : undefined);
  if (batch.parents[0] !== undefined) count(draft, batch.parents[0], inParent(batch, before), inParent(batch, after));
}

/** The jobs of an abandoned workflow are only part of its graph, so they are not run either. */
const isListed = (batch: Batch) =>
  batch.pending > 0 && (batch.isCancelled === true || (batch.isAbandoned === true && batch.joins !== undefined));

function fireCallbacks(draft: Draft, batch: Batch, standing: Standing): void {
  const { callbacks, parents, isAbandoned } = batch;
  const hasFailure = batch.dead + batch.discarded > 0;
  if (standing === "pending" && !isAbandoned && !(hasFailure && callbacks.onDiscard)) return;
  const isDue = { onDiscard: hasFailure, onSuccess: standing === "succeeded", onFinish: standing !== "pending" };
  for (const name of ["onDiscard", "onSuccess", "onFinish"] as const) {
    const id = callbacks[name];
    const fires = isDue[name] && !isAbandoned;
    // A dead member can still be retried, and so onSuccess can still come.
    if (id === undefined || !(fires || isAbandoned || (standing !== "pending" && standing !== "dead"))) continue;
    const job = draft.job(id);
    callbacks[name] = undefined;
    if (job?.state !== "blocked") continue;
    if (!fires) draft.remove(job);
    else release(draft, job, parents.length > 0 ? { batch: parents } : undefined);
    if (fires && parents[0] !== undefined) count(draft, parents[0], undefined, "pending");
  }
}
