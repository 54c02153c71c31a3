import {
  DeserializationError,
  InvalidArgumentsError,
  RecordNotFoundError,
  RecordReference,
  SerializationError,
  workflow,
} from "@jobwright/core";
import { expect, test } from "vitest";
import { z } from "zod";
import { jobClass, rejection, SECOND, start, Timeout } from "../job/setup.ts";

class User {
  constructor(id, name = "stale") {
    Object.assign(this, { id, name });
  }
}

function database(...ids) {
  const db = { rows: new Map(ids.map((id) => [id, `user ${id}`])), lookups: [], isDown: false };
  const find = async (id) => {
    db.lookups.push(id);
    if (db.isDown) throw new Timeout("no connection");
    return db.rows.has(id) ? new User(id, db.rows.get(id)) : null;
  };
  return { db, references: [{ name: "user", type: User, find }] };
}

test("records at any depth are stored by id, and each is loaded once for the run", async () => {
  class Team {
    constructor(leader) {
      this.leader = leader;
    }
  }
  const serializers = [{ name: "team", type: Team, serialize: (t) => t.leader, deserialize: (u) => new Team(u.name) }];
  const { db, references } = database(1, "1", 2n);
  let seen: unknown[];
  const Greet = jobClass(undefined, (_, ...args) => (seen = args));
  const { app, stored } = start([Greet], { references, serializers });
  const lookalike = ["reference", "user", 1];
  const nested = { map: new Map([[new User("1"), new Set([new User(2n)])]]), again: [new User(1)] };
  const job = await Greet.performLater(new User(1), nested, new Team(new User(1)), lookalike);
  const details = await stored(job);
  expect(details.payload).not.toContain("stale");
  expect(details.arguments[0]).toStrictEqual(new RecordReference("user", 1));
  expect(db.lookups).toEqual([]);

  db.rows.set(1, "renamed");
  await app.drain();
  const map = new Map([[new User("1", "user 1"), new Set([new User(2n, "user 2")])]]);
  const first = new User(1, "renamed");
  expect(seen).toStrictEqual([first, { map, again: [first] }, new Team("renamed"), lookalike]);
  expect(seen[1].again[0]).toBe(seen[0]);
  expect(db.lookups).toEqual([1, "1", 2n]);
});

test("plain rows with composite ids work, and a long list is looked up a few at a time", async () => {
  let [open, most, seen] = [0, 0, []];
  const find = async ([shop, number]) => {
    most = Math.max(most, ++open);
    await null;
    open--;
    return { shop, number, isFresh: true };
  };
  const references = [{ name: "order", accepts: (row) => "shop" in row, idOf: (row) => [row.shop, row.number], find }];
  const Ship = jobClass(undefined, (_, orders) => (seen = orders));
  const { app } = start([Ship], { references });
  const orders = Array.from({ length: 300 }, (_, number) => ({ shop: "a", number }));
  await Ship.performLater(orders);
  await app.drain();
  expect(seen).toEqual(orders.map((order) => ({ ...order, isFresh: true })));
  expect(most).toBe(10);
});

test("a record without an id is refused, by its path", async () => {
  const Greet = jobClass();
  start([Greet], { references: database().references });
  const error = await rejection(Greet.performLater({ to: [new User(undefined)] }));
  expect(error).toBeInstanceOf(SerializationError);
  expect(error.message).toContain("arguments[0].to[0] is a user without an id");
});

test("a schema sees the record at the enqueue and in the worker", async () => {
  const names = [];
  const Greet = jobClass(
    (job) => (job.args = z.object({ user: z.instanceof(User).transform((user) => user.name) })),
    (_, { user }) => names.push(user),
  );
  const { app } = start([Greet], { references: database(1).references });
  await expect(Greet.performLater({ user: 1 })).rejects.toThrow(InvalidArgumentsError);
  await Greet.performLater({ user: new User(1) });
  await app.drain();
  expect(names).toEqual(["user 1"]);
});

