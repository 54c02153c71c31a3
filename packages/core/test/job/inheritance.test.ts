import { Job } from "@jobwright/core";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { Declined, jobClass, start, throwing } from "./setup.ts";

test("a class beats its ancestors, and never changes them or its siblings", async () => {
  class Base extends Job {
    static {
      this.queueAs("base");
      this.queueWithPriority(3);
    }
  }
  const called = vi.fn();
  const Parent = jobClass(undefined, undefined, Base);
  const Child = jobClass((c) => [c.queueAs("child"), c.beforeEnqueue(called)], undefined, Parent);
  const Reset = jobClass((c) => [c.queueAs(null), c.queueWithPriority(null)], undefined, Parent);
  const { stored } = start([Parent, Child, Reset]);
  expect(await stored(await Child.performLater())).toMatchObject({ queue: "child", priority: 3 });
  expect(await stored(await Parent.performLater())).toMatchObject({ queue: "base", priority: 3 });
  expect(await stored(await Reset.performLater())).toMatchObject({ queue: "default", priority: 0 });
  expect(called).toHaveBeenCalledOnce();
});

test("a subclass's error rules come before its parent's, even ones that the parent declares later", async () => {
  const Parent = jobClass(undefined, throwing(new Declined()));
  const Child = jobClass((c) => c.retryOn(Error, { wait: "1h" }), throwing(new Declined()), Parent);
  const Plain = jobClass(undefined, throwing(new Declined()), Parent);
  const { app } = start([Parent, Child, Plain]);
  const handles = [await Parent.performLater(), await Child.performLater(), await Plain.performLater()];
  Parent.discardOn(Declined);
  await app.drain();
  expect(await Promise.all(handles.map((handle) => handle.status()))).toEqual(["gone", "scheduled", "gone"]);
});

class Contract extends Job {
  static jobName = "report";
  static args = z.object({ pages: z.int().default(1) });
  static {
    this.queueAs("reports");
  }
}

test("an abstract class is enqueued by one app, and its subclass is run by another", async () => {
  const seen = [];
  class Handler extends Contract {
    perform(args) {
      seen.push(this.queueName, args);
    }
  }
  const { adapter } = start([]);
  await Contract.performLater({});
  await expect(Contract.performLater({ pages: "x" })).rejects.toThrow(/pages/);
  await expect(Contract.performNow({})).rejects.toThrow(/no perform method/);
  await start([Handler], { wrap: () => adapter }).app.drain();
  expect(seen).toEqual(["reports", { pages: 1 }]);
});

test("a module of jobs may export bases, contracts and other things", async () => {
  class Base extends Job {}
  const Mail = jobClass(undefined, undefined, Base);
  const { app, events } = start({ Base, Contract, Mail, default: Mail, helper() {}, LIMIT: 3 });
  await Mail.performLater();
  await app.drain();
  expect(events.succeeded).toHaveLength(1);
});

test("enqueueing never calls the constructor, and each run has its own state", async () => {
  let constructed = 0;
  const seen = [];
  class Mail extends Job {
    static jobName = "mail";
    number = ++constructed;
    static {
      this.beforeEnqueue(() => {});
    }
    async perform() {
      await new Promise(setImmediate);
      seen.push(this.jobId);
    }
  }
  const { app } = start([Mail]);
  const ids = [(await Mail.performLater()).id, (await Mail.performLater()).id];
  expect(constructed).toBe(0);
  await app.drain();
  expect(seen).toEqual(ids);
});

test("a job that the worker does not know is kept, using no attempt, for a worker that does", async () => {
  const handler = vi.fn();
  const New = jobClass();
  const old = start([jobClass((c) => c.discardOn(Error, handler))]);
  const handle = await New.performLater();
  await old.app.drain();
  expect(await old.stored(handle)).toMatchObject({ executions: 0, errors: [] });
  expect(old.events.error[0].name).toBe("UnknownJobClassError");
  expect(handler).not.toHaveBeenCalled();
  old.advance(600_000);
  const { app, events } = start([New], { wrap: () => old.adapter });
  await app.drain();
  expect(events.succeeded).toMatchObject([{ job: { id: handle.id, executions: 1 } }]);
});
