import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { HOUR } from "../harness/client.ts";
import { keys, range, sorted, sortedBy } from "../harness/lists.ts";
import { until } from "../harness/until.ts";
import { IN_BYTE_ORDER } from "./texts.ts";

export function recordCases(test: Case): void {
  test("a record is created, updated and deleted only under the stamp that the write expects", async (rig) => {
    const client = await rig.connect();
    const write = (stamp: string | null, value: string | null) => ({ records: [{ key: "k", stamp, value }] });
    expect(await client.applies(write("stale", "v")), "updating an absent record").toBe(false);
    await client.apply(write(null, null));
    const first = await client.apply(write(null, "v"));
    expect(await client.record("k")).toEqual({
      key: "k",
      value: "v",
      stamp: first,
      at: expect.any(Number),
      expiresAt: null,
    });
    expect(await client.applies(write(null, "w")), "creating a record that exists").toBe(false);
    expect(await client.applies(write(null, null)), "deleting it as if it were absent").toBe(false);
    const second = await client.apply(write(first, "v"));
    expect((await client.record("k"))?.stamp, "the stamp after writing the same value again").toBe(second);
    expect(await client.applies(write(first, "w")), "updating under the old stamp").toBe(false);
    expect(await client.applies(write(first, null)), "deleting under the old stamp").toBe(false);
    await client.apply(write(second, null));
    expect(await client.record("k")).toBeUndefined();
    expect(await client.applies(write(second, "w")), "updating a deleted record").toBe(false);
    await client.apply(write(null, "again"));
  });

  test("a record lives until its ttl has passed, and is then absent to every operation", async (rig) => {
    const client = await rig.connect();
    const brief = ["a1", "a2", "a3"];
    const stamp = await client.apply({
      records: [...brief.map((key) => ({ key, ttl: 300 })), { key: "b", ttl: HOUR }].map((write) => ({
        ...write,
        stamp: null,
        value: "v",
      })),
    });
    const written = await client.now();
    await until("the backend's clock passes the ttl", async () => (await client.now()) > written + 300);
    const all = [...brief, "b"];
    expect(keys((await client.adapter.read({ keys: all })).records), "read, after the ttl of a1 to a3").toEqual(["b"]);
    expect(keys((await client.adapter.scan({ prefix: "", limit: 1 })).records), "scan, after their ttl").toEqual(["b"]);
    const changes = [
      { records: [{ key: "a1", stamp, value: "w" }] },
      { records: [{ key: "a2", stamp: null, value: "w" }] },
      { records: [{ key: "a3", stamp: null }] },
    ];
    const { conflicts, records } = await client.exchange({ changes, observe: all });
    expect(conflicts, "only the write that expects the expired stamp conflicts").toEqual([0]);
    expect(sortedBy("key", records), "observe").toMatchObject([
      { key: "a2", value: "w", expiresAt: null },
      { key: "b" },
    ]);
  });

  test("each write sets a record's expiry and time afresh", async (rig) => {
    const client = await rig.connect();
    let ttl = 250;
    // A slow machine may miss the first ttl, so each try has twice as long.
    const { now } = await until("records are rewritten before they expire", async () => {
      ttl *= 2;
      const names = ["extended", "for-ever", "shortened"];
      const stamp = await client.apply({ records: names.map((key) => ({ key, stamp: null, value: "v", ttl })) });
      const rewrite = (ttl: number | undefined, n: number) => ({ key: `${names[n]}`, stamp, value: "w", ttl });
      const outcome = await client.exchange({ changes: [{ records: [HOUR, undefined, 1].map(rewrite) }] });
      return outcome.conflicts.length === 0 ? outcome : undefined;
    });
    await until("the backend's clock passes the first ttl", async () => (await client.now()) > now + ttl);
    const records = await client.scan("");
    expect(records).toMatchObject([{ key: "extended" }, { key: "for-ever", expiresAt: null }]);
    await client.apply({ records: records.map(({ key, stamp }) => ({ key, stamp, value: "x" })) });
    expect((await client.record("extended"))?.at).toBeGreaterThan(now + ttl);
  });

  test("observe returns the records that exist after the changes, also after a conflict", async (rig) => {
    const client = await rig.connect();
    const old = await client.put({ deleted: "old", contested: "old", untouched: "old", unasked: "old" });
    const { records, stamp } = await client.exchange({
      changes: [
        {
          records: [
            { key: "made", stamp: null, value: "new" },
            { key: "deleted", stamp: old, value: null },
          ],
        },
        {
          records: [
            { key: "contested", stamp: null, value: "new" },
            { key: "never", stamp: null, value: "new" },
          ],
        },
      ],
      observe: ["made", "deleted", "contested", "untouched", "never", "absent"],
    });
    expect(sortedBy("key", records)).toMatchObject([
      { key: "contested", value: "old", stamp: old },
      { key: "made", value: "new", stamp },
      { key: "untouched", value: "old", stamp: old },
    ]);
    expect((await client.exchange({ observe: ["made"] })).records).toEqual([await client.record("made")]);
    expect(await client.exchange({})).toMatchObject({ conflicts: [], claimed: [], records: [] });
  });

  test("scan pages through a prefix in the order of UTF-8 bytes", async (rig) => {
    const client = await rig.connect();
    const inside = ["p/", ...IN_BYTE_ORDER.map((text) => `p/${text}`), "p/\u{10ffff}", "p/\u{10ffff}z"];
    await client.put(
      Object.fromEntries([...inside.toReversed(), "p", "p.", "p0", "P/a", "q"].map((key) => [key, key])),
    );
    const scan = async (limit: number, after?: string) =>
      keys((await client.adapter.scan({ prefix: "p/", after, limit })).records);
    for (const page of range(Math.ceil(inside.length / 3) + 1)) {
      const after = inside[Math.min(page * 3, inside.length) - 1];
      expect(await scan(3, after), `the page after ${after}`).toEqual(inside.slice(page * 3, page * 3 + 3));
    }
    expect(await scan(99, "a"), "after a key that is below the prefix").toEqual(inside);
    expect(await scan(1, "p/C"), "after a key that does not exist").toEqual(["p/Z"]);
    expect(await scan(99, "p0"), "after a key that is above the prefix").toEqual([]);
    expect(await client.scan(""), "the empty prefix").toHaveLength(inside.length + 5);
  });

  test("a scan's prefix is plain text, not a pattern", async (rig) => {
    const client = await rig.connect();
    const prefixes = ["a%", "a_", "a*", "a?", "a[b]", "a\\", "a.", "ab", "aB", "a ", "aé", "a😀", "a\uffff"];
    const under = (prefix: string) => sorted([prefix, `${prefix}1`, `${prefix}😀`]);
    await client.put(Object.fromEntries([...prefixes.flatMap(under), "a"].map((key) => [key, "v"])));
    for (const prefix of prefixes) expect(keys(await client.scan(prefix)), `under "${prefix}"`).toEqual(under(prefix));
  });
}
