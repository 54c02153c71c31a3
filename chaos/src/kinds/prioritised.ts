import { ChaosJob, type Kind } from "./kind.ts";

class PrioritisedJob extends ChaosJob {
  static jobName = "chaos.prioritised";
}

export const prioritised: Kind<{ priority: number }> = {
  name: "prioritised",
  job: PrioritisedJob,
  share: 10_000,
  ending: "succeeded",
  draw: (random) => ({ priority: random.between(-5, 5) }),
  options: ({ priority }) => ({ priority }),
  *check(stories) {
    for (const { ticket, runs } of stories) {
      const changed = runs.find(({ priority }) => priority !== ticket.priority);
      if (changed) yield `Job ${ticket.seq} was given priority ${ticket.priority}, and ran with ${changed.priority}.`;
    }
  },
};
