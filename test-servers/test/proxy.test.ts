import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startProxy } from "@jobwright/test-servers";
import { expect, onTestFinished, test } from "vitest";

async function proxiedEcho() {
  const heard = [];
  const echo = createServer((socket) => {
    socket.on("error", () => {}).pipe(socket);
    socket.on("data", (text) => heard.push(String(text)));
  });
  await once(echo.listen(0, "127.0.0.1"), "listening");
  const proxy = await startProxy(`postgres://me:secret@127.0.0.1:${echo.address().port}/shop?a=1`);
  onTestFinished(() => proxy.close().then(() => echo.close()));
  function open() {
    const socket = connect(Number(new URL(proxy.url).port), "127.0.0.1").on("error", () => {});
    const closed = new Promise((resolve) => socket.once("close", () => resolve("closed")));
    const say = (text) => {
      socket.write(text);
      return Promise.race([closed, new Promise((resolve) => socket.once("data", (reply) => resolve(String(reply))))]);
    };
    return { say, closed };
  }
  return { proxy, heard, open };
}

test("changes only the URL's address, and cut ends only the open sockets", async () => {
  const { proxy, open } = await proxiedEcho();
  expect(proxy.url).toMatch(/^postgres:\/\/me:secret@127\.0\.0\.1:\d+\/shop\?a=1$/);
  const client = open();
  expect(await client.say("one")).toBe("one");
  proxy.cut();
  expect(await client.closed).toBe("closed");
  expect(await open().say("two")).toBe("two");
});

test("a frozen socket stays open and silent, and new ones pass after a thaw", async () => {
  const { proxy, heard, open } = await proxiedEcho();
  const client = open();
  await client.say("before");
  proxy.freeze();
  const answers = [client.say("old"), open().say("new")];
  expect(await Promise.race([...answers, sleep(300, "silence")])).toBe("silence");
  proxy.thaw();
  expect(await open().say("after")).toBe("after");
  expect(heard).toEqual(["before", "after"]);
});

test("drops the reply to one matching request, which the server still gets", async () => {
  const { proxy, heard, open } = await proxiedEcho();
  proxy.dropReplyTo(/COMMIT/);
  const client = open();
  expect(await client.say("BEGIN")).toBe("BEGIN");
  expect(await client.say("COMMIT")).toBe("closed");
  expect(heard).toEqual(["BEGIN", "COMMIT"]);
  expect(await open().say("COMMIT")).toBe("COMMIT");
});
