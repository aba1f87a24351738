import { describe, expect, test } from "vitest";
import { bandEnergies, ENGINE_BANDS } from "../../../analysis/metrics/bands.ts";
import { DecayRanges, decaySeconds, schroederCurve } from "../../../analysis/metrics/decay.ts";
import { type Audio, frameEnergy, peakAmplitude } from "../../../analysis/signal/audio.ts";
import { spectrumOf } from "../../../analysis/signal/fft.ts";
import { energyToDb, mean, sum } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { type LateSpec, LEFT, perBand, RATES_HZ, RIGHT, Rig, type RigOptions, type Triple } from "../fixture.ts";
import { bandLevelsDb, between, energyDb } from "../measure.ts";

const ONSET_SECONDS = 0.03;

function reverb(decay: number | Triple, energy: number | Triple = 1): LateSpec {
  return { onsetSeconds: ONSET_SECONDS, slopes: [{ energy, decaySeconds: decay }] };
}

function shootReverb(late: LateSpec, options: RigOptions = {}): Audio & { onsetSeconds: number } {
  const rig = new Rig(options);
  const longest = Math.max(...late.slopes.flatMap((slope) => perBand(slope.decaySeconds)));
  const response = rig.shoot({ late }, 0.2 + 1.1 * longest);
  return { ...response, onsetSeconds: ONSET_SECONDS + rig.latencyFrames / rig.rateHz };
}

describe.each(RATES_HZ)("one shot's reverb at %i Hz", (rateHz) => {
  const decays: (number | Triple)[] = [0.3, 0.5, 0.9, 1.4, 2.5, 4.4, 12, [3, 1, 0.5], [0.6, 1.2, 0.4], [5, 4.4, 1.5]];

  test.each(decays.map((decay) => [decay]))("has the table's level, and a T30 of %j s", (decay) => {
    const energy: Triple = [0.5, 0.4, 0.2];
    const response = shootReverb(reverb(decay, energy), { rateHz });
    bandLevelsDb(response).forEach((db, band) => {
      expectWithin(db, energyToDb(energy[band]), band === 0 ? 0.6 : 0.3, `dB in band ${band}`);
    });
    bandEnergies(response, ENGINE_BANDS).forEach((energies, band) => {
      const t30 = decaySeconds(schroederCurve(energies, 1 / rateHz), DecayRanges.t30) ?? 0;
      expectWithin((100 * t30) / perBand(decay)[band], 100, band === 0 ? 4 : 1.5, `% in band ${band}`);
    });
  });
});

test.each([0.1, 0.9, 6])("a reverb of %f s begins at its onset and is exponential from there", (decay) => {
  const response = shootReverb(reverb(decay));
  const { onsetSeconds } = response;
  expect(energyDb(...between(response, 0, onsetSeconds - 0.0005).channels)).toBeLessThan(-80);
  const energyLeft = (seconds: number) => 10 ** ((-6 * seconds) / decay);
  for (let from = 0, to = 0.01; to < decay / 2; from = to, to *= 2) {
    const heard = energyDb(...between(response, onsetSeconds + from, onsetSeconds + to).channels);
    expectWithin(heard, energyToDb(energyLeft(from) - energyLeft(to)), 1, `until ${to} s`);
  }
});

test("a reverb is dense at once, and soon as dense as Gaussian noise", () => {
  const response = shootReverb(reverb(4));
  const density = (seconds: number) => {
    const from = response.onsetSeconds + seconds;
    const [samples] = between(response, from, from + 0.02).channels;
    const deviation = Math.sqrt(mean(frameEnergy([samples])));
    return samples.filter((sample) => Math.abs(sample) > deviation).length / 0.02;
  };
  expect(density(0)).toBeGreaterThan(3000);
  // 31.7 % of Gaussian noise lies beyond one standard deviation.
  expectWithin(density(0.15) / response.rateHz / 0.317, 1, 0.15);
});

