import Queue from "bee-queue";

export const settings = "events and storeJobs off, removeOnSuccess";

export async function open({ url }) {
  const options = { redis: { url }, getEvents: false, sendEvents: false, storeJobs: false, removeOnSuccess: true };
  const queue = await new Queue("bench", { ...options, isWorker: false }).ready();
  return {
    enqueue: (payload) => queue.createJob(payload).save(),
    async enqueueAll(payloads) {
      const errors = await queue.saveAll(payloads.map((payload) => queue.createJob(payload)));
      if (errors.size > 0) throw new AggregateError(errors.values());
    },
    async work(concurrency, handler) {
      const worker = await new Queue("bench", options).on("error", console.error).ready();
      worker.process(concurrency, ({ data }) => handler(data));
    },
    async remaining() {
      const { waiting, active } = await queue.checkHealth();
      return waiting + active;
    },
  };
}
