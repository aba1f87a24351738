import { expect, test } from "vitest";
import { NO_OVERRIDES } from "../../../ts/acoustics/conditions.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PackedPair, TapTable } from "../../../ts/shared/layouts.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import {
  db,
  energyDb,
  type HeardSource,
  kernels,
  material,
  SimulationFixture,
  simulationOn,
  TICK_SECONDS,
  type Triple,
} from "../fixture.ts";

const cents = (ratio: number) => 1200 * Math.log2(ratio);

/** Returns the direct tap of each tick. */
function drive(fixture: SimulationFixture, heard: HeardSource, ticks: number, step: (seconds: number) => void) {
  return Array.from({ length: ticks }, () => {
    step(fixture.seconds + TICK_SECONDS);
    fixture.tick();
    return { ...heard.direct[0], seconds: fixture.seconds };
  });
}

test("a passing source is heard from where it was, at Doppler's pitch, under one key", () => {
  const fixture = new SimulationFixture();
  const along = (seconds: number) => -90 + 30 * seconds;
  const heard = fixture.play([along(0), 0, 5]);
  const taps = drive(fixture, heard, 120, (seconds) => fixture.move(heard, [along(seconds), 0, 5]));
  expect(new Set(taps.map((tap) => tap.key)).size).toBe(1);
  for (const { seconds, delay, rate } of taps) {
    const x = along(seconds - delay);
    expect(delay * 343).toBeCloseTo(Math.hypot(x, 5), 5);
    expect(Math.abs(cents((1 - rate) * (1 + (30 * x) / Math.hypot(x, 5) / 343)))).toBeLessThan(0.01);
  }
});

test("moving together shifts nothing, and the reflection off a wall ahead is shifted both ways", () => {
  const fixture = new SimulationFixture();
  fixture.box([200, -50, -50], [201, 50, 50], material(0));
  const heard = fixture.play([0, 0, 3]);
  const taps = drive(fixture, heard, 60, (seconds) => {
    fixture.listener = [30 * seconds, 0, 0];
    fixture.move(heard, [30 * seconds, 0, 3]);
  });
  for (const { rate } of taps.slice(5)) expect(Math.abs(cents(1 - rate))).toBeLessThan(0.01);
  expect(Math.abs(cents((1 - heard.reflections[0].rate) / (373 / 313)))).toBeLessThan(0.1);
});

test("a source moved in physics steps has a steady pitch at any frame rate", () => {
  const fixture = new SimulationFixture();
  const heard = fixture.play([40, 0, 0]);
  let frame = 0;
  const taps = drive(fixture, heard, 60, (seconds) => {
    fixture.sincePhysicsSeconds = ((++frame * 0.37) % 1) / 60;
    fixture.move(heard, [40 + 30 * (seconds - fixture.sincePhysicsSeconds), 0, 0]);
  });
  for (const { rate } of taps.slice(20)) expect(Math.abs(cents((1 - rate) * (373 / 343)))).toBeLessThan(0.1);
});

test.for([0, 0.5, 2])("a Doppler strength of %f scales the shift", (dopplerStrength) => {
  const fixture = new SimulationFixture();
  const heard = fixture.play([20, 0, 0], { overrides: { ...NO_OVERRIDES, dopplerStrength } });
  const taps = drive(fixture, heard, 30, (seconds) => fixture.move(heard, [20 + 30 * seconds, 0, 0]));
  const [before, last] = taps.slice(-2);
  expect(last.key).toBe(taps[0].key);
  expect(last.rate).toBeCloseTo((dopplerStrength * 30) / 373, 6);
  expect((last.delay - before.delay) / TICK_SECONDS).toBeCloseTo(last.rate, 6);
});

test("without travel time sound is instant, reflections keep their lag, and pitch carries the Doppler effect", () => {
  const fixture = new SimulationFixture({ travelTime: false });
  fixture.box([-500, -16, -500], [500, -15, 500], material(0));
  const heard = fixture.settled([40, 0, 0]);
  expect(heard.direct[0].delay).toBe(0);
  expect(heard.reflections[0].delay * 343).toBeCloseTo(10, 5);
  const start = fixture.seconds;
  drive(fixture, heard, 20, (seconds) => fixture.move(heard, [40 + 8 * (seconds - start), 0, 0]));
  expect(heard.direct[0]).toMatchObject({ delay: 0, rate: 0 });
  expect(heard.pitch).toBeCloseTo(343 / 351, 6);
});

