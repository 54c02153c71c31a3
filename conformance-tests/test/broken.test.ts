import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { redis } from "@jobwright/redis";
import { canStart, sharedUrl, startServer } from "@jobwright/test-servers";
import { describe, expect, test } from "vitest";
import { GROUPS } from "../dist/groups.js";
import { casesOf, runCase } from "../dist/harness/cases.js";
import { Rig } from "../dist/harness/rig.js";
import { Summary } from "../dist/harness/summary.js";
import { FAULTS, repeatsResends } from "./faults.ts";
import openSound from "./open-replaying.ts";
import openWithoutClock from "./open-without-clock.ts";

const CASES = casesOf(Object.values(GROUPS).flat());

/** Runs one of the suite's cases. Resolves to "passed", the reason for skipping it, or its failure. */
async function verdictOf(title, open, options = {}) {
  const matches = CASES.filter(({ promise }) => promise.startsWith(title));
  expect(matches).toHaveLength(1);
  return (await runCase(matches[0], new Rig(options, open)).catch((error) => error)) ?? "passed";
}

function expectFailure(verdict, says) {
  expect(verdict).toBeInstanceOf(Error);
  expect(verdict.message).toContain(says);
}

const url = sharedUrl("redis");
const openRedis = ({ namespace, url }) => redis({ url, namespace });

// The sound forms of these run in packages/redis.
describe.concurrent("the suite catches a backend that", { timeout: 90_000 }, () => {
  test.skipIf(!canStart("redis"))("keeps nothing on disk", async () => {
    const options = { url, startServer: () => startServer("redis", { settings: { appendonly: "no", save: '""' } }) };
    expectFailure(await verdictOf("a server that is killed", openRedis, options), "acknowledged jobs");
  });

  test.skipIf(!url)("claims again after a cut reply", async () => {
    const open = (options) => repeatsResends(options, openRedis(options));
    expectFailure(await verdictOf("a settle, a counter and a claim", open, { url }), "its own first try");
  });

  test.for([
    ["leases", "workers whose clocks are", "timed by the backend's clock"],
    ["delays", "a producer and worker whose clock is minutes ahead", "due in 5 minutes"],
  ])("times %s by its workers' clocks", async ([, title, says], { onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), "jobwright-broken-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const options = { adapter: new URL("./open-without-clock.ts", import.meta.url), url: join(folder, "jobs.db") };
    expectFailure(await verdictOf(title, openWithoutClock, options), says);
  });
});

describe.concurrent("the suite catches an adapter that", () => {
  for (const { fault, open, caughtBy, says } of FAULTS) {
    test(`${fault}, with "${caughtBy}…"`, async () => {
      expect(await verdictOf(caughtBy, openSound), "without the fault").toBe("passed");
      expectFailure(await verdictOf(caughtBy, open), says);
    });
  }
});

test("the summary lists each skipped case under what the adapter or its suite lacks", async () => {
  const summary = new Summary();
  for (const title of ["a server that is killed", "a crash is counted", "a living worker", "extreme priorities"]) {
    summary.began();
    const verdict = await verdictOf(title, openSound);
    if (verdict !== "passed") summary.skipped(title, verdict);
  }
  expect(summary.toString().split("\n")).toEqual([
    "Skipped 3 of 4 cases.",
    "Because defineConformance has no startServer",
    "  - a server that is killed",
    "Because the adapter declares multiProcess: false",
    "  - a crash is counted",
    "  - a living worker",
  ]);
});
