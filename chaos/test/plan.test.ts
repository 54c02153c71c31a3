import { expect, test } from "vitest";
import { KINDS } from "../dist/kinds/index.js";
import { planStorm, QUICK } from "../dist/plan.js";

test("the seed decides the plan", () => {
  expect(planStorm(1, QUICK, true)).toEqual(planStorm(1, QUICK, true));
  expect(planStorm(1, QUICK, true)).not.toEqual(planStorm(2, QUICK, true));
});

test("the smallest plan enqueues each job once, and has every kind", () => {
  const tickets = planStorm(1, { ...QUICK, jobs: 100 }, false).flatMap(({ enqueues }) => enqueues.flat());
  expect(tickets.map(({ seq }) => seq).sort((a, b) => a - b)).toEqual([...Array(100).keys()]);
  expect(new Set(tickets.map(({ kind }) => kind))).toEqual(
    new Set(KINDS.filter(({ share }) => share !== 0).map(({ name }) => name)),
  );
});
