import pg from "pg";

/** Runs SQL with the bare driver, and returns the last statement's rows. */
export async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(sql)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

export const withDatabase = (url, name) => Object.assign(new URL(url), { pathname: `/${name}` }).href;
