import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { ConfigurationError } from "@jobwright/core/adapter";
import fromUrl, { sqlite } from "@jobwright/sqlite";
import { expect, test } from "vitest";
import { add, job } from "./requests.js";
import { closing, connectionOf, migrated, tempFolder, tempPath } from "./support.ts";

test.each([
  ["sqlite:jobs.db", "jobs.db"],
  ["sqlite:./a/b.db", "a/b.db"],
  ["sqlite:a/../b.db", "b.db"],
  ["sqlite://Jobs.db", "Jobs.db"],
  ["sqlite:ROOT/x/abs.db", "x/abs.db"],
  ["sqlite://ROOT/x/abs.db", "x/abs.db"],
  ["sqlite:my%20j%C3%B6bs%3F.db", "my jöbs?.db"],
  ["sqlite:my jobs/a+b #1.db", "my jobs/a+b #1.db"],
  ["sqlite:100%.db", "100%.db"],
  ["sqlite:jobs.db?synchronous=normal", "jobs.db"],
])("%s opens %s on first use", async (url, file) => {
  const root = tempFolder();
  const adapter = closing(fromUrl({ url: url.replace("ROOT", root), namespace: undefined, root }));
  expect(readdirSync(root)).toEqual([]);
  await adapter.migrate({ apply: true });
  expect(existsSync(join(root, file))).toBe(true);
});

test.each([
  ["sqlite:", /needs the path/],
  ["sqlite://", /needs the path/],
  ["sqlite:?synchronous=normal", /needs the path/],
  ["sqlite::memory:", /"memory:"/],
  ["sqlite://:memory:", /"memory:"/],
  ["sqlite:///:memory:", /"memory:"/],
  ["sqlite:a%00.db", /control character/],
  ["sqlite:jobs.db?syncronous=normal", /Did you mean "synchronous"/],
  ["sqlite:jobs.db?synchronous=fast", /cannot be .fast./],
])("%s is refused at once", (url, message) => {
  const open = () => fromUrl({ url, namespace: undefined, root: "/" });
  expect(open).toThrow(ConfigurationError);
  expect(open).toThrow(message);
});

test.each([
  ["jobs.db", /takes an object/],
  [{}, /needs the path/],
  [{ path: "sqlite:jobs.db" }, /looks like a URL/],
  [{ path: "jobs.db", file: "x" }, /no option .file./],
  [{ path: "jobs.db", namespace: "a b" }, /namespace/],
])("sqlite(%j) is refused at once", (options, message) => {
  expect(() => sqlite(options)).toThrow(message);
});

test("a relative path starts at the caller's project root", async () => {
  const path = tempPath();
  const adapter = closing(sqlite({ path: relative(fileURLToPath(new URL("..", import.meta.url)), path) }));
  await adapter.migrate({ apply: true });
  expect(existsSync(path)).toBe(true);
});

test("by default commits are synced, to a write-ahead log, and locks are never waited for in the driver", async () => {
  const { database } = await connectionOf(migrated);
  const pragmas = ["journal_mode", "synchronous", "fullfsync", "busy_timeout", "page_size", "user_version"];
  expect(pragmas.map((name) => database.pragma(name, { simple: true }))).toEqual(["wal", 2, 1, 0, 2048, 0]);
});

test("synchronous holds for a file that is in WAL mode already", async () => {
  const path = tempPath();
  await (await migrated(path)).close();
  const { database } = await connectionOf(() => migrated(path));
  expect(database.pragma("synchronous", { simple: true })).toBe(2);
});

test("a URL sets synchronous in any letter case, and inNamespace keeps it", async () => {
  const url = "sqlite:jobs.db?Synchronous=NORMAL";
  const adapter = closing(fromUrl({ url, namespace: undefined, root: tempFolder() }).inNamespace("other"));
  const { database } = await connectionOf(() => adapter.migrate({ apply: true }));
  expect(database.pragma("synchronous", { simple: true })).toBe(1);
});

test.each(["sqlite", "a-b", "1", "ready"])("the namespace %s has jobs of its own", async (namespace) => {
  const path = tempPath();
  const [first, second] = [await migrated(path), await migrated(path, { namespace })];
  await add(second, job());
  expect((await first.count()).queues).toEqual([]);
  expect((await second.count()).queues).toMatchObject([{ ready: 1 }]);
});
