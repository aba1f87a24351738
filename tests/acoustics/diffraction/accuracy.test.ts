// The engine's losses against wave solutions. `npm run diffraction-study` runs the same on more seeds.
import { beforeAll, expect, test } from "vitest";
import {
  type Case,
  FAMILIES,
  figuresOf,
  isWithin,
  measureFamily,
  showCase,
} from "../../../tools/diffraction/accuracy.ts";
import { engineSubject } from "../../../tools/diffraction/engine-subject.ts";
import { SOLVER_FAMILIES } from "../../../tools/diffraction/solver-families.ts";

/** Each of the solver's scenes takes seconds, until it is cached. */
const seedsOf = (family: string) => (family in SOLVER_FAMILIES ? 2 : 3);
const missesOf = (all: Case[]) =>
  all
    .filter((one) => !isWithin(one))
    .map(showCase)
    .join("\n");

const cases: Record<string, Case[]> = {};
beforeAll(async () => {
  for (const family of Object.keys(FAMILIES))
    cases[family] = await measureFamily(engineSubject, family, seedsOf(family));
});

test("nine cases in ten are within 3 dB in low and mid, and 5 dB in high", () => {
  const all = Object.values(cases).flat();
  expect(figuresOf(all).shareWithin, missesOf(all)).toBeGreaterThanOrEqual(0.9);
});

test.each(Object.keys(FAMILIES))("%s: no case is over 8 dB out", (family) => {
  const figures = figuresOf(cases[family]);
  expect(figures.cases).toBeGreaterThan(0);
  expect(figures.worstErrorDb, missesOf(cases[family])).toBeLessThanOrEqual(8);
});
