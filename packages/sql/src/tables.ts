import { JOB_STATES, type JobState } from "@jobwright/core/adapter";

export type Tables = Readonly<Record<JobState | "records" | "receipts" | "schema", string>>;

/** The columns of every state's table. */
export const JOB_COLUMNS = [
  "id",
  "name",
  "queue",
  "priority",
  "rank",
  "owner",
  "at",
  "stamp",
  "notes",
  "payload",
] as const;

/** The order in which ready and blocked jobs leave. */
export const TURN = ["priority", "rank", "id"] as const;

export function perState<T>(make: (state: JobState) => T): Record<JobState, T> {
  return Object.fromEntries(JOB_STATES.map((state) => [state, make(state)])) as Record<JobState, T>;
}

export function tablesFor(namespace: string): Tables {
  // Always prefixed: "shop_records" could be the application's own table, and "sqlite_ready" is a reserved name.
  const prefix = namespace === "jobwright" ? namespace : `jobwright_${namespace}`;
  return {
    ...perState((state) => `${prefix}_${state}`),
    records: `${prefix}_records`,
    receipts: `${prefix}_receipts`,
    schema: `${prefix}_schema`,
  };
}
