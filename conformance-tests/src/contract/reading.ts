import { JOB_STATES, RefusedError } from "@jobwright/core/adapter";
import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { job, PAST } from "../harness/client.ts";
import { failureOf } from "../harness/failure.ts";
import { ids, keys, range, sorted, sortedBy } from "../harness/lists.ts";
import { IDS_IN_ORDER } from "./texts.ts";

export function readingCases(test: Case): void {
  test("read returns the jobs and records that exist, and no others", async (rig) => {
    const client = await rig.connect();
    await client.add(job("a"), job("b", { state: "dead" }), job("unasked"));
    await client.put({ a: "1", c: "2", unasked: "3" });
    const { jobs, records, lines } = await client.adapter.read({ ids: ["b", "c", "a"], keys: ["c", "b", "a"] });
    expect([sorted(ids(jobs)), sorted(keys(records)), lines]).toEqual([["a", "b"], ["a", "c"], []]);
    for (const request of [{}, { ids: [], keys: [], lines: [] }]) {
      expect(await client.adapter.read(request)).toMatchObject({ jobs: [], records: [], lines: [] });
    }
  });

  test("a line lists its first blocked jobs by priority, then rank, then id, whatever their queue", async (rig) => {
    const client = await rig.connect();
    const waiting = [
      job("z", { priority: -1, rank: 50 }),
      ...IDS_IN_ORDER.map((id) => job(id, { rank: 9 })),
      job("-y", { rank: 10 }),
      job("-x", { priority: 1 }),
    ].map((each, n) => job(each.id, { ...each, state: "blocked", owner: "line", queue: `q${n % 3}`, at: PAST - n }));
    await client.add(
      ...waiting.toReversed(),
      job("elsewhere", { state: "blocked", owner: "line2", priority: -9 }),
      job("running", { state: "running", owner: "line", priority: -9 }),
    );
    const read = async (...lines: [string, number][]) =>
      (await client.adapter.read({ lines: lines.map(([line, limit]) => ({ line, limit })) })).lines.map(ids);
    expect(await read(["line2", 5], ["empty", 5], ["line", 99]), "lines by priority, rank and id").toEqual([
      ["elsewhere"],
      [],
      ids(waiting),
    ]);
    await client.apply({ move: [{ from: await client.job("z"), to: job("z", { state: "blocked", owner: "line2" }) }] });
    expect(await read(["line", 3], ["line2", 5]), "lines after a job moved between them").toEqual([
      ids(waiting.slice(1, 4)),
      ["elsewhere", "z"],
    ]);
  });

  test("find lists scheduled jobs soonest first, and dead and finished ones latest first", async (rig) => {
    const client = await rig.connect();
    const offsets = [5, 100, 0, 9, 10, 3, 7];
    for (const state of ["scheduled", "dead", "finished"] as const) {
      await client.add(
        ...offsets.map((ms, n) => job(`${state}${n}`, { state, at: PAST + ms, queue: `q${n % 2}`, rank: n })),
      );
      const expected = offsets.toSorted((a, b) => (state === "scheduled" ? a - b : b - a));
      expect(
        (await client.find({ state, limit: 2 })).map(({ at }) => at - PAST),
        `${state} jobs`,
      ).toEqual(expected);
    }
  });

  test("find filters by queue, name and time, alone and together, in every state", async (rig) => {
    const client = await rig.connect();
    for (const state of JOB_STATES) {
      const jobs = range(12).map((n) =>
        job(`${state}${n}`, { state, queue: `q${n % 2}`, name: `n${n % 3}`, at: PAST + n }),
      );
      await client.add(...jobs);
      for (const [filter, expected] of [
        [{ queue: "q1" }, [1, 3, 5, 7, 9, 11]],
        [{ name: "n2" }, [2, 5, 8, 11]],
        [{ until: PAST + 2 }, [0, 1, 2]],
        [{ queue: "q0", name: "n1", until: PAST + 9 }, [4]],
        [{ queue: "q" }, []],
        [{ until: 0 }, []],
      ] as const) {
        const found = sorted(ids(await client.find({ state, ...filter, limit: 4 })));
        expect(found, `${state} jobs with ${JSON.stringify(filter)}`).toEqual(
          sorted(expected.map((n) => `${state}${n}`)),
        );
      }
    }
  });

  test("paging returns each unchanged job exactly once, while the jobs around it come and go", async (rig) => {
    const client = await rig.connect();
    for (const state of JOB_STATES) {
      // Few distinct times and ranks, so that pages end in the middle of ties.
      const make = (id: string, n: number) => job(id, { state, queue: `q${n % 2}`, rank: n % 3, at: PAST + (n % 2) });
      const jobs = range(24).map((n) => make(`${state}${n}`, n));
      await client.add(...jobs);
      let pages = 0;
      const found = await client.find({ state, limit: 5 }, async (page) => {
        if (++pages > 4) return;
        // Removes the job that the cursor points at, and one before it.
        await client.apply({ remove: page.slice(-2), add: [make(`${pages % 2 ? "-" : "z"}${state}${pages}`, pages)] });
      });
      const original = ids(found).filter((id) => id.startsWith(state));
      expect(
        sorted(original),
        `${state} jobs seen while others came and went; a cursor is a position, not an offset`,
      ).toEqual(sorted(ids(jobs)));
    }
  });

  test("find throws RefusedError for a cursor that it cannot read", async (rig) => {
    const client = await rig.connect();
    await client.add(...JOB_STATES.map((state) => job(state, { state })));
    for (const state of JOB_STATES) {
      for (const cursor of ["not a cursor!", "{}", "null", "[{}]", "'\"\\😀"]) {
        const page = async () => client.adapter.find({ state, cursor, limit: 5 });
        expect(await failureOf(page()), `${state} jobs after ${cursor}`).toBeInstanceOf(RefusedError);
      }
    }
  });

  test("count gives the total of each state for every queue that holds a job, and follows changes", async (rig) => {
    const client = await rig.connect();
    const counts = async () => sortedBy("queue", (await client.adapter.count()).queues);
    expect(await counts()).toEqual([]);
    await client.add(
      ...JOB_STATES.flatMap((state, n) =>
        range(n + 1).map((k) => job(`${state}${k}`, { state, queue: "a", at: PAST })),
      ),
      job("only", { state: "finished", queue: "b" }),
    );
    const a = { queue: "a", scheduled: 1, ready: 2, running: 3, blocked: 4, dead: 5, finished: 6, readySince: PAST };
    const b = { queue: "b", scheduled: 0, ready: 0, running: 0, blocked: 0, dead: 0, finished: 1, readySince: null };
    expect(await counts()).toEqual([a, b]);
    await client.claim();
    await client.apply({ remove: [await client.job("only")] });
    expect(await counts()).toEqual([{ ...a, scheduled: 0, ready: 0, running: 6, readySince: null }]);
  });

  test("readySince is the earliest time among the first ready job of each priority", async (rig) => {
    const client = await rig.connect();
    await client.add(
      job("urgent", { priority: -1, at: PAST + 30 }),
      job("starved", { priority: 5, rank: 1, at: PAST + 20 }),
      job("not-first", { priority: 5, rank: 2, at: PAST + 10 }),
      job("last", { priority: 2 ** 31 - 1, at: PAST + 40 }),
      job("not-ready", { state: "blocked", at: PAST }),
    );
    expect((await client.adapter.count()).queues).toMatchObject([{ readySince: PAST + 20 }]);
  });
}
