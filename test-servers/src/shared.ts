// Test files must know at once which suites to declare, so they ask the run's main process through files and block.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { givenUrl, type Kind, urlVariable } from "./kinds/index.ts";
import { isInstalled } from "./programs.ts";

export const MAILBOX = "JOBWRIGHT_TEST_MAILBOX";
export const letter = (mailbox: string, kind: Kind, subject: "wanted" | "answer" | "skipped") =>
  join(mailbox, `${kind}.${subject}`);

const LONGEST_WAIT = 180_000;

/** The URL of the run's shared server, which starts when it is first asked for. Undefined if there can be none. */
export function sharedUrl(kind: Kind): string | undefined {
  if (givenUrl(kind)) return givenUrl(kind);
  const mailbox = process.env[MAILBOX];
  if (!mailbox) throw new Error(`Shared servers exist only under vitest. Use startServer or ${urlVariable(kind)}.`);
  writeFileSync(letter(mailbox, kind, "wanted"), "");
  const answer = letter(mailbox, kind, "answer");
  const deadline = Date.now() + LONGEST_WAIT;
  while (!existsSync(answer)) {
    if (!existsSync(mailbox) || Date.now() > deadline) throw new Error(`The test run did not start ${kind}.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  const { url, error } = JSON.parse(readFileSync(answer, "utf8"));
  if (error) throw new Error(error);
  return url;
}

/** Whether `startServer` can work. A no is named in the run's last lines. */
export function canStart(kind: Kind) {
  if (isInstalled(kind)) return true;
  const mailbox = process.env[MAILBOX];
  if (mailbox) writeFileSync(letter(mailbox, kind, "skipped"), "");
  return false;
}
