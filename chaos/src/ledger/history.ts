import type { DeadJob, Entry, Fault, Note, Outcome, Ticket } from "./entries.ts";

export interface Process {
  readonly pid: number;
  readonly machine: string;
  readonly boot: string;
  /** When its worker took or renewed its lease. */
  readonly beats: number[];
  readonly runs: Run[];
  /** Whether it exited, and was not killed. */
  hasStopped?: true;
}

export interface Run {
  readonly seq: number;
  readonly id: string;
  readonly process: Process;
  readonly execution: number;
  readonly priority: number;
  readonly start: number;
  readonly notes: (Note & { readonly at: number })[];
  end?: number;
  outcome?: Outcome;
  /** When its worker announced that the outcome was stored. */
  stored?: number;
}

/** All that happened to one job. */
export interface Story<Drawn = unknown> {
  readonly ticket: Ticket<Drawn>;
  readonly asked: number;
  answered?: number;
  enqueue: "acknowledged" | "unknown" | "refused";
  /** If it was dropped as a duplicate: the id of the job that held its key. */
  holder?: string;
  /** When it was retried by hand, and the dead job that it was then. */
  revival?: { readonly at: number; readonly job: DeadJob };
  /** In order of their start. */
  readonly runs: Run[];
  /** The names of the errors that `afterDiscard` was given. */
  readonly givenUp: string[];
}

export interface History {
  readonly entries: readonly Entry[];
  readonly stories: ReadonlyMap<number, Story>;
  readonly processes: ReadonlyMap<number, Process>;
  readonly faults: readonly Fault[];
}

/** Sorts a ledger's entries by job and by process. */
export function historyOf(unordered: readonly Entry[]): History {
  const entries = unordered.toSorted((a, b) => a.at - b.at);
  const stories = new Map<number, Story>();
  const processes = new Map<number, Process>();
  const faults: Fault[] = [];
  // First, since ticks are written down after they have run.
  for (const entry of entries) {
    for (const ticket of entry.type === "asked" ? entry.tickets : []) {
      stories.set(ticket.seq, { ticket, asked: entry.at, enqueue: "unknown", runs: [], givenUp: [] });
    }
  }
  for (const entry of entries) {
    const { at, pid } = entry;
    const process = processes.get(pid) as Process;
    if (entry.type === "fault") faults.push(entry.fault);
    else if (entry.type === "loaded") {
      processes.set(pid, { pid, machine: entry.machine, boot: entry.boot, beats: [], runs: [] });
    } else if (entry.type === "beat") process.beats.push(at);
    else if (entry.type === "stopped") process.hasStopped = true;
    else if (entry.type === "dropped") (stories.get(entry.seq) as Story).holder = entry.holder;
    else if (entry.type === "revived") (stories.get(entry.job.seq) as Story).revival = { at, job: entry.job };
    else if (entry.type === "noted") (process.runs[entry.run] as Run).notes.push({ ...entry.note, at });
    else if (entry.type === "acknowledged" || entry.type === "rejected") {
      const enqueue = entry.type === "acknowledged" ? entry.type : entry.mayBeStored ? "unknown" : "refused";
      for (const seq of entry.seqs) Object.assign(stories.get(seq) as Story, { enqueue, answered: at });
    } else if (entry.type === "started") {
      const { seq, id, execution, priority } = entry;
      const run = { seq, id, process, execution, priority, start: at, notes: [] };
      process.runs[entry.run] = run;
      stories.get(entry.seq)?.runs.push(run);
    } else if (entry.type === "ended") {
      Object.assign(process.runs[entry.run] as Run, { end: at, outcome: entry.outcome });
    } else if (entry.type === "stored") (process.runs[entry.run] as Run).stored = at;
    else if (entry.type === "given up") stories.get(entry.seq)?.givenUp.push(entry.error);
  }
  return { entries, stories, processes, faults };
}
