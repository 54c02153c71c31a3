import Database from "better-sqlite3";
import mysql from "mysql2/promise";
import pg from "pg";

/** One connection of a bare driver. Resolves to a function that runs `work(tx)` in a transaction on it. */
export async function connect(url) {
  const connection = await open(url);
  const run = (sql) => (connection.exec ? connection.exec(sql) : connection.query(sql));
  return async (work) => {
    await run(connection.exec ? "begin immediate" : "begin");
    await work(connection);
    await run("commit");
  };
}

async function open(url) {
  if (url.startsWith("mysql:")) return mysql.createConnection(url);
  if (url.startsWith("sqlite:")) return new Database(url.slice("sqlite:".length).split("?")[0]);
  const client = new pg.Client(url);
  await client.connect();
  return client;
}
