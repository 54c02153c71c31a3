import type { Change, Exchange, JobRef, JobState, JobWrite, RecordWrite } from "@jobwright/core/adapter";
import { entryOf } from "./format.ts";

/** Jobs that differ only in their entries, which are the arguments from `first` to `last`. */
type Run = [
  state: JobState,
  owner: string,
  queue: string,
  at: number | false,
  delay: number,
  first: number,
  last: number,
];
/** The changes from `first` to `last` each remove one job that runs under this stamp. */
type SettleRun = [stamp: string, first: number, last: number];

const NONE: readonly never[] = [];
const unlessEmpty = (list: readonly unknown[]) => (list.length > 0 ? list : undefined);
const refOf = ({ id, state, stamp }: JobRef) => [id, state, stamp];

/**
 * An exchange as the scripts take it: its structure in one JSON argument, where null is written as false, and each entry
 * and record value as an argument of its own, which nothing has to escape or parse.
 */
export class Plan {
  readonly args: string[];
  /** It adds a job that does not take the place of another. */
  needsRoom = false;
  readonly isPlainEnqueue: boolean;
  readonly #arrivals = new Set<string>();

  constructor({ sender, number, stamp, changes, claim, observe }: Exchange) {
    this.args = [sender, `${number}`, stamp, "", "{}"];
    const adds: Run[] = [];
    const settled: string[] = [];
    const settles: SettleRun[] = [];
    const others: object[] = [];
    for (let index = 0; index < changes.length; index++) {
      const change = changes[index] as Change;
      const { records = NONE, add = NONE, move = NONE, remove = NONE, keep = NONE } = change;
      const conditions = records.length + move.length + remove.length + keep.length;
      const removed = remove[0];
      if (add.length > 0 && move.length + remove.length === 0) this.needsRoom = true;
      if (conditions === 0) {
        for (const job of add) this.#write(job, adds);
      } else if (conditions === 1 && add.length === 0 && removed?.state === "running") {
        settled.push(removed.id);
        const run = settles.at(-1);
        if (run?.[0] === removed.stamp && run[2] === index - 1) run[2] = index;
        else settles.push([removed.stamp, index, index]);
      } else others.push(this.#describe(change, index));
    }
    this.args[3] = [...this.#arrivals].join("\0");
    const [state, owner, , at, delay] = adds[0] ?? NONE;
    const onlyAdds = adds.length === 1 && settled.length + others.length === 0 && !claim && !observe;
    this.isPlainEnqueue = onlyAdds && state === "ready" && owner === "" && at === false && delay === 0;
    if (this.isPlainEnqueue) return;
    this.args[4] = JSON.stringify({ adds, settled, settles, changes: unlessEmpty(others), claim, observe });
  }

  #describe({ records = NONE, add = NONE, move = NONE, remove = NONE, keep = NONE }: Change, index: number): object {
    const runs: Run[] = [];
    for (const job of add) this.#write(job, runs);
    for (const { to } of move) this.#write(to, runs);
    return {
      index,
      runs: unlessEmpty(runs),
      records: unlessEmpty(records.map((write) => this.#recordOf(write))),
      // Those that leave their state come first.
      jobs: unlessEmpty([...move.map(({ from }) => from), ...remove, ...keep].map(refOf)),
      leaving: move.length + remove.length,
    };
  }

  /** After the key and the stamp: nothing to only check it, false to delete it, or its value's argument and its ttl. */
  #recordOf({ key, stamp, value, ttl }: RecordWrite): unknown[] {
    if (value === undefined) return [key, stamp ?? false];
    return [key, stamp ?? false, value !== null && this.args.push(value), ttl ?? false];
  }

  #write(job: JobWrite, runs: Run[]): void {
    const { state, owner, queue, delay } = job;
    const at = job.at ?? false;
    // Lua counts from 1.
    const position = this.args.push(entryOf(job));
    const run = runs.at(-1);
    const isAlike = run?.[0] === state && run[1] === owner && run[2] === queue && run[3] === at && run[4] === delay;
    if (isAlike && run[6] === position - 1) {
      run[6] = position;
      return;
    }
    runs.push([state, owner, queue, at, delay, position, position]);
    if (state === "ready" || state === "scheduled") this.#arrivals.add(queue);
  }
}
