import { isDeepStrictEqual } from "node:util";
import { runInNewContext } from "node:vm";
import { SerializationError } from "@jobwright/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jobClass, rejection, start } from "./setup.ts";

const MIB = 1024 * 1024;

function echo(options) {
  let received: unknown[] | undefined;
  const Echo = jobClass(undefined, (_, ...args) => {
    received = args;
  });
  const { app, stored, count } = start([Echo], options);
  return {
    async roundTrip(...args) {
      received = undefined;
      const { payload } = await stored(await Echo.performLater(...args));
      // Memory would keep any text, but other backends keep only this kind.
      expect(payload.isWellFormed() && !payload.includes("\0")).toBe(true);
      await app.drain();
      return received;
    },
    async refusal(...args) {
      const error = await rejection(Echo.performLater(...args));
      expect(error).toBeInstanceOf(SerializationError);
      expect(await count()).toBe(0);
      return error.message;
    },
  };
}

const nested = (depth, wrap = (inner) => [inner]) => Array.from({ length: depth }).reduce(wrap, 1);
const withProtoKey = (value) => Object.fromEntries([["__proto__", value]]);

test.each(
  Object.entries({
    "JSON values": { a: [1, "two", null, true, 1.5e300], "": {} },
    undefined: [undefined, { a: undefined }],
    "odd numbers": [Number.NaN, -0, 1 / 0, -1 / 0, 2n ** 80n],
    dates: [new Date(0), new Date(8.64e15)],
    collections: new Map([[{ key: 1 }, new Set([1, "1", new Map()])]]),
    bytes: [new Uint8Array([0, 255]), new Float64Array([0.1]), new ArrayBuffer(3), new DataView(new ArrayBuffer(2))],
    Buffers: [Buffer.from("héllo"), Buffer.alloc(0)],
    "parts of buffers": [new Uint16Array([1, 2, 3]).subarray(1), Buffer.from("abcdef").subarray(2, 4)],
    "URLs and patterns": [new URL("https://example.com/a?b=c#d"), /a\0.b/giu],
    "awkward text": ["\0", "\ud800", "a\udfffb", "😀", "\u2028</script>", { "\ud800\0": 1 }, /\ud800/],
    "a __proto__ key": [withProtoKey({ admin: true }), Object.setPrototypeOf(withProtoKey(1), null)],
    "an object with no prototype": Object.assign(Object.create(null), { a: 1 }),
    "data that looks like an encoding": [["$", 1], ["Date", "x"], ["buffer", "AA=="], { $: 1 }],
    "an array with holes": Object.assign(new Array(5), { 2: "x" }),
    "200 levels": nested(200),
  }),
)("%s round-trips", async (_, value) => {
  const received = await echo().roundTrip(value, undefined);
  expect(isDeepStrictEqual(received, [value, undefined])).toBe(true);
});

test("any mix of supported values round-trips", async () => {
  const { roundTrip } = echo();
  const unit = fc.oneof(fc.constantFrom("\0", "\ud800", "\udc00", '"', "\\"), fc.string({ unit: "binary" }));
  const text = fc.oneof(fc.string({ unit, maxLength: 4 }), fc.constantFrom("__proto__", "constructor", "then", "$"));
  const values = [
    text,
    fc.double(),
    fc.bigInt(),
    fc.constantFrom(null, undefined, true),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.int32Array().map((numbers) => numbers.subarray(1)),
  ];
  const anything = fc.anything({ key: text, values, withMap: true, withSet: true, withNullPrototype: true });
  const property = fc.asyncProperty(fc.array(anything), async (args) =>
    isDeepStrictEqual(await roundTrip(...args), args),
  );
  await fc.assert(property, { seed: 20_270_103, numRuns: 200 });
});

test("shared and circular references are kept", async () => {
  const node = { bytes: Buffer.from("a") };
  node.self = node;
  const [first, second] = await echo().roundTrip(node, node);
  expect(first).toBe(second);
  expect(first.self).toBe(first);
});

