import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { canStart } from "@jobwright/test-servers";
import { expect, test } from "vitest";
import { connect } from "./clients.ts";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
// With no server and no apt-get to be found, as on a machine that cannot install them.
const NO_PROGRAMS = { JOBWRIGHT_TEST_PATH: path("fixture") };

function runVitest(env) {
  const { PATH, JOBWRIGHT_TEST_PATH } = process.env;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [path("../../node_modules/vitest/vitest.mjs"), "run"],
    {
      cwd: path("fixture"),
      env: { PATH, JOBWRIGHT_TEST_PATH, NO_COLOR: "1", ...env },
      encoding: "utf8",
      timeout: 60_000,
    },
  );
  return { status, stdout, lastLines: stderr.trim().split("\n") };
}

test("a run names what it needed and could not test, and how to install it", () => {
  const { status, lastLines } = runVitest({ ...NO_PROGRAMS, ASK_SHARED: "mariadb", ASK_OWN: "pgbouncer" });
  expect(lastLines).toEqual([
    "NOT TESTED: mariadb. Give a throwaway server in JOBWRIGHT_TEST_MARIADB_URL.",
    "NOT TESTED: the cases that start a pgbouncer server of their own.",
    expect.stringMatching(/^To install the servers: .* install mariadb(-server)? pgbouncer$/),
  ]);
  expect(status).toBe(0);
});

test("under CI=true an untested backend fails the run", () => {
  const { status, lastLines } = runVitest({ ...NO_PROGRAMS, CI: "true", ASK_SHARED: "pgbouncer,redis,rabbitmq" });
  const [, untested] = /^The run fails, because CI=true and it did not test (.*)\.$/.exec(lastLines.at(-1));
  expect(untested.split(", ").sort()).toEqual(["pgbouncer", "postgres", "rabbitmq", "redis"]);
  expect(status).toBe(1);
});

test("a given URL needs no programs, and a missing MySQL 8 or Valkey is named without failing CI", () => {
  const given = { JOBWRIGHT_TEST_POSTGRES_URL: " postgres://127.0.0.1/given\r" };
  const { status, stdout, lastLines } = runVitest({
    ...NO_PROGRAMS,
    ...given,
    CI: "true",
    ASK_SHARED: "postgres,mysql8,valkey",
  });
  expect(stdout).toContain("postgres is at postgres://127.0.0.1/given\n");
  expect(lastLines).toEqual([
    expect.stringContaining("NOT TESTED: mysql8."),
    expect.stringContaining("NOT TESTED: valkey."),
  ]);
  expect(status).toBe(0);
});

test.skipIf(!canStart("postgres"))("a run's files share one server, which ends with the run", async () => {
  const { status, stdout } = runVitest({ ASK_SHARED: "postgres,postgres" });
  const [first, second] = stdout.match(/postgres:\/\/\S+/g);
  expect(second).toBe(first);
  expect(status).toBe(0);
  await expect(connect(first)).rejects.toThrow("ECONNREFUSED");
});
