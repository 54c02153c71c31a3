import amqp from "amqplib";

export const settings =
  "no job library: a quorum queue, persistent messages, confirms, prefetch 500, an ack for each message, noDelay, no limit on concurrency";

export async function open({ url, namespace: queue }) {
  const connection = await amqp.connect(url, { noDelay: true });
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue(queue, { durable: true, arguments: { "x-queue-type": "quorum" } });
  const publish = (payload, confirmed) =>
    channel.sendToQueue(queue, Buffer.from(JSON.stringify(payload)), { persistent: true }, confirmed);
  return {
    enqueue: (payload) =>
      new Promise((resolve, reject) => publish(payload, (error) => (error ? reject(error) : resolve()))),
    enqueueAll(payloads) {
      for (const payload of payloads) publish(payload);
      return channel.waitForConfirms();
    },
    async work(_concurrency, handler) {
      await channel.prefetch(500);
      await channel.consume(queue, async (message) => {
        await handler(JSON.parse(message.content));
        channel.ack(message);
      });
    },
    remaining: async () => (await channel.checkQueue(queue)).messageCount,
  };
}
