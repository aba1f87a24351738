import { describe, expect, test } from "vitest";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { degreesBetween, energyDb, material, SimulationFixture, type Triple } from "../fixture.ts";
import { Traced } from "./traced.ts";

test("each octave of a diffuse room rings as Eyring says, with its own absorption and air", () => {
  const air = airAbsorption(20, 50);
  const absorptionOctaves = [0.2, 0.06, 0.15, 0.08, 0.18, 0.05, 0.1];
  const fixture = new SimulationFixture(air);
  fixture.room([0, 0, 0], [9, 7, 8], { ...material(0.5, 1), absorptionOctaves });
  fixture.listener = [3, 2, 3];
  const traced = new Traced(fixture, fixture.settled([6, 4, 5]));
  const [volume, area] = [9 * 7 * 8, 2 * (63 + 56 + 72)];
  for (const [octave, absorption] of absorptionOctaves.entries()) {
    const lost = -area * Math.log(1 - absorption) + 4 * air.airOctavesPerMetre[octave] * volume;
    const seconds = (24 * Math.LN10 * volume) / (343 * lost);
    expect(Math.abs(traced.decay(octave) / seconds - 1), `octave ${octave}`).toBeLessThan(0.05);
  }
});

const ROUGH = material(0, 1);

/** A rough face across x, as high as a third of its distance and twice as wide as that distance. */
function addCliff(fixture: SimulationFixture, x: number): void {
  const metres = Math.abs(x);
  fixture.box([x > 0 ? x : x - 10, 0, -metres], [x > 0 ? x + 10 : x, metres / 3, metres], ROUGH);
}

/** What it sends back to the foot of its normal between two times, by Lambert's law. */
function cliffEnergy(metres: number, from: number, to: number): number {
  const step = metres / 300;
  let energy = 0;
  for (let y = step / 2; y < metres / 3; y += step) {
    for (let z = step / 2 - metres; z < metres; z += step) {
      const away = Math.hypot(metres, y, z);
      if (away >= (from * 343) / 2 && away < (to * 343) / 2) energy += (step * metres) ** 2 / (Math.PI * away ** 6);
    }
  }
  return energy;
}

describe.for([300, 1100])("a rough cliff at %i m", (metres) => {
  const first = (2 * metres) / 343;

  // Ground that mirrors gives the source and the listener an image each.
  test.for([
    ["dead", 1, 1],
    ["mirroring", 0, 4],
  ] as const)(
    "over %s ground answers after silence, from its side, as Lambert's law says",
    ([, absorption, images]) => {
      const fixture = new SimulationFixture();
      fixture.box([-3000, -1, -3000], [3000, 0, 3000], material(absorption, 0));
      addCliff(fixture, metres);
      fixture.listener = [0, 1.6, 0];
      const traced = new Traced(fixture, fixture.settled([0, 1.5, 1]));
      const whole = images * cliffEnergy(metres, 0, Infinity);
      expect(Math.abs(energyDb(traced.energy() / whole))).toBeLessThan(0.7);
      expect(traced.energy(0, 0.96 * first)).toBeLessThan(1e-3 * whole);
      for (const [from, to] of [
        [0, 1.1 * first],
        [1.1 * first, 1.25 * first],
        [1.25 * first, Infinity],
      ])
        expect(Math.abs(energyDb(traced.energy(from, to) / (images * cliffEnergy(metres, from, to))))).toBeLessThan(
          1.5,
        );
      expect(degreesBetween(traced.direction(0, Infinity), [1, 0, 0])).toBeLessThan(12);
    },
  );

  test("is as loud in every first shot at the low tier, though the ground scatters far more", () => {
    const fixture = new SimulationFixture({ quality: TIERS.low });
    fixture.box([-3000, -1, -3000], [3000, 0, 3000], material(0.9, 1));
    addCliff(fixture, metres);
    fixture.listener = [0, 1.6, 0];
    for (let shot = 0; shot < 8; shot++) {
      fixture.frontEnd.cutListener();
      const echo = new Traced(fixture, fixture.play([0, 1.5, 1])).energy(0.9 * first);
      expect(Math.abs(energyDb(echo / cliffEnergy(metres, 0, Infinity)))).toBeLessThan(1);
    }
  });
});

