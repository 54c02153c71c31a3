import { JobwrightError, messageOf } from "../errors.ts";

/** Our own errors say all in their message. Any other needs its stack. */
export const explain = (error: unknown): string =>
  error instanceof JobwrightError ? error.message : ((error as Error)?.stack ?? messageOf(error));
