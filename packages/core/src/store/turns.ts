// A process that has just written a record knows its stamp, and can write again before any other has read it. Every
// member of a batch ends on one record, so one busy worker would shut out all the others, and whoever adds or cancels.
// A process that keeps losing therefore takes a turn: a brief record that makes the others' changes conflict.
import type { Change } from "../adapter/contract.ts";
import type { Write } from "./channel.ts";

/** Only records under it have turns, since each costs a check in every change. */
export const CONTESTED_PREFIX = "batch/";
/** How long the others wait for a process that dies during its turn. */
const LONGEST_TURN = 1000;

/** The keys of the turns that a change must respect. */
export function turnsFor({ records = [] }: Change): string[] {
  return records.flatMap(({ key, stamp }) => (stamp !== null && key.startsWith(CONTESTED_PREFIX) ? `turn/${key}` : []));
}

/** The change, made to conflict while another process has a turn. */
export function yielding(change: Change, held: ReadonlySet<string>): Change {
  const checks = turnsFor(change).flatMap((key) => (held.has(key) ? [] : { key, stamp: null }));
  return checks.length === 0 ? change : { ...change, records: [...(change.records ?? []), ...checks] };
}

export function takeTurns(keys: readonly string[]): Write {
  const records = keys.map((key) => ({ key, stamp: null, value: "", ttl: LONGEST_TURN }));
  return { change: { records }, size: 0, jobs: 0 };
}

export function endTurns(keys: readonly string[], stamp: string): Write {
  return { change: { records: keys.map((key) => ({ key, stamp, value: null })) }, size: 0, jobs: 0 };
}
