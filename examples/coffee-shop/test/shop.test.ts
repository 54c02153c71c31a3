import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sharedUrl } from "@jobwright/test-servers";
import { afterAll, describe, expect, test, vi } from "vitest";

const example = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "coffee-test-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const SERVERS = ["postgres", "pgbouncer", "mariadb", "mysql8", "redis", "valkey", "rabbitmq"];
const URLS = { sqlite: "", ...Object.fromEntries(SERVERS.map((kind) => [kind, sharedUrl(kind)])) };

function openShop({ from = example, url = "" } = {}) {
  const temporary = mkdtempSync(join(scratch, "tmp 100%-"));
  const child = spawn(process.execPath, [join(from, "dist/main.js")], {
    env: { ...process.env, TMPDIR: temporary, JOBS_URL: url },
  });
  const shop = {
    child,
    output: "",
    // The workers share the pipes, so "close" also means that none of them is left.
    exitCode: once(child, "close").then(([code]) => code),
    leftovers: () => readdirSync(temporary).filter((name) => name.startsWith("coffee-shop-")),
  };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (shop.output += text));
  return shop;
}

function copyWithout(safeguards) {
  const copy = join(scratch, "copy");
  mkdirSync(copy);
  for (const name of ["dist", "package.json"]) cpSync(join(example, name), join(copy, name), { recursive: true });
  symlinkSync(join(example, "node_modules"), join(copy, "node_modules"));
  for (const [job, [safeguard, replacement]] of Object.entries(safeguards)) {
    const file = join(copy, "dist/jobs", `${job}.js`);
    const source = readFileSync(file, "utf8");
    expect(source).toContain(safeguard);
    writeFileSync(file, source.replace(safeguard, replacement));
  }
  return copy;
}

describe.concurrent("the coffee shop", { timeout: 70_000 }, () => {
  for (const [backend, url] of Object.entries(URLS)) {
    test.skipIf(url === undefined)(
      `on ${backend}, survives a killed worker, balances its books and cleans up`,
      async () => {
        const shop = openShop({ url });
        expect(await shop.exitCode, shop.output).toBe(0);
        expect(shop.output).toContain("with SIGKILL");
        expect(shop.output).toContain("140 of 140 orders were charged exactly once");
        expect(shop.output.match(/^ {2}ok /gm)).toHaveLength(5);
        expect(shop.output).not.toContain("\u001b");
        expect(shop.leftovers()).toEqual([]);
      },
    );
  }

  test("fails each job's check when the job's safeguard is removed", async () => {
    const from = copyWithout({
      charge: ["this.jobId", "crypto.randomUUID()"],
      stock: ["to: 1", "to: 100"],
      warehouse: ["attempts: 5", "attempts: 1"],
      email: ["this.discardOn(MalformedAddress,", "this.retryOn(MalformedAddress, { attempts: 1 }); void ("],
    });
    const shop = openShop({ from, url: `sqlite:${join(scratch, "elsewhere.db")}` });
    expect(await shop.exitCode, shop.output).toBe(1);
    expect(shop.output.match(/(?<=FAILED )\w+/g)).toEqual(["Charges", "Stock", "Warehouse", "Email"]);
    expect(readdirSync(scratch)).toContain("elsewhere.db");
  });

  test("leaves no worker or file behind when interrupted", async () => {
    const shop = openShop();
    await vi.waitFor(() => expect(shop.output).toMatch(/[1-9]\d* charged/), { timeout: 40_000 });
    shop.child.kill("SIGINT");
    expect(await shop.exitCode).toBe(1);
    expect(shop.leftovers()).toEqual([]);
  });

  test("explains why memory: cannot work", async () => {
    const shop = openShop({ url: " Memory:" });
    expect(await shop.exitCode).toBe(1);
    expect(shop.output).toContain("cannot share a memory: queue");
    expect(shop.leftovers()).toEqual([]);
  });
});
