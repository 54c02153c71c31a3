import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test, vi } from "vitest";

const PHOTOS = 500;
const CORRUPT = PHOTOS / 100;
const cwd = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "photo-library-"));
const gate = join(folder, "gate");
vi.setConfig({ testTimeout: 120_000 });
vi.stubEnv("PHOTO_FOLDER", folder);
const { default: app } = await import("../dist/jobwright.config.js");
const { rebuild, upload } = await import("../dist/actions.js");
const { samplePhoto } = await import("../dist/image.js");
const { pathOf } = await import("../dist/library.js");
const { seed } = await import("../dist/seed.js");

const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });
const operator = async (...args) =>
  (await promisify(execFile)(process.execPath, ["dist/main.js", ...args], { cwd })).stdout.trim();
const running = async () => (await app.stats()).totals.running;

/** Waits until no job is left, so that a second report would be there too. */
async function reportOf({ id }) {
  await until(async () => {
    const { ready, scheduled, running, blocked } = (await app.stats()).totals;
    return ready + scheduled + running + blocked === 0;
  });
  return readFileSync(pathOf("reports", id), "utf8");
}

/** The ids of the jobs that have succeeded, in the order of the worker's log. */
const succeeded = [];
let stopWorkers: () => Promise<unknown>;

beforeAll(() => {
  const command = ["node_modules/@jobwright/core/bin/jobwright.js", "work", "--config", "test/gated.config.js"];
  const supervisor = spawn(process.execPath, command, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  createInterface(supervisor.stdout).on("line", (line) => {
    const { msg, jobId } = JSON.parse(line);
    if (msg === "Job succeeded") succeeded.push(jobId);
  });
  const closed = once(supervisor, "close");
  stopWorkers = () => supervisor.kill("SIGTERM") && closed;
  seed(PHOTOS);
});

afterAll(async () => {
  await stopWorkers?.();
  await app.close();
  rmSync(folder, { recursive: true, force: true });
});

test("a rebuild does both jobs for each sound photo and reports once, and an upload overtakes it", async () => {
  // Paused, so that the whole backlog is ahead of the upload however fast the worker is.
  await app.queues.pause("photos");
  const batch = await rebuild();
  const enqueued = new Promise((resolve) => app.on("enqueued", ({ job }) => resolve(job.id)));
  const uploaded = await upload(samplePhoto(255));
  expect(await batch.status()).toMatchObject({ state: "running", total: PHOTOS, pending: PHOTOS });
  await operator("resume");

  const sound = PHOTOS - CORRUPT;
  expect(await reportOf(batch)).toBe(`failed: ${2 * sound} jobs done, ${CORRUPT} corrupt files, 0 jobs cancelled\n`);
  expect(readdirSync(pathOf("colours"))).toHaveLength(sound + 1);
  expect(readFileSync(pathOf("colours", "sample-17"), "utf8")).toBe("#111111");
  expect(existsSync(pathOf("thumbnails", "sample-100"))).toBe(false);
  expect(readFileSync(pathOf("colours", uploaded), "utf8")).toBe("#ffffff");
  expect(succeeded.slice(0, PHOTOS / 2)).toContain(await enqueued);
});

test("an operator pauses a rebuild, resizes the pool, reads the progress and cancels the rest", async () => {
  const held = () => readdirSync(gate);
  const [{ pid }] = await app.workers.list();
  mkdirSync(gate);
  const batch = await rebuild();
  await until(() => held().length === 2);

  expect(await operator("resize", "5")).toBe("Workers resized: 1");
  await until(() => held().length === 5);
  expect(await app.workers.list()).toMatchObject([{ pid }]);

  await operator("pause");
  // Jobs that the worker had claimed ahead go back.
  await until(async () => (await running()) === 5);
  const sound = held().filter((id) => !id.endsWith("00")).length;
  rmSync(gate, { recursive: true });
  await until(async () => (await running()) === 0);
  const total = readdirSync(pathOf("originals")).length + sound;
  expect(await operator("progress", batch.id)).toBe(`running: 5 of ${total} jobs have ended (0%)`);

  expect(await operator("cancel", batch.id)).toBe("Cancelled.");
  expect(await reportOf(batch)).toBe(
    `cancelled: ${sound} jobs done, ${5 - sound} corrupt files, ${total - 5} jobs cancelled\n`,
  );
});
