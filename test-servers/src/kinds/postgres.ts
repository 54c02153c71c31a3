import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { HOST, MAX_CONNECTIONS, type Recipe } from "./kind.ts";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

export const postgres: Recipe = {
  programs: ["postgres", "initdb"],
  folders: () =>
    (existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [])
      .sort((a, b) => Number(b) - Number(a))
      .map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  packages: { apt: "postgresql", brew: "postgresql" },
  ready: /ready to accept connections/,
  // SIGKILL would leave its shared memory behind.
  signals: { stop: "SIGINT", discard: "SIGQUIT" },

  async prepare({ folder, port, password, settings, tls, write, run }) {
    const data = join(folder, "data");
    const login = ["--username=jobwright", "--auth=scram-sha-256", `--pwfile=${write("password", password)}`];
    await run("initdb", ["-D", data, "--encoding=UTF8", "--locale=C", "--no-sync", ...login]);
    const all = {
      listen_addresses: HOST,
      port,
      unix_socket_directories: "",
      max_connections: MAX_CONNECTIONS,
      ...(tls && { ssl: "on", ssl_cert_file: tls.certificate, ssl_key_file: tls.key }),
      ...settings,
    };
    return {
      url: `postgres://jobwright:${password}@${HOST}:${port}/postgres`,
      program: "postgres",
      args: ["-D", data, ...Object.entries(all).map(([name, value]) => `--${name}=${value}`)],
    };
  },
};
