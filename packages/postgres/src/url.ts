import { ConfigurationError, messageOf, parseChoice } from "@jobwright/core/adapter";
import pg from "pg";
import { LONGEST_SILENCE } from "./connection.ts";

const SSL_MODES = ["disable", "prefer", "require", "verify-ca", "verify-full", "no-verify"];
const EXAMPLE = "postgres://user:password@host:5432/database";

/** The settings of the adapter's own pool. No message here quotes the URL, which may hold a password. */
export function poolConfigFor(typed: unknown): pg.PoolConfig {
  const url = typeof typed === "string" ? typed.trim() : "";
  if (!/^postgres(ql)?:\/\//i.test(url)) throw new ConfigurationError(`A Postgres URL looks like ${EXAMPLE}.`);
  const malformed = new ConfigurationError(
    `The Postgres URL is malformed. It looks like ${EXAMPLE}; percent-encode any of / ? # @ in the password.`,
  );
  // pg would cut the password at one of these, and take its first part for the port or the rest for the database.
  if (/^[^/]*\/\/[^/?#@]*:[^/?#@]*(#|[/?][^=]*@)/.test(url)) throw malformed;

  // pg drops a parameter that it does not know, so "SSLMODE=require" would connect in the clear.
  const connectionString = url.replace(/([?&])\s*(ssl[\w-]*)\s*=([^&]*)/gi, (_, lead, typedName, value) => {
    const known = ["ssl", "sslmode", "sslcert", "sslkey", "sslrootcert", "sslnegotiation"];
    const name = parseChoice(typedName, known, "A TLS parameter of the Postgres URL");
    return `${lead}${name}=${name === "sslmode" ? parseChoice(value, SSL_MODES, "sslmode") : value}`;
  });
  const config = {
    connectionString,
    fallback_application_name: "jobwright",
    connectionTimeoutMillis: LONGEST_SILENCE,
    keepAlive: true,
    allowExitOnIdle: true,
  };
  try {
    // It parses the URL and reads the TLS files, and does not connect.
    new pg.Client(config);
  } catch (error) {
    if (error instanceof TypeError || error instanceof URIError) throw malformed;
    throw new ConfigurationError(`The TLS settings of the Postgres URL cannot be used: ${messageOf(error)}`);
  }
  return config;
}
