import { JOB_STATES } from "@jobwright/core/adapter";
import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { FUTURE, job } from "../harness/client.ts";
import { ids, range, sorted, sortedBy } from "../harness/lists.ts";
import type { PrivateServer } from "../harness/options.ts";
import { Stage } from "../harness/stage.ts";
import { leaveTime, until, untilAnswered } from "../harness/until.ts";

/** Two workers must get back to a restarted server within this time of each other, on a loaded machine. */
const LEASE_MS = 4000;

export function outageCases(test: Case): void {
  // One case for all three, because a server can take long to start.
  test.needing("startServer")(
    "a server that is killed and stays down past the lease loses nothing, repeats no running job and counts no crash",
    async (rig) => {
      const server = (await rig.options.startServer?.()) as PrivateServer;
      rig.defer(() => server.destroy());
      rig.url = server.url;
      const stage = await Stage.open(rig, { lease: `${LEASE_MS}ms` });
      const { TaskJob, OnePerKeyJob } = stage.jobs;
      const running: string[] = [];
      for (const queue of ["first", "second"]) {
        running.push((await stage.enqueue(OnePerKeyJob, { id: queue, key: queue, gated: true }, { queue })).id);
        await stage.work({ queues: [queue, "default"] });
        await stage.started(queue);
      }
      await stage.app.queues.pause("default");
      const backlog = range(200).map((n) => ({ id: `j${n}` }));
      await stage.enqueueAll(TaskJob, backlog);
      // In a namespace that no worker touches.
      const vault = await rig.connect(`${rig.namespace}_vault`);
      const everything = { ids: JOB_STATES, keys: ["k"] };
      const add = JOB_STATES.map((state) => job(state, { state, at: FUTURE }));
      await vault.apply({ add, records: [{ key: "k", stamp: null, value: "v" }] });
      const before = await vault.adapter.read(everything);

      await server.kill();
      const answer = await Promise.race([vault.adapter.count().catch(() => {}), leaveTime(LEASE_MS)]);
      expect(
        answer,
        "an answer from a killed server; the adapter module must connect to the url that it is given",
      ).toBeUndefined();
      await leaveTime(LEASE_MS + 500);
      await server.start();

      const after = await untilAnswered("after the restart", () => vault.adapter.read(everything));
      expect(sortedBy("id", after.jobs), "acknowledged jobs, one in each state, after the restart").toEqual(
        sortedBy("id", before.jobs),
      );
      expect(after.records, "an acknowledged record after the restart").toEqual(before.records);
      const restartedAt = after.now;
      await until("both workers have renewed their leases for longer than a lease since the restart", async () => {
        const { records } = await untilAnswered("after the restart", () =>
          stage.client.adapter.scan({ prefix: "worker/", limit: 9 }),
        );
        return records.filter(({ at }) => at > restartedAt + LEASE_MS * 1.25).length === 2;
      });
      for (const id of running) {
        const untouched = { state: "running", crashes: 0 };
        expect(await stage.app.jobs.get(id), "a job that ran throughout the outage").toMatchObject(untouched);
      }
      await stage.app.queues.resume("default");
      stage.ledger.open();
      await stage.emptied();
      const expected = sorted(["first", "second", ...ids(backlog)]);
      expect(sorted(stage.ledger.ids("start")), "runs, of which each job must have one").toEqual(expected);
    },
  );
}
