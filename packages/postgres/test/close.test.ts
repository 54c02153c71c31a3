import { postgres } from "@jobwright/postgres";
import { expect, test, vi } from "vitest";

test("close() ends a call that waits for a connection, and gives back one that comes late", async () => {
  let lend = (_client: object) => {};
  const pool = {
    totalCount: 1,
    options: { connectionTimeoutMillis: 60_000 },
    connect: () =>
      new Promise((resolve) => {
        lend = resolve;
      }),
    on: () => pool,
    off: () => pool,
  };
  const adapter = postgres({ pool });
  const ended = expect(adapter.count()).rejects.toThrow("the adapter was closed");
  await adapter.close();
  await ended;

  const release = vi.fn();
  lend({ release });
  await vi.waitFor(() => expect(release).toHaveBeenCalledOnce());
});
