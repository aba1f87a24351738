import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { peakAmplitude } from "../../analysis/signal/audio.ts";
import { spectrumOf } from "../../analysis/signal/fft.ts";
import { energyToDb, indexOfMax, mean, sum } from "../../analysis/signal/series.ts";
import { root } from "../../support/paths.ts";
import { SOUNDS } from "../../tools/demo/catalogue.ts";
import { levelled, loudestEnergy, PEAK_CEILING, synthesised } from "../../tools/demo/master.ts";
import { strike } from "../../tools/demo/synth/resonators.ts";
import { RATE_HZ } from "../../tools/demo/synth/samples.ts";
import { notesOf } from "../../tools/demo/synth/score.ts";

function powerSpectrum(samples: Float32Array) {
  const { bins, size } = spectrumOf(samples, 0);
  const power = Float64Array.from({ length: size / 2 }, (_, k) => bins[2 * k] ** 2 + bins[2 * k + 1] ** 2);
  return { power, binHz: RATE_HZ / size };
}

/** The sharpest bend across the seam, over the sharpest in the 20 ms either side of it. */
function seamSharpness(loop: Float32Array): number {
  const at = (i: number) => loop.at(i) ?? 0;
  const bend = (i: number) => Math.abs(at(i - 1) - 2 * at(i) + at(i + 1));
  const around = Array.from({ length: 960 }, (_, i) => Math.max(bend(i + 1), bend(-i - 2)));
  return Math.max(bend(-1), bend(0)) / Math.max(...around, 2 ** -15);
}

describe("each sound", () => {
  test.each(SOUNDS)("$name is at its level, band-limited, and free of offset and clicks", (sound) => {
    const audio = levelled(synthesised(sound), sound.levelDb);
    const [samples] = audio.channels;
    expect(peakAmplitude(audio)).toBeLessThan(PEAK_CEILING + 1e-6);
    expect(energyToDb(loudestEnergy(audio))).toBeLessThan(sound.levelDb + 0.01);
    expect(energyToDb(loudestEnergy(audio))).toBeGreaterThan(sound.levelDb - 6);
    expect(Math.abs(mean(samples))).toBeLessThan(1e-4);
    const { power, binHz } = powerSpectrum(samples.subarray(0, 2 ** 17));
    expect(energyToDb(sum(power, Math.round(21000 / binHz)) / sum(power))).toBeLessThan(-45);
    if (sound.loops) expect(seamSharpness(samples)).toBeLessThanOrEqual(1);
    else expect([samples[0], samples[samples.length - 1]].map(Math.abs)).toEqual([0, 0]);
  });
});

const named = (name: string) => synthesised(SOUNDS.filter((sound) => sound.name === name)[0]).channels[0];

test("a loop that is cut a millisecond short has a seam", () => {
  expect(seamSharpness(named("crystal_mid").subarray(48))).toBeGreaterThan(5);
});

test("a sound is the same every time, and its versions differ", () => {
  expect(named("shot_1")).toEqual(named("shot_1"));
  expect(named("shot_1")).not.toEqual(named("shot_2"));
});

test("a mode rings at its pitch, and falls 60 dB in its ring time", () => {
  const samples = strike([[1000, 1, 0.5]], 0);
  const { power, binHz } = powerSpectrum(samples);
  expect(Math.abs(indexOfMax(power) * binHz - 1000)).toBeLessThan(binHz);
  expect(samples[RATE_HZ / 2 + 12]).toBeCloseTo(0.001, 4);
});

test("a score gives pitches and times, and refuses a short bar", () => {
  expect(notesOf("A4:2 - A3+Bb3 | C4:4")).toEqual([
    { hz: 440, beat: 0, beats: 2 },
    { hz: 220, beat: 3, beats: 1 },
    { hz: expect.closeTo(233.08, 2), beat: 3, beats: 1 },
    { hz: expect.closeTo(261.63, 2), beat: 4, beats: 4 },
  ]);
  expect(() => notesOf("A4:3 | A4:4")).toThrow("has not four beats");
});

test("the bank names every version that is made, and no other", () => {
  const inBank = readFileSync(join(root, "project/sounds/bank.json"), "utf8").match(/(?<=built\/)\w+/g) ?? [];
  const made = SOUNDS.map(({ name }) => name).filter((name) => /_\d+$/.test(name));
  expect(new Set(inBank)).toEqual(new Set(made));
});
