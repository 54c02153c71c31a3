import { ConfigurationError, configure, DeserializationError, SerializationError } from "@jobwright/core";
import { expect, test, vi } from "vitest";
import { jobClass, rejection, start, throwing } from "./setup.ts";

class Money {
  constructor(cents) {
    this.cents = cents;
  }
}
class Euros extends Money {}
class Pounds extends Money {}

const money = { name: "money", type: Money, serialize: (m) => m.cents, deserialize: (cents) => new Money(cents) };
const labelling = (name, test) => ({ name, ...test, serialize: () => null, deserialize: () => name });

async function roundTrip(serializers, ...args) {
  const body = vi.fn();
  const Pay = jobClass(undefined, body);
  const { app } = start([Pay], { serializers });
  await Pay.performLater(...args);
  await app.drain();
  return body.mock.calls[0].slice(1);
}

test("a serializer works at any depth, and may store anything that an argument can be", async () => {
  const args = [new Map([["a", [new Money(0)]]]), new Money(new Money(5n)), new Money(undefined)];
  expect(await roundTrip([money], ...args)).toStrictEqual(args);
});

test("the exact class wins, then the first that accepts", async () => {
  const serializers = [
    labelling("first", { accepts: (value) => value.cents > 0 }),
    labelling("money", { type: Money }),
    labelling("euros", { type: Euros }),
  ];
  const received = await roundTrip(serializers, new Euros(1), new Money(1), new Pounds(1), new Pounds(0));
  expect(received).toEqual(["euros", "money", "first", "money"]);
});

test("accepts may answer no with undefined", async () => {
  const flagged = labelling("flagged", { accepts: (value) => value.isFlagged });
  expect(await roundTrip([flagged], { isFlagged: true }, { a: 1 })).toEqual(["flagged", { a: 1 }]);
});

test("accepts sees only the user's values", async () => {
  expect(await roundTrip([labelling("list", { accepts: Array.isArray })], [1], 2)).toEqual(["list", 2]);
});

test.each([
  ["throws", throwing(new Error("no currency")), /no currency/],
  ["returns the value itself", (value) => value, /refers to itself/],
])("a serializer that %s stores nothing", async (_, serialize, message) => {
  const { count } = start([], { serializers: [{ ...money, serialize }] });
  const error = await rejection(jobClass().performLater(new Money(1)));
  expect(error).toBeInstanceOf(SerializationError);
  expect(error.message).toMatch(message);
  expect(await count()).toBe(0);
});

test("a worker without the serializer makes the job dead at once, and names the serializer", async () => {
  const Pay = jobClass();
  const { adapter } = start([], { serializers: [money] });
  const handle = await Pay.performLater(new Money(1));
  const { app, stored } = start([Pay], { wrap: () => adapter });
  await app.drain();
  const errors = [{ name: "DeserializationError", message: expect.stringContaining('"money"') }];
  expect(await stored(handle)).toMatchObject({ state: "dead", errors });
});

test("a failure to load is one DeserializationError with a cause, before callbacks, which rules can match", async () => {
  const cause = new Error("rates are down");
  const seen = [];
  const Pay = jobClass((c) => {
    c.beforePerform(() => seen.push("before"));
    c.discardOn(DeserializationError, (job, error) => seen.push(job.executions, error.cause));
  });
  const { app, count } = start([Pay], { serializers: [{ ...money, deserialize: throwing(cause) }] });
  await Pay.performLater(new Money(1));
  await app.drain();
  expect(seen).toEqual([1, cause]);
  expect(await count()).toBe(0);
});

test.each([
  [/name/, [{ ...money, name: "" }]],
  [/Two serializers/, [money, money]],
  [/"type" or "accepts"/, [{ ...money, type: undefined }]],
  [/"deserialize"/, [{ ...money, deserialize: undefined }]],
  [/array/, money],
])("a bad list of serializers is refused: %s", (message, serializers) => {
  expect(() => configure({ url: "memory:", serializers })).toThrow(ConfigurationError);
  expect(() => configure({ url: "memory:", serializers })).toThrow(message);
});
