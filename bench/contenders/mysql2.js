import mysql from "mysql2/promise";

export const settings = "no queue: one multi-row INSERT into a table whose only index is its primary key";

export async function open({ url }) {
  const connection = await mysql.createConnection(url);
  await connection.query("CREATE TABLE jobs (id BIGINT AUTO_INCREMENT PRIMARY KEY, payload TEXT NOT NULL)");
  return {
    enqueueAll: (payloads) =>
      connection.query("INSERT INTO jobs (payload) VALUES ?", [payloads.map((payload) => [JSON.stringify(payload)])]),
  };
}
