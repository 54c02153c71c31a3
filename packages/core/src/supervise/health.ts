import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { ConfigurationError, messageOf } from "../errors.ts";

/** How one worker process is doing. Times are on the `performance.now()` clock. */
export interface Pulse {
  readonly pid: number | undefined;
  /** Its last heartbeat that reached the backend. */
  readonly beatAt: number;
  /** The same, or a later renewal in its place while a job blocked it, or else when the command started. */
  readonly aliveAt: number;
  readonly isQuiet: boolean;
  readonly canClaim: boolean;
}

interface Options {
  readonly port: number;
  readonly host: string | undefined;
  readonly lease: number;
  pulses(): Pulse[];
  readonly metrics: RequestListener;
}

/** Each says what is wrong, if anything. */
const PROBES: Record<string, (pulse: Pulse, now: number, lease: number) => string | false> = {
  "/live": ({ aliveAt }, now, lease) => now - aliveAt > 3 * lease && "no exchange with the backend for three leases",
  "/ready": ({ beatAt, isQuiet, canClaim }, now, lease) => {
    if (isQuiet) return "taking no jobs";
    if (!Number.isFinite(beatAt)) return "starting";
    if (now - beatAt > lease / 2) return "no heartbeat for half a lease";
    return !canClaim && "its claims fail";
  },
};

export async function serveHealth({ port, host, lease, pulses, metrics }: Options): Promise<void> {
  const server = createServer((request, response) => {
    const send = (status: number, body: object) => {
      response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
      response.end(`${JSON.stringify(body)}\n`);
    };
    const [path = ""] = (request.url ?? "").split("?");
    if (path === "/metrics") return metrics(request, response);
    const probe = path.startsWith("/") && PROBES[path];
    if (!probe) return send(404, { error: "Ask for /live, /ready or /metrics." });
    const now = performance.now();
    const workers = pulses().map((pulse) => ({
      pid: pulse.pid,
      lastExchangeMsAgo: Number.isFinite(pulse.beatAt) ? Math.round(now - pulse.beatAt) : null,
      problem: probe(pulse, now, lease) || undefined,
    }));
    const ok = workers.every(({ problem }) => !problem);
    send(ok ? 200 : 503, { ok, workers });
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new ConfigurationError(
      `The health port cannot be opened: ${messageOf(error)}. Choose another --health-port or --health-host.`,
    );
  });
  // Running out of file descriptors while accepting a probe must not end the supervisor.
  server.on("error", () => {});
}
