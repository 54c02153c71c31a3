import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, it, mock } from "node:test";
import { configure, Job } from "@jobwright/core";
import { openTestJobs, withTestJobs } from "@jobwright/core/testing";

class NoteJob extends Job {
  static jobName = "note";
  perform() {}
}

let onHanging;
class HangingJob extends Job {
  static jobName = "hanging";
  perform() {
    return new Promise(() => onHanging());
  }
}

const app = configure({ url: "memory:", jobs: [NoteJob, HangingJob] });

describe("one at a time", () => {
  let queue;
  beforeEach(() => {
    queue = openTestJobs({ app, setSystemTime: (time) => mock.timers.setTime(time) });
  });
  afterEach(async () => {
    await queue.close();
    mock.timers.reset();
  });

  it("asserts", async () => {
    await NoteJob.performLater("a");
    queue.assertEnqueuedWith({ job: NoteJob, args: ["a"] });
    assert.throws(() => queue.assertNoEnqueuedJobs(), { code: "ERR_ASSERTION", message: /note\('a'\)/ });
  });

  it("works under mock timers", async () => {
    mock.timers.enable({ now: 1000 });
    await NoteJob.set({ wait: "1h" }).performLater();
    assert.equal(await queue.drain({ advance: "1h" }), 1);
    assert.equal(Date.now(), 3_601_000);
  });

  it("leaves a worker and a hanging job behind", async () => {
    await HangingJob.performLater();
    await new Promise((resolve) => {
      onHanging = resolve;
      void queue.drain();
    });
    await app.work();
    assert.equal((await app.workers.list()).length, 2);
  });
});

describe("at once", { concurrency: true }, () => {
  for (const name of ["a", "b", "c"]) {
    it(name, () =>
      withTestJobs(app, async (queue) => {
        await NoteJob.performLater(name);
        assert.equal(await queue.drain(), 1);
        queue.assertPerformedWith({ args: [name] });
      }),
    );
  }
});
