import { join } from "node:path";
import { HOST, MAX_CONNECTIONS, type Recipe } from "./kind.ts";

export const mariadb: Recipe = {
  programs: ["mariadbd", "mariadb-install-db"],
  packages: { apt: "mariadb-server", brew: "mariadb" },
  ready: /ready for connections/,
  signals: { stop: "SIGTERM", discard: "SIGKILL" },

  async prepare({ folder, port, password, settings, tls, write, run }) {
    // A temporary folder of its own, because a starting server deletes the temporary tables that it finds there.
    const common = ["--no-defaults", `--datadir=${join(folder, "data")}`, `--tmpdir=${folder}`, "--skip-name-resolve"];
    await run("mariadb-install-db", [...common, "--skip-test-db", "--innodb-flush-log-at-trx-commit=0"]);
    const statements = [
      "CREATE DATABASE IF NOT EXISTS jobwright;",
      `CREATE USER IF NOT EXISTS jobwright IDENTIFIED BY '${password}';`,
      "GRANT ALL ON *.* TO jobwright WITH GRANT OPTION;",
    ];
    const all = {
      bind_address: HOST,
      port,
      socket: "mariadb.sock",
      init_file: write("init.sql", statements.join("\n")),
      max_connections: MAX_CONNECTIONS,
      ...(tls && { ssl_cert: tls.certificate, ssl_key: tls.key }),
      ...settings,
    };
    return {
      url: `mysql://jobwright:${password}@${HOST}:${port}/jobwright`,
      program: "mariadbd",
      args: [...common, ...Object.entries(all).map(([name, value]) => `--${name}=${value}`)],
    };
  },
};
