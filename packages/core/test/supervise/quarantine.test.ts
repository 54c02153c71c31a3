import { expect, onTestFinished, test, vi } from "vitest";
import { Quarantine } from "../../dist/supervise/quarantine.js";

test("suspects get another process only once the earlier ones have started", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const never = new Promise(() => {});
  const children = [];
  const spawn = () => {
    children.push({ isReady: false, isUsable: true, exited: never, ask: () => never });
    return children.at(-1);
  };
  const quarantine = new Quarantine({}, { spawn });
  for (const id of "abcdefghij") void quarantine.run({ id, stamp: "1" });

  await vi.advanceTimersByTimeAsync(9000);
  expect(children).toHaveLength(1);
  children[0].isReady = true;
  await vi.advanceTimersByTimeAsync(9000);
  expect(children).toHaveLength(2);
});