test("a canyon goes on answering for 6 s, alike from one shot to the next", () => {
  const fixture = new SimulationFixture();
  const rock = material(0.07, 0.6);
  fixture.box([-100, -1, -2000], [100, 0, 2000], rock);
  for (const x of [-100, 90]) fixture.box([x, 0, -2000], [x + 10, 200, 2000], rock);
  fixture.listener = [30, 1.6, 0];
  const shots = [0, 1, 2, 3].map(() => {
    fixture.frontEnd.cutListener();
    return new Traced(fixture, fixture.settled([20, 1.5, 5]));
  });
  for (let from = 0.5; from < 6.5; from++) {
    const levels = shots.map((traced) => energyDb(traced.energy(from, from + 1)));
    expect(Math.max(...levels) - Math.min(...levels), `from ${from} s: ${levels}`).toBeLessThan(2);
  }
});

test("a source with a cone excites the place that it points at, and follows a turn", () => {
  const fixture = new SimulationFixture();
  fixture.box([-3000, -1, -3000], [3000, 0, 3000], material(1));
  addCliff(fixture, 100);
  addCliff(fixture, -170);
  fixture.listener = [0, 1.6, 0];
  const source: Triple = [0, 1.5, 1];
  const cone = { halfAngleRadians: (70 * Math.PI) / 180, gain: [0.1, 0.1, 0.1] as Triple };
  const heard = fixture.settled(source, { cone }, [1, 0, 0]);
  const echoesDb = () => {
    const traced = new Traced(fixture, heard);
    return [
      energyDb(traced.energy(0.5, 0.9) / cliffEnergy(100, 0, Infinity)),
      energyDb(traced.energy(0.9, 1.5) / cliffEnergy(170, 0, Infinity)),
    ];
  };
  const expectEchoes = (expected: number[]) => {
    for (const [index, level] of echoesDb().entries()) expect(Math.abs(level - expected[index])).toBeLessThan(1.5);
  };
  expectEchoes([0, -20]);
  fixture.move(heard, source, [-1, 0, 0]);
  fixture.tick(3);
  expectEchoes([-20, 0]);
});

test("a hall's tail from a source in a small room off it decays as the hall does in a typical first shot", () => {
  const fixture = new SimulationFixture(airAbsorption(20, 50));
  fixture.room([0, 0, 0], [30, 10, 20], PRESETS.stone, ["x+"]);
  fixture.wallWithDoor([30, 0, 0], [30.2, 10, 20], [9.5, 10.5], 2, PRESETS.stone);
  fixture.room([30.4, 0, 8], [34.4, 2.7, 11.5], PRESETS.generic, ["x-"]);
  fixture.listener = [20, 1.6, 6];
  const hall = new Traced(fixture, fixture.settled([8, 2, 12])).decay();
  const errors = Array.from({ length: 8 }, () => {
    fixture.frontEnd.cutListener();
    return new Traced(fixture, fixture.play([33.5, 1.3, 8.8])).decay() / hall - 1;
  });
  // One ray can throw a single shot off. `npm run reverb-study` measures that.
  expect(errors.map(Math.abs).sort((a, b) => a - b)[errors.length / 2]).toBeLessThan(0.05);
});

test("a live closet off a dry hall keeps its own decay, though few rays find it and most die sooner", () => {
  const decayAt = (listener: Triple, source: Triple) => {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [20, 6, 14], material(0.5, 0.5), ["x+"]);
    fixture.wallWithDoor([20, 0, 0], [20.2, 6, 14], [6.5, 7.3], 2, material(0.02, 0.5));
    fixture.room([20.4, 0, 4], [26, 4, 10], material(0.02, 0.5), ["x-"]);
    fixture.listener = listener;
    return new Traced(fixture, fixture.settled(source)).decay();
  };
  // Sound takes the same paths both ways, and from the closet's side rays are plenty.
  expect(Math.abs(decayAt([12, 1.6, 5], [24, 1.5, 5]) / decayAt([24, 1.5, 5], [12, 1.6, 5]) - 1)).toBeLessThan(0.08);
});
