import { configure, Job } from "@jobwright/core";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { quiet, SECOND, start } from "../job/setup.ts";

function named(jobName, declare = (_job) => {}, body = (_job, ..._args) => {}, Parent = Job) {
  return class Named extends Parent {
    static jobName = jobName;
    static {
      declare(this);
    }
    perform(...args) {
      return body(this, ...args);
    }
  };
}

/** The same backend after a deploy. */
function deploy(adapter, jobs) {
  const app = configure({ adapter, jobs, logger: quiet });
  onTestFinished(() => app.close());
  return app;
}

test("jobs and added tasks from before a rename run as the new class", async () => {
  const ran = [];
  const [First, Second] = [named("first"), named("second")];
  const Third = named(
    "third",
    (job) => job.formerlyNamed("first", " second "),
    (job, label) => ran.push([job.jobName, label]),
  );
  const { app: old, adapter, advance } = start([]);
  await First.performLater("a");
  await Second.performLater("b");
  await old.recurring.add("task", { schedule: "1h", catchUp: "2h", job: First.build("tick") });
  advance(3600 * SECOND);
  await deploy(adapter, [Third]).drain({ concurrency: 1 });
  expect(ran).toEqual(["a", "b", "tick"].map((label) => ["third", label]));
});

test("unique keys and order hold across a rename", async () => {
  const rules = (job) => {
    job.uniqueBy((label) => label);
    job.orderedBy();
  };
  const Old = named("old", rules);
  const New = named("new", (job) => [rules(job), job.formerlyNamed("old")]);
  const { adapter } = start([Old]);
  await Old.performLater("a");
  deploy(adapter, [New]);
  expect((await New.performLater("a")).enqueued).toBe(false);
  expect(await (await New.performLater("b")).status()).toBe("blocked");
});

test("a filter on the name also covers the former names, and one on a former name only that", async () => {
  const [Old, New, Other] = [named("old"), named("new", (job) => job.formerlyNamed("old")), named("other")];
  const { adapter } = start([]);
  for (const type of [Old, New, Other, Old, New]) await type.performLater();
  const app = deploy(adapter, [New]);
  const listed = [];
  let cursor = null;
  do {
    const page = await app.jobs.list({ jobName: "new", limit: 1, cursor });
    listed.push(...page.jobs.map(({ jobName }) => jobName));
    cursor = page.cursor;
  } while (cursor);
  expect(listed).toEqual(["old", "old", "new", "new"]);
  expect((await app.jobs.list({ jobName: "old" })).jobs).toHaveLength(2);
  expect(await app.jobs.delete({ jobName: "new" })).toBe(4);
});

test("names that clash are errors, and a subclass does not inherit former names", async () => {
  const renamed = (name, former) => named(name, (job) => job.formerlyNamed(former));
  const New = renamed("new", "old");
  expect(() => start([New, named("old")])).toThrow('would both run the jobs named "old"');
  expect(() => start([New, renamed("newer", "old")])).toThrow('would both run the jobs named "old"');
  expect(() => start([renamed("same", "same")])).toThrow("both the jobName of a class and its former name");
  expect(() => named("empty", (job) => job.formerlyNamed())).toThrow("A former name must be");
  class Base extends Job {}
  Base.formerlyNamed("old");
  expect(() => start([named("child", undefined, undefined, Base)])).toThrow("Base has no jobName");
  start([New, named("child", undefined, undefined, New)]);
  await expect(named("old").performLater()).rejects.toThrow("would both run");
});

function contract() {
  return class Report extends Job {
    static jobName = "report";
    static args = z.object({ month: z.coerce.number() });
    static {
      this.queueAs("reports");
      this.uniqueBy(({ month }) => month);
      this.keepsResult();
    }
  };
}

test("a process that has only the contract enqueues, and gets the handler's result", async () => {
  const { adapter } = start([]);
  const Report = contract();
  const job = await Report.performLater({ month: "7" });
  class Handler extends contract() {
    perform({ month }) {
      return [this.queueName, month];
    }
  }
  const worker = deploy(adapter, { Report, Handler });
  expect((await Handler.performLater({ month: 7 })).enqueued).toBe(false);
  await worker.drain();
  expect(await job.result()).toEqual(["reports", 7]);
});

test.each([
  ["encryptsArguments", []],
  ["formerlyNamed", ["old"]],
])("%s on a handler, which the contract's users would miss, is an error", (declaration, args) => {
  class Handler extends contract() {
    perform() {}
  }
  Handler[declaration](...args);
  expect(() => start([Handler])).toThrow(`Handler declares ${declaration}, which jobs enqueued through Report`);
});
