import { expect, test } from "vitest";
import { DEFAULT_TRAITS } from "../../ts/acoustics/conditions.ts";
import { TapTable } from "../../ts/shared/layouts.ts";
import { PRESETS } from "../../ts/shared/materials.ts";
import { db, energyDb, type Heard, material, Studio } from "./studio.ts";

const { falloff } = DEFAULT_TRAITS;
const playedDb = (heard: Heard, band = 1) =>
  energyDb(heard.totalEnergy(band)) + db(Math.min(1, heard.table[TapTable.volumeCeiling]));

test.for([0, 0.1, 2, 7, 10, 50, 400])("in the open at %f m, a source has the stock player's level", (metres) => {
  const heard = new Studio().settled([metres, 0, 0], { falloff });
  expect(playedDb(heard)).toBeCloseTo(Math.min(db(10 / metres), 3), 4);
});

test.for([0, 1, 2])("walking away indoors never gets louder, with the exponent %i", (exponent) => {
  const studio = new Studio();
  studio.room([0, 0, 0], [34, 6, 10], PRESETS.concrete);
  studio.listener = [2, 1.6, 5];
  const heard = studio.settled([2, 1.6, 5], { falloff: { ...falloff, exponent, unitMetres: 2 } });
  let quietest = playedDb(heard);
  for (let metres = 0; metres <= 30; metres += 0.2) {
    studio.listener = [2 + metres, 1.6, 5];
    studio.tick();
    expect(playedDb(heard)).toBeLessThan(quietest + 1);
    quietest = Math.min(quietest, playedDb(heard));
  }
});

test("the cap does not give back what a wall took", () => {
  const levels = [falloff, { ...falloff, loudest: 1e9 }].map((curve) => {
    const studio = new Studio();
    studio.room([0, 0, 0], [6, 3, 4], material(0.1, 0.5, 30, 0.2));
    studio.listener = [4, 1.5, 2];
    const heard = studio.settled([2, 1.5, 2], { falloff: curve });
    const inside = playedDb(heard);
    studio.listener = [7.5, 1.5, 2];
    studio.tick(25);
    return inside - playedDb(heard);
  });
  expect(levels[1]).toBeGreaterThan(30);
  expect(Math.abs(levels[0] - levels[1])).toBeLessThan(1);
});

test("a source at the listener still excites the room", () => {
  const studio = new Studio();
  studio.room([0, 0, 0], [6, 3, 4], PRESETS.generic);
  studio.listener = [2, 1.5, 2];
  const [here, near] = [studio.settled([2, 1.5, 2]), studio.settled([2.5, 1.5, 2])];
  expect(here.directDb(1)).toBeCloseTo(db(1 / DEFAULT_TRAITS.radiusMetres), 4);
  expect(Math.abs(energyDb(here.reflectedEnergy(1) / near.reflectedEnergy(1)))).toBeLessThan(1);
});
