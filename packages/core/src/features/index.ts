import { concurrencyLimit } from "./concurrency/index.ts";
import type { Feature } from "./feature.ts";

export const FEATURES: readonly Feature[] = [concurrencyLimit];
