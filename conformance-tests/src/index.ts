import { describe } from "vitest";
import { crashCases } from "./behaviour/crashes.ts";
import { deliveryCases } from "./behaviour/delivery.ts";
import { failureCases } from "./behaviour/failures.ts";
import { limitReleaseCases } from "./behaviour/limit-release.ts";
import { limitCases } from "./behaviour/limits.ts";
import { orderingCases } from "./behaviour/ordering.ts";
import { reservationCases } from "./behaviour/reservations.ts";
import { shutdownCases } from "./behaviour/shutdown.ts";
import { supervisionCases } from "./behaviour/supervision.ts";
import { batchCases } from "./contract/batches.ts";
import { changeCases } from "./contract/changes.ts";
import { claimCases } from "./contract/claims.ts";
import { fieldCases } from "./contract/fields.ts";
import { lifecycleCases } from "./contract/lifecycle.ts";
import { modelCases } from "./contract/model.ts";
import { promotionCases } from "./contract/promotion.ts";
import { raceCases } from "./contract/races.ts";
import { readingCases } from "./contract/reading.ts";
import { recordCases } from "./contract/records.ts";
import { replayCases } from "./contract/replays.ts";
import { watchCases } from "./contract/watch.ts";
import { type Case, casesFor } from "./harness/cases.ts";

export type { OpenAdapter } from "./harness/open-adapter.ts";

export interface ConformanceOptions {
  /** A module whose default export is an `OpenAdapter`. Child processes load it too. */
  readonly adapter: URL;
  /** Heads the suite in reports. */
  readonly name?: string;
}

const GROUPS: Record<string, readonly ((test: Case) => void)[]> = {
  contract: [
    fieldCases,
    changeCases,
    recordCases,
    claimCases,
    promotionCases,
    readingCases,
    batchCases,
    lifecycleCases,
    watchCases,
    raceCases,
    replayCases,
    modelCases,
  ],
  "at-least-once": [deliveryCases, failureCases],
  ordering: [orderingCases, reservationCases],
  features: [limitCases, limitReleaseCases],
  "crash recovery": [crashCases, supervisionCases],
  shutdown: [shutdownCases],
};

/** Registers the whole suite with vitest, for one adapter. */
export function defineConformance(options: ConformanceOptions): void {
  const href = options?.adapter?.href;
  if (!href?.startsWith("file:")) {
    throw new TypeError(
      "defineConformance needs the file URL of a module, because child processes load it too: " +
        '{ adapter: new URL("./open-adapter.ts", import.meta.url) }.',
    );
  }
  const test = casesFor(href);
  describe(options.name ?? "conformance", () => {
    for (const [group, topics] of Object.entries(GROUPS)) {
      describe(group, () => {
        for (const addCases of topics) addCases(test);
      });
    }
  });
}
