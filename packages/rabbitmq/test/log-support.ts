import { randomUUID } from "node:crypto";
import { JOB_STATES } from "@jobwright/core/adapter";
import { connect } from "amqplib";
import { onTestFinished } from "vitest";
import { streamState } from "../dist/log/index.js";

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const PATIENT = { timeout: 20_000, interval: 20 };

export function job(id, fields = {}) {
  const plain = { name: "job", queue: "default", priority: 0, rank: 0, state: "ready", owner: "" };
  return { id, ...plain, payload: "[]", notes: "", at: null, delay: 0, ...fields };
}

export function claim(limit) {
  return { worker: "w", stamp: randomUUID(), limit, maxSize: MIB, picks: [{ pattern: "*", limit }], except: [] };
}

/** A new stream. `open` gives one process's view of it; its `onChannel` sees each channel before it is used. */
export async function newLog(url, tuning = {}) {
  const name = `log-${randomUUID()}`;
  const open = ({ via = url, onChannel = () => {}, ...options } = {}) => {
    const adapter = streamState({ connect: () => connectWith(via, onChannel), name, ...tuning, ...options });
    onTestFinished(() => adapter.close());
    return clientOf(adapter);
  };
  const onBroker = async (work) => {
    const connection = await connect(url);
    try {
      return await work(await connection.createConfirmChannel());
    } finally {
      await connection.close();
    }
  };
  const publish = (content) =>
    onBroker((channel) => {
      channel.sendToQueue(name, content);
      return channel.waitForConfirms();
    });
  const firstOffset = () =>
    onBroker(async (channel) => {
      await channel.prefetch(1);
      const first = await new Promise((resolve) => {
        void channel.consume(name, resolve, { arguments: { "x-stream-offset": "first" } });
      });
      return first.properties.headers["x-stream-offset"];
    });
  await open().adapter.migrate({ apply: true });
  return { name, open, publish, firstOffset, delete: () => onBroker((channel) => channel.deleteQueue(name)) };
}

async function connectWith(url, onChannel) {
  const connection = await connect(url);
  const createChannel = connection.createChannel.bind(connection);
  connection.createChannel = async () => {
    const channel = await createChannel();
    onChannel(channel);
    return channel;
  };
  return connection;
}

function clientOf(adapter) {
  const sender = randomUUID();
  let number = 0;
  const prepare = (request) => ({ sender, number: ++number, stamp: randomUUID(), changes: [], ...request });
  const send = (request) => adapter.exchange(prepare(request));
  return {
    adapter,
    prepare,
    send,
    add: (...jobs) => send({ changes: [{ add: jobs }] }),
    ids: async () => (await adapter.find({ state: "ready", limit: 1e6 })).jobs.map(({ id }) => id),
    /** Lengthens the log and leaves the jobs and records as they are. */
    pad: (bytes) => send({ changes: [{ records: [{ key: "absent", stamp: "never", value: "x".repeat(bytes) }] }] }),
    async contents() {
      const pages = await Promise.all(JOB_STATES.map((state) => adapter.find({ state, limit: 1e6 })));
      const { records } = await adapter.scan({ prefix: "", limit: 1e6 });
      return { jobs: pages.flatMap(({ jobs }) => jobs), records };
    },
  };
}
