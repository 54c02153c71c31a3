import { composed } from "./composed.js";
import { dashboard } from "./dashboard.js";
import { flow } from "./flow.js";
import { growth } from "./growth.js";
import { limits } from "./limits.js";
import { plain } from "./plain.js";
import { recurring } from "./recurring.js";
import { transactions } from "./transactions.js";

export const GROUPS = { plain, limits, flow, growth, recurring, composed, transactions, dashboard };

/**
 * Each has a `title`, and a `run` that resolves to its figures. One with a `feature` is for Jobwright alone, and its
 * rate is shown as a share of its `baseline` scenario's, or of its `limit`. `remark` words any further figures.
 */
export const SCENARIOS = Object.assign({}, ...Object.values(GROUPS));

/** The scenarios that these names of groups and scenarios stand for, each after its baseline. */
export function choose(names) {
  const chosen = names.flatMap((name) => (GROUPS[name] ? Object.keys(GROUPS[name]) : name));
  return [...new Set(chosen.flatMap((name) => [SCENARIOS[name].baseline ?? name, name]))];
}
