// What every adapter for a SQL server must do beyond the conformance suite, which knows no server.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { BackendError, configure, Job, performAllLater, RefusedError } from "@jobwright/core";
import { canStart, sharedUrl, startProxy, startServer } from "@jobwright/test-servers";
import { describe, test, vi } from "vitest";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const CLI = join(ROOT, "packages/core/bin/jobwright.js");
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: 60_000 });
const script = (source) => node("--input-type=module", "--eval", source);
const until = (check, timeout = 40_000) => vi.waitFor(check, { timeout, interval: 25 });
const upTo = (length) => Array.from({ length }, (_, index) => index);

export const freshNamespace = () => `t${randomBytes(6).toString("hex")}`;

/** An app with one job class that notes its runs. It is closed when the test ends. */
export function openApp({ onTestFinished }, options, perform = () => {}) {
  const runs = [];
  const errors = [];
  class NoteJob extends Job {
    static jobName = "note";
    perform(value) {
      runs.push(value);
      return perform(value);
    }
  }
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const app = configure({ namespace: freshNamespace(), jobs: [NoteJob], logger, ...options });
  app.on("error", (error) => errors.push(error));
  onTestFinished(() => app.close());
  return {
    app,
    runs,
    errors,
    NoteJob,
    enqueue: (value, options = {}) => app.scope(() => NoteJob.set(options).performLater(value)),
    enqueueAll: (values, options = {}) =>
      app.scope(() => performAllLater(values.map((value) => NoteJob.set(options).build(value)))),
    untilEmpty: () => until(() => isEmpty(app)),
  };
}

async function isEmpty(app) {
  const { ready, scheduled, running, blocked } = (await app.stats()).totals;
  if (ready + scheduled + running + blocked > 0) throw new Error("Jobs are left.");
}

/**
 * `kind` is a test server's. `query(url, sql)` runs one or more statements with the bare driver. `lend(url)` returns
 * `{ adapter, check, end }`: an adapter on a pool of the user's, a query on that pool, and the pool's end. `inClear` is
 * a query string that turns TLS off.
 */
