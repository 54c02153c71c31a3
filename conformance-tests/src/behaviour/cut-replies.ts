import type { Outcome } from "@jobwright/core/adapter";
import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { type Client, claim, job } from "../harness/client.ts";
import { ids, range, sorted } from "../harness/lists.ts";
import { interposeProxy } from "../harness/proxy.ts";
import type { Rig } from "../harness/rig.ts";
import { Stage } from "../harness/stage.ts";
import { until, untilAnswered } from "../harness/until.ts";

/** More than any exchange should need. */
const MOST_REPLIES = 40;

type Send = (request: Parameters<Client["prepare"]>[0]) => Promise<Outcome>;

/** Cuts an exchange's first reply, in the next round its second, and so on to its last. `direct` has no proxy. */
async function cutEachReply(rig: Rig, round: (n: number, send: Send, direct: Client) => Promise<void>): Promise<void> {
  const direct = await rig.connect();
  const proxy = await interposeProxy(rig);
  const client = await rig.connect();
  let rounds = 0;
  for (let wasCut = true; wasCut && rounds < MOST_REPLIES; rounds++) {
    const send: Send = async (request) => {
      // With the connection open, the cut falls on the exchange itself.
      await untilAnswered("after a cut", () => client.exchange({ claim: claim({ limit: 0 }) }));
      const exchange = client.prepare(request);
      let outcome: Outcome | undefined;
      wasCut = await proxy.cutsDuring(rounds, async () => {
        outcome = await untilAnswered("a resent exchange", () => client.adapter.exchange(exchange));
      });
      return outcome as Outcome;
    };
    await round(rounds, send, direct);
  }
  expect(
    rounds,
    "No reply passed the proxy. The adapter module must connect to the url that it is given",
  ).toBeGreaterThan(1);
}

export function cutReplyCases(anyAdapter: Case): void {
  const test = anyAdapter.needing("proxy");

  test("an enqueue applies exactly once, whichever of its replies is cut", (rig) =>
    cutEachReply(rig, async (n, send, direct) => {
      const { conflicts } = await send({ changes: [{ add: [job(`j${n}`)] }] });
      expect(conflicts, `conflicts of an enqueue that was resent after reply ${n + 1} was cut`).toEqual([]);
      expect(ids((await direct.claim()).claimed), "the jobs that it added").toEqual([`j${n}`]);
    }));

  test("a settle, a counter and a claim apply exactly once, whichever of their replies is cut", (rig) =>
    cutEachReply(rig, async (n, send, direct) => {
      if (n === 0) await direct.add(...range(2 * MOST_REPLIES).map((rank) => job(`j${rank}`, { rank })));
      const finished = await direct.find({ state: "running" });
      const counter = { key: "counter", stamp: (await direct.record("counter"))?.stamp ?? null, value: `${n}` };
      const outcome = await send({ changes: [{ remove: finished, records: [counter] }], claim: claim({ limit: 1 }) });
      const when = `after reply ${n + 1} was cut and the exchange resent`;
      expect(outcome.conflicts, `conflicts ${when}; a change must not conflict with its own first try`).toEqual([]);
      expect(ids(outcome.claimed), `the jobs claimed ${when}`).toEqual([`j${n}`]);
      expect(ids(await direct.find({ state: "running" })), `the running jobs ${when}`).toEqual([`j${n}`]);
      expect((await direct.record("counter"))?.value, `the counter ${when}`).toBe(`${n}`);
    }));

  test("while a producer's and a worker's replies are cut, each job runs once and a limit holds", async (rig) => {
    const stage = await Stage.open(rig);
    const proxy = await interposeProxy(rig);
    const producer = await stage.anotherApp();
    await stage.work();
    const rounds = range(8).map((round) => range(5).map((n) => ({ id: `j${round}-${n}`, sleepMs: 5 })));
    const cuts: boolean[] = [];
    for (const [round, tasks] of rounds.entries()) {
      const run = async () => {
        await producer.scope(() => Promise.all(tasks.map((task) => stage.jobs.TwoPerKeyJob.performLater(task))));
        const haveEnded = () => tasks.every(({ id }) => stage.ledger.ids("end").includes(id));
        await until(`the jobs have run, around which reply ${round + 1} was cut`, haveEnded);
      };
      cuts.push(await proxy.cutsDuring(round, run));
    }
    expect(cuts, "No reply passed the proxy. The adapter module must connect to the url that it is given").toContain(
      true,
    );
    await stage.emptied();
    expect(sorted(stage.ledger.ids("start")), "runs, of which each job must have one").toEqual(
      sorted(ids(rounds.flat())),
    );
    expect(stage.ledger.peak(), "most jobs at once under a limit of 2").toBeLessThanOrEqual(2);
  });
}
