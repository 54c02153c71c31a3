import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { canStart } from "@jobwright/test-servers";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const SQL_SERVERS = `
  const [{ url }] = await Promise.all([startServer("postgres"), startServer("mariadb")]);
  await startServer("pgbouncer", { upstream: url });
`;

function startOwner(starts = SQL_SERVERS) {
  const script = `
    import { startServer } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    ${starts}
    process.stdin.resume();
    console.log("ready");
  `;
  const folder = mkdtempSync(join(tmpdir(), "owner-"));
  chmodSync(folder, 0o755);
  const owner = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { ...process.env, TMPDIR: folder },
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => {
    owner.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  // With their environment, which gives away even a daemon that has left its parent.
  const processes = () =>
    execFileSync("ps", ["axeww", "-o", "args="], { encoding: "utf8", maxBuffer: Infinity })
      .split("\n")
      .filter((command) => command.includes(`${folder}/`));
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

test.skipIf(!["redis", "rabbitmq"].every(canStart))(
  "nothing is left of Redis and RabbitMQ after SIGKILL, not even epmd",
  { timeout: 90_000 },
  async () => {
    const { owner, processes, nothingIsLeft } = startOwner(`
      const [, broker] = await Promise.all([startServer("redis"), startServer("rabbitmq")]);
      await broker.ctl("status");
    `);
    await once(owner.stdout, "data");
    const programs = processes().map((command) => basename(command.split(" ")[0]));
    expect(programs).toEqual(expect.arrayContaining(["redis-server", "beam.smp", "epmd"]));
    owner.kill("SIGKILL");
    await nothingIsLeft();
  },
);
