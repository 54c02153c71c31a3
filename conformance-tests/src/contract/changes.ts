import { type Change, JOB_STATES } from "@jobwright/core/adapter";
import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { asStored, FUTURE, job, PAST, refTo } from "../harness/client.ts";
import { ids, keys, range, sorted, sortedBy } from "../harness/lists.ts";

export function changeCases(test: Case): void {
  test("a move from any state to any state replaces the job whole and leaves no copy behind", async (rig) => {
    const client = await rig.connect();
    const moves = JOB_STATES.flatMap((from) =>
      JOB_STATES.map((state) => ({
        old: job(`${from}-${state}`, { state: from, queue: "old", notes: "old", at: PAST }),
        to: job(`${from}-${state}`, {
          state,
          name: "new",
          queue: "new",
          priority: 3,
          rank: 4,
          payload: "new",
          at: FUTURE,
        }),
      })),
    );
    const added = await client.add(...moves.map(({ old }) => old));
    const moved = await client.apply(...moves.map(({ old, to }) => ({ move: [{ from: refTo(old, added), to }] })));
    const expected = sortedBy(
      "id",
      moves.map(({ to }) => asStored(to, moved)),
    );
    expect(sortedBy("id", await client.jobs(...ids(expected)))).toEqual(expected);
    for (const state of JOB_STATES) {
      const listed = sortedBy("id", await client.find({ state }));
      expect(listed, `the ${state} jobs`).toEqual(expected.filter((each) => each.state === state));
    }
    expect((await client.adapter.count()).queues).toMatchObject([{ queue: "new" }]);
    const ready = ids(expected.filter(({ state }) => state === "ready"));
    expect(ids((await client.claim()).claimed), "what a claim takes afterwards").toEqual(ready);
  });

  test("a job removed from any state is gone from every operation", async (rig) => {
    const client = await rig.connect();
    const jobs = JOB_STATES.map((state) => job(state, { state, at: PAST }));
    const stamp = await client.add(...jobs);
    await client.apply({ remove: jobs.map((each) => refTo(each, stamp)) });
    const lines = [{ line: "line", limit: 5 }];
    expect(await client.adapter.read({ ids: ids(jobs), lines })).toMatchObject({ jobs: [], lines: [[]] });
    for (const state of JOB_STATES) expect(await client.find({ state }), `the ${state} jobs`).toEqual([]);
    expect((await client.adapter.count()).queues).toEqual([]);
    expect(await client.claim()).toMatchObject({ claimed: [], nextAt: null });
  });

  test("a move, remove or keep conflicts on a wrong stamp, a wrong state or a missing job", async (rig) => {
    const client = await rig.connect();
    const jobs = JOB_STATES.map((state) => job(state, { state, at: FUTURE }));
    const stamp = await client.add(...jobs);
    for (const { id, state } of jobs) {
      const others = JOB_STATES.filter((other) => other !== state).map((other) => ({ id, state: other, stamp }));
      const changes = [{ id, state, stamp: "stale" }, { id: "missing", state, stamp }, ...others].flatMap((ref) => [
        { move: [{ from: ref, to: job(ref.id) }] },
        { remove: [ref] },
        { keep: [ref] },
      ]);
      const { conflicts } = await client.exchange({ changes });
      expect(
        changes.filter((_, n) => !conflicts.includes(n)),
        `wrongly applied to a ${state} job`,
      ).toEqual([]);
    }
    const expected = sortedBy("id", jobs).map((each) => asStored(each, stamp));
    expect(sortedBy("id", await client.jobs("missing", ...ids(jobs)))).toEqual(expected);
  });

  test("a claim outdates the job's earlier version, and a later claim outdates an earlier one", async (rig) => {
    const client = await rig.connect();
    await client.add(job("a"));
    const ready = await client.job("a");
    const first = (await client.claim()).claimed;
    expect(await client.applies({ remove: [ready] }), "removing the version from before the claim").toBe(false);
    await client.apply({ move: first.map((from) => ({ from, to: job("a") })) });
    const second = (await client.claim()).claimed;
    expect(await client.applies({ remove: first }), "a late settle of the first claim").toBe(false);
    expect(await client.jobs("a")).toEqual(second);
  });

  test("a change with one stale part writes nothing at all, whichever part that is", async (rig) => {
    const client = await rig.connect();
    const written = ["moved", "removed", "kept", "updated", "deleted", "checked"];
    await client.add(...written.slice(0, 3).map((id) => job(id)));
    await client.put({ updated: "old", deleted: "old", checked: "old" });
    const everything = async () => {
      const { jobs, records } = await client.adapter.read({ ids: [...written, "added"], keys: [...written, "made"] });
      return { jobs: sortedBy("id", jobs), records: sortedBy("key", records) };
    };
    const before = await everything();
    const change = (stale?: string): Change => {
      const stamp = (part: string, current?: { stamp: string }) => (part === stale ? "stale" : `${current?.stamp}`);
      const ref = (id: string) => refTo(job(id), stamp(id, before.jobs[0]));
      return {
        add: [job("added")],
        move: [{ from: ref("moved"), to: job("moved", { state: "dead" }) }],
        remove: [ref("removed")],
        keep: [ref("kept")],
        records: [
          { key: "made", stamp: stale === "made" ? "stale" : null, value: "new" },
          { key: "updated", stamp: stamp("updated", before.records[0]), value: "new" },
          { key: "deleted", stamp: stamp("deleted", before.records[0]), value: null },
          { key: "checked", stamp: stamp("checked", before.records[0]) },
        ],
      };
    };
    for (const stale of [...written, "made"]) {
      expect(await client.applies(change(stale)), `a change whose "${stale}" part is stale`).toBe(false);
      expect(await everything(), `the store after a change whose "${stale}" part is stale`).toEqual(before);
    }
    await client.apply(change());
    expect(await everything(), "the store after the change with no stale part").toMatchObject({
      jobs: [{ id: "added" }, { id: "kept" }, { id: "moved", state: "dead" }],
      records: [{ key: "checked" }, { key: "made", value: "new" }, { key: "updated", value: "new" }],
    });
  });

  test("changes in one exchange apply or conflict alone, and conflicts come in ascending order", async (rig) => {
    const client = await rig.connect();
    const stale = (n: number) => n % 3 === 0;
    const changes = range(14).map((n) => ({
      add: [job(`j${n}`)],
      ...(n % 2 === 0
        ? { records: [{ key: `k${99 - n}`, stamp: stale(n) ? "stale" : null, value: "v" }] }
        : { remove: stale(n) ? [refTo(job(`missing${n}`), "stale")] : [] }),
    }));
    expect((await client.exchange({ changes: [...changes, {}] })).conflicts).toEqual(range(14).filter(stale));
    const applied = range(14).filter((n) => !stale(n));
    expect(sorted(ids(await client.find({ state: "ready" })))).toEqual(sorted(applied.map((n) => `j${n}`)));
    expect(keys(await client.scan(""))).toEqual(["k89", "k91", "k95", "k97"]);
  });

  test("of several changes in one exchange that write one job or record, exactly one applies", async (rig) => {
    const client = await rig.connect();
    const stamp = await client.apply({
      add: [job("a"), job("b", { state: "running" })],
      records: [{ key: "old", stamp: null, value: "" }],
    });
    const contests: Record<string, (n: number) => Change> = {
      "moving a job": (n) => ({ move: [{ from: refTo(job("a"), stamp), to: job("a", { notes: `${n}` }) }] }),
      "removing a job": () => ({ remove: [{ id: "b", state: "running", stamp }] }),
      "updating a record": (n) => ({ records: [{ key: "old", stamp, value: `${n}` }] }),
      "creating a record": (n) => ({ records: [{ key: "new", stamp: null, value: `${n}` }] }),
    };
    const winners: string[] = [];
    for (const [round, [what, contest]] of Object.entries(contests).entries()) {
      const changes = range(3).map((n) => ({ ...contest(n), add: [job(`witness${round}-${n}`)] }));
      const { conflicts } = await client.exchange({ changes });
      expect(conflicts, `conflicts among three changes ${what}`).toHaveLength(2);
      const winner = range(3).find((n) => !conflicts.includes(n));
      const witnesses = await client.jobs(...changes.flatMap(({ add }) => ids(add)));
      expect(ids(witnesses), `jobs added by three changes ${what}`).toEqual([`witness${round}-${winner}`]);
      winners.push(`${winner}`);
    }
    expect((await client.job("a")).notes).toBe(winners[0]);
    expect(await client.scan("")).toMatchObject([{ value: winners[3] }, { value: winners[2] }]);
  });

  test("a change that conflicts does not spoil another that names the same job and record", async (rig) => {
    const client = await rig.connect();
    const ref = refTo(job("a"), await client.add(job("a")));
    const good = { remove: [ref], records: [{ key: "k", stamp: null, value: "good" }] };
    const bad = {
      remove: [ref],
      records: [
        { key: "k", stamp: null, value: "bad" },
        { key: "z", stamp: "stale" },
      ],
    };
    expect((await client.exchange({ changes: [bad, good, bad] })).conflicts).toEqual([0, 2]);
    expect(await client.record("k")).toMatchObject({ value: "good" });
    expect(await client.jobs("a")).toEqual([]);
  });

  test("two changes that each check what the other writes do not both apply", async (rig) => {
    const client = await rig.connect();
    const ref = refTo(job("a"), await client.add(job("a")));
    const changes = [
      { keep: [ref], records: [{ key: "k", stamp: null, value: "v" }] },
      { remove: [ref], records: [{ key: "k", stamp: null }] },
    ];
    expect((await client.exchange({ changes })).conflicts).toHaveLength(1);
  });

  test("keep and a check-only record write leave everything as it is, for any number of changes", async (rig) => {
    const client = await rig.connect();
    const stamp = await client.apply({ add: [job("a")], records: [{ key: "k", stamp: null, value: "v", ttl: 1e9 }] });
    const before = { job: await client.job("a"), records: await client.scan("") };
    const check = {
      keep: [before.job],
      records: [
        { key: "k", stamp },
        { key: "absent", stamp: null },
      ],
    };
    await client.apply(check, check, check);
    expect({ job: await client.job("a"), records: await client.scan("") }).toEqual(before);
  });
}
