import type { StoredJob } from "../adapter/contract.ts";
import { ExpiredError } from "../errors.ts";
import type { Notes } from "../store/notes.ts";

export const hasExpired = ({ expiresAt }: Notes, clock: { now(): number }) =>
  expiresAt !== undefined && expiresAt <= clock.now();

export const expiredError = ({ name }: StoredJob) =>
  new ExpiredError(`This ${name} job waited for longer than its expiresAfter allows, so it is discarded.`);
