import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { canStart } from "@jobwright/test-servers";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const OWNER = `
  import { startServer } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
  const [{ url }] = await Promise.all([startServer("postgres"), startServer("mariadb")]);
  await startServer("pgbouncer", { upstream: url });
  process.stdin.resume();
  console.log("ready");
`;

function startOwner() {
  const folder = mkdtempSync(join(tmpdir(), "owner-"));
  chmodSync(folder, 0o755);
  const owner = spawn(process.execPath, ["--input-type=module", "-e", OWNER], {
    env: { ...process.env, TMPDIR: folder },
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => {
    owner.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  const processes = () =>
    execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
      .split("\n")
      .filter((command) => command.includes(folder));
  const nothingIsLeft = () =>
    vi.waitFor(() => expect([...processes(), ...readdirSync(folder)]).toEqual([]), { timeout: 30_000 });
  return { owner, processes, nothingIsLeft };
}

describe.skipIf(!["postgres", "mariadb", "pgbouncer"].every(canStart))("nothing is left", { timeout: 90_000 }, () => {
  test.each([
    ["Ctrl-C", (owner) => process.kill(-owner.pid, "SIGINT")],
    ["SIGKILL to the owner's process group", (owner) => process.kill(-owner.pid, "SIGKILL")],
    ["an owner that forgets its servers", (owner) => owner.stdin.end()],
  ])("after %s", async (_, end) => {
    const { owner, processes, nothingIsLeft } = startOwner();
    await once(owner.stdout, "data");
    expect(processes().length).toBeGreaterThanOrEqual(3);
    end(owner);
    await nothingIsLeft();
  });

  test("after SIGKILL while the data is being set up", async () => {
    const { owner, processes, nothingIsLeft } = startOwner();
    await vi.waitFor(() => expect(processes().length).toBeGreaterThan(1), { timeout: 30_000 });
    owner.kill("SIGKILL");
    await nothingIsLeft();
  });
});
