import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { analyze } from "../../../analysis/metrics/analyze.ts";
import { BAND_FIGURES } from "../../../analysis/metrics/band-figures.ts";
import { fractionalOctaves } from "../../../analysis/metrics/band-sets.ts";
import { bandEnergies, ENGINE_BANDS, impulseShare, OCTAVE_BANDS } from "../../../analysis/metrics/bands.ts";
import { analyzeRecording } from "../../../analysis/metrics/recording.ts";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { filterSpectrum, spectrumOf } from "../../../analysis/signal/fft.ts";
import { energyToDb, indexOfMax, mean, sum } from "../../../analysis/signal/series.ts";
import { readWav } from "../../../analysis/signal/wav.ts";
import { dataDir } from "../../../support/paths.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";
import { hasData, noisyDecay } from "../support.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const meanOf = (values: (number | null)[]) => mean(values.map((value) => value ?? Number.NaN));

describe("synthetic decays", () => {
  const bands = [...OCTAVE_BANDS, ...ENGINE_BANDS];
  const boundPercent = (centreHz: number) => (centreHz < 250 ? 4 : 2);
  // A narrow band holds few independent samples, so it needs many seeds; a low rate makes those cheap.
  const groups = [
    { rateHz: 1000, seedSeconds: 150, bands: bands.filter(({ highHz }) => highHz < 500) },
    { rateHz: 6000, seedSeconds: 20, bands: bands.filter(({ highHz }) => highHz > 500 && highHz < 3000) },
    { rateHz: 24000, seedSeconds: 5, bands: bands.filter(({ highHz }) => highHz > 3000) },
  ];

  test.for([0.3, 1, 2.5])("noise that decays in %f s reads within 2 %, doubled below 250 Hz", (seconds) => {
    for (const { rateHz, seedSeconds, bands } of groups) {
      const results = seeds(seedSeconds / seconds).map((seed) => analyze(noisyDecay(seconds, seed, { rateHz }), bands));
      for (const [i, { centreHz }] of bands.entries()) {
        const found = meanOf(results.map((result) => result.T30_s[i]));
        expectWithinPercent(found, seconds, boundPercent(centreHz), `${centreHz} Hz`);
      }
    }
  });

  test.for([0.3, 1, 2.5])("a tone that decays in %f s reads as well, in every figure", (seconds) => {
    for (const band of bands) {
      const rateHz = Math.ceil(2.5 * band.highHz);
      const tone = new Float32Array(Math.round(1.5 * seconds * rateHz)).map(
        (_, i) => Math.sin((2 * Math.PI * band.centreHz * i) / rateHz) * 10 ** ((-3 * i) / rateHz / seconds),
      );
      const result = analyze({ rateHz, channels: [tone] }, [band]);
      for (const figure of ["EDT_s", "T20_s", "T30_s", "late_decay_s"] as const) {
        expectWithinPercent(
          result[figure][0],
          seconds,
          boundPercent(band.centreHz),
          `${figure} at ${band.centreHz} Hz`,
        );
      }
    }
  });

  test("a decay of 0.1 s is read in the wide bands", () => {
    const results = seeds(30).map((seed) => analyze(noisyDecay(0.1, seed), ENGINE_BANDS));
    for (const band of [1, 2])
      expectWithinPercent(meanOf(results.map((result) => result.T30_s[band])), 0.1, 2, `band ${band}`);
  });

  test("clarity is that of an exponential", () => {
    const results = seeds(20).map((seed) => analyze(noisyDecay(1, seed, { rateHz: 6000 }), ENGINE_BANDS));
    for (const [figure, seconds] of [
      ["C50_dB", 0.05],
      ["C80_dB", 0.08],
    ] as const) {
      expectWithin(
        meanOf(results.map((result) => result[figure][1])),
        energyToDb(10 ** (6 * seconds) - 1),
        0.2,
        figure,
      );
    }
  });

  test("a direct sound 20 dB above its tail gives that ratio, and leaves the late decay alone", () => {
    const [tail] = noisyDecay(1, 1).channels;
    const samples = new Float32Array(1240 + tail.length);
    samples.set(tail, 1240);
    samples[1000] = Math.sqrt(100 * sum(tail.map((sample) => sample * sample)));
    const result = analyze({ rateHz: 24000, channels: [samples] }, ENGINE_BANDS);
    expect(result.onset_s).toBe(1000 / 24000);
    expectWithin(result.DRR_dB[2], 20, 0.5);
    expectWithinPercent(result.late_decay_s[2], 1, 2);
  });

  test("a floor 55 dB down does not lengthen T30", () => {
    const results = seeds(8).map((seed) => analyze(noisyDecay(1, seed, { floorDb: -55 }), ENGINE_BANDS));
    expectWithinPercent(meanOf(results.map((result) => result.T30_s[1])), 1, 2);
  });

  test("channels in opposite phase do not cancel", () => {
    const mono = noisyDecay(1, 1);
    const opposed = { ...mono, channels: [mono.channels[0], mono.channels[0].map((sample) => -sample)] };
    expectWithinPercent(analyze(opposed).T30_s[4], analyze(mono).T30_s[4] ?? 0, 0.01);
  });

  test("a band does not take the decay of a neighbour that rings four times as long", () => {
    const part = (seconds: number, keep: (hz: number) => boolean) =>
      filterSpectrum(spectrumOf(noisyDecay(seconds, 1).channels[0], 2 ** 17), 24000, (hz) => Number(keep(hz)));
    const [long, short] = [part(2, (hz) => hz < 2400), part(0.5, (hz) => hz >= 2400)];
    const samples = long.map((sample, i) => sample + short[i]).subarray(0, 72000);
    expectWithinPercent(analyze({ rateHz: 24000, channels: [samples] }, ENGINE_BANDS).T30_s[2], 0.5, 3);
  });
});

