import type { Runtime } from "../app/runtime.ts";
import { show } from "../input/show.ts";
import { keyOfTask, type TaskRecord, taskIn } from "./records.ts";
import { parseSchedule, type Schedule } from "./schedule.ts";
import { fire } from "./tick.ts";

const TASKS_AT_ONCE = 200;

interface Item {
  readonly name: string;
  readonly schedule: Schedule;
  readonly catchUp: number;
  tick: number;
}

/** The next tick of each task that this process can fire. */
export class Agenda {
  nextAt = Number.POSITIVE_INFINITY;
  readonly #runtime: Runtime;
  readonly #onMissing: () => void;
  #items: Item[] = [];
  #schedules = new Map<string, Schedule>();

  constructor(runtime: Runtime, onMissing: () => void) {
    this.#runtime = runtime;
    this.#onMissing = onMissing;
  }

  get size(): number {
    return this.#items.length;
  }

  replace(tasks: readonly TaskRecord[], now: number): void {
    const earlier = this.#schedules;
    this.#schedules = new Map();
    this.#items = tasks.flatMap(({ name, schedule: text, timeZone, catchUp, cursor, paused }) => {
      const id = `${timeZone} ${text}`;
      try {
        const schedule =
          this.#schedules.get(id) ?? earlier.get(id) ?? remembering(parseSchedule(text, timeZone, "Its schedule"));
        this.#schedules.set(id, schedule);
        return { name, schedule, catchUp, tick: tickAfter(schedule, paused ? now : Math.max(cursor, now - catchUp)) };
      } catch (error) {
        this.#runtime.events.report(error, `The recurring task ${show(name)} is not fired here`);
        return [];
      }
    });
    this.#findNext();
  }

  /** Fires the oldest due tick of each task. */
  async fireDue(now: number): Promise<void> {
    if (this.nextAt > now) return;
    for (const due = this.#items.filter(({ tick }) => tick <= now); due.length > 0; ) {
      const items = due.splice(0, TASKS_AT_ONCE);
      const keys = items.map(({ name }) => keyOfTask(name));
      // Reading first spares all but the quickest schedulers the enqueue callbacks and a conflict.
      const { records } = await this.#runtime.backend.call((adapter) => adapter.read({ keys }));
      const tasks = new Map(records.map((record) => [record.key, taskIn(record)]));
      await Promise.all(items.map((item) => this.#advance(item, tasks.get(keyOfTask(item.name)), now)));
    }
    this.#findNext();
  }

  async #advance(item: Item, task: TaskRecord | undefined, now: number): Promise<void> {
    if (!task) this.#onMissing();
    const oldest = task && !task.paused ? Math.max(task.cursor, now - item.catchUp) : now;
    if (task && item.tick > oldest) await fire(this.#runtime, task, item.tick);
    item.tick = tickAfter(item.schedule, Math.max(item.tick, oldest));
  }

  #findNext(): void {
    this.nextAt = this.#items.reduce((soonest, { tick }) => Math.min(soonest, tick), Number.POSITIVE_INFINITY);
  }
}

const tickAfter = (schedule: Schedule, time: number) => schedule(time) ?? Number.POSITIVE_INFINITY;

/** Thousands of tasks can share a schedule, and a cron's next time in a zone is slow to find. */
function remembering(schedule: Schedule): Schedule {
  let [from, next]: [number, number | undefined] = [Number.POSITIVE_INFINITY, undefined];
  return (after) => {
    if (after < from || after >= (next ?? 0)) [from, next] = [after, schedule(after)];
    return next;
  };
}