test("a cycle that could not be read back is refused", async () => {
  const node = withProtoKey(1);
  node.self = node;
  expect(await echo().refusal(node)).toMatch(/refers to itself/);
});

test("values from another realm are accepted", async () => {
  const value = runInNewContext("({ list: [new Date(5)], map: new Map([[1, 2]]) })");
  expect(await echo().roundTrip(value)).toEqual([{ list: [new Date(5)], map: new Map([[1, 2]]) }]);
});

test("only the visible part of a buffer is stored", async () => {
  const [part] = await echo().roundTrip(new Uint8Array(8 * MIB).subarray(10, 14));
  expect(part.buffer.byteLength).toBe(4);
});

class Order {}
class Tags extends Set {}
class List extends Array {}
class Day extends Date {}
class Bytes extends Uint8Array {}

test.each([
  ["a function", () => {}],
  ["a symbol", Symbol("s")],
  ["an instance of Order", new Order()],
  ["an instance of Tags", new Tags()],
  ["an instance of List", new List()],
  ["an instance of Day", new Day()],
  ["an instance of Bytes", new Bytes(1)],
  ["an instance of Error", new Error("x")],
  ["an instance of TypeError", new TypeError("x")],
  ["an instance of Promise", Promise.resolve()],
  ["an instance of WeakMap", new WeakMap()],
  ["an object with symbol keys", { [Symbol("s")]: 1 }],
  ['a Map with a property "extra"', Object.assign(new Map(), { extra: 1 })],
])("%s is refused, with its path and the remedy", async (what, value) => {
  const message = await echo().refusal("ok", { items: [1, { value }] });
  expect(message).toContain(`arguments[1].items[1].value is ${what}`);
  expect(message).toContain("serializer");
});

test.each([
  ["text", () => "x".repeat(MIB - 100)],
  ["a Buffer", () => Buffer.alloc(0.74 * MIB, 1)],
  ["a typed array", () => new Uint8Array(0.74 * MIB)],
  ["a subarray", () => new Uint8Array(MIB).subarray(0, 0.74 * MIB)],
])("%s just under 1 MiB when stored is accepted", async (_, make) => {
  const value = make();
  expect(isDeepStrictEqual(await echo().roundTrip(value), [value])).toBe(true);
});

test.each([
  ["text", () => "x".repeat(MIB)],
  ["text that is only too large in bytes", () => "€".repeat(MIB / 2)],
  ["a key", () => ({ ["k".repeat(MIB)]: 1 })],
  ["a Buffer", () => Buffer.alloc(0.76 * MIB)],
  ["a Buffer too large for a string", () => Buffer.alloc(600 * MIB)],
  ["an array of a billion holes", () => new Array(1e9)],
])("%s over the limit is refused", async (_, make) => {
  expect(await echo().refusal(make())).toMatch(/larger than the limit of 1048576 bytes.*maxPayloadSize/);
});

test("something too large is refused without reading the rest of it", async () => {
  let reads = 0;
  const rows = Array.from({ length: 1000 }, () => ({
    get text() {
      return String(++reads).padEnd(100_000);
    },
  }));
  await echo().refusal(rows);
  expect(reads).toBeLessThan(20);
});

test("maxPayloadSize moves the limit", async () => {
  expect(await echo({ maxPayloadSize: 100 }).refusal("x".repeat(100))).toContain("100 bytes");
  expect((await echo({ maxPayloadSize: 3 * MIB }).roundTrip("x".repeat(2 * MIB)))[0]).toHaveLength(2 * MIB);
});

test.each([201, 100_000])("nesting %i levels deep is refused", async (depth) => {
  const { refusal } = echo();
  expect(await refusal(nested(depth))).toContain("more than 200 levels");
  expect(await refusal(nested(depth, (inner) => new Map([[1, inner]])))).toContain("more than 200 levels");
});
