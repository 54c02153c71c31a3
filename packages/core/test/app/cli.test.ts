import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allowConcurrentTests, cli, jobClass, openApp, project, until } from "./support.ts";

allowConcurrentTests();

const messages = (run) => run.logs().map(({ msg }) => msg);
const appIn = (root) => openApp({ url: `sqlite:${join(root, "jobs.db")}` });
const config = (jobs, options = "") => `
  import { configure, Job } from "@jobwright/core";
  ${jobs}
  export default configure({ url: "sqlite:jobs.db", jobs: [TheJob], ${options} });`;
const jobThat = (body) => `class TheJob extends Job { static jobName = "job"; async perform(n) { ${body} } }`;
const TheJob = jobClass("job");
const GREETER = config(jobThat('this.logger.info("Hello")'));

describe.concurrent("loading the config", () => {
  const typescript = {
    "tsconfig.json":
      '\ufeff{ // Comments are allowed here.\r\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "jobwright.config.ts": `\ufeffimport { configure } from "@jobwright/core";\r
      import * as jobs from "./src/jobs.js";\r
      export default configure({ url: "sqlite:jobs.db", jobs });\r\n`,
    "src/words.ts": 'export enum Words { Hello = "Hello" }',
    "src/base.ts": `import { Job } from "@jobwright/core";
      export abstract class Base extends Job { static { this.discardOn(RangeError); } }`,
    "src/jobs.ts": `import { Words } from "@/words";
      import { Base } from "./base.ts";
      export class TheJob extends Base {
        static jobName = "job";
        static { this.beforePerform((job) => job.logger.info(Words.Hello)); }
        perform(): void { throw new RangeError(); }
      }`,
  };

  test.each([
    ["TypeScript in an ESM project", typescript],
    ["TypeScript in a CommonJS project", { ...typescript, "package.json": '{"type":"commonjs"}' }],
    [".js with a BOM", { "jobwright.config.js": `\ufeff${GREETER.replaceAll("\n", "\r\n")}`, "src/x": "" }],
    [".mjs in a CommonJS project", { "jobwright.config.mjs": GREETER, "package.json": "{}", "src/x": "" }],
    [
      ".js with require",
      {
        "package.json": "{}",
        "src/x": "",
        "jobwright.config.js": GREETER.replace(/import (.*) from (.*);/, "const $1 = require($2);").replace(
          "export default",
          "module.exports =",
        ),
      },
    ],
  ])("%s, from a subfolder", async (_, files) => {
    const root = project(files);
    appIn(root);
    const job = await TheJob.performLater();
    const run = await cli(join(root, "src"), "work", "--drain").ended;
    expect(run).toMatchObject({ code: 0, stderr: "" });
    expect(messages(run)).toContain("Hello");
    expect(await job.status()).toBe("gone");
  });

  test.each([
    ["no config", {}, [], "There is no jobwright.config.ts"],
    ["a wrong path", {}, ["--config", "nope\u001b.ts"], "nope\\u001b.ts. Check the path"],
    ["a folder", { "config/x": "" }, ["--config", "config"], "is a folder"],
    ["no app", { "jobwright.config.ts": "export default { url: 'memory:' };" }, [], "export default configure("],
    ["bad syntax", { "jobwright.config.ts": "\nconst = 1;" }, [], "jobwright.config.ts:2"],
    ["a throw", { "jobwright.config.js": "throw null;" }, [], "jobwright: "],
    ["a bad option", { "jobwright.config.js": config(jobThat(""), "lease: 5") }, [], "lease needs a unit"],
    ["no jobs", { "jobwright.config.js": config(jobThat(""), "jobs: []") }, [], "A worker needs job classes"],
    ["an unknown flag", {}, ["--queue", "a"], "Did you mean --queues?"],
    ["a bad level", {}, ["--log-level", "warning"], "--log-level cannot be"],
    ["a bad number", { "jobwright.config.js": GREETER }, ["--concurrency", "1.5"], "must be a whole number"],
    ["no processes", { "jobwright.config.js": GREETER }, ["--processes", "0"], "processes must be a whole number"],
    ["a bad port", {}, ["--health-port", "http"], "--health-port must be a whole number"],
    [
      "processes that cannot share their backend",
      { "jobwright.config.js": GREETER.replace("sqlite:jobs.db", "memory:") },
      ["--processes", "2"],
      "This backend lives in one process",
    ],
    [
      "a config that fails only in a worker",
      { "jobwright.config.js": `if (process.send) throw new Error("No room"); ${GREETER}` },
      [],
      "No room",
    ],
    ["a bad queue", { "jobwright.config.js": GREETER }, ["--queues", "a*b"], "may only come last"],
  ])("exits with 1 and the cause on %s", async (_, files, flags, message) => {
    const { code, stdout, stderr } = await cli(project(files), "work", ...flags).ended;
    expect(stderr).toContain(message);
    expect([code, stdout]).toEqual([1, ""]);
  });
});

test("--drain runs until no pool has work, and --queues and --concurrency override the pools", async () => {
  const relay = jobThat('if (n > 0) await TheJob.set({ queue: n % 2 ? "a" : "b" }).performLater(n - 1);');
  const root = project({
    "my config.js": config(relay, 'workers: [{ queues: ["a"] }, { queues: { b: 1 } }]'),
  });
  const app = appIn(root);
  await TheJob.set({ queue: "a" }).performLater(6);
  await TheJob.set({ queue: "c" }).performLater(0);
  await TheJob.set({ queue: "a", wait: "1h" }).performLater(0);
  const drain = async (...flags) => {
    const { code, logs } = await cli(root, "work", "--drain", "-c", "my config.js", ...flags).ended;
    const pools = logs().filter(({ msg }) => msg === "Worker started");
    const jobs = logs().filter(({ msg }) => msg === "Job succeeded");
    return [code, pools.map(({ queues, concurrency }) => `${queues} ${concurrency}`).sort(), jobs.length];
  };
  expect(await drain("--concurrency", " 3")).toEqual([0, ["a 3", "b 3"], 7]);
  expect(await drain("--queues", "c, d*")).toEqual([0, ["c,d* 10"], 1]);
  expect((await app.stats()).totals).toMatchObject({ ready: 0, running: 0, scheduled: 1 });
});

describe.concurrent("signals", () => {
  async function workerWithJob(body, options = "") {
    const root = project({ "jobwright.config.js": config(jobThat(`this.logger.info("Busy"); ${body}`), options) });
    const app = appIn(root);
    const job = await TheJob.performLater();
    const run = cli(root, "work");
    await until(() => expect(messages(run)).toContain("Busy"));
    return { root, app, job, run };
  }
  const FOREVER = "await new Promise(() => {});";

  test("a Ctrl-C that arrives twice, from the terminal and from npm, lets the job finish", async () => {
    const { job, run } = await workerWithJob(`
      process.kill(process.pid, "SIGINT");
      process.kill(process.ppid, "SIGINT");
      await new Promise((resolve) => setTimeout(resolve, 5));
      process.kill(process.ppid, "SIGINT");
      await new Promise((resolve) => setTimeout(resolve, 500));`);
    expect((await run.ended).code).toBe(0);
    expect(await job.status()).toBe("gone");
  });

  test("a later signal hands the job back without waiting", async () => {
    const { app, job, run } = await workerWithJob(FOREVER, 'shutdownTimeout: "1h"');
    await until(() => {
      run.child.kill("SIGTERM");
      expect(run.child.exitCode).toBe(0);
    });
    expect(await app.jobs.get(job.id)).toMatchObject({ state: "ready", executions: 0, crashes: 0 });
    await run.ended;
    expect(messages(run)).toContain("Job handed back");
  });

  test("a signal ends a config that never finishes loading", async () => {
    const stuck = 'console.log("Loading"); await new Promise((resolve) => setTimeout(resolve, 1e9));';
    const run = cli(project({ "jobwright.config.js": stuck }), "work");
    await until(() => expect(run.stdout).toContain("Loading"));
    run.child.kill("SIGTERM");
    await until(() => expect(run.child.exitCode).toBe(0));
  });
});

test("migrate prepares the storage that migrate: false refuses to make", async () => {
  const root = project({ "jobwright.config.js": config(jobThat(""), "migrate: false") });
  const refused = await cli(root, "work").ended;
  expect([refused.code, existsSync(join(root, "jobs.db"))]).toEqual([1, false]);
  expect(refused.stderr).toContain("jobwright migrate");
  expect(await cli(root, "migrate").ended).toMatchObject({ code: 0, stdout: "The storage is up to date.\n" });
  expect((await cli(root, "work", "--drain").ended).code).toBe(0);
});
