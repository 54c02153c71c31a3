import { randomBytes } from "node:crypto";
import { dirname, join } from "node:path";
import { freePort } from "../port.ts";
import { HOST, type Recipe } from "./kind.ts";

export const rabbitmq: Recipe = {
  // Debian's rabbitmq-server on PATH is a wrapper that serves only the system's node. The real one is beside this.
  programs: ["rabbitmq-env", "epmd"],
  folders: () => ["/usr/lib/rabbitmq/bin"],
  packages: { apt: "rabbitmq-server", brew: "rabbitmq" },
  ready: /completed with \d+ plugins/,
  signals: { stop: "SIGTERM", discard: "SIGKILL" },

  async prepare({ folder, port, password, settings, tls, env, write, locate, serve }) {
    const scripts = dirname(locate("rabbitmq-env"));
    const node = `jobwright-${port}@localhost`;
    const all = {
      ...(tls
        ? {
            "listeners.tcp": "none",
            "listeners.ssl.default": `${HOST}:${port}`,
            "ssl_options.cacertfile": tls.certificate,
            "ssl_options.certfile": tls.certificate,
            "ssl_options.keyfile": tls.key,
            "ssl_options.verify": "verify_none",
          }
        : { "listeners.tcp.default": `${HOST}:${port}` }),
      default_user: "jobwright",
      default_pass: password,
      "log.console": "true",
      "log.console.level": "warning",
      "log.file": "false",
      ...settings,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}\n`);
    write(".erlang.cookie", randomBytes(24).toString("hex"));
    Object.assign(env, {
      ERL_EPMD_ADDRESS: HOST,
      ERL_EPMD_PORT: String(await freePort()),
      // For the broker and rabbitmqctl alike. An epmd that Erlang starts is a daemon, and would outlive the run.
      ERL_FLAGS: [
        "-start_epmd false",
        `-kernel inet_dist_use_interface {${HOST.replaceAll(".", ",")}}`,
        "+sbwt none +sbwtdcpu none +sbwtdio none",
      ].join(" "),
      ERL_CRASH_DUMP_SECONDS: "0",
      LC_ALL: "C.UTF-8",
      RABBITMQ_NODENAME: node,
      RABBITMQ_CONFIG_FILE: write("rabbitmq.conf", lines.join("")),
      // Each of these would otherwise be the system node's.
      RABBITMQ_CONF_ENV_FILE: join(folder, "rabbitmq-env.conf"),
      RABBITMQ_CONFIG_FILES: join(folder, "conf.d"),
      RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, "advanced.config"),
      RABBITMQ_ENABLED_PLUGINS_FILE: write("enabled_plugins", "[].\n"),
      RABBITMQ_MNESIA_BASE: join(folder, "data"),
      RABBITMQ_LOG_BASE: folder,
      // A scheduler that is bound to a core waits for it while the tests have it.
      RABBITMQ_SCHEDULER_BIND_TYPE: "u",
      RABBITMQ_CTL_DIST_PORT_MIN: "0",
      RABBITMQ_CTL_DIST_PORT_MAX: "0",
    });
    await serve("epmd", ["-d", "-d"], /entering the main select/);
    return {
      url: `${tls ? "amqps" : "amqp"}://jobwright:${password}@${HOST}:${port}`,
      program: join(scripts, "rabbitmq-server"),
      // Named from the start, the node takes any free port for distribution, and skips its search for a namesake.
      args: ["-sname", node],
      ctl: { program: join(scripts, "rabbitmqctl"), args: ["--quiet"] },
    };
  },
};
