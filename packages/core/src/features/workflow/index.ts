import type { Feature } from "../feature.ts";
import { resume, SPREAD_PREFIX, spread } from "./joins.ts";

/** A workflow is a batch whose members wait on joins. A dead parent holds its dependants, since it can be retried. */
export const workflows: Feature = {
  // Its jobs' steps fold under their batch's key.
  keys: () => undefined,

  leave(draft, job, { node, batch }, { to, ending }) {
    if (!node?.feeds || !batch || to !== "gone") return;
    spread(draft, job.id, { workflow: batch[0] as string, joins: node.feeds, isBreak: ending !== "succeeded" });
  },

  // For a worker that died between two chunks.
  sweep: { prefix: SPREAD_PREFIX, inspect: async ({ records }) => records.map(({ key }) => resume(key)) },
};
