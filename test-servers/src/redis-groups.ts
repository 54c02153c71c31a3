import { HOST } from "./kinds/kind.ts";
import { sentinel } from "./kinds/redis.ts";
import { freePort } from "./port.ts";
import { newPassword, type Server, startFromRecipe, startServer } from "./server.ts";
import { waitUntil } from "./wait.ts";

const SLOT_RANGES = ["0 5460", "5461 10922", "10923 16383"];

const addressOf = ({ port }: Server) => ({ host: HOST, port });
const ask = (server: Server, command: string) => server.ctl(...command.split(" "));

async function answers(server: Server, command: string, expected: RegExp) {
  if (await waitUntil(async () => expected.test(await ask(server, command)))) return;
  throw new Error(`Redis did not answer ${command} with ${expected}:\n${await ask(server, command)}`);
}

/** `build` lists the servers that it starts. They are destroyed together, also if it fails. */
async function startGroup<Group>(build: (servers: Server[], password: string) => Promise<Group>) {
  const servers: Server[] = [];
  const password = newPassword();
  const destroy = async () => void (await Promise.all(servers.map((server) => server.destroy())));
  try {
    return { ...(await build(servers, password)), password, destroy };
  } catch (error) {
    await destroy();
    throw error;
  }
}

/** A primary, a replica in step with it, and one sentinel without a password, which fails over in about 2 s. */
export const startSentinelGroup = () =>
  startGroup(async (servers, password) => {
    const name = "jobwright";
    const primary = await startServer("redis", { password });
    servers.push(primary);
    const replica = await startServer("redis", { password, settings: { replicaof: `${HOST} ${primary.port}` } });
    servers.push(replica);
    await answers(replica, "INFO replication", /master_link_status:up/);
    await answers(primary, "INFO replication", /state=online/);
    const settings = {
      "sentinel monitor": `${name} ${HOST} ${primary.port} 1`,
      "sentinel auth-pass": `${name} ${password}`,
      "sentinel down-after-milliseconds": `${name} 1000`,
      "sentinel failover-timeout": `${name} 5000`,
    };
    const watcher = await startFromRecipe("sentinel", sentinel, { settings });
    servers.push(watcher);
    // By default a primary that comes back takes writes for 10 s or more before it is made a replica.
    await ask(watcher, "SENTINEL DEBUG info-period 500 publish-period 250");
    await answers(watcher, `SENTINEL REPLICAS ${name}`, /master-link-status\nok/);
    return { url: primary.url, name, sentinels: [addressOf(watcher)], primary, replica };
  });

/** Three primaries that share the slots evenly. */
export const startRedisCluster = () =>
  startGroup(async (servers, password) => {
    for (const slots of SLOT_RANGES) {
      const bus = String(await freePort());
      const settings = { "cluster-enabled": "yes", "cluster-port": bus, "cluster-node-timeout": "3000" };
      const server = await startServer("redis", { password, settings });
      const earlier = [...servers];
      servers.push(server);
      await ask(server, `CLUSTER ADDSLOTSRANGE ${slots}`);
      await ask(server, `CLUSTER SET-CONFIG-EPOCH ${servers.length}`);
      for (const other of earlier) await ask(other, `CLUSTER MEET ${HOST} ${server.port} ${bus}`);
    }
    for (const server of servers) await answers(server, "CLUSTER INFO", /cluster_state:ok/);
    return { nodes: servers.map(addressOf), servers };
  });
