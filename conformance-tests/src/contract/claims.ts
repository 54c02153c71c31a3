import { JOB_STATES } from "@jobwright/core/adapter";
import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { asStored, claim, FUTURE, job, PAST, refTo } from "../harness/client.ts";
import { ids, range } from "../harness/lists.ts";
import { IDS_IN_ORDER, IN_BYTE_ORDER } from "./texts.ts";

const picks = (...list: [pattern: string, limit?: number][]) =>
  list.map(([pattern, limit = 100]) => ({ pattern, limit }));

/** `count` jobs named after their queue, in the order in which they leave it. */
const filled = (queue: string, count: number, priority = 0) =>
  range(count).map((rank) => job(`${queue}${rank}`, { queue, rank, priority }));

export function claimCases(test: Case): void {
  test("a claim takes only ready jobs, once, and stores them as running under its worker and stamp", async (rig) => {
    const client = await rig.connect();
    const fields = { priority: 2, rank: 3, notes: "notes", at: FUTURE };
    await client.add(...JOB_STATES.map((state) => job(state, { ...fields, state })));
    const running = asStored(job("ready", { ...fields, state: "running", owner: "me" }), "claim-1");
    expect((await client.claim({ worker: "me", stamp: "claim-1" })).claimed).toEqual([running]);
    expect(await client.jobs("ready"), "a claimed job stays stored").toEqual([running]);
    expect((await client.claim()).claimed, "a second claim").toEqual([]);
  });

  test("jobs leave a queue by priority, then rank, then id, whatever their time or order of arrival", async (rig) => {
    const client = await rig.connect();
    const jobs = [
      job("z1", { priority: -10, rank: 100 }),
      job("y1", { priority: -9, rank: 9 }),
      job("x1", { priority: -9, rank: 10 }),
      ...IDS_IN_ORDER.map((id) => job(id)),
      job("w1", { priority: 9 }),
      job("v1", { priority: 10 }),
    ];
    await client.add(...jobs.toReversed().map((each, n) => ({ ...each, at: PAST + n })));
    for (const start of [0, 5, 10, 15]) {
      expect(
        ids((await client.claim({ limit: 5 })).claimed),
        "the next five by priority, rank and id, lowest first",
      ).toEqual(ids(jobs.slice(start, start + 5)));
    }
  });

  test("a job that is added or handed back in front of those already taken is the next to leave", async (rig) => {
    const client = await rig.connect();
    await client.add(...range(6).map((n) => job(`j${n}`, { rank: 10 + n })));
    const { claimed } = await client.claim({ limit: 2 });
    await client.apply({ move: claimed.slice(0, 1).map((from) => ({ from, to: job("j0", { rank: 10 }) })) });
    expect(ids((await client.claim({ limit: 2 })).claimed)).toEqual(["j0", "j2"]);
    await client.add(job("early", { rank: 1 }), job("urgent", { priority: -1, rank: 99 }));
    expect(ids((await client.claim({ limit: 3 })).claimed)).toEqual(["urgent", "early", "j3"]);
  });

  test("a claim comes after the changes of its exchange", async (rig) => {
    const client = await rig.connect();
    const [removed, blocked] = [job("removed"), job("woken", { state: "blocked", rank: 1 })];
    const stamp = await client.add(removed, blocked);
    const changes = [
      { remove: [refTo(removed, stamp)] },
      { move: [{ from: refTo(blocked, stamp), to: job("woken", { rank: 1 }) }] },
      { add: [job("added", { queue: "new" }), job("due", { state: "scheduled", at: PAST, rank: 2 })] },
      { add: [job("refused")], records: [{ key: "k", stamp: "stale" }] },
    ];
    expect(ids((await client.exchange({ changes, claim: claim() })).claimed)).toEqual(["added", "woken", "due"]);
  });

  test("picks are served in order, whatever the priorities, within their own limits and the claim's", async (rig) => {
    const client = await rig.connect();
    await client.add(...filled("a", 4, -5), ...filled("b", 4, 5), ...filled("c", 4), ...filled("unasked", 1));
    const first = await client.claim({ limit: 4, picks: picks(["empty"], ["b", 2], ["c", 0], ["a", 1], ["c"]) });
    expect(ids(first.claimed)).toEqual(["b0", "b1", "a0", "c0"]);
    expect((await client.claim({ picks: [] })).claimed, "a claim with no picks").toEqual([]);
    const rest = await client.claim({ picks: picks(["c"], ["b"], ["a"]) });
    expect(ids(rest.claimed)).toEqual(["c1", "c2", "c3", "b2", "b3", "a1", "a2", "a3"]);
  });

  test("a queue that matches several picks gives each job once", async (rig) => {
    const client = await rig.connect();
    await client.add(...filled("a", 5), ...filled("b", 2, 1));
    const { claimed } = await client.claim({ picks: picks(["a", 1], ["b", 1], ["a", 1], ["a*", 1], ["*"], ["a"]) });
    expect(ids(claimed)).toEqual(["a0", "b0", "a1", "a2", "a3", "a4", "b1"]);
  });

  test("prefix* serves the matching queues one after another, in the order of their names' bytes", async (rig) => {
    const client = await rig.connect();
    const jobs = ["", ...IN_BYTE_ORDER].flatMap((suffix, n) =>
      range(2).map((rank) => job(`j${n}-${rank}`, { queue: `mail${suffix}`, priority: -n, rank })),
    );
    await client.add(...jobs.toReversed(), ...["mai", "Mail", "email", "maim"].map((queue) => job(queue, { queue })));
    const first = await client.claim({ picks: picks(["mail*", 3]) });
    expect(ids(first.claimed), "the pick's limit spans its queues").toEqual(ids(jobs.slice(0, 3)));
    expect(ids((await client.claim({ picks: picks(["mail*"]) })).claimed)).toEqual(ids(jobs.slice(3)));
  });

  test("the prefix of prefix* is plain text, not a pattern", async (rig) => {
    const client = await rig.connect();
    const prefixes = ["a%", "a_", "a?", "a.", "a[b]", "a\\", "a{b}:", "a ", "aB", "ab", "a😀"];
    await client.add(
      job("bare", { queue: "a" }),
      ...prefixes.map((prefix, n) => job(`j${n}`, { queue: `${prefix}x` })),
    );
    for (const [n, prefix] of prefixes.entries()) {
      const { claimed } = await client.claim({ picks: picks([`${prefix}*`]) });
      expect(ids(claimed), `a claim of "${prefix}*"`).toEqual([`j${n}`]);
    }
  });

  test("* merges all queues by priority, then rank, then id", async (rig) => {
    const client = await rig.connect();
    const jobs = [
      ...range(6).map((n) => job(`u${9 - n}`, { priority: -1, rank: n })),
      ...IDS_IN_ORDER.map((id) => job(id)),
      job("last", { priority: 1 }),
    ].map((each, n) => ({ ...each, queue: `q${(n * 2) % 3}` }));
    await client.add(...jobs.toReversed());
    expect(ids((await client.claim({ limit: 4 })).claimed)).toEqual(ids(jobs.slice(0, 4)));
    expect(ids((await client.claim({ picks: picks(["*", 5]) })).claimed)).toEqual(ids(jobs.slice(4, 9)));
    expect(ids((await client.claim()).claimed)).toEqual(ids(jobs.slice(9)));
  });

  test("except hides exactly the named queues from every kind of pick", async (rig) => {
    const client = await rig.connect();
    await client.add(
      ...filled("p", 5, -1),
      ...filled("P", 1, 2),
      ...filled("px", 2, 1),
      job("z", { queue: "z", priority: 1 }),
    );
    const take = async (pattern: string, limit: number) =>
      ids((await client.claim({ limit, picks: picks([pattern]), except: ["p", "unknown"] })).claimed);
    expect(await take("p", 9), "a pick that names an excepted queue").toEqual([]);
    expect(await take("p*", 1), "prefix*").toEqual(["px0"]);
    expect(await take("*", 3), "*, which keeps its merged order").toEqual(["z", "px1", "P0"]);
    expect((await client.claim()).claimed, "a claim without except").toHaveLength(5);
  });

  test("maxPriority hides every less urgent job from every kind of pick, and no other", async (rig) => {
    const client = await rig.connect();
    const levels = [-(2 ** 31), -1, 0, 1, 2 ** 31 - 1];
    const queues = ["a", "b1", "b2", "c", "d"];
    await client.add(
      ...queues.flatMap((queue) => levels.map((priority, n) => job(`${queue}.${n}`, { queue, priority }))),
    );
    for (const [n, maxPriority] of levels.entries()) {
      const { claimed } = await client.claim({ maxPriority, picks: picks(["a"], ["b*"], ["*"]) });
      expect(ids(claimed), `a claim with maxPriority ${maxPriority}`).toEqual(queues.map((queue) => `${queue}.${n}`));
    }
  });

  test("claims with and without maxPriority take turns on a backlog, and each gets the next of its jobs", async (rig) => {
    const client = await rig.connect();
    const backlog = filled("a", 300, 1);
    await client.add(...backlog);
    for (const start of [0, 100]) {
      expect(ids((await client.claim()).claimed), "an ordinary claim").toEqual(ids(backlog.slice(start, start + 100)));
      expect(ids((await client.claim({ maxPriority: 0 })).claimed), "with no job urgent enough").toEqual([]);
      await client.add(job(`urgent${start}`, { queue: "b", state: "scheduled", at: PAST }));
      expect(ids((await client.claim({ maxPriority: 0 })).claimed), "with one").toEqual([`urgent${start}`]);
    }
  });

  test("a claim stops at the job that reaches maxSize, leaves the rest ready, and says to ask again", async (rig) => {
    const client = await rig.connect();
    const jobs = [...filled("a", 2), ...filled("b", 6)].map((each) => ({ ...each, payload: "x".repeat(1000) }));
    await client.add(...jobs);
    const taken: string[] = [];
    for (const [maxSize, most] of [
      [2500, 3],
      [2000, 2],
      [1, 1],
    ] as const) {
      const { claimed, nextAt, now } = await client.claim({ maxSize, picks: picks(["a"], ["b"]) });
      expect(claimed.length, `jobs of 1000 bytes taken with maxSize ${maxSize}`).toBeLessThanOrEqual(most);
      expect(claimed.length, "even a job larger than maxSize is taken").toBeGreaterThan(0);
      expect(nextAt, "nextAt, with jobs left").not.toBeNull();
      expect(nextAt, "nextAt, with jobs left").toBeLessThanOrEqual(now);
      taken.push(...ids(claimed));
    }
    expect([...taken, ...ids((await client.claim({ picks: picks(["a"], ["b"]) })).claimed)]).toEqual(ids(jobs));
  });
}
