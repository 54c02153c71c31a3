import type { JobDetails } from "@jobwright/core";
import type { List, Verb } from "../data/selection.ts";
import { capital } from "./format.ts";

export const WORDS: Record<List | "all", { about: string; time: string; none: string }> = {
  all: { about: "One state after another.", time: "Since or due", none: "There are no jobs" },
  ready: { about: "Due, and waiting for a worker.", time: "Ready since", none: "No job is waiting" },
  running: { about: "Held by a worker.", time: "Became ready", none: "No job is running" },
  scheduled: { about: "Waiting for their time, retries included.", time: "Due", none: "Nothing is scheduled" },
  retrying: {
    about: "Failed, and waiting for another attempt.",
    time: "Next attempt",
    none: "Nothing is waiting to retry",
  },
  blocked: { about: "Waiting for a limit, their turn or other jobs.", time: "Blocked", none: "Nothing is blocked" },
  dead: { about: "Out of attempts, and kept with their errors.", time: "Died", none: "No job has died" },
  finished: { about: "Ended, and kept for a while.", time: "Finished", none: "No finished jobs are kept" },
};

export const listOf = (job: JobDetails): List => (job.retrying ? "retrying" : job.state);
export const labelOf = (verb: Verb, list: List) =>
  verb === "retry" && list === "scheduled" ? "Run now" : capital(verb);
