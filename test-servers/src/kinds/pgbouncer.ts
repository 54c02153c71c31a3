import { HOST, MAX_CONNECTIONS, type Recipe } from "./kind.ts";

const quote = (encoded: string) => `"${decodeURIComponent(encoded).replaceAll('"', '""')}"`;

export const pgbouncer: Recipe = {
  programs: ["pgbouncer"],
  packages: { apt: "pgbouncer", brew: "pgbouncer" },
  ready: /process up/,
  signals: { stop: "SIGQUIT", discard: "SIGKILL" },

  async prepare({ port, settings, upstream, tls, write }) {
    if (!upstream) throw new Error("PgBouncer needs `upstream`, the URL of the Postgres behind it.");
    const url = new URL(upstream);
    const all = {
      listen_addr: HOST,
      listen_port: port,
      unix_socket_dir: "",
      pool_mode: "transaction",
      max_client_conn: MAX_CONNECTIONS,
      auth_type: "scram-sha-256",
      auth_file: write("users.txt", `${quote(url.username)} ${quote(url.password)}\n`),
      ...(tls && { client_tls_sslmode: "allow", client_tls_cert_file: tls.certificate, client_tls_key_file: tls.key }),
      ...settings,
    };
    const lines = [
      "[databases]",
      `* = host=${url.hostname} port=${url.port || 5432}`,
      "[pgbouncer]",
      ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
    ];
    url.host = `${HOST}:${port}`;
    url.search = "";
    return { url: url.href, program: "pgbouncer", args: [write("pgbouncer.ini", `${lines.join("\n")}\n`)] };
  },
};
