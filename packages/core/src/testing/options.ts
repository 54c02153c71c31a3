import type { Adapter } from "../adapter/contract.ts";
import { type App, OWN } from "../app/app.ts";
import { type Config, type Options, parseConfig } from "../app/config.ts";
import { ConfigurationError } from "../errors.ts";
import { checkFunction, checkOptions, parseBoolean, parseInteger, suggest } from "../input/options.ts";
import { parseTime } from "./clock.ts";

/** All that `configure` takes, and these. Whatever names a backend is ignored. */
export interface TestOptions extends Options {
  /** Supplies the options that are not given here, and its listeners hear of the test's jobs. */
  app?: App;
  /** Runs each job before its enqueue resolves. */
  inline?: boolean;
  /** Where the clock starts. The default is the present. */
  now?: Date;
  /** How many runs there may be while the clock stands still. The default is 10,000. */
  maxRuns?: number;
  /** Sets the runner's fake `Date`, which then moves together with the test's clock. */
  setSystemTime?: (time: number) => unknown;
}

const OPTIONS = ["app", "inline", "now", "maxRuns", "setSystemTime"];
const ignore = () => {};
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };
/** A lease is judged only by a worker that has really run for that long, so no jump of the clock ends this one. */
const LEASE = "1d";

const isApp = (value: unknown): value is App => OWN in Object(value);

export function parseTestOptions(given: TestOptions | App) {
  const typed = isApp(given) ? { app: given } : given;
  // The other keys are checked as configure() checks them.
  const others = Object.keys(typed ?? {}).filter((key) => !suggest(key, OPTIONS).startsWith("Did you mean"));
  checkOptions(typed, [...OPTIONS, ...(typeof typed === "object" ? others : [])], "A test queue");
  const { app, inline = false, now, maxRuns = 10_000, setSystemTime, ...own } = typed as TestOptions;
  if (app !== undefined && !isApp(app)) throw new ConfigurationError("app must be what configure() returns.");
  const options = { ...app?.[OWN].options, ...own };
  return {
    app,
    inline: parseBoolean(inline, "inline"),
    start: now === undefined ? undefined : parseTime(now, "now"),
    maxRuns: parseInteger(maxRuns, 1, Number.MAX_SAFE_INTEGER, "maxRuns"),
    setSystemTime: setSystemTime === undefined ? undefined : checkFunction(setSystemTime, "setSystemTime"),
    configFor(adapter: Adapter): Config {
      const backend = { adapter, url: undefined, outbox: undefined, namespace: undefined, lease: LEASE };
      return parseConfig({ ...options, ...backend, logger: options.logger ?? SILENT }, process.cwd());
    },
  };
}

export type TestSettings = ReturnType<typeof parseTestOptions>;
