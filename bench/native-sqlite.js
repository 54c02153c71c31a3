// The workspace's better-sqlite3 is compiled for the Node that installed it, so trials use the copy built for this one.
import { registerHooks } from "node:module";

const copy = import.meta.resolve("better-sqlite3");
registerHooks({
  resolve: (specifier, context, next) =>
    specifier === "better-sqlite3" ? { url: copy, shortCircuit: true } : next(specifier, context),
});
