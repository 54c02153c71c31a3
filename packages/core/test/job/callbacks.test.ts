import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { Declined, jobClass, start, throwing } from "./setup.ts";

describe.each(["Enqueue", "Perform"])("callbacks around %s", (phase) => {
  /** Runs one job through a parent's and a child's callbacks, and says what happened in order. */
  async function trace(declareParent, declareChild = () => {}) {
    const log = [];
    const verbs = (c) => ({
      before: (name, then) =>
        c[`before${phase}`](async (job) => {
          await nextTurn();
          log.push(name);
          return then?.(job);
        }),
      after: (name) => c[`after${phase}`](() => log.push(name)),
      around: (inside = (_, next) => next()) =>
        c[`around${phase}`](async (job, next) => {
          log.push("in");
          await inside(job, next);
          log.push("out");
        }),
    });
    const body = () => phase === "Perform" && log.push("body");
    const Parent = jobClass((c) => declareParent(verbs(c)));
    const Child = jobClass((c) => declareChild(verbs(c)), body, Parent);
    const { app, events } = start([Child]);
    if (phase === "Enqueue") app.on("enqueued", () => log.push("body"));
    const handle = await Child.performLater().catch((error) => void log.push(`caller:${error.message}`));
    await app.drain();
    for (const { error } of events.retried) log.push(`rules:${error.message}`);
    if (handle) expect(handle.enqueued).toBe(phase === "Perform" || log.includes("body"));
    return log.join(" ");
  }

  test("run parent first, then as declared, with afters in reverse", async () => {
    const log = await trace(
      (c) => [c.before("b1"), c.after("a1"), c.around()],
      (c) => [c.before("b2"), c.after("a2"), c.after("a3")],
    );
    expect(log).toBe("b1 in b2 body a3 a2 out a1");
  });

  test("halt skips the body and all afters, lets arounds finish, and is no failure", async () => {
    const log = await trace((c) => [c.after("a1"), c.around(), c.before("b1", (job) => job.halt()), c.before("b2")]);
    expect(log).toBe("in b1 out");
  });

  test("halt in an around that does not continue skips the afters too", async () => {
    expect(await trace((c) => [c.after("a1"), c.around((job) => job.halt())])).toBe("in out");
  });

  test("returning false does not halt", async () => {
    expect(await trace((c) => c.before("b1", () => false))).toBe("b1 body");
  });

  test("an around that never continues skips only what it wraps", async () => {
    expect(await trace((c) => [c.after("a1"), c.around(() => {}), c.before("b1"), c.after("a2")])).toBe("in out a1");
  });

  test("an error skips pending afters, and reaches the caller or the rules", async () => {
    const log = await trace((c) => [c.after("a1"), c.around(), c.before("b1", throwing(new Error("no")))]);
    expect(log).toBe(`in b1 ${phase === "Enqueue" ? "caller" : "rules"}:no`);
  });

  test("an around that forgets to await next hides no error", async () => {
    const log = await trace((c) => [c.around((_, next) => void next()), c.before("b1", throwing(new Error("no")))]);
    expect(log).toMatch(/^in out b1 \w+:no$/);
  });
});

test("an enqueue callback can change the arguments and options", async () => {
  const Mail = jobClass((c) =>
    c.beforeEnqueue((job) => {
      job.arguments = [job.arguments[0].trim()];
      job.set({ queue: "low", wait: "1h" });
    }),
  );
  const { stored } = start([Mail]);
  expect(await stored(await Mail.performLater(" a "))).toMatchObject({
    arguments: ["a"],
    queue: "low",
    state: "scheduled",
  });
});

test("an aroundPerform that catches the error makes the run a success", async () => {
  const Mail = jobClass((c) => c.aroundPerform((_, next) => next().catch(() => {})), throwing(new Error()));
  const { app, events } = start([Mail]);
  await Mail.performLater();
  await app.drain();
  expect(events.succeeded).toHaveLength(1);
});

test("an error from afterPerform reaches the rules", async () => {
  const handler = vi.fn();
  const Mail = jobClass((c) => {
    c.afterPerform(throwing(new Declined()));
    c.discardOn(Declined, handler);
  });
  const { app } = start([Mail]);
  await Mail.performLater();
  await app.drain();
  expect(handler).toHaveBeenCalledOnce();
});
