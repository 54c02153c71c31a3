import type { Crew } from "./crew.ts";

/** A wrapper such as npm passes on the Ctrl-C that the terminal has already sent, so one press arrives twice. */
const SAME_SIGNAL = 200;

/** Resolves at the first SIGTERM or SIGINT. */
export function obeySignals(crew: () => Pick<Crew, "quiet" | "resume" | "report" | "stop"> | undefined): Promise<void> {
  process.on("SIGTSTP", () => crew()?.quiet());
  process.on("SIGCONT", () => crew()?.resume());
  process.on("SIGTTIN", () => crew()?.report());
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onSignal = () => {
      if (firstAt !== undefined && performance.now() - firstAt > SAME_SIGNAL) void crew()?.stop(0);
      firstAt ??= performance.now();
      resolve();
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}
