import { readFileSync } from "node:fs";
import { canStart, startRedisCluster, startSentinelGroup, startServer } from "@jobwright/test-servers";
import { Cluster, Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";

function forTest(client) {
  onTestFinished(() => client.disconnect());
  return client.on("error", () => {});
}

describe.skipIf(!canStart("redis"))("redis", () => {
  test("is on loopback, takes settings, speaks TLS and keeps its data through a kill and a stop", async () => {
    const server = await startServer("redis", { tls: true, settings: { appendfsync: "always" } });
    onTestFinished(server.destroy);
    const client = forTest(new Redis(server.url, { tls: { ca: readFileSync(server.caFile) } }));
    expect(await server.ctl("CONFIG", "GET", "bind")).toBe("bind\n127.0.0.1\n");
    expect(await server.ctl("CONFIG", "GET", "appendfsync")).toBe("appendfsync\nalways\n");
    for (const how of ["kill", "stop"]) {
      await client.sadd("notes", how);
      await server[how]();
      await expect(server.ctl("PING")).rejects.toThrow("Connection refused");
      await server.start();
    }
    expect((await client.smembers("notes")).sort()).toEqual(["kill", "stop"]);
  });

  test("shows its log when it cannot start", async () => {
    await expect(startServer("redis", { settings: { no_such_setting: "1" } })).rejects.toThrow("no_such_setting");
  });

  test("the sentinel promotes the replica when the primary dies", async () => {
    const { name, sentinels, password, primary, replica, destroy } = await startSentinelGroup();
    onTestFinished(destroy);
    const client = forTest(new Redis({ name, sentinels, password }));
    await client.set("before", "kept");
    await vi.waitFor(async () => expect(await replica.ctl("GET", "before")).toBe("kept\n"), { timeout: 10_000 });
    await primary.kill();
    await vi.waitFor(async () => expect(await replica.ctl("ROLE")).toMatch(/^master/), { timeout: 20_000 });
    await client.set("after", "moved");
    expect(await replica.ctl("MGET", "before", "after")).toBe("kept\nmoved\n");
  });

  test("a cluster spreads keys over its three nodes", async () => {
    const { nodes, password, servers, destroy } = await startRedisCluster();
    onTestFinished(destroy);
    const client = forTest(new Cluster(nodes, { redisOptions: { password } }));
    for (const key of ["a", "b", "c"]) await client.set(key, "1");
    expect(await Promise.all(servers.map(({ ctl }) => ctl("KEYS", "*")))).toEqual(["b\n", "c\n", "a\n"]);
  });
});
