import type { StandardSchemaV1 } from "@standard-schema/spec";
import { shared } from "../app/shared.ts";
import { type Resuming, resumingOf } from "../continuation/resuming.ts";
import { ConfigurationError } from "../errors.ts";
import type { CircuitRule } from "../features/circuit.ts";
import type { LimitRule } from "../features/concurrency/declaration.ts";
import type { DebounceRule } from "../features/debounce.ts";
import type { KeyRule } from "../features/key.ts";
import type { OrderRule } from "../features/order.ts";
import type { RateRule } from "../features/rate/declaration.ts";
import type { UniqueRule } from "../features/unique.ts";
import { parseName } from "../input/names.ts";
import type { Callback } from "./callbacks.ts";
import type { ErrorHook, ErrorRule } from "./error-rules.ts";
import type { AnyJob } from "./types.ts";

type FromArguments<T> = (...args: readonly unknown[]) => T;

/** What one class declares, or what it declares together with its ancestors. */
export interface Declarations {
  queue?: FromArguments<unknown>;
  priority?: FromArguments<unknown>;
  /** Infinite where a class has lifted its parent's. */
  timeout?: number;
  enqueueCallbacks: Callback[];
  performCallbacks: Callback[];
  errorRules: ErrorRule[];
  discardHooks: ErrorHook[];
  limits: LimitRule[];
  rates: RateRule[];
  unique?: UniqueRule;
  debounce?: DebounceRule;
  order?: OrderRule;
  tenant?: KeyRule;
  circuit?: CircuitRule;
  expiry?: number;
  keep?: number;
}

export interface Definition extends Readonly<Declarations> {
  readonly jobClass: AnyJob;
  readonly jobName: string;
  /** False lets an enqueue skip asking each feature. */
  readonly hasFeatures: boolean;
  readonly resuming: Resuming;
  readonly schema: StandardSchemaV1 | undefined;
}

const DECLARATIONS = Symbol.for("jobwright.declarations");

type JobClass = AnyJob & { name?: string; jobName?: unknown; args?: unknown; [DECLARATIONS]?: Declarations };

const none = (): Declarations => ({
  enqueueCallbacks: [],
  performCallbacks: [],
  errorRules: [],
  discardHooks: [],
  limits: [],
  rates: [],
});

/** The class's own declarations, for adding to. Its parent's are never touched. */
export function declarationsOf(jobClass: JobClass): Declarations {
  shared.definitions = new WeakMap();
  if (!Object.hasOwn(jobClass, DECLARATIONS)) Object.defineProperty(jobClass, DECLARATIONS, { value: none() });
  return jobClass[DECLARATIONS] as Declarations;
}

export const isJobClass = (value: unknown): value is AnyJob => typeof value === "function" && DECLARATIONS in value;
export const isRunnable = (jobClass: AnyJob) => typeof jobClass.prototype.perform === "function";
export const classNameOf = (jobClass: JobClass) => jobClass.name || "An unnamed job class";

export function definitionOf(jobClass: AnyJob): Definition {
  let definition = shared.definitions.get(jobClass);
  if (!definition) {
    definition = define(jobClass);
    shared.definitions.set(jobClass, definition);
  }
  return definition;
}

function define(jobClass: JobClass): Definition {
  if (!isJobClass(jobClass)) {
    throw new ConfigurationError("A job method was called without its class. Call it as MyJob.performLater(...).");
  }
  const lineage: JobClass[] = [];
  for (let type = jobClass; isJobClass(type); type = Object.getPrototypeOf(type)) lineage.unshift(type);
  const declarations = lineage
    .flatMap((type) => (Object.hasOwn(type, DECLARATIONS) ? (type[DECLARATIONS] ?? []) : []))
    .reduce(inherit, none());
  const { limits, rates, unique, debounce, order, tenant, circuit } = declarations;
  const hasFeatures = [...limits, ...rates, unique, debounce, order, tenant, circuit].some(Boolean);
  return {
    ...declarations,
    hasFeatures,
    jobClass,
    jobName: nameOf(jobClass, lineage),
    schema: schemaOf(jobClass),
    resuming: resumingOf(jobClass, classNameOf(jobClass)),
  };
}

function inherit(parent: Declarations, own: Declarations): Declarations {
  return {
    ...parent,
    ...own,
    enqueueCallbacks: [...parent.enqueueCallbacks, ...own.enqueueCallbacks],
    performCallbacks: [...parent.performCallbacks, ...own.performCallbacks],
    errorRules: [...parent.errorRules, ...own.errorRules],
    discardHooks: [...parent.discardHooks, ...own.discardHooks],
    limits: overrideByGroup(parent.limits, own.limits),
    rates: overrideByGroup(parent.rates, own.rates),
  };
}

function overrideByGroup<Rule extends { group: string | undefined }>(inherited: Rule[], own: Rule[]): Rule[] {
  return [...inherited.filter(({ group }) => !own.some((rule) => rule.group === group)), ...own];
}

function nameOf(jobClass: JobClass, lineage: readonly JobClass[]): string {
  const className = classNameOf(jobClass);
  const namer = lineage.findLast((type) => Object.hasOwn(type, "jobName"));
  if (!namer) {
    throw new ConfigurationError(
      `${className} has no jobName. Add \`static jobName = "${className}"\`: it is stored with each job, and bundlers rename classes.`,
    );
  }
  if (namer !== jobClass && isRunnable(namer)) {
    throw new ConfigurationError(
      `${className} has the jobName of ${classNameOf(namer)}, so its jobs would run as that class. Give it a \`static jobName\` of its own.`,
    );
  }
  return parseName(jobClass.jobName, `The jobName of ${className}`);
}

function schemaOf(jobClass: JobClass): StandardSchemaV1 | undefined {
  const schema = jobClass.args as StandardSchemaV1 | undefined;
  if (schema === undefined || typeof schema?.["~standard"]?.validate === "function") return schema;
  throw new ConfigurationError(
    `The args of ${classNameOf(jobClass)} must be a Standard Schema, such as z.object({ ... }) from zod.`,
  );
}
