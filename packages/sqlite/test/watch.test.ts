import { statSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { add, claimOf, exchange, job } from "./requests.js";
import { migrated, startChildren, tempPath } from "./support.ts";

/** Resolves after the wake-up that covers the time before watching began. */
async function watching(adapter) {
  const wake = vi.fn();
  const stop = adapter.watch(wake);
  await vi.waitFor(() => expect(wake).toHaveBeenCalled(), { timeout: 10_000 });
  wake.mockClear();
  return { wake, stop };
}

test("another process wakes a watcher, also through a symbolic link", async () => {
  const path = tempPath();
  await migrated(path);
  symlinkSync(path, `${path}.link`);
  const adapter = await migrated(`${path}.link`);
  const { wake } = await watching(adapter);
  await (await startChildren(1, "add", path)).results();
  await vi.waitFor(() => expect(wake).toHaveBeenCalled(), { timeout: 10_000 });
  expect((await exchange(adapter, { claim: claimOf(1) })).claimed).toHaveLength(1);
});

test("an exchange that finds nothing writes nothing and wakes nobody", async () => {
  const path = tempPath();
  const adapter = await migrated(path);
  await add(adapter, job({ state: "scheduled", delay: 3_600_000 }));
  const { wake } = await watching(adapter);
  const { size } = statSync(`${path}-wal`);
  const changes = [{ remove: [{ id: "gone", state: "running", stamp: "old" }] }];
  await exchange(adapter, { changes, claim: claimOf(10), observe: ["key"] });
  await sleep(100);
  expect(statSync(`${path}-wal`).size).toBe(size);
  expect(wake).not.toHaveBeenCalled();
});

test("stopping or closing lets the process end", async () => {
  const watchers = () => process.getActiveResourcesInfo().filter((kind) => kind === "FSEventWrap").length;
  const adapter = await migrated();
  const [first] = [await watching(adapter), await watching(adapter)];
  expect(watchers()).toBe(2);
  first.stop();
  await expect.poll(watchers).toBe(1);
  await adapter.close();
  await expect.poll(watchers).toBe(0);
});
