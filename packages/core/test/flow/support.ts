import { performAllLater } from "@jobwright/core";
import { jobClass, openApp, remote, times } from "../worker/support.ts";

export function setUp(declare, perform = undefined, options = {}) {
  const link = remote();
  const ran = [];
  const Task = jobClass("task", function (...args) {
    ran.push(args[0]);
    return perform?.apply(this, args);
  });
  declare(Task);
  const app = openApp({ adapter: link.adapter, jobs: [Task], ...options });
  const fill = (count, make = (n) => n) => performAllLater(times(count, (n) => Task.build(make(n))));
  const totals = async () => (await app.stats()).totals;
  return { link, ran, Task, app, fill, totals };
}

export function fails() {
  throw new Error("down");
}
