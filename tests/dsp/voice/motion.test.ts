import { describe, expect, test } from "vitest";
import { peakAmplitude } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { at, native, packTable, RATES_HZ, Rig, type Triple, ticking } from "../fixture.ts";
import { artefactsDb, between, cents, energyDb, pitchTrack } from "../measure.ts";
import { passing } from "../passing.ts";

describe.each(RATES_HZ)("a 1 kHz tone passing at 30 m/s, at %i Hz, its tables up to 40 ms late", (rateHz) => {
  const rig = new Rig({ rateHz });
  const tapAt = passing(30, 5, 3);
  const tableAt = (seconds: number) => ({ taps: [tapAt(seconds)] });
  const random = seededRandom(rateHz);
  const voice = rig.play(rig.tone(1000, 7), tableAt(0));
  const heard = between(
    rig.render(
      6,
      ticking(voice, tableAt, () => 0.04 * random()),
    ),
    0.4,
    6,
  );
  const track = pitchTrack(heard);

  test("has the pitch of theory beyond 30 m", () => {
    const errors = track.flatMap(({ seconds, hz }) => {
      const { metres, delayRate } = tapAt(seconds + 0.4 - rig.latencyFrames / rateHz);
      return metres > 30 ? [Math.abs(cents(hz, 1000 * (1 - delayRate)))] : [];
    });
    expect(errors.length).toBeGreaterThan(500);
    expectWithin(Math.max(...errors), 0, 5, "cents");
  });

  test("falls with no steps", () => {
    // At its steepest, theory falls by v²/(c·distance) a second: 4.5 cents in five cycles. A tick's step would be 45.
    const falls = track.slice(1).map(({ hz }, i) => cents(track[i].hz, hz));
    expectWithin(Math.max(...falls), 4.5, 4.5, "cents");
    expect(Math.min(...falls)).toBeGreaterThan(-1);
    expect(artefactsDb(heard, 1000, 300)).toBeLessThan(-60);
  });
});

/** One second of a tone whose delay changes at a steady rate. */
function hearGliding(hz: number, delayRate: number, gain: Triple = [1, 1, 1]) {
  const rig = new Rig();
  const tableAt = (seconds: number) => ({
    taps: [seconds < 3 ? { delaySeconds: 3, gain } : { delaySeconds: 3 + delayRate * (seconds - 3), delayRate, gain }],
  });
  const voice = rig.play(rig.tone(hz, 6), tableAt(0), { maxDelaySeconds: 5 });
  return between(rig.render(4.8, ticking(voice, tableAt)), 3.8, 4.8);
}

test.each([0.001, -0.016, 0.05, -0.14, 0.3, -0.6])(
  "a delay gliding at %f keeps a tone clean, and the treble",
  (rate) => {
    expect(artefactsDb(hearGliding(1000, rate), 1000 * (1 - rate), 100)).toBeLessThan(-70);
    const treble = hearGliding(14000, rate);
    expectWithin(energyDb(...treble.channels), energyToDb(treble.rateHz / 2), 0.2);
  },
);

test.each([0.001, -0.03, 0.05, 0.3, -0.6])("a delay gliding at %f keeps the bass behind a wall clean", (rate) => {
  const bass = hearGliding(100, rate, [1, 0.1, 0.01]);
  expect(artefactsDb(bass, 100 * (1 - rate), 100)).toBeLessThan(-70);
  expectWithin(energyDb(...bass.channels), energyToDb(bass.rateHz / 2), 0.3);
  expect(artefactsDb(hearGliding(6100, rate, [1, 0.1, 0.1]), 6100 * (1 - rate), 100)).toBeLessThan(-50);
});

test.each([
  [0.9, 500],
  [-1.5, 2000],
])("pitch is clamped at an octave: a rate of %f gives %i Hz", (rate, hz) => {
  const pitches = pitchTrack(hearGliding(1000, rate)).map((point) => point.hz);
  expectWithin(cents(pitches.toSorted((a, b) => a - b)[pitches.length >> 1], hz), 0, 5);
});

test("a teleport under one key does not chirp", () => {
  const rig = new Rig();
  const voice = rig.play(rig.tone(1000, 3), { taps: [{ delaySeconds: 0.01 }] });
  const heard = rig.render(
    2,
    at(1, () => native.publishTable(voice, packTable({ taps: [{ delaySeconds: 0.2 }] }))),
  );
  for (const { hz } of pitchTrack(between(heard, 0.5, 2))) expect(Math.abs(cents(hz, 1000))).toBeLessThan(1);
});

test("a gain that falls as the ceiling rises does not bulge", () => {
  const rig = new Rig();
  const voice = rig.play(rig.tone(1000, 2), { volumeCeiling: 0.05, taps: [{ gain: 20 }] });
  const heard = rig.render(
    1,
    at(0.5, () => native.publishTable(voice, packTable({ volumeCeiling: 1, taps: [{}] }))),
  );
  expectWithin(peakAmplitude(between(heard, 0.2, 1)), Math.SQRT1_2, 0.005);
});

test("a source that waits long for its turns keeps its pitch between them", () => {
  const rig = new Rig();
  rig.play(rig.tone(1000, 3), { coastSeconds: 1.6, taps: [{ delaySeconds: 0.01, delayRate: 0.05 }] });
  const heard = rig.render(3);
  for (const { hz } of pitchTrack(between(heard, 0.1, 1.5))) expect(Math.abs(cents(hz, 950))).toBeLessThan(1);
  for (const { hz } of pitchTrack(between(heard, 2.4, 3))) expect(Math.abs(cents(hz, 1000))).toBeLessThan(1);
});

test("a reflection that closes in on the direct sound does not pass it while they coast", () => {
  const rig = new Rig();
  const taps = [{ delaySeconds: 0.01 }, { delaySeconds: 0.011, delayRate: -0.002 }];
  const clicks = new Float32Array(2 * rig.rateHz);
  clicks[1.6 * rig.rateHz] = 1;
  rig.play(clicks, { coastSeconds: 2, taps: [taps[0], { ...taps[1], gain: 0.5 }] });
  const [samples] = rig.render(2).channels;
  const direct = samples.indexOf(Math.max(...samples.subarray(1.6 * rig.rateHz)));
  const peakIn = (from: number, to: number) => Math.max(...samples.subarray(direct + from, direct + to));
  // At its first rate it would be 2.2 ms ahead by now.
  expect(peakIn(-200, -2)).toBeLessThan(0.1);
  expect(peakIn(2, 12)).toBeGreaterThan(0.25);
});

test("without news a delay coasts, and then stands still", () => {
  const rig = new Rig();
  rig.play(rig.tone(1000, 3), { taps: [{ delaySeconds: 0.01, delayRate: 0.05 }] });
  const heard = rig.render(2);
  for (const { hz } of pitchTrack(between(heard, 0.1, 0.35))) expect(Math.abs(cents(hz, 950))).toBeLessThan(1);
  for (const { hz } of pitchTrack(between(heard, 1, 2))) expect(Math.abs(cents(hz, 1000))).toBeLessThan(1);
});
