import { mysql } from "@jobwright/mysql";
import { createConnection } from "mysql2/promise";
import { onTestFinished } from "vitest";
import { freshNamespace } from "../../../test-servers/test/network-cases.ts";

export const KINDS = ["mariadb", "mysql8"];

const open = (uri) => createConnection({ uri, multipleStatements: true, allowPublicKeyRetrieval: true });

/** Runs statements with the bare driver. */
export async function query(url, text) {
  const connection = await open(url);
  try {
    return (await connection.query(text))[0];
  } finally {
    await connection.end();
  }
}

/** A bare connection that lasts until the test ends. */
export async function connect(url) {
  const connection = await open(url);
  onTestFinished(() => connection.destroy());
  return async (text) => (await connection.query(text))[0];
}

export function adapterOn(options) {
  const namespace = options.namespace ?? freshNamespace();
  const adapter = mysql({ ...options, namespace });
  onTestFinished(() => adapter.close());
  return Object.assign(adapter, { namespace, table: (name) => `jobwright_${namespace}_${name}` });
}

export async function migrated(options) {
  const adapter = adapterOn(options);
  await adapter.migrate({ apply: true });
  return adapter;
}
