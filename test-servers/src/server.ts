import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installLine } from "./install.ts";
import { KINDS, type Kind } from "./kinds/index.ts";
import { HOST, type ServerOptions } from "./kinds/kind.ts";
import { freePort } from "./port.ts";
import { isInstalled } from "./programs.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

const LONGEST_START = 50_000;

export interface Server {
  url: string;
  port: number;
  caFile?: string;
  /** Shuts it down cleanly and keeps its data. */
  stop(): Promise<void>;
  /** Sends SIGKILL to all its processes. */
  kill(): Promise<void>;
  /** Starts it again, with the same port and data. */
  start(): Promise<void>;
  destroy(): Promise<void>;
}

async function selfSign({ folder, run }: Sandbox) {
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const names = ["-subj", "/CN=localhost", "-addext", `subjectAltName=DNS:localhost,IP:${HOST}`];
  await run("openssl", [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-out",
    certificate,
    "-keyout",
    key,
    ...names,
  ]);
  return { certificate, key };
}

/** A server of the caller's own, in a temporary folder on a free loopback port. It ends with this process. */
export async function startServer(kind: Kind, options: ServerOptions = {}): Promise<Server> {
  const { recipe } = KINDS[kind];
  if (!recipe) throw new Error(`${kind} cannot be started here. It is tested only through a given URL.`);
  if (!isInstalled(kind)) throw new Error(`${kind} is not installed. Install it with: ${installLine([kind])}`);
  const { ready, signals } = recipe;
  const sandbox = createSandbox(kind, recipe.folders?.());
  let running: ReturnType<Sandbox["launch"]> | undefined;
  const end = async (signal: NodeJS.Signals) => running?.end(signal);
  const destroy = () => end(signals.discard).then(sandbox.remove);

  try {
    const port = await freePort();
    const tls = options.tls ? await selfSign(sandbox) : undefined;
    const password = randomBytes(12).toString("hex");
    const site = { ...sandbox, port, tls, password, settings: options.settings ?? {}, upstream: options.upstream };
    const { url, program, args } = await recipe.prepare(site);

    const start = async () => {
      if (!running?.isRunning()) running = sandbox.launch(program, args, signals.discard);
      const { child, log, isRunning } = running;
      const deadline = Date.now() + LONGEST_START;
      while (!ready.test(log())) {
        if (!isRunning() || Date.now() > deadline) throw new Error(`${kind} did not start:\n${log()}`);
        await sleep(20);
      }
      child.unref();
    };
    await start();
    const caFile = tls?.certificate;
    return { url, port, caFile, start, destroy, stop: () => end(signals.stop), kill: () => end("SIGKILL") };
  } catch (error) {
    await destroy();
    throw error;
  }
}