test("the speed of sound sets delays, and the shift stops at an octave", () => {
  const fixture = new SimulationFixture({ speedOfSound: 100 });
  const heard = fixture.play([300, 0, 0]);
  expect(heard.direct[0].delay).toBeCloseTo(3, 9);
  const taps = drive(fixture, heard, 12, (seconds) => {
    fixture.listener = [150 * seconds, 0, 0];
  });
  expect(taps.at(-1)?.rate).toBe(-1);
});

test.for(["source", "listener", "cut"])("a teleport of the %s gives every path a new key and glides none", (who) => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [20, 4, 10], PRESETS.generic);
  fixture.listener = [2, 1.5, 5];
  const heard = fixture.settled([5, 1.5, 5]);
  const keys = [...heard.taps.map((tap) => tap.key), heard.table[TapTable.reverbKey]];
  if (who === "source") fixture.move(heard, [17, 1.5, 3]);
  else fixture.listener = who === "cut" ? [2.3, 1.5, 5] : [17, 1.5, 3];
  if (who === "cut") fixture.frontEnd.cutListener();
  fixture.tick();
  expect(keys).not.toContain(heard.table[TapTable.reverbKey]);
  for (const tap of heard.taps) {
    expect(keys).not.toContain(tap.key);
    expect(Math.abs(tap.rate)).toBe(0);
  }
});

test("starting to run is no teleport at the lowest tier", () => {
  const fixture = new SimulationFixture({ quality: TIERS.low });
  fixture.tickSeconds = 1 / TIERS.low.tickHz;
  const [ahead, runner] = [fixture.settled([0, 0, -20]), fixture.settled([20, 0, 0])];
  const keys = [ahead, runner].map((heard) => heard.direct[0].key);
  for (let metres = 0.8; metres < 3; metres += 0.8) {
    fixture.listener = [0, 0, -metres];
    fixture.move(runner, [20 + metres, 0, 0]);
    fixture.tick();
    expect([ahead, runner].map((heard) => heard.direct[0].key)).toEqual(keys);
    expect(ahead.direct[0].rate).toBeCloseTo(-8 / 343, 6);
  }
});

test("a source whose solve has failed is tried again, and one that keeps failing holds up few ticks", () => {
  const fixture = new SimulationFixture();
  let failuresLeft = 1;
  fixture.simulation = simulationOn({
    ...kernels,
    measureOcclusion(world, packedPair, measured, isBeamWanted) {
      if (packedPair[PackedPair.source] < 0 && failuresLeft-- > 0) throw new Error("failed");
      kernels.measureOcclusion(world, packedPair, measured, isBeamWanted);
    },
  });
  const [failing, other] = [fixture.play([-5, 0, 0]), fixture.play([5, 0, 0])];
  expect(() => fixture.tick()).toThrow("failed");
  fixture.listener = [-3, 0, 0];
  fixture.tick(4);
  expect([failing, other].map((heard) => 1 / heard.direct[0].gain[1])).toEqual([expect.closeTo(2), expect.closeTo(8)]);

  failuresLeft = Infinity;
  let lostTicks = 0;
  for (let tick = 0; tick < 100; tick++) {
    fixture.listener = [-3, 0, 0.01 * tick];
    try {
      fixture.tick();
    } catch {
      lostTicks++;
    }
  }
  expect(lostTicks).toBe(3);
});

test("the wet level follows a fast source out of a hall", () => {
  const build = () => {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [30, 6, 10], PRESETS.concrete, ["x+"]);
    fixture.listener = [3, 1.6, 5];
    return fixture;
  };
  const fixture = build();
  const heard = fixture.settled([10, 1.5, 5]);
  for (let x = 11; x <= 50; x++) {
    fixture.move(heard, [x, 1.5, 5]);
    fixture.tick();
    if (x % 10 > 0) continue;
    const emittedAt = 3 + heard.direct[0].delay * 343;
    expect(
      Math.abs(energyDb(heard.reflectedEnergy(1) / build().play([emittedAt, 1.5, 5]).reflectedEnergy(1))),
    ).toBeLessThan(1.5);
  }
});

