import mysql from "mysql2/promise";
import pg from "pg";

/** Opens a connection, with TLS if given a certificate to trust. `rows` runs one statement. */
export async function connect(url, ca) {
  const ssl = ca && { ca };
  if (url.startsWith("mysql:")) {
    const connection = await mysql.createConnection({ uri: url, ssl });
    connection.on("error", () => {});
    return { rows: async (sql) => (await connection.query(sql))[0], end: () => connection.end() };
  }
  const client = new pg.Client({ connectionString: url, ssl }).on("error", () => {});
  await client.connect();
  return { rows: async (sql) => (await client.query(sql)).rows, end: () => client.end() };
}

export async function query(url, sql, ca) {
  const { rows, end } = await connect(url, ca);
  return rows(sql).finally(end);
}