test("an outage gets the default retries, and only a missing record is a RecordNotFoundError", async () => {
  const { db, references } = database(1);
  const Greet = jobClass((job) => job.discardOn(RecordNotFoundError));
  const { app, events, advance } = start([Greet], { references });
  await Greet.performLater(new User(1));
  await Greet.performLater(new User(404));
  db.isDown = true;
  await app.drain();
  expect(events.retried.map(({ error }) => [error.name, error.cause.message])).toEqual([
    ["DeserializationError", "no connection"],
    ["DeserializationError", "no connection"],
  ]);
  db.isDown = false;
  advance(60 * SECOND);
  await app.drain();
  expect(events.succeeded).toHaveLength(1);
  expect(events.discarded[0].error).toBeInstanceOf(DeserializationError);
  expect(events.discarded[0].error.message).toContain("no user with the id 404");
});

test("with no rule, a record that is not there yet is tried again, as is a reference that is not known yet", async () => {
  const { db, references } = database();
  const Greet = jobClass();
  const { app, events, advance } = start([Greet], { references });
  await Greet.performLater(new User(1));
  await Greet.performLater(new RecordReference("invoice", 1));
  await app.drain();
  db.rows.set(1, "replicated");
  advance(60 * SECOND);
  await app.drain();
  expect([events.succeeded.length, events.retried.length, events.dead.length]).toEqual([1, 3, 0]);
  expect(events.retried.at(-1).error.message).toContain('No reference is named "invoice"');
});

test("a record can be a key", async () => {
  const Sync = jobClass((job) => job.uniqueBy((user) => user));
  start([Sync], { references: database().references });
  const enqueued = [];
  for (const key of [new User(1), new User(1), new User(2), 1]) enqueued.push((await Sync.performLater(key)).enqueued);
  expect(enqueued).toEqual([true, false, true, true]);
  await expect(Sync.performLater({ id: 1 })).rejects.toThrow("must be among the references");
});

test("results, parents' results, step values and cursors are loaded when they are read", async () => {
  const seen = [];
  const Find = jobClass(undefined, async (job) => {
    const user = await job.step("find", () => new User(1));
    await job.step("walk", async (step) => {
      if (step.isResumed) return seen.push(step.cursor.name);
      await step.set(new User(2));
      job.snooze("0s");
    });
    return user;
  });
  const Child = jobClass(undefined, async (job) => seen.push((await job.parentResults()).find.name));
  const { db, references } = database(1, 2);
  const { app } = start([Find, Child], { references });
  const { jobs } = await workflow({ find: Find.build(), child: { job: Child.build(), after: "find" } });
  await app.drain();
  expect(seen).toEqual(["user 2", "user 1"]);
  expect(await jobs.find.result()).toStrictEqual(new User(1, "user 1"));
  db.rows.delete(1);
  await expect(jobs.find.result()).rejects.toThrow(RecordNotFoundError);
});

test("an added recurring task loads its records, and an outage does not use up its tick", async () => {
  const names = [];
  const Greet = jobClass(
    (job) => (job.args = z.instanceof(User)),
    (_, user) => names.push(user.name),
  );
  const { db, references } = database(1);
  const { app, advance } = start([Greet], { references });
  await app.recurring.add("greet", { schedule: "1h", catchUp: "2h", job: Greet.build(new User(1)) });
  advance(3600 * SECOND);
  db.isDown = true;
  await expect(app.drain()).rejects.toThrow("could not be looked up");
  db.isDown = false;
  await app.drain();
  expect(names).toEqual(["user 1"]);
});

test.each([
  [{}, "must be an array"],
  [[{ name: "user", type: User }], '"find" of the reference "user"'],
  [[{ name: "user", find() {} }], 'Either "type" or "accepts"'],
  [[...database().references, ...database().references], "Two references are named"],
])("bad references are refused: %#", (references, message) => {
  expect(() => start([], { references })).toThrow(message);
});