test("a reverb is uncoloured, and as rough in frequency as a real room", () => {
  const { rateHz, channels } = shootReverb(reverb(2));
  const { size, bins } = spectrumOf(channels[0], 0);
  const powers = (fromHz: number, toHz: number) => {
    const [from, to] = [fromHz, toHz].map((hz) => Math.round((hz * size) / rateHz));
    return Array.from(
      { length: to - from },
      (_, i) => 2 * Math.hypot(bins[2 * (from + i)], bins[2 * (from + i) + 1]) ** 2,
    );
  };
  for (let hz = 63; hz < 10000; hz *= 2) expectWithin(energyToDb(mean(powers(hz, 2 * hz))), 0, 1.5, `from ${hz} Hz`);
  // Schroeder: where modes overlap, the level of any room's response has a standard deviation of 5.57 dB.
  const levels = powers(60, 16000).map(energyToDb);
  const middle = mean(levels);
  expectWithin(Math.sqrt(mean(levels.map((level) => (level - middle) ** 2))), 5.57, 0.7);
});

test.each([
  [0.4, 3, 0.05],
  [0.15, 5, 0.3],
  [1, 2, 1],
])("slopes of %f s and %f s add up", (fast, slow, slowEnergy) => {
  const slopes = [
    { energy: 1, decaySeconds: fast },
    { energy: slowEnergy, decaySeconds: slow },
  ];
  const response = shootReverb({ onsetSeconds: ONSET_SECONDS, slopes });
  const energy = frameEnergy(response.channels);
  for (let seconds = 0.01; seconds < slow / 2; seconds *= 1.5) {
    const left = sum(slopes.map((slope) => slope.energy * 10 ** ((-6 * seconds) / slope.decaySeconds)));
    const heard = sum(energy, Math.round((response.onsetSeconds + seconds) * response.rateHz));
    expectWithin(energyToDb(heard), energyToDb(left), 0.6, `after ${seconds} s`);
  }
});

test("a decay beyond the bank keeps its energy", () => {
  expectWithin(energyDb(...new Rig().shoot({ late: reverb(0.001) }, 0.3).channels), 0, 0.6);
  expectWithin(energyDb(...new Rig().shoot({ late: reverb(100) }, 10).channels), 0, 0.3);
});

test("a diffuse reverb is as loud on speakers and headphones, and differs between the ears", () => {
  for (const mode of ["speakers", "headphones"] as const) {
    const response = shootReverb(reverb(1.5), { mode });
    const [left, right] = response.channels;
    expectWithin(bandLevelsDb(response)[1], 0, 0.6, mode);
    expectWithin(energyDb(left), energyDb(right), 0.5, mode);
    const correlation = sum(left.map((sample, i) => sample * right[i])) / sum(frameEnergy([left]));
    expect(Math.abs(correlation)).toBeLessThan(mode === "speakers" ? 0.75 : 0.4);
  }
});

test("a directional reverb rings from its direction, and keeps its level", () => {
  const from = (direction: Triple, directionalShare: number, mode: "speakers" | "omni") =>
    shootReverb({ ...reverb(1), direction, directionalShare }, { mode }).channels;
  const [left, right] = from(RIGHT, 1, "speakers");
  expect(energyDb(left) - energyDb(right)).toBeLessThan(-40);
  expectWithin(energyDb(right), 0, 0.3);
  // The difference of the speakers' energies is the intensity, which is in proportion to the share.
  const [near, far] = from(LEFT, 0.5, "speakers").map((channel) => sum(frameEnergy([channel])));
  expectWithin((near - far) / (near + far), 0.5, 0.1);
  expect(from(LEFT, 1, "omni")).toEqual(from(LEFT, 0, "omni"));
});

test("reverbs of different decay ring from their own directions at once", () => {
  const rig = new Rig({ mode: "speakers" });
  rig.play(Float32Array.of(1), { late: { ...reverb(0.3), direction: LEFT, directionalShare: 1 } });
  const response = rig.shoot({ late: { ...reverb(3), direction: RIGHT, directionalShare: 1 } }, 3);
  const [left, right] = between(response, 0.5, 3).channels;
  expect(energyDb(left) - energyDb(right)).toBeLessThan(-40);
  expectWithin(energyDb(response.channels[0]), 0, 0.5);
});

test("a reverb ends in exact silence, and the next is the same as the first", () => {
  const rig = new Rig();
  const [first, second] = [0, 1].map(() => rig.shoot({ late: reverb(0.5) }, 2));
  expect(peakAmplitude(between(first, 1.8, 2))).toBe(0);
  expect(
    peakAmplitude({ ...first, channels: [first.channels[0].map((x, i) => x - second.channels[0][i])] }),
  ).toBeLessThan(1e-6);
});
