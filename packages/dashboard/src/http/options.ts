import { type App, ConfigurationError } from "@jobwright/core";

/** Only `true` and `"read-only"` let a request in. A `Response`, such as a redirect to a login page, is sent as it is. */
export type Access = boolean | "read-only" | Response | null | undefined;

export interface CommonOptions {
  /** Hides every button and refuses every write. */
  readOnly?: boolean;
  /** As in the browser's address bar. Only needed over plain HTTP, behind a proxy that hides the public host. */
  origin?: string;
}

export interface DashboardOptions<HostRequest> extends CommonOptions {
  /** Decides on every request, given the framework's own. */
  authorize(request: HostRequest): Access | Promise<Access>;
}

export interface FetchOptions extends DashboardOptions<Request> {
  /** Where it is mounted, such as "/admin/jobs". Leave it out if the router removes that from the URL. */
  basePath?: string;
}

export interface ServeOptions extends CommonOptions {
  /** 4700 by default. 0 picks a free one. */
  port?: number;
  /** 127.0.0.1 by default. Any address but a loopback one needs `credentials`. */
  host?: string;
  /** "user:password". By default, the variable JOBWRIGHT_DASHBOARD_CREDENTIALS. */
  credentials?: string;
}

/** A misspelt `readOnly` must not leave the dashboard writable. */
export function parseOptions(app: App, options: CommonOptions, others: readonly string[]): CommonOptions {
  if (typeof app?.stats !== "function") {
    throw new ConfigurationError("The dashboard's first argument must be the app that configure() returns.");
  }
  const known = [...others, "readOnly", "origin"];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new ConfigurationError(`The dashboard has no option "${unknown}" here. It takes ${known.join(", ")}.`);
  }
  const { readOnly = false, origin } = options;
  if (typeof readOnly !== "boolean") throw new ConfigurationError("The dashboard's readOnly must be true or false.");
  if (origin === undefined) return { readOnly };
  if (/^\s*https?:\/\//i.test(origin) && URL.canParse(origin)) return { readOnly, origin: new URL(origin).origin };
  throw new ConfigurationError(`The dashboard's origin must be a URL, such as "http://admin.example.com".`);
}
