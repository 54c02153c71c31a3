import { readFileSync } from "node:fs";
import { canStart, startServer } from "@jobwright/test-servers";
import amqp from "amqplib";
import { expect, onTestFinished, test } from "vitest";

// One case, because each boot takes seconds.
test.skipIf(!canStart("rabbitmq"))(
  "RabbitMQ is on loopback, takes settings, speaks TLS and keeps a confirmed message through a kill",
  { timeout: 120_000 },
  async () => {
    const server = await startServer("rabbitmq", { tls: true, settings: { consumer_timeout: "77000" } });
    onTestFinished(server.destroy);
    async function openChannel() {
      const connection = await amqp.connect(server.url, { ca: readFileSync(server.caFile) });
      return connection.on("error", () => {}).createConfirmChannel();
    }

    const listeners = "[element(1, A) || P <- erlang:ports(), {ok, A} <- [catch inet:sockname(P)]]";
    const facts = await server.ctl(
      "eval",
      `{application:get_env(rabbit, consumer_timeout), lists:usort(${listeners})}.`,
    );
    expect(facts.trim()).toBe("{{ok,77000},[{127,0,0,1}]}");

    const channel = await openChannel();
    await channel.assertQueue("notes", { arguments: { "x-queue-type": "quorum" } });
    // RabbitMQ 3.10 records a new quorum queue on disk a moment after declaring it. A kill before that empties it.
    await server.ctl("eval", "[dets:sync(T) || T <- dets:all()].");
    channel.sendToQueue("notes", Buffer.from("kept"), { persistent: true });
    await channel.waitForConfirms();
    await server.kill();
    await expect(openChannel()).rejects.toThrow("ECONNREFUSED");

    await server.start();
    const reader = await openChannel();
    const message = await new Promise((resolve, reject) => reader.consume("notes", resolve).catch(reject));
    expect(String(message.content)).toBe("kept");
    await server.stop();
    await expect(openChannel()).rejects.toThrow("ECONNREFUSED");
  },
);
