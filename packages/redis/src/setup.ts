import { type Adapter, RefusedError } from "@jobwright/core/adapter";
import type { Connection } from "./connection.ts";
import { FORMAT_VERSION } from "./format.ts";
import { INSPECT, SET_UP } from "./lua/setup.ts";

type Inspection = [version: string | null, policy: string | null, appendOnly: string | null, denied: string[]];

export const NO_APPEND_ONLY_FILE =
  "Redis has no append-only file, so if it crashes, every job enqueued since its last snapshot is lost " +
  'and jobs finished since then run again. Set "appendonly yes" in its configuration.';

export function setup(connection: Connection): Required<Pick<Adapter, "migrate" | "warnings">> {
  const inspect = () => connection.run<Inspection>(INSPECT, []);
  return {
    async migrate({ apply }) {
      const [stored, policy, , denied] = await inspect();
      if (denied.length > 0) {
        throw new RefusedError(
          `The Redis user may not run ${denied.join(", ")} on Jobwright's keys. Allow that with ACL SETUSER.`,
        );
      }
      if (policy?.startsWith("allkeys")) {
        throw new RefusedError(
          `Redis has maxmemory-policy ${policy}, so it would delete jobs when it is full. ` +
            'Set "maxmemory-policy noeviction" in its configuration.',
        );
      }
      if (stored === null && !apply) {
        throw new RefusedError('This namespace has not been set up in Redis. Run "jobwright migrate".');
      }
      const version = Number(stored ?? (await connection.run(SET_UP, [`${FORMAT_VERSION}`])));
      if (version !== FORMAT_VERSION) {
        throw new RefusedError(
          `The jobs in Redis have format version ${version}, newer than this code's ${FORMAT_VERSION}. Upgrade @jobwright/redis.`,
        );
      }
    },

    async warnings() {
      const [, , appendOnly] = await inspect();
      return appendOnly === "0" ? [NO_APPEND_ONLY_FILE] : [];
    },
  };
}
