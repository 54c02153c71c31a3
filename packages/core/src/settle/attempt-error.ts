import { messageOf } from "../errors.ts";
import { clip, show } from "../input/show.ts";
import type { AttemptError } from "../store/notes.ts";

/** More than the default schedule's 26 runs. Past it, the first error and the latest ones are kept. */
const MOST_ERRORS = 100;
const DEEPEST_CAUSE = 20;

/** The error, then its cause, and so on, stopping at a cycle. */
export function causesOf(thrown: unknown): unknown[] {
  const chain = [thrown];
  try {
    for (let cause = causeOf(thrown); cause != null && chain.length < DEEPEST_CAUSE; cause = causeOf(cause)) {
      if (chain.includes(cause)) break;
      chain.push(cause);
    }
  } catch {
    // A getter threw: the chain ends here.
  }
  return chain;
}

const causeOf = (thrown: unknown) => (thrown as Error | undefined)?.cause;

export function withError(errors: readonly AttemptError[] = [], thrown: unknown, execution: number, at: number) {
  const all = [...errors, { ...describe(thrown), execution, at }];
  all.splice(1, Math.max(0, all.length - MOST_ERRORS));
  return all;
}

function describe(thrown: unknown): Pick<AttemptError, "name" | "message" | "stack"> {
  try {
    const { name, message, constructor: type } = Object(thrown);
    if (typeof message !== "string") {
      return { name: "Error", message: typeof thrown === "string" ? clip(thrown, 1000) : show(thrown) };
    }
    return {
      // A subclass that sets no name of its own inherits "Error".
      name: clip(String(name === "Error" && type?.name ? type.name : (name ?? "Error")), 100),
      message: clip(messageOf(thrown), 1000),
      stack: stackOf(thrown as Error),
    };
  } catch {
    return { name: "Error", message: "(a value that cannot be shown)" };
  }
}

function stackOf(error: Error): string | undefined {
  try {
    return error.stack === undefined ? undefined : clip(causesOf(error).map(traceOf).join("\nCaused by: "), 4000);
  } catch {
    // A getter threw, which is no reason to lose the message.
    return undefined;
  }
}

/** A stack starts with the whole message, so a long one would crowd out the frames. */
function traceOf(thrown: unknown): string {
  const { stack } = Object(thrown);
  if (typeof stack !== "string") return show(thrown);
  const frames = stack.slice(-8000).match(/^ {4}at .*/gm) ?? [];
  const firstFrame = stack.indexOf("\n    at ");
  const heading = clip(firstFrame < 0 ? stack : stack.slice(0, firstFrame), 300);
  return [heading, ...frames.slice(0, 12).map((frame) => clip(frame, 250))].join("\n");
}