describe("what a file cannot tell is null", () => {
  test("T30 over a floor 38 dB down, while EDT is still read", () => {
    const result = analyze(noisyDecay(1, 1, { floorDb: -38 }), ENGINE_BANDS);
    expect(result.T30_s).toEqual([null, null, null]);
    expectWithinPercent(result.EDT_s[2], 1, 5);
  });

  test("an octave above the Nyquist frequency", () => {
    const { T30_s } = analyze(noisyDecay(1, 1, { rateHz: 16000 }));
    expect(T30_s.map((value) => value === null)).toEqual([false, false, false, false, false, false, true]);
  });

  const steadyNoise = noisyDecay(1, 1, { floorDb: 60 });
  const mono = (samples: Float32Array): Audio => ({ rateHz: 24000, channels: [samples] });
  test.for([
    ["silence", mono(new Float32Array(24000))],
    ["steady noise", steadyNoise],
    ["a bare click", mono(new Float32Array(24000).fill(1, 100, 101))],
    ["one sample", mono(Float32Array.of(1))],
  ] as const)("everything about %s", ([, audio]) => {
    const result = analyze(audio);
    const figures = BAND_FIGURES.filter((figure) => figure !== "range_dB");
    expect(figures.flatMap((figure) => result[figure]).filter((value) => value !== null)).toEqual([]);
  });
});

test("each of the three bands holds its share of a unit impulse", () => {
  const energies = bandEnergies({ rateHz: 48000, channels: [Float32Array.of(1)] }, ENGINE_BANDS);
  for (const [i, band] of ENGINE_BANDS.entries()) expectWithinPercent(sum(energies[i]), impulseShare(band, 48000), 0.1);
});

describe.skipIf(!hasData)("measured responses", () => {
  const names = ["seminar.wav", "sports-centre.wav", "living-room.wav"];
  test.for(names)("%s reads as pyrato reads it, from 250 to 4000 Hz", (name) => {
    const folder = join(dataDir, "impulse-responses");
    const { bands_hz, files } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
    const audio = readWav(join(folder, name));
    const bands = fractionalOctaves(1, 250, 4000);
    const { analysis } = analyzeRecording({ ...audio, channels: [audio.channels[0]] }, bands);
    expect(analysis.shots).toHaveLength(1);
    const worst = (["T20_s", "T30_s", "C50_dB", "C80_dB"] as const).map((key) => {
      const [unit, bound] = key.endsWith("_s") ? ["%", 5] : ["dB", 1];
      const errors = bands.map(({ centreHz }, band) => {
        const [found, expected] = [analysis[key][band] ?? Number.NaN, files[name][key][bands_hz.indexOf(centreHz)]];
        const error = unit === "%" ? 100 * (found / expected - 1) : found - expected;
        expectWithin(error, 0, bound, `${key} at ${centreHz} Hz is off, in ${unit}:`);
        return error;
      });
      const band = indexOfMax(errors.map(Math.abs));
      return `${key} ${errors[band].toFixed(2)} ${unit} at ${bands[band].centreHz} Hz`;
    });
    console.log(`${name}, at worst: ${worst.join(", ")}`);
  });
});
