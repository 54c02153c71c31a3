// Each flow control feature alone.
import { drainWith, enqueue, featureDrain, fill, withOneAndFourWorkers } from "./steps.js";

const featureEnqueue = (title, feature, inBulk) => ({
  ...enqueue(`${title}, ${inBulk ? "bulks of 1,000" : "100 callers"}`, inBulk ? 1 : 100, inBulk),
  feature,
  baseline: inBulk ? "bulk" : "100-callers",
});

/** The rate that a backlog gets under a limit of `to` a second. */
const bindingRate = (kind, to) => (processes) => ({
  title: `Rate limit of ${to.toLocaleString("en")}/s, ${kind}`,
  feature: { rule: "limitsRate", keys: 1, options: { kind, to, per: "1s" } },
  limit: to,
  async run({ spawn, scale }) {
    const jobs = (1 + Math.ceil(4 * scale)) * to;
    await fill(spawn, jobs);
    const { workers } = await drainWith(spawn, jobs, processes, { keepsStarts: true });
    const starts = (await Promise.all(workers.map((worker) => worker.ask("starts")))).flat().sort((a, b) => a - b);
    // The first `to` are free. A window lets the last `to` go at once, so its wait ends with the first of them.
    const lastTurn = starts.at(kind === "window" ? -to : -1);
    return { rate: ((jobs - to) / (lastTurn - starts[0])) * 1000 };
  },
});

const unique = (until) => ({ rule: "uniqueBy", options: { until } });
const debounced = (keys) => ({ rule: "debounces", keys, options: { wait: "1h" } });
const looseRate = (keys) => ({ rule: "limitsRate", keys, options: { to: 1e9, per: "1s" } });

export const flow = {
  "unique-100-callers": featureEnqueue("Unique enqueue", unique("finished"), false),
  "unique-bulk": featureEnqueue("Unique enqueue", unique("finished"), true),
  "debounce-new": featureEnqueue("Debounced enqueue, each a new key", debounced(), false),
  "debounce-keys": featureEnqueue("Debounced enqueue over 1,000 keys", debounced(1000), false),
  "debounce-1": featureEnqueue("Debounced enqueue on one key", debounced(1), false),
  ...withOneAndFourWorkers({
    "unique-finished": featureDrain("Unique until finished", unique("finished"), 0.2),
    "unique-started": featureDrain("Unique until started", unique("started"), 0.1),
    "rate-loose": featureDrain("Rate limit that never binds, one key", looseRate(1), 0.1),
    "rate-window": bindingRate("window", 2000),
    "rate-leaky": bindingRate("leaky", 2000),
    "ordered-keys": featureDrain("Ordered over 1,000 keys", { rule: "orderedBy", keys: 1000 }, 0.1),
    "ordered-1": featureDrain("Ordered on one key", { rule: "orderedBy", keys: 1 }, 0.02),
    fair: featureDrain("Fair over 1,000 tenants", { rule: "fairBy", keys: 1000 }, 0.3),
    circuit: featureDrain("Closed circuit", { rule: "breaksCircuit", keys: 1 }, 0.1),
    expiry: featureDrain("Expiry", { rule: "expiresAfter", options: "1h" }, 0.5),
    timeout: featureDrain("Timeout", { rule: "timeoutAfter", options: "1m" }, 0.5),
  }),
};
