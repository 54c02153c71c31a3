import { createPostgresBackend, Queue, Worker } from "bullmq";

export const settings = "removeOnComplete, otherwise defaults";

export async function open({ url }) {
  const connection = { connectionString: url, migrate: true };
  const queue = new Queue(
    "bench",
    { connection, defaultJobOptions: { removeOnComplete: true } },
    createPostgresBackend,
  );
  await queue.waitUntilReady();
  return {
    enqueue: (payload) => queue.add("bench", payload),
    enqueueAll: (payloads) => queue.addBulk(payloads.map((data) => ({ name: "bench", data }))),
    async work(concurrency, handler) {
      const worker = new Worker(
        "bench",
        ({ data }) => handler(data),
        { connection, concurrency },
        createPostgresBackend,
      );
      await worker.on("error", console.error).waitUntilReady();
    },
    remaining: () => queue.getJobCountByTypes("waiting", "active"),
  };
}