export function defineRemoteCases({ kind, query, lend, inClear = "" }) {
  const url = sharedUrl(kind);

  async function proxied({ onTestFinished }) {
    const proxy = await startProxy(url);
    onTestFinished(() => proxy.close());
    return proxy;
  }

  describe.skipIf(!url).concurrent(`${kind}: the network fails`, { timeout: 90_000 }, () => {
    test("an enqueue whose reply is cut is stored once", async (context) => {
      const proxy = await proxied(context);
      const { app, enqueue } = openApp(context, { url: proxy.url + inClear });
      await enqueue("first");
      // The commit travels in the same request as the job.
      proxy.dropReplyTo(/the-second/);
      await enqueue("the-second");
      context.expect(proxy.droppedReplies()).toBe(1);
      context.expect((await app.stats()).totals.ready).toBe(2);
    });

    test("with connections cut again and again, every job runs exactly once", async (context) => {
      const proxy = await proxied(context);
      const { app, enqueue, runs, untilEmpty } = openApp(
        context,
        { url: proxy.url },
        (n) => n % 40 === 0 && proxy.cut(),
      );
      await app.work();
      await Promise.all(
        upTo(10).map(async (caller) => {
          for (const n of upTo(60)) await enqueue(caller * 60 + n);
        }),
      );
      await untilEmpty();
      context.expect(runs.sort((a, b) => a - b)).toEqual(upTo(600));
    });

    test("a socket that goes silent fails an enqueue in time, and the worker resumes", async (context) => {
      const proxy = await proxied(context);
      const { app, enqueue, runs } = openApp(context, { url: proxy.url, timeout: "2s" });
      await app.work();
      await enqueue("before");
      await until(() => context.expect(runs).toContain("before"));
      proxy.freeze();
      await context.expect(enqueue("during")).rejects.toThrow(BackendError);
      proxy.thaw();
      await until(() => enqueue("after"));
      await until(() => context.expect(runs).toContain("after"));
    });

    test("a server that is down from the start rejects, without the password", async (context) => {
      const proxy = await startProxy(url);
      await proxy.close();
      const secret = Object.assign(new URL(proxy.url), { password: "s3cr3t-pw" }).href;
      const error = await openApp(context, { url: secret, timeout: "1s" })
        .enqueue(1)
        .catch((thrown) => thrown);
      context.expect(error).toBeInstanceOf(BackendError);
      context.expect(error.message).toMatch(/ECONNREFUSED/);
      context.expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain("s3cr3t-pw");
    });

    test.skipIf(!canStart(kind))(
      "a killed server loses no acknowledged job and repeats no running one",
      async (context) => {
        const server = await startServer(kind);
        let finish = () => {};
        const outage = new Promise((resolve) => (finish = resolve));
        const options = { url: server.url, namespace: freshNamespace(), lease: "4s" };
        const first = openApp(context, options, () => outage);
        const second = openApp(context, options);
        context.onTestFinished(async () => {
          finish();
          await Promise.all([first.app.close(), second.app.close()]);
          await server.destroy();
        });
        await first.app.work({ queues: ["slow"] });
        await second.app.work({ queues: ["other"] });
        await first.enqueue("running", { queue: "slow" });
        await first.enqueueAll(upTo(500));
        await until(() => context.expect(first.runs).toEqual(["running"]));

        await server.kill();
        await new Promise((resolve) => setTimeout(resolve, 5000));
        await server.start();
        await until(() => second.app.work({ queues: ["default"] }));
        await until(() => context.expect(second.runs.length).toBe(500));
        finish();
        await first.untilEmpty();
        context.expect(first.runs).toEqual(["running"]);
        context.expect(second.runs.sort((a, b) => a - b)).toEqual(upTo(500));
      },
    );
  });

  describe.skipIf(!url)(`${kind}: setting up`, { timeout: 90_000 }, () => {
    const enqueueOne = (namespace) => `
      import { configure, Job } from "@jobwright/core";
      class NoteJob extends Job { static jobName = "note"; perform() {} }
      configure({ url: ${JSON.stringify(url)}, namespace: "${namespace}", timeout: "50s" });
      await NoteJob.performLater(1);`;

    test("twenty processes migrate at once, enqueue, and exit by themselves", async (context) => {
      const namespace = freshNamespace();
      await Promise.all(upTo(20).map(() => script(enqueueOne(namespace))));
      context.expect((await openApp(context, { url, namespace }).app.stats()).totals.ready).toBe(20);
    });

    test("a wrong password is refused, and not shown", async (context) => {
      const wrong = Object.assign(new URL(url), { password: "s3cr3t-pw" }).href;
      const error = await openApp(context, { url: wrong })
        .enqueue(1)
        .catch((thrown) => thrown);
      context.expect(error).toBeInstanceOf(RefusedError);
      context.expect(error.message).toMatch(/password/i);
      context.expect(error.message).not.toContain("s3cr3t-pw");
    });

    test("a schema newer than the code is refused", async (context) => {
      const namespace = freshNamespace();
      await openApp(context, { url, namespace }).app.migrate();
      await query(url, `update jobwright_${namespace}_schema set version = 99`);
      await context
        .expect(openApp(context, { url, namespace }).enqueue(1))
        .rejects.toThrow(/version 99, newer.*Upgrade/);
    });

    test("the printed migration is all that migrate: false needs", async (context) => {
      const options = { url, namespace: freshNamespace(), migrate: false };
      const folder = mkdtempSync(join(ROOT, "node_modules/.config-"));
      context.onTestFinished(() => rmSync(folder, { recursive: true }));
      const config = join(folder, "jobwright.config.mjs");
      writeFileSync(
        config,
        `import { configure } from "@jobwright/core";\nexport default configure(${JSON.stringify(options)});`,
      );
      const { stdout } = await node(CLI, "migrate", "--print", "--config", config);

      const { app, enqueue, runs } = openApp(context, options);
      await context.expect(enqueue(1)).rejects.toThrow(/missing.*jobwright migrate/);
      await query(url, stdout);
      await enqueue(2);
      await app.drain();
      context.expect(runs).toEqual([2]);
    });

    test("a lent pool runs jobs, and is still open after the app has closed", async (context) => {
      const { adapter, check, end } = await lend(url);
      context.onTestFinished(end);
      const { app, enqueueAll, runs } = openApp(context, { adapter });
      await enqueueAll(["é", "😀"]);
      await app.drain();
      await app.close();
      context.expect(runs).toEqual(["é", "😀"]);
      await check();
    });
  });

  describe.skipIf(!url)(`${kind}: under load`, { timeout: 90_000 }, () => {
    test("three workers promote thousands of due jobs with no error, loss or repeat", async (context) => {
      const namespace = freshNamespace();
      const apps = upTo(3).map(() => openApp(context, { url, namespace }));
      await apps[0].enqueueAll(upTo(9000), { wait: "1ms" });
      await Promise.all(apps.map(({ app }) => app.work()));
      await apps[0].untilEmpty();
      context.expect(apps.flatMap(({ runs }) => runs).sort((a, b) => a - b)).toEqual(upTo(9000));
      context.expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
    });

    test("the resume cursor skips nothing that another process puts ahead of it", async (context) => {
      const namespace = freshNamespace();
      const [mine, theirs] = upTo(2).map(() => openApp(context, { url, namespace }));
      await mine.enqueueAll(upTo(1000));
      await theirs.app.migrate();
      const { adapter } = mine.app[Symbol.for("jobwright.runtime")].config;
      let number = 0;
      const claim = async (limit) => {
        const stamp = `${namespace}.${++number}`;
        const picks = [{ pattern: "*", limit }];
        const wanted = { worker: "w", stamp, limit, maxSize: 1e6, picks, except: [] };
        return (await adapter.exchange({ sender: namespace, number, stamp, changes: [], claim: wanted })).claimed;
      };
      await theirs.enqueue("warm");
      await claim(100);
      await theirs.enqueue("urgent", { priority: -1 });
      context.expect((await claim(100))[0].payload).toContain("urgent");
      await theirs.enqueue("elsewhere", { queue: "other" });
      context.expect(await claim(2000)).toHaveLength(803);
    });
  });
}
