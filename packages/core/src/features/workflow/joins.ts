// The jobs of a workflow that have the same parents wait together on a join: a record that counts the parents still to
// succeed, and its line. So a fan-out or a fan-in of any width is one join.
import type { Draft } from "../../store/draft.ts";
import { release } from "../hold.ts";
import { repair } from "../line.ts";

export const JOIN_PREFIX = "join/";
export const SPREAD_PREFIX = "spread/";
/** How long a finished job stays at least, and how often it is then looked at while its workflow lasts. */
export const NODE_KEEP = 86_400_000;
/** What one step does before it leaves the rest to a follow-up, and the size of change at which it does so at once. */
const CHUNK = 200;
const LARGE_CHANGE = 4000;

export interface Join {
  /** Parents that have not succeeded. At zero its jobs are released. */
  left: number;
  /** One never will, so its jobs are cancelled. */
  isBroken?: true;
}

/** What a job's ending has still to do to its joins. It is stored only if one change cannot do it all. */
interface Spread {
  readonly workflow: string;
  readonly joins: readonly number[];
  readonly isBreak: boolean;
}

export const keyOfJoin = (workflow: string, join: number) => `${JOIN_PREFIX}${workflow}/${join}`;

/** A job's id follows from its number, so that a dependant can find its parents. */
export const idOfNode = (workflow: string, node: number) => `${workflow}.${node.toString(36).padStart(4, "0")}`;

export function spread(draft: Draft, cause: string, work: Spread): void {
  const key = SPREAD_PREFIX + cause;
  const left = advance(draft, work);
  if (left.length === 0) return;
  draft.set(key, { ...work, joins: left } satisfies Spread);
  draft.followUps.push(resume(key));
}

export function breakAllJoins(draft: Draft, workflow: string, count: number): void {
  spread(draft, `${workflow}.all`, {
    workflow,
    joins: Array.from({ length: count }, (_, join) => join),
    isBreak: true,
  });
}

export function resume(key: string) {
  return repair(key, (draft) => {
    const work = draft.get<Spread>(key);
    draft.set(key, undefined);
    if (work?.joins) spread(draft, key.slice(SPREAD_PREFIX.length), work);
    return work !== undefined;
  });
}

/** Returns the joins that it has not finished with. */
function advance(draft: Draft, { workflow, joins, isBreak }: Spread): readonly number[] {
  let budget = draft.size < LARGE_CHANGE ? CHUNK : 0;
  for (const [index, number] of joins.entries()) {
    if (budget-- <= 0) return joins.slice(index);
    const key = keyOfJoin(workflow, number);
    const join = draft.get<Join>(key);
    if (!join) continue;
    // One that is at zero is being emptied, and this may be the follow-up of the step that counted it down.
    if (join.left > 0) Object.assign(join, isBreak ? { left: 0, isBroken: true } : { left: join.left - 1 });
    draft.set(key, join);
    if (join.left > 0) continue;
    for (let job = draft.firstInLine(key); job; job = draft.firstInLine(key, Math.max(1, budget))) {
      if (budget-- < 0 || draft.isFull) return joins.slice(index);
      release(draft, job, join.isBroken && { cancelled: "workflow" });
    }
    draft.set(key, undefined);
  }
  return [];
}
