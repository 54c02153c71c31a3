import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { asStored, FUTURE, job, PAST, refTo } from "../harness/client.ts";
import { ids } from "../harness/lists.ts";
import { until } from "../harness/until.ts";

export function promotionCases(test: Case): void {
  test("a claim with limit 0 takes nothing, but makes due jobs of every queue ready under a new stamp", async (rig) => {
    const client = await rig.connect();
    const due = job("due", { state: "scheduled", queue: "other", priority: 1, rank: 2, notes: "notes", at: PAST });
    const later = job("later", { state: "scheduled", at: FUTURE });
    const added = await client.add(due, later, job("ready"));
    await client.exchange({});
    expect((await client.job("due")).state, "a due job, after an exchange with no claim").toBe("scheduled");
    const { claimed, stamp } = await client.claim({
      limit: 0,
      picks: [{ pattern: "default", limit: 9 }],
      except: ["other"],
    });
    expect(claimed).toEqual([]);
    expect(await client.job("due")).toEqual({ ...asStored(due, stamp), state: "ready" });
    expect(await client.job("later")).toEqual(asStored(later, added));
    expect(await client.job("ready")).toMatchObject({ state: "ready", stamp: added });
    expect(await client.applies({ remove: [refTo(due, added)] }), "removing its scheduled version").toBe(false);
  });

  test("a promoted job takes its turn by priority and rank, and keeps its time", async (rig) => {
    const client = await rig.connect();
    await client.add(
      job("third", { state: "scheduled", at: PAST, rank: 3 }),
      job("second", { rank: 2, at: PAST + 1 }),
      job("first", { state: "scheduled", at: PAST + 2, rank: 9, priority: -1 }),
    );
    expect((await client.claim()).claimed).toMatchObject([
      { id: "first", at: PAST + 2 },
      { id: "second", at: PAST + 1 },
      { id: "third", at: PAST },
    ]);
  });

  test("a scheduled job is promoted by the first claim after its time, and never before", async (rig) => {
    const client = await rig.connect();
    await client.add(job("a", { state: "scheduled", delay: 700 }));
    const { at } = await client.job("a");
    await until("the scheduled job is claimed", async () => {
      const asked = await client.now();
      const { claimed, now } = await client.claim();
      if (claimed.length > 0)
        expect(now, "a job was claimed before it was due; the claim's time against the job's").toBeGreaterThanOrEqual(
          at,
        );
      else expect(asked, "a claim left a job that was due; the time before it against the job's").toBeLessThan(at);
      return claimed.length > 0;
    });
  });

  test("nextAt is when the next scheduled job is due, or null if there is none", async (rig) => {
    const client = await rig.connect();
    const nextAt = async () => (await client.claim()).nextAt;
    expect(await nextAt(), "nextAt with no jobs").toBeNull();
    await client.add(
      job("dead", { state: "dead", at: FUTURE - 9 }),
      job("blocked", { state: "blocked", at: FUTURE - 9 }),
    );
    expect(await nextAt(), "nextAt with jobs, but none scheduled").toBeNull();
    await client.add(job("late", { state: "scheduled", at: FUTURE + 1, priority: -1 }), job("ready"));
    expect(await nextAt(), "nextAt after a claim that took some jobs").toBe(FUTURE + 1);
    await client.add(job("soon", { state: "scheduled", at: FUTURE }), job("due", { state: "scheduled", at: PAST }));
    expect(await nextAt(), "nextAt after a sooner job was added").toBe(FUTURE);
    await client.apply({ remove: [await client.job("soon")] });
    expect(await nextAt(), "nextAt after that job was removed").toBe(FUTURE + 1);
  });

  test("a scheduled job that is moved is due at its new time only", async (rig) => {
    const client = await rig.connect();
    const scheduled = (id: string, at: number) => job(id, { state: "scheduled", at });
    const [putOff, hastened] = [scheduled("put-off", PAST), scheduled("hastened", FUTURE)];
    const stamp = await client.add(putOff, hastened);
    await client.apply({
      move: [
        { from: refTo(putOff, stamp), to: scheduled(putOff.id, FUTURE + 5) },
        { from: refTo(hastened, stamp), to: scheduled(hastened.id, PAST) },
      ],
    });
    const { claimed, nextAt } = await client.claim();
    expect({ claimed: ids(claimed), nextAt }).toEqual({ claimed: ["hastened"], nextAt: FUTURE + 5 });
  });
}
