// Pooling steadies a tail, and must leave alone what is no even share of the energy that all rays carry.
import { expect, test } from "vitest";
import { mean } from "../../../analysis/signal/series.ts";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { energyDb, material, SimulationFixture, type Triple } from "../fixture.ts";
import { Traced } from "./traced.ts";

/** The mean of a figure over first shots, against that of three sounds with so many rays that little is pooled. */
function againstManyRays(build: (fixture: SimulationFixture) => Triple, figureOf: (traced: Traced) => number): number {
  const [few, many] = [1, 4].map(
    (rayShare) => new SimulationFixture({ ...airAbsorption(20, 50), quality: { ...TIERS.high, rayShare } }),
  );
  const source = build(few);
  const shots = Array.from({ length: 24 }, () => {
    few.frontEnd.cutListener();
    few.tick(3);
    const heard = few.play(source);
    const figure = figureOf(new Traced(few, heard));
    few.frontEnd.end(heard.id);
    return figure;
  });
  build(many);
  const settled = Array.from({ length: 3 }, () => {
    many.frontEnd.cutListener();
    const heard = many.settled(source);
    const figure = figureOf(new Traced(many, heard));
    many.frontEnd.end(heard.id);
    return figure;
  });
  return mean(shots) / mean(settled);
}

test("the first sound through two doorways keeps its level", () => {
  const threeRooms = (fixture: SimulationFixture): Triple => {
    fixture.room([0, 0, 0], [4, 2.7, 5], PRESETS.tile, ["x+"]);
    fixture.room([4.4, 0, 0], [9, 2.7, 5], PRESETS.generic, ["x-", "x+"]);
    fixture.room([9.4, 0, 0], [13.4, 2.7, 5], PRESETS.plaster, ["x-"]);
    fixture.wallWithDoor([4, 0, 0], [4.2, 2.7, 5], [0.6, 1.5], 2.1, PRESETS.tile);
    fixture.wallWithDoor([9.2, 0, 0], [9.4, 2.7, 5], [3.5, 4.4], 2.1, PRESETS.plaster);
    fixture.listener = [11.6, 1.4, 1.8];
    return [1.5, 1.2, 3.2];
  };
  expect(Math.abs(energyDb(againstManyRays(threeRooms, (traced) => traced.energy(0, 0.06, 5))))).toBeLessThan(1);
});

test("among trunks, where the rays spread and escape, the decay is not drawn out", () => {
  const wood = (fixture: SimulationFixture): Triple => {
    fixture.box([-35, -1, -35], [35, 0, 35], PRESETS.dirt);
    for (let trunk = 0; trunk < 90; trunk++) {
      const [metres, angle] = [3.3 * Math.sqrt(trunk + 4), 2.4 * trunk];
      const [x, z] = [metres * Math.cos(angle), metres * Math.sin(angle)];
      fixture.box([x, 0, z], [x + 0.5, 12, z + 0.5], material(0.1, 0.7));
    }
    fixture.listener = [4, 1.7, -0.5];
    return [-5, 1.2, 0.5];
  };
  expect(Math.abs(againstManyRays(wood, (traced) => traced.decay(5)) - 1)).toBeLessThan(0.04);
});
