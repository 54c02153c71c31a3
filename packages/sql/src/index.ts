export { sqlStorage } from "./adapter.ts";
export type { Access, Amount, Dialect, Remote, Statements, Syntax, Taken } from "./dialect.ts";
export type { Plan, Statement } from "./plan.ts";
export type { SharedQueries } from "./queries.ts";
export { NumberUsed } from "./receipts.ts";
export { drive, retryingDeadlocks } from "./remote.ts";
export { columnList, type Fragment, param, paramList, type Shape } from "./shape.ts";
export { JOB_COLUMNS, perState, type Tables, TURN, tablesFor } from "./tables.ts";
