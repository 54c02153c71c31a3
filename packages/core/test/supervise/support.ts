import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cli, jobClass, openApp, project, until } from "../app/support.ts";

export { setTimeout as sleep } from "node:timers/promises";
export { allowConcurrentTests, cleanUp, until } from "../app/support.ts";

/** A job's argument is its code, so that each test can say in place what its jobs do. */
const config = (url, options, setUp) => `
  import { appendFileSync, existsSync, statSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { configure, Job, TimeoutError } from "@jobwright/core";
  const gate = async (name = "gate") => { while (!existsSync(name)) await sleep(10); };
  const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  const runs = (name) => { appendFileSync(name, "."); return statSync(name).size; };
  const AsyncFunction = gate.constructor;
  class Plain extends Job {
    static jobName = "plain";
    static { this.afterDiscard((job, error) => job.logger.info("Given up", { name: job.arguments[0], why: error.name })); }
    async perform(name, code) {
      this.logger.info("Start", { name, pid: process.pid });
      await new AsyncFunction("gate", "block", "sleep", "runs", code).call(this, gate, block, sleep, runs);
      this.logger.info("End", { name, pid: process.pid });
    }
  }
  class Timed extends Plain {
    static jobName = "timed";
    static { this.timeoutAfter("200ms"); this.retryOn(TimeoutError, { attempts: 1 }); }
  }
  const app = configure({ url: ${JSON.stringify(url)}, jobs: [Plain, Timed], ...${JSON.stringify(options)} });
  ${setUp}
  export default app;`;

const [Plain, Timed] = [jobClass("plain"), jobClass("timed")];

export function isAlive(pid) {
  const path = `/proc/${pid}/stat`;
  try {
    // An orphan stays a zombie where nothing reaps it.
    return process.kill(pid, 0) && !(existsSync(path) && / Z /.test(readFileSync(path, "utf8")));
  } catch {
    return false;
  }
}

/** A project for `jobwright work`, and an app on the same jobs. */
export function site({ url = "sqlite:jobs.db", packages = undefined, setUp = "", ...options } = {}) {
  const root = project({ "jobwright.config.js": config(url, options, setUp) }, packages);
  const app = openApp({ url: url.replace("jobs.db", join(root, "jobs.db")), namespace: options.namespace });
  const enqueuer =
    (type) =>
    (name, code = "", settings = {}) =>
      app.scope(() => type.set(settings).performLater(name, code));
  return {
    root,
    app,
    plain: enqueuer(Plain),
    timed: enqueuer(Timed),
    open: (gate = "gate") => writeFileSync(join(root, gate), ""),
    work: (...flags) => withLog(cli(root, "work", ...flags)),
  };
}

export function withLog(run) {
  const said = (message, name?) => run.logs().filter((line) => line.msg === message && (!name || line.name === name));
  /** Waits for the nth such line, and returns it. */
  const says = async (message, name?, nth = 1) => {
    await until(() => expect(said(message, name).length, `${message} ${name}`).toBeGreaterThanOrEqual(nth));
    return said(message, name)[nth - 1];
  };
  const stop = async () => {
    run.child.kill("SIGTERM");
    expect(await run.ended).toMatchObject({ code: 0, stderr: "" });
  };
  return Object.assign(run, { said, says, stop });
}
