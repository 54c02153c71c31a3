export { BackendError, ConfigurationError, messageOf, RefusedError } from "../errors.ts";
export { type Duration, parseDuration } from "../input/duration.ts";
export { parseNamespace } from "../input/names.ts";
export { checkOptions, parseBoolean, parseChoice, parseInteger } from "../input/options.ts";
export { callerFolder, projectRoot } from "../input/project.ts";
export { type MemoryOptions, memory } from "../memory/adapter.ts";
export { MemoryStore } from "../memory/store.ts";
export * from "./contract.ts";
export { compareText, compareTurns, matchesQueue, queuesFor } from "./order.ts";
