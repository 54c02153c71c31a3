import { Queue, Worker } from "bullmq";

export const settings = "removeOnComplete, otherwise defaults";

/** BullMQ as a contender. Without `backend` it uses Redis. */
export async function openBullmq(connection, backend) {
  const queue = new Queue("bench", { connection, defaultJobOptions: { removeOnComplete: true } }, backend);
  await queue.waitUntilReady();
  return {
    enqueue: (payload) => queue.add("bench", payload),
    enqueueAll: (payloads) => queue.addBulk(payloads.map((data) => ({ name: "bench", data }))),
    async work(concurrency, handler) {
      const worker = new Worker("bench", ({ data }) => handler(data), { connection, concurrency }, backend);
      await worker.on("error", console.error).waitUntilReady();
    },
    remaining: () => queue.getJobCountByTypes("waiting", "active"),
  };
}
