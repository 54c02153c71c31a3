import type { StoredJob } from "../adapter/contract.ts";
import { infoOf } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import { restingPlaceOf } from "../settle/destination.ts";
import { CANCELLED } from "../settle/verdict.ts";
import type { Write } from "../store/channel.ts";
import type { Step } from "../store/draft.ts";
import { formatNotes, parseNotes, rewrite } from "../store/notes.ts";
import { recordsUnder } from "../store/pages.ts";
import { leaveStep, sizeOf } from "../store/steps.ts";
import { giveOrders, LEASE_PREFIX } from "../work/lease.ts";

/** A running job keeps all that it holds until its worker ends it. The mark on it outlasts that worker. */
export function cancelStep(job: StoredJob, runtime: Runtime): Step<true> | Write {
  if (job.state !== "running") return leaveStep(job, restingPlaceOf(runtime, job, CANCELLED, false));
  return {
    keys: [LEASE_PREFIX + job.owner],
    job,
    size: sizeOf(job),
    apply(draft) {
      const notes = parseNotes(job.notes);
      if (notes.cancelled) return true;
      const place = { state: "running", owner: job.owner, at: job.at } as const;
      draft.move(job, rewrite(job, place, formatNotes({ ...notes, cancelled: job.stamp })));
      giveOrders(draft, job.owner, { cancel: [job.id] });
      return true;
    },
  };
}

/** Tells this process, which need not wait to hear it from the backend. */
export function noteCancelled(runtime: Runtime, job: StoredJob): void {
  if (job.state === "running") for (const worker of runtime.workers) worker.cancel((id) => id === job.id);
  else runtime.events.emit("cancelled", { job: infoOf(job, parseNotes(job.notes).executions) });
  runtime.results.look(job.id);
}

/** A broker does not say who is running a plain job, so every worker is told. */
export async function cancelUntracked(runtime: Runtime, id: string): Promise<void> {
  for await (const records of recordsUnder(runtime.backend, LEASE_PREFIX)) {
    const orders = records.map(({ key }) =>
      runtime.channel.submit({
        keys: [key],
        size: 0,
        apply: (draft) => giveOrders(draft, key.slice(LEASE_PREFIX.length), { cancel: [id] }),
      }),
    );
    await Promise.all(orders);
  }
}
