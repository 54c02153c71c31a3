import { afterAll, describe, test } from "vitest";
import { GROUPS } from "./groups.ts";
import { casesOf, runCase } from "./harness/cases.ts";
import { loadOpener, type OpenAdapter } from "./harness/open-adapter.ts";
import { type ConformanceOptions, checkConformanceOptions } from "./harness/options.ts";
import { Rig } from "./harness/rig.ts";
import { Summary } from "./harness/summary.ts";

export type { OpenAdapter } from "./harness/open-adapter.ts";
export type { ConformanceOptions, PrivateServer } from "./harness/options.ts";

const TIMEOUT_MS = 120_000;

/** Registers the whole suite with vitest, for one adapter. */
export function defineConformance(options: ConformanceOptions): void {
  checkConformanceOptions(options);
  const summary = new Summary();
  let opener: Promise<OpenAdapter> | undefined;

  describe(options.name ?? "conformance", () => {
    afterAll(() => {
      if (!summary.isEmpty) console.info(summary.toString());
    });
    for (const [group, topics] of Object.entries(GROUPS)) {
      // The contract's large batches would hold up the heartbeats of other groups, which mostly wait.
      describe(group, { concurrent: group !== "contract" }, () => {
        for (const each of casesOf(topics)) {
          test.concurrent(each.promise, { timeout: TIMEOUT_MS }, async ({ skip, onTestFinished }) => {
            opener ??= loadOpener(options.adapter.href);
            const rig = new Rig(options, await opener);
            // For a case that times out. Any other cleans up itself, as vitest's hooks wait behind the cases to come.
            onTestFinished(() => rig.dispose(), TIMEOUT_MS);
            summary.began();
            const lack = await runCase(each, rig);
            if (!lack) return;
            summary.skipped(`${group}: ${each.promise}`, lack);
            skip(lack);
          });
        }
      });
    }
  });
}
