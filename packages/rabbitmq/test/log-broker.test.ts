import { setTimeout as sleep } from "node:timers/promises";
import { canStart, startServer } from "@jobwright/test-servers";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { job, KIB, MIB, newLog, PATIENT } from "./log-support.ts";

describe.skipIf(!canStart("rabbitmq"))("the state stream on a broker in trouble", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer("rabbitmq");
  });
  afterAll(() => server?.destroy());

  test("calls end during a memory alarm, and a resend afterwards applies once", async () => {
    const log = await newLog(server.url);
    const [client, newcomer] = [log.open(), log.open()];
    await client.add(job("before"));
    const exchange = client.prepare({ changes: [{ records: [{ key: "k", stamp: null, value: "v" }] }] });
    await server.ctl("set_vm_memory_high_watermark", "0");
    try {
      await vi.waitFor(() => expect(client.ids()).rejects.toThrow("low on memory"), PATIENT);
      await expect(client.adapter.exchange(exchange)).rejects.toThrow("low on memory");
      await expect(newcomer.ids()).rejects.toThrow("low on memory");
    } finally {
      await server.ctl("set_vm_memory_high_watermark", "0.4");
    }
    expect((await vi.waitFor(() => client.adapter.exchange(exchange), PATIENT)).conflicts).toEqual([]);
    expect(await vi.waitFor(() => newcomer.ids(), PATIENT)).toEqual(["before"]);
  }, 60_000);

  test("a kill and a restart lose no exchange that had resolved, and every reader agrees", async () => {
    const log = await newLog(server.url, { retention: 16 * MIB });
    // RabbitMQ 3.10 may not bring back a stream that it created in the last two seconds before a kill.
    await sleep(2500);
    const writers = [log.open(), log.open(), log.open()];
    const resolved = [];
    let enough = Number.POSITIVE_INFINITY;
    const writing = writers.map(async (writer, index) => {
      for (let n = 0; resolved.length < enough; n++) {
        const id = `j${index}-${n}`;
        // Applied twice, the record would conflict. The last change only lengthens the log.
        const add = { add: [job(id)], records: [{ key: id, stamp: null, value: "" }] };
        const padding = { records: [{ key: "absent", stamp: "never", value: "x".repeat(40 * KIB) }] };
        const exchange = writer.prepare({ changes: [add, padding] });
        const { conflicts } = await vi.waitFor(() => writer.adapter.exchange(exchange), { timeout: 60_000 });
        expect(conflicts).toEqual([1]);
        resolved.push(id);
      }
    });
    await vi.waitUntil(() => resolved.length > 600, PATIENT);
    await server.kill();
    enough = resolved.length + 200;
    await server.start();
    await Promise.all(writing);

    const reader = log.open();
    expect(await reader.ids()).toEqual(resolved.sort());
    for (const writer of writers) expect(await writer.contents()).toEqual(await reader.contents());
  }, 90_000);
});
