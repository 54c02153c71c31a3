import type { ConnectionOptions } from "node:tls";
import { ConfigurationError, checkOptions, parseInteger } from "@jobwright/core/adapter";

export interface Address {
  readonly host: string;
  readonly port: number;
}

interface Login {
  readonly username?: string;
  readonly password?: string;
  /** Turns TLS on. `{}` checks the certificate against Node's own authorities. */
  readonly tls?: ConnectionOptions;
}

export interface ClusterOptions extends Login {
  /** Some of the cluster's nodes. The rest are found through them. */
  readonly nodes: readonly Address[];
}

export interface SentinelOptions extends Login {
  /** The primary's name in the sentinels' configuration. */
  readonly name: string;
  /** The sentinels. */
  readonly nodes: readonly Address[];
  readonly db?: number;
  /** For the sentinels themselves, where `username` and `password` are for the primary. */
  readonly sentinelUsername?: string;
  readonly sentinelPassword?: string;
}

/** Where the adapter's own clients connect. */
export interface Target extends Login {
  readonly nodes: readonly Address[];
  readonly db?: number;
  readonly cluster?: boolean;
  readonly sentinel?: { readonly name: string; readonly username?: string; readonly password?: string };
}

const SHARED = ["nodes", "username", "password", "tls"];

export function clusterTarget(options: ClusterOptions): Target {
  checkOptions(options, SHARED, "cluster");
  return { ...parseShared(options, "cluster"), cluster: true };
}

export function sentinelTarget(options: SentinelOptions): Target {
  checkOptions(options, ["name", ...SHARED, "db", "sentinelUsername", "sentinelPassword"], "sentinel");
  const name = parseText(options.name, "sentinel.name")?.trim();
  if (!name)
    throw new ConfigurationError("sentinel.name is missing. Give the primary's name, as the sentinels know it.");
  return {
    ...parseShared(options, "sentinel"),
    db: parseInteger(options.db ?? 0, 0, 2 ** 31 - 1, "sentinel.db"),
    sentinel: {
      name,
      username: parseText(options.sentinelUsername, "sentinel.sentinelUsername"),
      password: parseText(options.sentinelPassword, "sentinel.sentinelPassword"),
    },
  };
}

function parseShared({ nodes, username, password, tls }: ClusterOptions, where: string): Target {
  if (!Array.isArray(nodes) || nodes.length === 0 || !nodes.every((node) => typeof node?.host === "string")) {
    throw new ConfigurationError(`${where}.nodes must be a list of at least one { host, port }.`);
  }
  if (tls !== undefined && (typeof tls !== "object" || tls === null)) {
    throw new ConfigurationError(`${where}.tls must be an object of options for tls.connect(), or {} for none.`);
  }
  return {
    nodes: nodes.map(({ host, port }) => ({
      host: host.trim(),
      port: parseInteger(port, 1, 65_535, `A port in ${where}.nodes`),
    })),
    username: parseText(username, `${where}.username`),
    password: parseText(password, `${where}.password`),
    tls,
  };
}

function parseText(value: unknown, what: string): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  throw new ConfigurationError(`${what} must be a string.`);
}
