import { expect, test } from "vitest";
import { mean } from "../../../analysis/signal/series.ts";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { shareToTrace } from "../../../ts/acoustics/scheduler/ray-budget.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { energyDb, material, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";
import { Traced } from "../reverb/traced.ts";

test.for([
  ["one source with plenty of rays", "high", 1, 0.1, 8, 1 / 4],
  ["one that is short of them", "high", 1, 1, 8, 1],
  ["a crowd", "high", 64, 1, 8, 1 / 8],
  ["a crowd after a doorway", "high", 64, 1, 1, 1 / 4],
  ["one source", "low", 1, 0.1, 8, 1],
  ["a crowd", "low", 64, 1, 8, 1 / 2],
] as const)(
  "the share of a batch for %s at the %s tier",
  ([, tier, sourceCount, wantedShare, lastingBatches, share]) => {
    expect(shareToTrace(TIERS[tier], { sourceCount, wantedShare }, { lastingBatches, isMoving: true })).toBe(share);
  },
);

const CROWD = Array.from({ length: 24 }, (_, index): Triple => [2 + 0.7 * index, 1.5, 2 + (index % 7)]);

/** A hard hall, where a slice has few rays, and a room beyond its wall. */
function crowdedHall() {
  const fixture = new SimulationFixture(airAbsorption(20, 50));
  const hard = material([0.04, 0.05, 0.06], 0.5, [30, 40, 50]);
  fixture.room([0, 0, 0], [20, 8, 12], hard);
  fixture.room([20.4, 0, 0], [26, 8, 12], hard);
  fixture.listener = [16, 1.6, 6];
  return fixture;
}

test("in a crowd, the slices of a walk give the reverb of whole batches, and its level through a wall", () => {
  const fixture = crowdedHall();
  const places: Triple[] = [CROWD[5], [23, 1.5, 5]];
  const truths = places.map((place) => new Traced(fixture, fixture.settled(place)));
  for (const place of CROWD) fixture.play(place);
  fixture.frontEnd.cutListener();
  const shots: Traced[][] = [];
  for (let tick = 1; tick <= 300; tick++) {
    fixture.listener = [16 + 0.4 * Math.sin(tick / 6), 1.6, 6 + 0.4 * Math.cos(tick / 6)];
    fixture.tick();
    if (tick % 60 !== 0) continue;
    expect(Reflect.get(fixture.frontEnd, "rayCache").batches[0].share).toBe(1 / 8);
    const heard = places.map((place) => fixture.play(place));
    shots.push(heard.map((shot) => new Traced(fixture, shot)));
    for (const { id } of heard) fixture.frontEnd.end(id);
  }
  const ratioOf = (index: number, figure: (traced: Traced) => number) =>
    mean(shots.map((shot) => figure(shot[index]))) / figure(truths[index]);
  for (const octave of [0, 3, 5]) {
    const energyOf = (traced: Traced) => traced.energy(0, Infinity, octave);
    expect(Math.abs(energyDb(ratioOf(0, energyOf)))).toBeLessThan(0.3);
    expect(Math.abs(ratioOf(0, (traced) => traced.decay(octave)) - 1)).toBeLessThan(0.05);
    expect(Math.abs(energyDb(ratioOf(1, energyOf)))).toBeLessThan(1);
  }
});

test("a door that outdates a crowd's reverb takes half of the solves, and every source follows it", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [20, 8, 12], PRESETS.stone, ["x+"]);
  fixture.wallWithDoor([20, 0, 0], [20.2, 8, 12], [5, 7], 2.2, PRESETS.stone);
  fixture.room([20.4, 0, 4], [24, 2.6, 8], PRESETS.concrete, ["x-"]);
  const transform = turnedAboutY(0, [0, 0, -2.2]);
  const door = fixture.box([20, 0, 4.9], [20.2, 2.3, 7.1], PRESETS.concrete, { movingRadiusMetres: 2, transform });
  fixture.listener = [22, 1.6, 6];
  const heard = CROWD.map((place) => fixture.play(place));
  fixture.tick();
  const open = heard.map((source) => source.envelopeEnergy(1));
  fixture.geometry.move(door, turnedAboutY(0));
  expect(fixture.tick()).toBe(TIERS.high.sourcesPerTick / 2);
  fixture.tick(3);
  for (const [index, source] of heard.entries())
    expect(energyDb(source.envelopeEnergy(1) / open[index])).toBeLessThan(-30);
});
