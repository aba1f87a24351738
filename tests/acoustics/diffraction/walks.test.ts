import { expect, test } from "vitest";
import { DOORS, doorWalk, greatestStepsDb, woodWalk } from "../../../tools/diffraction/unsolved-walks.ts";
import { measureWalk, showMoment, WALKS } from "../../../tools/diffraction/walks.ts";

test.each(Object.keys(WALKS))("walking %s, no step is 2 dB more than the true one", async (name) => {
  for (const moment of await measureWalk(name))
    expect(Math.max(...moment.excessDb), showMoment(moment)).toBeLessThanOrEqual(2);
});

test.each([1, 2, 3, 4, 7])("walking over rolling ground in wood %i, no step is over 2 dB", async (seed) => {
  expect(Math.max(...(await greatestStepsDb(woodWalk(seed))))).toBeLessThanOrEqual(2);
});

test.each(DOORS)("by %s, no step is over 2 dB", async (_, door) => {
  expect(Math.max(...(await greatestStepsDb(doorWalk(door))))).toBeLessThanOrEqual(2);
});
