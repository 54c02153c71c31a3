import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  const generator = mersenne(seed);
  /** Both ends are included. */
  const between = (low: number, high: number) => uniformInt(generator, low, high);
  const shuffled = <T>(items: readonly T[]): T[] =>
    items
      .map((item) => ({ item, place: between(0, 2 ** 30) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  return { between, shuffled };
}
