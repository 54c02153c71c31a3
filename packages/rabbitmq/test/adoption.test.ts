import { memory } from "@jobwright/core";
import { rabbitmq } from "@jobwright/rabbitmq";
import { sharedUrl } from "@jobwright/test-servers";
import { expect, test } from "vitest";
import { freshNamespace, until } from "../../../test-servers/test/network-cases.ts";
import { gate } from "./support.ts";

const url = sharedUrl("rabbitmq");

test.skipIf(!url)(
  "a job that is adopted while its settle waits for the store does not stay running",
  async (context) => {
    const store = memory();
    const outage = gate();
    const state = {
      ...store,
      capabilities: { ...store.capabilities, multiProcess: true },
      inNamespace: () => state,
      async exchange(request) {
        if (request.changes.some(({ records }) => records?.[0]?.key === "slow")) await outage.wait();
        return store.exchange(request);
      },
    };
    const adapter = rabbitmq({ url, namespace: freshNamespace(), state, adoptAfter: "200ms" });
    context.onTestFinished(() => adapter.close());
    let number = 0;
    const exchange = (parts) =>
      adapter.exchange({ sender: "s", number: ++number, stamp: `s.${number}`, changes: [], ...parts });
    const running = async () => (await store.find({ state: "running", limit: 10 })).jobs.map(({ id }) => id);

    await adapter.migrate({ apply: true });
    const fields = {
      name: "n",
      queue: "q",
      priority: 0,
      rank: 1,
      owner: "",
      payload: "",
      notes: "",
      at: null,
      delay: 0,
    };
    await exchange({ changes: [{ add: [{ ...fields, id: "a", state: "ready" }] }] });
    const claim = { worker: "w", stamp: "c", limit: 1, maxSize: 1000, picks: [{ pattern: "q", limit: 1 }], except: [] };
    let claimed = [];
    while (claimed.length === 0) ({ claimed } = await exchange({ claim }));
    const settling = exchange({
      changes: [{ remove: claimed }, { records: [{ key: "slow", stamp: null, value: "" }] }],
    });
    await until(async () => expect(await running()).toEqual(["a"]));
    outage.open();
    expect([(await settling).conflicts, await running()]).toEqual([[], []]);
  },
);
