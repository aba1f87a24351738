import { expect, test } from "vitest";
import { energyAfter, trianglesInBand } from "../../../ts/acoustics/debug/envelope-reading.ts";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { envelopeOfDecays } from "../../../ts/acoustics/reverb/envelope.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { degreesBetween, energyDb, kernels, material, SimulationFixture, type Triple } from "../fixture.ts";

function eyring([x, y, z]: Triple, absorption: number, airPerMetre = 0): number {
  const [volume, area] = [x * y * z, 2 * (x * y + y * z + z * x)];
  return (24 * Math.LN10 * volume) / (343 * (-area * Math.log(1 - absorption) + 4 * airPerMetre * volume));
}

test("air takes what ISO 9613-1 tabulates", () => {
  const dbPerKilometre = airAbsorption(20, 50).airPerMetre.map((nepers) => (nepers * 10000) / Math.LN10);
  for (const [band, tabled] of [0.445, 3.91, 44.2].entries())
    expect(Math.abs(dbPerKilometre[band] / tabled - 1)).toBeLessThan(0.02);
});

test.for([
  [[2, 2.4, 2], 0.06],
  [[7, 5, 6], 0.15],
  [[24, 16, 20], 0.1],
] as [Triple, number][])("a diffuse room of %j rings as Eyring says, at Barron's level", ([size, absorption]) => {
  const air = airAbsorption(20, 50);
  for (const [band, nepers] of air.airPerMetre.entries()) {
    // Every octave gets this band's air, so that the band has one decay.
    const fixture = new SimulationFixture({ ...air, airOctavesPerMetre: air.airOctavesPerMetre.map(() => nepers) });
    fixture.room([0, 0, 0], size, material(absorption, 1));
    fixture.listener = size.map((side) => side * 0.3) as Triple;
    const heard = fixture.settled(size.map((side) => side * 0.62) as Triple);
    const seconds = eyring(size, absorption, nepers);
    const metres = 0.32 * Math.hypot(...size);
    const level = ((312 * seconds) / (size[0] * size[1] * size[2])) * Math.exp((-0.04 * metres) / seconds);
    expect(Math.abs(heard.decay(band) / seconds - 1)).toBeLessThan(0.05);
    expect(Math.abs(energyDb(heard.reflectedEnergy(band) / level))).toBeLessThan(0.6);
  }
});

test.for([0.02, 0.008])(
  "a hall with absorption %f keeps its slope, and the energy beyond the end of its echogram",
  (absorption) => {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [20, 16, 18], material(absorption, 1));
    fixture.listener = [6, 5, 7];
    const expected = eyring([20, 16, 18], absorption);
    expect(expected).toBeGreaterThan(20);
    const heard = fixture.settled([13, 9, 11]);
    const [early, late] = [1, 8].map((from) => heard.lateEnergy(1, from) - heard.lateEnergy(1, from + 3));
    expect(Math.abs((60 * 7) / energyDb(early / late) / expected - 1)).toBeLessThan(0.1);
    expect(Math.abs(energyDb(heard.reflectedEnergy(1) / ((312 * expected) / (20 * 16 * 18))))).toBeLessThan(0.3);
  },
);

test("a first shot, with nothing traced before it, is like a settled one", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [30, 8, 20], PRESETS.concrete);
  fixture.listener = [8, 1.6, 7];
  const first = fixture.play([20, 1.5, 12]);
  const figures = () => [0, 1, 2].map((band) => [energyDb(first.reflectedEnergy(band)), first.decay(band)]);
  const atOnce = figures();
  fixture.tick(30);
  for (const [band, [level, decay]] of figures().entries()) {
    expect(Math.abs(atOnce[band][0] - level)).toBeLessThan(0.5);
    expect(Math.abs(atOnce[band][1] / decay - 1)).toBeLessThan(0.05);
  }
});

