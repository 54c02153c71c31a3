import { AsyncLocalStorage } from "node:async_hooks";
import type { Definition } from "../define/definition.ts";
import { ConfigurationError } from "../errors.ts";
import type { Runtime } from "./runtime.ts";

interface Shared {
  defaultRuntime: Runtime | undefined;
  readonly scope: AsyncLocalStorage<Runtime>;
  /** A cache, replaced whenever any class declares something. */
  definitions: WeakMap<object, Definition>;
}

const SHARED = Symbol.for("jobwright.shared");
const global = globalThis as { [SHARED]?: Shared };
global[SHARED] ??= { defaultRuntime: undefined, scope: new AsyncLocalStorage(), definitions: new WeakMap() };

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

/** Entering a scope slows every promise in the process, so it is done only where the default is another app. */
export function inRuntime<T>(runtime: Runtime, work: () => T): T {
  return findRuntime() === runtime ? work() : shared.scope.run(runtime, work);
}
