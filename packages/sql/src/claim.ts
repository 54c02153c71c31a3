import { type Claim, compareTurns, matchesQueue, queuesFor, type StoredJob } from "@jobwright/core/adapter";
import type { Cursors } from "./cursors.ts";
import type { Amount, Taken } from "./dialect.ts";
import { all, one, type Plan } from "./plan.ts";
import { lastWithPrefix, type Queries, type Turn } from "./queries.ts";

type Head = Turn & { queue: string };

/** Takes ready jobs, pick by pick. */
export function* takeReady(queries: Queries, claim: Claim, resume: Cursors | undefined): Plan<Taken> {
  // A claim of urgent jobs must neither start behind them, nor use up the cursor of an ordinary claim.
  const cursors = claim.maxPriority === undefined ? resume : undefined;
  let jobs: readonly StoredJob[] = [];
  let size = 0;
  const keep = (taken: Taken) => {
    jobs = jobs.concat(taken.jobs);
    size += taken.size;
  };
  for (const { pattern, limit } of claim.picks) {
    const enough = Math.min(claim.limit, jobs.length + limit);
    const hasRoom = () => jobs.length < enough && (jobs.length === 0 || size < claim.maxSize);
    const room = () => ({ limit: enough - jobs.length, maxSize: claim.maxSize - size });
    const cursor = hasRoom() ? cursors?.take(pattern, claim.except) : undefined;
    if (cursor) {
      keep(yield* one(queries.take(cursor.last.queue, room(), claim, cursor.last)));
      if (jobs.length === enough) cursors?.advance(pattern, jobs, cursor);
    }
    while (hasRoom()) {
      const heads = pattern.endsWith("*") ? yield* headsOf(queries, pattern, claim) : undefined;
      if (pattern === "*" && heads && heads.length > 1) {
        const { taken, more } = yield* takeMerged(queries, heads, room(), claim);
        keep(taken);
        if (more) continue;
      } else {
        const queues = queuesFor(pattern, heads?.map((head) => head.queue) ?? [pattern], claim.except).flat();
        for (const queue of queues) {
          if (!hasRoom()) break;
          const taken = yield* one(queries.take(queue, room(), claim));
          keep(taken);
          if (queues.length === 1 && jobs.length === enough) cursors?.advance(pattern, taken.jobs, undefined);
        }
      }
      break;
    }
  }
  return { jobs, size };
}

function* headsOf(queries: Queries, pattern: string, claim: Claim): Plan<Head[]> {
  const prefix = pattern.slice(0, -1);
  const heads = yield* one(queries.heads({ first: prefix, last: lastWithPrefix(prefix) }));
  return heads.filter(
    (head) => matchesQueue(pattern, head.queue) && !claim.except.includes(head.queue) && isUrgentEnough(head, claim),
  );
}

const isUrgentEnough = ({ priority }: Turn, { maxPriority }: Claim) => priority <= (maxPriority ?? priority);

/**
 * Takes from several queues as if they were one. Looking at `limit` jobs of each would cost too much with many queues,
 * so the i-th by head shows only `limit / i`. The merge is certain up to the first place where a queue's view runs
 * out; `more` says that it stopped there.
 */
function* takeMerged(queries: Queries, heads: Head[], { limit, maxSize }: Amount, claim: Claim) {
  const views = heads
    .sort(compareTurns)
    .slice(0, limit)
    .map(({ queue }, index) => ({ queue, limit: Math.ceil(limit / (index + 1)) }));
  const peeked = yield* all(views.map((view) => queries.peek(view)));
  const candidates = views
    .flatMap((view, index) =>
      (peeked[index] ?? []).map((job, place) => ({ job, queue: view.queue, endsView: place + 1 === view.limit })),
    )
    .filter(({ job }) => isUrgentEnough(job, claim))
    .sort((a, b) => compareTurns(a.job, b.job));

  const shares = new Map<string, number>();
  let size = 0;
  let more = false;
  for (const { job, queue, endsView } of candidates.slice(0, limit)) {
    shares.set(queue, (shares.get(queue) ?? 0) + 1);
    size += job.size;
    more = endsView;
    if (more || size >= maxSize) break;
  }

  const parts = yield* all([...shares].map(([queue, share]) => queries.take(queue, { limit: share, maxSize }, claim)));
  const jobs = parts.flatMap((part) => part.jobs).sort(compareTurns);
  return { taken: { jobs, size: parts.reduce((sum, part) => sum + part.size, 0) }, more: more && jobs.length > 0 };
}
