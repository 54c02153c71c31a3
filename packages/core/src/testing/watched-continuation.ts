import { Continuation } from "../continuation/continuation.ts";
import type { Step, StepOptions } from "../continuation/step.ts";
import { concealed } from "../settle/conceal.ts";
import type { Verdict } from "../settle/verdict.ts";

/** Knows which step its run is in, which it finished last, and what it threw. */
export class WatchedContinuation extends Continuation {
  current: Pick<Step<unknown>, "name" | "cursor"> | undefined;
  finished: string | undefined;
  #thrown: unknown;

  override step<Cursor>(name: string, options: StepOptions<Cursor>, work: (step: Step<Cursor>) => unknown) {
    const watched = async (step: Step<Cursor>) => {
      this.current = step;
      this.finished = undefined;
      try {
        const value = await work(step);
        this.finished = step.name;
        return value;
      } finally {
        this.current = undefined;
      }
    };
    return super.step(name, options, typeof work === "function" ? watched : work);
  }

  override judge(error: unknown) {
    const judgement = super.judge(error);
    this.#thrown = judgement.error;
    return judgement;
  }

  /** The verdict of an encrypted job holds only a stand-in for its error, and a test needs the error itself. */
  reveal(verdict: Verdict): Verdict {
    const { failure } = verdict;
    const isStandIn = failure?.sealed && concealed(this.#thrown).stack === (failure.error as Error).stack;
    return isStandIn ? { ...verdict, failure: { error: this.#thrown } } : verdict;
  }
}