test("nothing is traced or solved while nothing changes, and both resume when something does", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [6, 3, 4], PRESETS.generic);
  fixture.listener = [1, 1.5, 1];
  const heard = fixture.settled([4, 1.5, 3]);
  const batches = fixture.frontEnd.tracedBatches;
  expect(fixture.tick(20)).toBe(0);
  fixture.move(heard, [4.2, 1.5, 3]);
  expect(fixture.tick()).toBe(1);
  expect(fixture.frontEnd.tracedBatches).toBe(batches);
  fixture.listener = [1.2, 1.5, 1];
  fixture.tick();
  expect(fixture.frontEnd.tracedBatches).toBe(batches + 1);
});

test("open ground scatters what Lambert's law says, even from a source that lies on it", () => {
  for (const height of [1.5, 0]) {
    const fixture = new SimulationFixture();
    fixture.box([-300, -1, -300], [300, 0, 300], material(0, 1));
    fixture.listener = [0, 20, 0];
    const heard = fixture.settled([0, height, 0]);
    // Half of the source's 4π falls on the ground, which sends cos / π of it upwards.
    let expected = 0;
    for (let share = 0.0005; share < 1; share += 0.001) {
      const squared = 400 + (height * Math.tan(Math.acos(share))) ** 2;
      expected += (0.001 * 2 * 20) / squared ** 1.5;
    }
    expect(Math.abs(energyDb(heard.lateEnergy(1) / expected))).toBeLessThan(0.7);
  }
});

test("a hall heard from a dead corridor rings from the door, and longer than the corridor would", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [16, 8, 12], material(0.05, 0.5), ["x+"]);
  fixture.wallWithDoor([16, 0, 0], [16.2, 8, 12], [5.4, 6.6], 2.2, material(0.05, 0.5));
  fixture.room([16.4, 0, 4.8], [28, 2.6, 7.2], material(0.9, 0.5), ["x-"]);
  fixture.listener = [21, 1.6, 6.5];
  const heard = fixture.settled([5, 2, 1.5]);
  expect(degreesBetween(heard.lateDirection(), [-4.8, -0.5, -0.5])).toBeLessThan(10);
  expect(Math.hypot(...heard.lateDirection())).toBeGreaterThan(0.8);
  expect(heard.decay(1)).toBeGreaterThan(0.8 * eyring([16, 8, 12], 0.055));
});

test("no place in a room is taken for the inside of a wall, however it lines up with the room's edges", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [6, 2.7, 4.5], material(0.1, 0.3));
  const rayCaster = kernels.rayCasterOfWorld(fixture.geometry.snapshot().world);
  const steps = (count: number) => Array.from({ length: count }, (_, step) => 0.05 * (step + 1));
  const places = steps(119).flatMap((x) =>
    steps(53).flatMap((y) => [0.9, 3.6, 4].map((z) => Float64Array.of(x, y, z))),
  );
  expect(places.filter((place) => kernels.isBuried(rayCaster, place))).toEqual([]);
  expect(kernels.isBuried(rayCaster, Float64Array.of(3, 2.8, 2))).toBe(1);
});

test.for([0.2, 0.3, 0.45])("a faint, long decay keeps its energy after the knee with one of %f s", (fastSeconds) => {
  const parts = [
    [1, fastSeconds],
    [2e-3, 3],
  ];
  const decays = parts.map(([energy, seconds]) => ({
    energy: [energy, energy, energy] as Triple,
    decaySeconds: [seconds, seconds, seconds] as Triple,
    onsetSeconds: 0.02,
    direction: { x: 0, y: 0, z: 0 },
  }));
  const triangles = trianglesInBand(envelopeOfDecays(kernels, decays, 1).nodes, 1);
  const after = (seconds: number) =>
    parts.reduce((sum, [energy, decay]) => sum + energy * 1e-6 ** ((seconds - 0.02) / decay), 0);
  const played = energyAfter(triangles, 0.32) - energyAfter(triangles, 0.64);
  expect(Math.abs(energyDb(played / (after(0.32) - after(0.64))))).toBeLessThan(0.35);
});
