import { expect, test } from "vitest";
import { DEFAULT_TRAITS } from "../../../ts/acoustics/conditions.ts";
import { sentGainOf } from "../../../ts/acoustics/reverb/tail-limit.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import {
  degreesBetween,
  energyDb,
  type HeardSource,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const SHOT: Triple = [8, 1.5, 4];

/** A hall, and a closet off it with a door that is out of the way. */
function closet(tier: keyof typeof TIERS) {
  const fixture = new SimulationFixture({ quality: TIERS[tier] });
  fixture.tickSeconds = 1 / TIERS[tier].tickHz;
  fixture.room([0, 0, 0], [20, 8, 16], PRESETS.stone, ["x+"]);
  fixture.wallWithDoor([20, 0, 0], [20.2, 8, 16], [9, 11], 2.2, PRESETS.stone);
  fixture.room([20.4, 0, 8.5], [23.4, 2.6, 11.5], PRESETS.carpet, ["x-"]);
  const transform = turnedAboutY(0, [0, 30, 0]);
  const door = fixture.box([20, 0, 8.9], [20.2, 2.3, 11.1], PRESETS.concrete, { movingRadiusMetres: 2, transform });
  fixture.listener = [22, 1.5, 10];
  return { fixture, shut: () => fixture.geometry.move(door, turnedAboutY(0, [0, 0, 0])) };
}

function endedShot(fixture: SimulationFixture, place = SHOT) {
  const heard = fixture.play(place);
  fixture.tick(4);
  fixture.frontEnd.keepTail(heard.id);
  return heard;
}

test.for(["high", "low"] as const)("at the %s tier, the tail of a sound that has ended follows a door", (tier) => {
  const { fixture, shut } = closet(tier);
  const heard = endedShot(fixture);
  const open = heard.envelopeEnergy(1);
  shut();
  fixture.tick(2);
  expect(heard.taps).toEqual([]);
  expect(energyDb(heard.envelopeEnergy(1) / open)).toBeLessThan(-30);
  fixture.tick(TIERS[tier].tickHz);
  const later = heard.envelopeEnergy(0, 0.3);
  expect(Math.abs(energyDb(later / fixture.settled(SHOT).envelopeEnergy(0, 0.3)))).toBeLessThan(3);
});

test("at the low tier, a tail is within 3 dB of its level behind a heavy door 0.2 s after that shuts", () => {
  const errorsDb = [0, 1, 2, 3, 4, 5].flatMap((waitedTicks) => {
    const { fixture, shut } = closet("low");
    fixture.tick(1 + waitedTicks);
    const heard = endedShot(fixture);
    shut();
    fixture.tick(2);
    const soon = [0, 1].map((band) => heard.envelopeEnergy(band, 0.5));
    const settled = fixture.settled(SHOT);
    return soon.map((energy, band) => energyDb(energy / settled.envelopeEnergy(band, 0.5)));
  });
  expect(Math.max(...errorsDb.map(Math.abs))).toBeLessThan(3);
});

test("a tail comes from the door that the listener has left by, and is gone far away", () => {
  const { fixture } = closet("high");
  fixture.listener = [17, 1.5, 10];
  const heard = endedShot(fixture);
  expect(Math.hypot(...heard.lateDirection(0.3))).toBeLessThan(0.25);
  for (let step = 1; step <= 20; step++) {
    fixture.listener = [17 + step / 4, 1.5, 10];
    fixture.tick();
  }
  expect(degreesBetween(heard.lateDirection(0.3), [-1, 0, 0])).toBeLessThan(20);
  const inCloset = heard.envelopeEnergy(1);
  fixture.listener = [500, 1.5, 10];
  fixture.tick(2);
  expect(heard.envelopeEnergy(1)).toBeLessThan(1e-6 * inCloset);
});

test("among many tails, each has its turn, and none costs a solve of its taps", () => {
  const { fixture, shut } = closet("high");
  const shots = Array.from({ length: 20 }, (_, index) => endedShot(fixture, [4 + index / 2, 1.5, 4]));
  const open = shots.map((heard) => heard.envelopeEnergy(1));
  shut();
  expect(fixture.tick(16)).toBe(0);
  for (const [index, heard] of shots.entries())
    expect(energyDb(heard.envelopeEnergy(1) / open[index])).toBeLessThan(-30);
});

test("decay_scale stretches the envelope, and keeps the level at which it starts", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [12, 5, 9], PRESETS.generic);
  fixture.listener = [3, 1.5, 3];
  const [plain, short, long] = [1, 0.5, 3].map((decayScale) =>
    fixture.settled([8, 1.5, 5], { overrides: { ...DEFAULT_TRAITS.overrides, decayScale } }),
  );
  for (const [heard, scale] of [
    [short, 0.5],
    [long, 3],
  ] as const) {
    expect(Math.abs(heard.decay(1) / plain.decay(1) / scale - 1)).toBeLessThan(0.05);
    expect(heard.envelopeEnergy(1) / plain.envelopeEnergy(1)).toBeCloseTo(scale, 1);
  }
});

test.for(["plays", "has ended"])("a hard room that appears round a sound that %s does not blast its past", (state) => {
  const fixture = new SimulationFixture();
  fixture.box([-50, -1, -50], [50, 0, 50], PRESETS.concrete);
  fixture.listener = [0, 1.5, 0];
  const traits = { falloff: DEFAULT_TRAITS.falloff };
  const heard = fixture.settled([4, 1.5, 0], traits);
  const pastGain = sentGainOf(heard.table);
  if (state !== "plays") fixture.frontEnd.keepTail(heard.id);
  fixture.room([-1, 0, -2], [5, 3, 2], PRESETS.concrete, ["y-"]);
  const overCapDb = (source: HeardSource) =>
    energyDb((pastGain / traits.falloff.loudest) ** 2 * source.envelopeEnergy(1));
  fixture.tick();
  expect(overCapDb(heard)).toBeLessThan(2);
  const indoors = fixture.settled([4, 1.5, 0], traits);
  expect(overCapDb(indoors)).toBeGreaterThan(10);
  if (state === "plays") expect(Math.abs(energyDb(heard.lateEnergy(1) / indoors.lateEnergy(1)))).toBeLessThan(0.5);
  else expect(overCapDb(heard)).toBeLessThan(2);
});

test("a source's jump gives its reverb a new place and forgets the old, and the listener's jump ends that place", () => {
  const { fixture } = closet("high");
  const heard = fixture.settled(SHOT);
  const placeNow = () => heard.table[TapTable.reverbPlace];
  expect(placeNow()).toBe(0);
  fixture.move(heard, [23, 1.5, 11]);
  fixture.tick();
  expect(placeNow()).toBe(1);
  const level = heard.envelopeEnergy(1);
  expect(Math.abs(energyDb(level / fixture.settled([23, 1.5, 11]).envelopeEnergy(1)))).toBeLessThan(1);
  expect(placeNow()).toBe(1);
  fixture.listener = [3, 1.5, 3];
  fixture.tick();
  expect(placeNow()).toBe(0);
});
