import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export interface Entry {
  readonly event: "start" | "end" | "quiet" | "discarded" | "enqueued" | "dropped";
  readonly id?: string;
  readonly executions?: number;
  /** The name of the error that a task was given up for. */
  readonly error?: string;
  /** The time of a recurring job's tick. */
  readonly tick?: number;
  readonly pid: number;
  readonly at: number;
}

const ALL_GATES = "all";

/** What really ran, in one append-only file that every process shares; and gates, at which jobs wait for their case. */
export class Ledger {
  readonly folder: string;
  readonly #file: string;

  constructor(folder: string) {
    this.folder = folder;
    this.#file = join(folder, "ledger");
    appendFileSync(this.#file, "");
  }

  write(entry: Omit<Entry, "pid" | "at">): void {
    appendFileSync(this.#file, `${JSON.stringify({ ...entry, pid: process.pid, at: Date.now() })}\n`);
  }

  entries(): Entry[] {
    const completeLines = readFileSync(this.#file, "utf8").split("\n").slice(0, -1);
    return completeLines.map((line) => JSON.parse(line));
  }

  /** Each start of a task. */
  runs(id: string): Entry[] {
    return this.entries().filter((entry) => entry.event === "start" && entry.id === id);
  }

  /** The ids of tasks, once for each time that the event befell them, in order. */
  ids(event: Entry["event"]): string[] {
    return this.entries().flatMap((entry) => (entry.event === event ? (entry.id ?? []) : []));
  }

  /** The most runs that were under way at once, among those that `counts`. */
  peak(counts: (entry: Entry) => boolean = () => true): number {
    let running = 0;
    let peak = 0;
    for (const { event } of this.entries().filter(counts)) {
      if (event === "start") peak = Math.max(peak, ++running);
      if (event === "end") running--;
    }
    return peak;
  }

  /** Opens one gate, or all. */
  open(gate = ALL_GATES): void {
    writeFileSync(this.#pathOf(gate), "");
  }

  async waitAt(gate: string, signal?: AbortSignal): Promise<void> {
    const isOpen = (name: string) => existsSync(this.#pathOf(name));
    // The folder's removal ends the wait too, so that no job outlives its case.
    while (!isOpen(gate) && !isOpen(ALL_GATES) && !signal?.aborted && existsSync(this.folder)) await sleep(15);
  }

  #pathOf(gate: string): string {
    return join(this.folder, `gate-${gate}`);
  }
}
