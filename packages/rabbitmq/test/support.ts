import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { startProxy } from "@jobwright/test-servers";
import { ROOT } from "../../../test-servers/test/network-cases.ts";

export const inOrder = (numbers) => numbers.toSorted((a, b) => a - b);

export const failureOf = (promise) =>
  promise.then(
    () => {
      throw new Error("It succeeded.");
    },
    (error) => error,
  );

export async function proxyFor({ onTestFinished }, url) {
  const proxy = await startProxy(url);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** TLS in front of a broker, with one self-signed certificate that clients must show too. */
export async function tlsProxyFor({ onTestFinished }, target) {
  const folder = mkdtempSync(join(tmpdir(), "jobwright-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [certFile, keyFile] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...request, "-out", certFile, "-keyout", keyFile], { stdio: "ignore" });
  const [cert, key] = [readFileSync(certFile), readFileSync(keyFile)];
  const { hostname, port } = new URL(target);
  const server = createServer({ cert, key, ca: cert, requestCert: true }, (client) =>
    pipeline(client, connect(Number(port || 5672), hostname), client, () => {}),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = Object.assign(new URL(target), { protocol: "amqps", host: `127.0.0.1:${server.address().port}` }).href;
  return { url, certFile, keyFile };
}

/** A job's body that lasts until `open` is called. */
export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => (open = resolve));
  return { open, wait: () => opened };
}

/** A worker in a process of its own, whose jobs block the event loop for as many milliseconds as their argument says. */
export function startBlockingWorker({ onTestFinished }, options) {
  const source = `
    import { writeSync } from "node:fs";
    import { configure, Job } from "@jobwright/core";
    class NoteJob extends Job {
      static jobName = "note";
      perform(ms) {
        writeSync(1, "started\\n");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
        writeSync(1, "ended\\n");
      }
    }
    const logger = { debug() {}, info() {}, warn() {}, error() {} };
    const app = configure({ ...${JSON.stringify(options)}, jobs: [NoteJob], logger });
    await app.work();
    process.stdin.on("end", () => app.close()).resume();`;
  const args = ["--input-type=module", "--eval", source];
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  /** Resolves to the exit code. */
  async function stop() {
    child.stdin.end();
    return (await exited)[0];
  }
  return { lines, stop };
}
