import { AsyncLocalStorage } from "node:async_hooks";
import type { Definition } from "../define/definition.ts";
import { ConfigurationError } from "../errors.ts";
import type { Carrier } from "../transactions/carrier.ts";
import type { Runtime } from "./runtime.ts";

interface Shared {
  defaultRuntime: Runtime | undefined;
  readonly scope: AsyncLocalStorage<Runtime>;
  /** Set inside a transaction of a database that `enqueueAfterCommit` has wrapped. */
  readonly transaction: AsyncLocalStorage<Carrier | undefined>;
  /** A cache, replaced whenever any class declares something. */
  definitions: WeakMap<object, Definition>;
}

const SHARED = Symbol.for("jobwright.shared");
const global = globalThis as { [SHARED]?: Shared };
global[SHARED] ??= {
  defaultRuntime: undefined,
  scope: new AsyncLocalStorage(),
  transaction: new AsyncLocalStorage(),
  definitions: new WeakMap(),
};

/** State that every loaded copy of this package must agree on. */
export const shared: Shared = global[SHARED];

export function findRuntime(): Runtime | undefined {
  return shared.scope.getStore() ?? shared.defaultRuntime;
}

export function currentRuntime(): Runtime {
  const runtime = findRuntime();
  if (runtime) return runtime;
  throw new ConfigurationError(
    "Jobwright is not configured. Import the file that calls configure(), usually jobwright.config.ts, before enqueueing.",
  );
}

/** For our own background work, which must not pass its caller's transaction on to jobs and listeners. */
export function outsideTransaction<T>(work: () => T): T {
  return shared.transaction.getStore() ? shared.transaction.run(undefined, work) : work();
}

/** Entering a scope slows every promise in the process, so it is done only where the default is another app. */
export function inRuntime<T>(runtime: Runtime, work: () => T): T {
  return findRuntime() === runtime ? work() : shared.scope.run(runtime, work);
}
