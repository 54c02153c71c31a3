// Says that it is ready, plays one role once told to go, and sends back the result.
import { once } from "node:events";
import { sqlite } from "@jobwright/sqlite";
import { add, claimOf, exchange, job } from "./requests.js";

const [role, path] = process.argv.slice(2);
const adapter = sqlite({ path, synchronous: role === "migrate" ? "full" : "normal" });

/** As core does after a lock that lasted too long. */
async function insist(call) {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!/stayed locked/.test(error.message)) throw error;
    }
  }
}

const roles = {
  async migrate() {
    await adapter.migrate({ apply: true });
    return "migrated";
  },
  async add() {
    await add(adapter, job());
    return "added";
  },
  async drain() {
    const ids = [];
    let claimed = [];
    do {
      const changes = claimed.map((done) => ({ remove: [done] }));
      ({ claimed } = await insist(() => exchange(adapter, { changes, claim: claimOf(20) })));
      ids.push(...claimed.map(({ id }) => id));
    } while (claimed.length > 0);
    return ids;
  },
  /** Writes with no break until it is killed. */
  async churn() {
    const payload = "x".repeat(20_000);
    for (let claimed = []; ; ) {
      const changes = [
        { add: Array.from({ length: 20 }, () => job({ payload })) },
        ...claimed.map((done) => ({ remove: [done] })),
      ];
      ({ claimed } = await insist(() => exchange(adapter, { changes, claim: claimOf(20, "default") })));
    }
  },
};

process.send("ready");
await once(process, "message");
process.send(await roles[role](), () => process.disconnect());
