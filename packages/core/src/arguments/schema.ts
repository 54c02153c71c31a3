import type { StandardSchemaV1 } from "@standard-schema/spec";
import { InvalidArgumentsError } from "../errors.ts";
import { clip } from "../input/show.ts";

const ISSUES_SHOWN = 5;

/** The arguments as `perform` gets them. A promise only if the schema is asynchronous. */
export function parseArguments(
  schema: StandardSchemaV1 | undefined,
  args: unknown[],
  jobName: string,
): unknown[] | Promise<unknown[]> {
  if (!schema) return args;
  if (args.length > 1) {
    throw new InvalidArgumentsError(`${jobName} has a schema, so it takes one argument, but got ${args.length}.`);
  }
  const unwrap = (result: StandardSchemaV1.Result<unknown>) => {
    if (!result.issues) return [result.value];
    const shown = result.issues.slice(0, ISSUES_SHOWN).map(describeIssue);
    if (result.issues.length > ISSUES_SHOWN) shown.push(`and ${result.issues.length - ISSUES_SHOWN} more`);
    throw new InvalidArgumentsError(`The arguments of ${jobName} do not match its schema: ${shown.join("; ")}.`);
  };
  const result = schema["~standard"].validate(args[0]);
  return result instanceof Promise ? result.then(unwrap) : unwrap(result);
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const where = path.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
  return clip(where ? `${where}: ${message}` : message, 300);
}

/** For an encrypted job. An issue's message may quote the value, and its path the keys of the data. */
export function discreet(schema: StandardSchemaV1): StandardSchemaV1 {
  const hide = (result: StandardSchemaV1.Result<unknown>): StandardSchemaV1.Result<unknown> =>
    result.issues
      ? { issues: result.issues.map(({ path }) => ({ path: path?.slice(0, 1), message: "not valid" })) }
      : result;
  const validate = (value: unknown) => {
    const result = schema["~standard"].validate(value);
    return result instanceof Promise ? result.then(hide) : hide(result);
  };
  return { "~standard": { version: 1, vendor: "jobwright", validate } };
}
