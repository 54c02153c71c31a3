import { batches } from "./batch/index.ts";
import { batchSuccesses } from "./batch/successes.ts";
import { circuitBreaker } from "./circuit.ts";
import { concurrencyLimit } from "./concurrency/index.ts";
import { debouncing } from "./debounce.ts";
import { fairness } from "./fairness.ts";
import type { Feature } from "./feature.ts";
import { ordering } from "./order.ts";
import { rateLimit } from "./rate/index.ts";
import { uniqueness } from "./unique.ts";
import { workflows } from "./workflow/index.ts";

/**
 * The order matters. At an enqueue, each may change when or where the job waits, and later ones see that. At a claim,
 * the concurrency limit is last, so that a job takes slots only when nothing else holds it back.
 */
export const FEATURES: readonly Feature[] = [
  workflows,
  batches,
  batchSuccesses,
  debouncing,
  uniqueness,
  fairness,
  ordering,
  circuitBreaker,
  rateLimit,
  concurrencyLimit,
];
