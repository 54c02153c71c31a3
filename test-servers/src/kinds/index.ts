import type { Recipe } from "./kind.ts";
import { mariadb } from "./mariadb.ts";
import { pgbouncer } from "./pgbouncer.ts";
import { postgres } from "./postgres.ts";
import { rabbitmq } from "./rabbitmq.ts";
import { redis } from "./redis.ts";

export type Kind = "postgres" | "pgbouncer" | "mariadb" | "mysql8" | "redis" | "valkey" | "rabbitmq";

/** A kind without a recipe is tested only through a given URL. An optional one may be missing even in CI. */
export const KINDS: Record<Kind, { recipe?: Recipe; upstream?: Kind; optional?: true }> = {
  postgres: { recipe: postgres },
  pgbouncer: { recipe: pgbouncer, upstream: "postgres" },
  mariadb: { recipe: mariadb },
  mysql8: { optional: true },
  redis: { recipe: redis },
  valkey: { optional: true },
  rabbitmq: { recipe: rabbitmq },
};

export const urlVariable = (kind: Kind) => `JOBWRIGHT_TEST_${kind.toUpperCase()}_URL`;
export const givenUrl = (kind: Kind) => process.env[urlVariable(kind)]?.trim() || undefined;
