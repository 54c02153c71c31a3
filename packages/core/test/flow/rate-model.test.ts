import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { setUp } from "./support.ts";

afterEach(() => vi.useRealTimers());

const [TO, PER] = [8, 1000];
const sum = (starts) => starts.reduce((total, { cost }) => total + cost, 0);
const inWindow = (length) => (starts, now) => sum(starts.filter(({ at }) => at > now - length));
const inBucket = (starts, now) => sum(starts.filter(({ at }) => at >= now - (now % PER)));
const undrained = (starts, now) =>
  Math.max(0, ...starts.map(({ at }, index) => sum(starts.slice(index)) - ((now - at) * TO) / PER));

// From every start so far: how much is in use at the least, and how much the limiter may take to be.
const MODELS = {
  window: [inWindow(PER), inWindow(PER * 1.01)],
  bucket: [inBucket, inBucket],
  leaky: [undrained, undrained],
  points: [undrained, undrained],
};

const move = fc.record({
  pause: fc.oneof(fc.nat(12), fc.nat(400), fc.constantFrom(125, PER - 1, PER, PER + 1)),
  costs: fc.array(fc.constantFrom(0, 0.5, 1, 1, 3, TO), { maxLength: 3 }),
});

test.each(Object.keys(MODELS))("a %s rate starts what a brute-force model allows, and no less", async (kind) => {
  const [least, most] = MODELS[kind];
  const scenario = async (moves) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    vi.setSystemTime(Math.ceil(Date.now() / PER) * PER + 337);
    const starts = [];
    const waiting = new Map();
    const { Task, app } = setUp(
      (job) => job.limitsRate({ kind, to: TO, per: `${PER}ms`, cost: (cost) => cost }),
      function (cost) {
        starts.push({ at: Date.now(), cost });
        waiting.delete(this.jobId);
      },
    );
    for (const { pause, costs } of moves) {
      vi.setSystemTime(Date.now() + pause);
      for (const cost of costs) waiting.set((await Task.performLater(cost)).id, cost);
      await app.drain({ concurrency: 2 });
      expect(least(starts, Date.now())).toBeLessThanOrEqual(TO + 1e-6);
      if (waiting.size === 0) continue;
      const { jobs } = await app.jobs.list({ state: "scheduled" });
      expect(jobs).toHaveLength(1);
      expect(most(starts, Date.now()) + waiting.get(jobs[0].id)).toBeGreaterThan(TO);
    }
    await app.close();
  };
  const property = fc.asyncProperty(fc.array(move, { minLength: 20, maxLength: 30 }), scenario);
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true });
});
