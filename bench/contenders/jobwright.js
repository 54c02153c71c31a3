import { configure, Job, performAllLater } from "@jobwright/core";

export const settings = "defaults";

export function open({ url, namespace, countsOnlyReady, feature = {} }) {
  let handle;
  class BenchJob extends Job {
    static jobName = "bench";
    perform(payload) {
      return handle(payload);
    }
  }
  if (feature.to) BenchJob.limitsConcurrency({ key: ({ n }) => n % feature.keys, to: feature.to });
  const job = feature.wait ? BenchJob.set({ wait: feature.wait }) : BenchJob;
  const app = configure({ url, namespace, jobs: [BenchJob] });
  return {
    enqueue: (payload) => job.performLater(payload),
    enqueueAll: (payloads) => performAllLater(payloads.map((payload) => job.build(payload))),
    async work(concurrency, handler) {
      handle = handler;
      await app.work({ concurrency });
    },
    async remaining() {
      const { ready, scheduled, running, blocked } = (await app.stats()).totals;
      // A plain drain ends at the same point as the peer's.
      if (countsOnlyReady && !feature.to && !feature.wait) return ready;
      return ready + scheduled + running + blocked;
    },
  };
}
