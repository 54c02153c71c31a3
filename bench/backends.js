import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * For each backend: its peers (files in contenders/), how many jobs a drain has, and `start`, whose `fresh` gives
 * each trial a URL with nothing stored behind it.
 */
export const BACKENDS = {
  sqlite: {
    peers: ["plainjob"],
    jobs: 300_000,
    async start() {
      const folder = mkdtempSync(join(tmpdir(), "jobwright-bench-"));
      const stop = () => rmSync(folder, { recursive: true, force: true });
      return {
        stop,
        fresh({ measuresEnqueue }) {
          stop();
          // plainjob always runs at NORMAL. Enqueues are compared at that setting, and drains at our default, FULL.
          return `sqlite:${join(folder, "jobs.db")}${measuresEnqueue ? "?synchronous=normal" : ""}`;
        },
      };
    },
  },
};
