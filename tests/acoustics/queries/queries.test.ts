import { expect, test } from "vitest";
import { DEFAULT_TRAITS } from "../../../ts/acoustics/conditions.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import type { Triple } from "../fixture.ts";
import { LAYOUTS, missDb } from "./query-layouts.ts";

const MATERIALS = [PRESETS.generic, PRESETS.plaster, PRESETS.concrete];
const cone = { halfAngleRadians: Math.PI / 4, gain: [0.7, 0.5, 0.25] as Triple };
const ADOPTED = { ...DEFAULT_TRAITS, cone, roomGainLimit: 3 };

test.for(["in one room", "through a doorway", "through a wall"] as const)(
  "a query is within 3 dB of what is played %s, seeds 1 to 9",
  (name) => {
    for (let seed = 1; seed <= 9; seed++) {
      // Few rays get through a wall, and what is played there takes half a second to settle by about 1 dB.
      const point = { madeOf: MATERIALS[seed % 3], ticks: name === "through a wall" ? undefined : 2 };
      expect(Math.abs(missDb(LAYOUTS[name], seed, point)), `a point, seed ${seed}`).toBeLessThan(3);
      const player = { ...point, traits: ADOPTED, volume: seed / 6 };
      expect(Math.abs(missDb(LAYOUTS[name], seed, player)), `a player, seed ${seed}`).toBeLessThan(3);
    }
  },
);

// A query is a sample of few rays, so one may stray. `npm run bench` measures how often.
test.for(Object.entries(LAYOUTS))(
  "three queries in four, or all, are within 3 dB of the settled sound %s, seeds 1 to 4",
  ([, build]) => {
    const misses = [1, 2, 3, 4].map((seed) =>
      missDb(build, seed, { madeOf: MATERIALS[seed % 3], traits: seed === 4 ? ADOPTED : undefined }),
    );
    expect(misses.filter((miss) => Math.abs(miss) < 3).length, `in dB: ${misses}`).toBeGreaterThanOrEqual(3);
  },
);

test.for([
  ["the reflections of jambs are half of the sound", "between indoors and outdoors", 3011, "brick"],
  ["the direct sound diffracts on a wall beside its doorway", "through three doorways", 3053, "brick"],
  ["the doorway has no jambs, and is seen edgeways", "through a doorway in a sheet", 3004, "wood"],
  ["the ground reflects the sound to the sky", "over hills", 2029, "brick"],
  ["the ends see each other through a doorway", "through a doorway", 8, "concrete"],
  ["carpet absorbs one octave of the band far more than another", "round a corridor's corner", 2054, "carpet"],
  ["the top step stands before the hole in the floor", "up or down stairs", 7013, "concrete"],
] as const)("a query is within 3 dB of the settled sound where %s", ([, name, seed, preset]) => {
  expect(Math.abs(missDb(LAYOUTS[name], seed, { madeOf: PRESETS[preset] }))).toBeLessThan(3);
});