test("a cone filters each path by the way that it leaves, and the late reverb by its mean", () => {
  const fixture = new SimulationFixture();
  fixture.room([-6, -2, -3], [6, 2, 3], material(0.2, 0.2));
  const cone = { halfAngleRadians: Math.PI / 3, gain: [1, 0.5, 0.1] as Triple };
  const [plain, away] = [fixture.settled([3, 0, 0]), fixture.settled([3, 0, 0], { cone }, [1, 0, 0])];
  expect(away.directDb(2) - plain.directDb(2)).toBeCloseTo(-20, 3);
  const offFarWall = away.reflections.find((tap) => Math.abs(tap.delay * 343 - 9) < 1e-6);
  expect(db(offFarWall?.gain[2] ?? 0)).toBeCloseTo(db(0.8 / 9), 3);
  expect(Math.abs(energyDb(away.lateEnergy(2) / plain.lateEnergy(2)) - energyDb(0.25 + 0.75 * 0.01))).toBeLessThan(1);
});

test("overrides scale each part, and stretch the late reverb from the same start", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [6, 3, 4], material(0.1, 0.5));
  fixture.listener = [1, 1.5, 1];
  const plain = fixture.play([4, 1.5, 3]);
  const overridden = fixture.play([4, 1.5, 3], {
    overrides: { ...NO_OVERRIDES, directGain: 0.5, earlyGain: 2, lateGain: 0.1, decayScale: 2 },
  });
  fixture.tick(25);
  expect(overridden.direct[0].gain[1] / plain.direct[0].gain[1]).toBeCloseTo(0.5, 6);
  expect(overridden.reflections[0].gain[1] / plain.reflections[0].gain[1]).toBeCloseTo(2, 6);
  // The two envelopes have nodes of their own.
  expect(Math.abs(overridden.decay(1) / plain.decay(1) - 2)).toBeLessThan(0.02);
  expect(overridden.lateEnergy(1) / plain.lateEnergy(1)).toBeCloseTo(0.02, 6);
});

test("points in a wall, on a face, together or at NaN give finite tables, and leave another source alone", () => {
  const awkward: Triple[] = [
    [-0.1, 1, 1],
    [0, 1, 1],
    [0, 0, 0],
    [2, 1, 2],
    [Number.NaN, 0, 0],
    [1e30, 0, 0],
  ];
  for (const listener of awkward) {
    const tables = [true, false].map((hasCompany) => {
      const fixture = new SimulationFixture();
      fixture.room([0, 0, 0], [5, 3, 4], PRESETS.generic);
      fixture.listener = listener;
      const company = hasCompany ? awkward.map((point, i) => fixture.play(i < 4 ? point : [2, 1, 2])) : [];
      const other = fixture.play([4, 1.5, 3]);
      for (const [i, heard] of company.entries()) fixture.move(heard, awkward[i]);
      fixture.tick(2);
      for (const heard of [...company, other])
        expect([...heard.table].every(Number.isFinite), `${listener}: ${heard.id}`).toBe(true);
      return other.table;
    });
    expect(tables[0]).toEqual(tables[1]);
  }
});

test("a sound's way into the reverb stays put when the room changes, and the envelope follows the room", () => {
  const fixture = new SimulationFixture();
  fixture.room([-15, -15, -15], [15, 15, 15], PRESETS.generic);
  const heard = fixture.play([1, 0, 0]);
  const send = () => [heard.table[TapTable.reverbKey], heard.table[TapTable.reverbDelaySeconds]];
  const [firstSend, firstOnset] = [send(), heard.lateOnset];
  fixture.room([-2, -2, -2], [2, 2, 2], PRESETS.concrete);
  drive(fixture, heard, 6, () => {});
  expect(send()).toEqual(firstSend);
  expect(heard.lateOnset).toBeLessThan(firstOnset / 2);
});
