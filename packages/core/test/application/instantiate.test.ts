import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Job, JobStateError } from "@jobwright/core";
import { expect, test } from "vitest";
import { CORE, gate, node, project } from "../app/support.ts";
import { jobClass, SECOND, start, Timeout } from "../job/setup.ts";

const INSTALLED = join(CORE, "../../node_modules");

test.each([
  ["as it is", (instance) => instance],
  ["in a promise", async (instance) => instance],
  [
    "behind a proxy",
    (instance) => new Proxy(instance, { get: (target, key) => target[key]?.bind?.(target) ?? target[key] }),
  ],
])("one instance, given %s, has each run's own state", async (_, wrap) => {
  const together = gate();
  class Shared extends Job {
    static jobName = "shared";
    static {
      this.keepsResult();
    }
    #started = 0;
    #signals = new Set();
    async perform(label) {
      if (++this.#started === 3) together.open();
      await together.opened;
      this.#signals.add(this.signal);
      const stepped = await this.step("one", async () => label);
      await this.progress(label);
      return [this.jobId, this.arguments[0], stepped];
    }
    get signals() {
      return this.#signals.size;
    }
  }
  const instance = new Shared();
  const { app } = start([Shared], { instantiate: () => wrap(instance) });
  const jobs = { a: await Shared.performLater("a"), b: await Shared.performLater("b") };
  const [now] = await Promise.all([Shared.performNow("c"), app.drain()]);
  for (const [label, job] of Object.entries(jobs)) {
    expect([await job.result(), await job.progress()]).toEqual([[job.id, label, label], label]);
  }
  expect(now.slice(1)).toEqual(["c", "c"]);
  expect(instance.signals).toBe(3);
  expect(() => instance.jobId).toThrow(JobStateError);
});

test("a shared instance that calls performNow on itself gets its own run back", async () => {
  const Nested = jobClass(undefined, async (job, depth) => {
    const inner = depth < 2 ? await Nested.performNow(depth + 1) : [];
    return [job.arguments[0], ...inner];
  });
  const instance = new Nested();
  start([Nested], { instantiate: () => instance });
  expect(await Nested.performNow(0)).toEqual([0, 1, 2]);
});

test("handlers and the signal's listeners see the injected instance and its run", async () => {
  const seen = [];
  const running = gate();
  const Wait = jobClass(
    (job) => job.discardOn(Timeout, (job) => seen.push([job.service, job.jobId])),
    (job, fails) => {
      if (fails) throw new Timeout();
      running.open();
      return new Promise((resolve) => job.signal.addEventListener("abort", () => resolve(seen.push(job.jobId))));
    },
  );
  const instance = Object.assign(new Wait(), { service: "injected" });
  const { app } = start([Wait], { instantiate: () => instance });
  const [failing, waiting] = [await Wait.performLater(true), await Wait.performLater(false)];
  const drained = app.drain({ concurrency: 1 });
  await running.opened;
  await waiting.cancel();
  await drained;
  expect(seen).toEqual([["injected", failing.id], waiting.id]);
});

test("a container that fails or gives nothing costs an attempt, and not the job", async () => {
  const Work = jobClass();
  const answers = [() => Promise.reject(new Error("starting")), () => undefined, () => new Work()];
  const { app, events, advance } = start([Work], { instantiate: () => answers.shift()() });
  await Work.performLater();
  for (let round = 0; round < 3; round++) {
    await app.drain();
    advance(100 * SECOND);
  }
  expect(events.retried.map(({ error }) => error.message)).toEqual([
    "starting",
    expect.stringContaining("gave no job"),
  ]);
  expect(events.succeeded).toHaveLength(1);
});

const NEST = `
import "reflect-metadata";
import { configure, Job } from "@jobwright/core";
import { Injectable, Module, Scope } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";

@Injectable()
class Mailer {
  sent: string[] = [];
}

let arrived = 0;
let open: (value?: unknown) => void;
const together = new Promise((resolve) => (open = resolve));

@Injectable()
class MailJob extends Job {
  static jobName = "mail";
  static {
    this.queueAs("mail");
  }
  #runs = 0;
  constructor(private readonly mailer: Mailer) {
    super();
  }
  async perform(to: string) {
    if (++arrived === 2) open();
    await together;
    this.mailer.sent.push([to, this.arguments, this.queueName].join());
    return ++this.#runs;
  }
}

@Injectable({ scope: Scope.TRANSIENT })
class FreshJob extends Job {
  static jobName = "fresh";
  runs = 0;
  perform() {
    return ++this.runs;
  }
}

@Module({ providers: [Mailer, MailJob, FreshJob] })
class AppModule {}

const nest = await NestFactory.createApplicationContext(AppModule, { logger: false });
const app = configure({ url: "memory:", jobs: [MailJob, FreshJob], instantiate: (type) => nest.resolve(type) });
await MailJob.performLater("ann");
await MailJob.performLater("bob");
await app.drain();
const runs = [await MailJob.performNow("cy"), await FreshJob.performNow(), await FreshJob.performNow()];
console.log(JSON.stringify({ sent: nest.get(Mailer).sent, runs }));
await app.close();
await nest.close();
`;

test("NestJS injects singleton and transient jobs", async () => {
  const compilerOptions = {
    target: "ES2022",
    module: "NodeNext",
    strict: true,
    skipLibCheck: true,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    types: ["node"],
  };
  const root = project({ "main.ts": NEST, "tsconfig.json": JSON.stringify({ compilerOptions }) }, ["core"]);
  for (const name of ["@nestjs", "@types", "reflect-metadata"]) {
    symlinkSync(join(INSTALLED, name), join(root, "node_modules", name));
  }
  execFileSync(join(INSTALLED, ".bin/tsc"), ["-p", root], { stdio: "inherit" });
  const { stdout, stderr } = await node(root, "main.js").ended;
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual({ sent: ["ann,ann,mail", "bob,bob,mail", "cy,cy,mail"], runs: [3, 1, 1] });
});
