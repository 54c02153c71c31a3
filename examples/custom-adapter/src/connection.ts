import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RefusedError } from "@jobwright/core/adapter";
import Database from "better-sqlite3";

const LOCK_WAIT_MS = 5000;
/** Faults that trying again cannot cure. Core retries every other error. */
const LASTING = /^(SQLITE_(CANTOPEN|CORRUPT|FULL|NOTADB|READONLY)|EACCES|EEXIST|ENOTDIR|EROFS)$/;

/** One SQLite file, opened on first use. */
export class Connection {
  readonly #path: string;
  readonly #statements = new Map<string, Database.Statement>();
  #database: Database.Database | undefined;
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  /**
   * Runs `work` on one snapshot, and writes all of it or nothing, even if the process is killed. "immediate" takes the
   * file's only write lock first, so whatever `work` checks stays true until it commits.
   */
  async transaction<T>(mode: "deferred" | "immediate", work: (now: number) => T): Promise<T> {
    const deadline = performance.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        // Every process is on this machine, so its clock is the backend's.
        const transaction = this.#open().transaction(() => work(Date.now()));
        return transaction[mode]();
      } catch (error) {
        const { code = "", message } = error as NodeJS.ErrnoException;
        if (LASTING.test(code)) throw new RefusedError(`Cannot use ${this.#path}: ${message}`, { cause: error });
        if (!code.startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
        await sleep(1 + Math.random() * 4);
      }
    }
  }

  sql<Row>(text: string): Database.Statement<unknown[], Row> {
    if (!this.#statements.has(text)) this.#statements.set(text, this.#open().prepare(text));
    return this.#statements.get(text) as Database.Statement<unknown[], Row>;
  }

  close(): void {
    this.#closed = true;
    this.#database?.close();
  }

  #open(): Database.Database {
    if (this.#closed) throw new RefusedError(`The adapter for ${this.#path} is closed. Make a new one.`);
    if (this.#database) return this.#database;
    mkdirSync(dirname(this.#path), { recursive: true });
    // SQLite's own wait for a lock would block the event loop, so `transaction` waits instead.
    const database = new Database(this.#path, { timeout: 0 });
    try {
      database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
    } catch (error) {
      database.close();
      throw error;
    }
    this.#database = database;
    return database;
  }
}
