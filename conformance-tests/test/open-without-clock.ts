import { sqlite } from "@jobwright/sqlite";

/** Takes its times from each process's `Date`, and does not say so. */
export default ({ namespace, url }) => ({
  ...sqlite({ path: url, namespace }),
  capabilities: { multiProcess: true, replays: false },
});
