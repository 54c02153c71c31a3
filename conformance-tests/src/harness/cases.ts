import type { Adapter } from "@jobwright/core/adapter";
import { test } from "vitest";
import { loadOpener, type OpenAdapter } from "./open-adapter.ts";
import { Rig } from "./rig.ts";

const TIMEOUT_MS = 90_000;

const untracked = (difference: string) => (adapter: Adapter) =>
  adapter.capabilities.untracked === true && `the adapter declares untracked: ${difference}`;

/** What an adapter may declare that it lacks, each with the reason for skipping a case that needs it. */
const LACKS = {
  multiProcess: (adapter) => !adapter.capabilities.multiProcess && "the adapter declares multiProcess: false",
  replays: (adapter) => !adapter.capabilities.replays && "the adapter declares replays: false",
  listing: untracked("plain jobs cannot be listed or edited"),
  crashCount: untracked("a plain job's first crash is not counted"),
  exactOrder: untracked("the order of plain jobs against other jobs is approximate"),
  watch: (adapter) => !adapter.watch && "the adapter leaves out the optional watch()",
  inNamespace: (adapter) => !adapter.inNamespace && "the adapter leaves out the optional inNamespace()",
} satisfies Record<string, (adapter: Adapter) => string | false>;

type Need = keyof typeof LACKS;

/** Registers one case. Its title is the promise that it checks. */
export interface Case {
  (promise: string, check: (rig: Rig) => Promise<void>): void;
  needing(...needs: Need[]): Case;
}

export function casesFor(moduleUrl: string): Case {
  let opener: Promise<OpenAdapter> | undefined;

  function withNeeds(needs: readonly Need[]): Case {
    const register = (promise: string, check: (rig: Rig) => Promise<void>) =>
      test.concurrent(promise, { timeout: TIMEOUT_MS }, async ({ skip, onTestFinished }) => {
        opener ??= loadOpener(moduleUrl);
        const rig = new Rig(moduleUrl, await opener);
        onTestFinished(() => rig.dispose(), TIMEOUT_MS);
        for (const need of needs) {
          const reason = LACKS[need](await rig.open());
          if (reason) skip(reason);
        }
        await check(rig).catch((error) => {
          if (rig.remarks.length > 0)
            console.error(`Logged during "${promise}":\n${rig.remarks.slice(-20).join("\n")}`);
          throw error;
        });
      });
    return Object.assign(register, { needing: (...more: Need[]) => withNeeds([...needs, ...more]) });
  }

  return withNeeds([]);
}
