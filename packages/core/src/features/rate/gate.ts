import type { Draft } from "../../store/draft.ts";
import { parseNotes, type Rate } from "../../store/notes.ts";
import { wake } from "../line.ts";
import { meterOf, type Usage } from "./meters.ts";

/** A rate limit's record. It expires once nothing is used and nobody waits. */
export interface Gate extends Usage {
  /** The jobs that have left the line and not yet started: each one's cost, and when it is due. Nothing is spent for them. */
  woken?: Record<string, [cost: number, at: number]>;
  waiting?: true;
  /** When its usage has run out. */
  idleAt?: number;
}

/** Bounds the record. Each of them that starts makes room for another. */
const MOST_WOKEN = 100;

export const gateAt = (draft: Draft, line: string): Gate => draft.get<Gate>(line) ?? {};

export function hasRoom(draft: Draft, rate: Rate): boolean {
  const gate = gateAt(draft, rate.line);
  // A newcomer never overtakes the line.
  if (!rate.hasTurn && (gate.waiting || gate.woken)) return false;
  return meterOf(rate).fitsAt(gate, rate, rate.cost, draft.now) <= draft.now;
}

export function spend(gate: Gate, rate: Rate, amount: number, now: number): void {
  const meter = meterOf(rate);
  meter.spend(gate, rate, amount, now);
  gate.idleAt = meter.fitsAt(gate, rate, rate.to, now);
}

/** For a job that was counted at `spentAt` and has not started. It is on its way again, and must start or stand aside. */
export function takeBackStart(draft: Draft, id: string, rate: Rate, spentAt: number): void {
  const gate = gateAt(draft, rate.line);
  meterOf(rate).refund(gate, rate, spentAt, draft.now);
  draft.set(rate.line, { ...gate, woken: { ...gate.woken, [id]: [rate.cost, draft.now] } } satisfies Gate);
}

/** After points have come back: the job that is scheduled for when there is room need not wait as long. */
export function bringForward(draft: Draft, gate: Gate, line: string): void {
  for (const [id, turn] of Object.entries(gate.woken ?? {})) {
    const job = turn[1] > draft.now ? draft.job(id) : undefined;
    if (job?.state !== "scheduled") continue;
    const notes = parseNotes(job.notes);
    const rate = notes.rates?.find((candidate) => candidate.line === line);
    const at = rate ? meterOf(rate).fitsAt(gate, rate, rate.cost, draft.now) : job.at;
    if (at >= job.at) continue;
    turn[1] = at;
    wake(draft, job, notes, at);
  }
}

/**
 * Wakes as many from the front of the line as there is room for. If none is on its way then, schedules the first for
 * when there will be. Stores the gate, and returns how many it woke.
 */
export function advance(draft: Draft, line: string, gate: Gate, notBefore = draft.now): number {
  const woken = gate.woken ?? {};
  const before = Object.values(woken);
  let count = before.length;
  let promised = before.reduce((sum, [cost]) => sum + cost, 0);
  for (; gate.waiting && count < MOST_WOKEN && !(count > 0 && draft.isFull); count++) {
    const next = draft.firstInLine(line);
    if (!next) break;
    const notes = parseNotes(next.notes);
    // A job with damaged notes is woken at no cost, and the worker that claims it sends it to dead.
    const rate = notes.rates?.find((candidate) => candidate.line === line);
    const cost = rate?.cost ?? 0;
    if (rate && count > 0 && promised + cost > rate.to) break;
    const at = Math.max(notBefore, rate ? meterOf(rate).fitsAt(gate, rate, promised + cost, draft.now) : 0);
    if (at > draft.now && count > 0) break;
    if (rate) {
      rate.hasTurn = true;
      woken[next.id] = [cost, at];
    } else count--;
    promised += cost;
    wake(draft, next, notes, rate && at);
  }
  gate.woken = count > 0 ? woken : undefined;
  if (draft.isLineEmpty(line)) gate.waiting = undefined;
  const life = (gate.idleAt ?? 0) - draft.now;
  if (gate.waiting || gate.woken) draft.set(line, gate);
  else draft.set(line, life > 0 ? gate : undefined, life);
  return count - before.length;
}
