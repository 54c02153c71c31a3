import { ChaosJob, type Kind } from "./kind.ts";

class PlainJob extends ChaosJob {
  static jobName = "chaos.plain";
}

export const plain: Kind<{ queue: string }> = {
  name: "plain",
  job: PlainJob,
  share: "the rest",
  ending: "succeeded",
  draw: (random) => ({ queue: random.between(0, 3) === 0 ? "mail" : "default" }),
  options: ({ queue }) => ({ queue }),
};
