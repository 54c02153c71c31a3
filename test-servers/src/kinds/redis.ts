import { HOST, type Recipe, type Site } from "./kind.ts";

function writeConfig({ write }: Site, directives: Record<string, string | number>) {
  // The process keeps its own title, which shows in `ps` whose folder it has.
  const lines = Object.entries({ bind: HOST, "set-proc-title": "no", ...directives }).map((pair) => pair.join(" "));
  return write("redis.conf", `${lines.join("\n")}\n`);
}

const cli = ({ port, tls }: Site) => ({
  program: "redis-cli",
  args: ["-e", "-h", HOST, "-p", String(port), ...(tls ? ["--tls", "--cacert", tls.certificate] : [])],
});

export const redis: Recipe = {
  programs: ["redis-server", "redis-cli"],
  packages: { apt: "redis-server", brew: "redis" },
  ready: /Ready to accept connections/,
  signals: { stop: "SIGTERM", discard: "SIGKILL" },

  async prepare(site) {
    const { port, password, settings, tls, env } = site;
    env.REDISCLI_AUTH = password;
    const config = writeConfig(site, {
      port,
      requirepass: password,
      masterauth: password,
      appendonly: "yes",
      "repl-diskless-sync-delay": 0,
      ...(tls && {
        port: 0,
        "tls-port": port,
        "tls-cert-file": JSON.stringify(tls.certificate),
        "tls-key-file": JSON.stringify(tls.key),
        "tls-auth-clients": "no",
      }),
      ...settings,
    });
    const url = `${tls ? "rediss" : "redis"}://:${password}@${HOST}:${port}`;
    return { url, program: "redis-server", args: [config], ctl: cli(site) };
  },
};

export const sentinel: Recipe = {
  ...redis,
  ready: /\+monitor/,

  async prepare(site) {
    const args = [writeConfig(site, { port: site.port, ...site.settings }), "--sentinel"];
    return { url: `redis://${HOST}:${site.port}`, program: "redis-server", args, ctl: cli(site) };
  },
};
