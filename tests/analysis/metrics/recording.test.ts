import { describe, expect, test } from "vitest";
import { analyze } from "../../../analysis/metrics/analyze.ts";
import { BAND_FIGURES } from "../../../analysis/metrics/band-figures.ts";
import { bandsBetween, fractionalOctaves } from "../../../analysis/metrics/band-sets.ts";
import { ENGINE_BANDS, OCTAVE_BANDS } from "../../../analysis/metrics/bands.ts";
import { analyzeRecording } from "../../../analysis/metrics/recording.ts";
import type { ShotOptions } from "../../../analysis/metrics/shots.ts";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb, mean } from "../../../analysis/signal/series.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";
import { noisyDecay } from "../support.ts";

const RATE_HZ = 16000;
/** Wide, so that one response holds enough independent samples. */
const WIDE = bandsBetween([500, 7000]);

type Sound = (seconds: number) => number;
const gainOf = (db: number) => 10 ** (db / 20);

function noise(db: number, seed: number): Sound {
  const random = seededRandom(seed);
  return () => gainOf(db) * 0.2 * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

function decaying(sound: Sound, atSeconds: number, decaySeconds: number): Sound {
  return (seconds) => (seconds < atSeconds ? 0 : sound(seconds) * gainOf((-60 * (seconds - atSeconds)) / decaySeconds));
}

const shot = (atSeconds: number, decaySeconds: number, db = 0, seed = 1) =>
  decaying(noise(db, seed), atSeconds, decaySeconds);
const tone = (hz: number, db: number) => (seconds: number) => gainOf(db) * Math.sin(2 * Math.PI * hz * seconds);
const click = (atSeconds: number, db: number) => (seconds: number) =>
  Math.round(seconds * RATE_HZ) === Math.round(atSeconds * RATE_HZ) ? gainOf(db) : 0;

function mix(seconds: number, ...sounds: Sound[]): Float32Array {
  return new Float32Array(seconds * RATE_HZ).map((_, i) => sounds.reduce((all, sound) => all + sound(i / RATE_HZ), 0));
}

const audioOf = (...channels: Float32Array[]): Audio => ({ rateHz: RATE_HZ, channels });
const measure = (samples: Float32Array, options?: ShotOptions) =>
  analyzeRecording(audioOf(samples), WIDE, options).analysis;
const clarityDb = (seconds: number, decaySeconds: number) => energyToDb(10 ** ((6 * seconds) / decaySeconds) - 1);

describe("what a recording adds to a response changes no figure", () => {
  const response = () => mix(3, shot(0, 0.8), noise(-55, 2));
  const clean = measure(response());
  const padded = (before: Float32Array, after: Float32Array, samples = response()) =>
    Float32Array.from([...before, ...samples, ...after]);
  const gust = (seconds: number) => tone(5, -30)(seconds) * Math.exp(-(((seconds - 2) / 0.1) ** 2));
  const fade = (sample: number, i: number) => sample * Math.min(1, 3 - i / RATE_HZ) ** 3;

  test.for([
    ["silence on both sides", 2, "end of file", padded(mix(2), mix(2))],
    ["noise before it", 2, "end of file", padded(mix(2, noise(-55, 3)), mix(0))],
    ["a knock before it", 2, "end of file", padded(mix(2, noise(-55, 3), shot(0.5, 0.1, -25)), mix(0))],
    ["a knock after it", 0, "stray sound", mix(3, shot(0, 0.8), noise(-55, 2), shot(2, 0.2, -24, 4))],
    [
      "an offset, and padding",
      1,
      "end of file",
      padded(
        mix(1),
        mix(1),
        mix(3, shot(0, 0.8), noise(-55, 2), () => 0.2),
      ),
    ],
    ["a fade-out", 0, "fade-out", response().map(fade)],
    ["a gust of wind", 0, "end of file", mix(3, shot(0, 0.8), noise(-55, 2), gust)],
    ["hum", 0, "end of file", mix(3, shot(0, 0.8), noise(-55, 2), tone(50, -30))],
  ] as const)("%s", ([, onsetSeconds, ending, samples]) => {
    const found = measure(samples);
    expect(found.shots.map((one) => one.ended_by)).toEqual([ending]);
    expectWithin(found.onset_s, onsetSeconds, 0.0005);
    for (const key of ["EDT_s", "T20_s", "T30_s"] as const) {
      expectWithinPercent(found[key][0], clean[key][0] ?? 0, 1, key);
      expectWithinPercent(found[key][0], 0.8, 5, key);
    }
    expectWithin(found.C80_dB[0], clean.C80_dB[0] ?? 0, 0.1);
    expectWithin(found.range_dB[0], 55, 2);
  });

  test("noise that peaks within 20 dB of the response is not its onset", () => {
    const found = measure(mix(3, shot(1, 0.8), noise(-22, 2)));
    expectWithin(found.onset_s, 1, 0.001);
    expectWithin(found.C50_dB[0], clarityDb(0.05, 0.8), 0.7);
    expect(found.reasons.T20_s[0]).toBe("the decay spans less than the 35 dB above the noise that are needed");
  });

  test("a direct sound 15 dB under a later reflection is the onset, and one 25 dB under is not", () => {
    const onsetWith = (db: number) => measure(mix(1, click(0.1, db), click(0.13, 0), shot(0.13, 0.4, -20))).onset_s;
    expect([onsetWith(-15), onsetWith(-25)]).toEqual([0.1, 0.13]);
  });

  test("a second slope is taken for neither noise nor a fade, and is noted", () => {
    const found = measure(mix(4, shot(0, 0.5), shot(0, 4, -25, 2), noise(-90, 3)));
    expect(found.shots.map((one) => one.ended_by)).toEqual(["end of file"]);
    expect(found.EDT_s[0]).toBeLessThan(0.7);
    expect(found.T30_s[0]).toBeGreaterThan(2.5);
    expect(found.notes.join()).toContain("no straight line");
  });

  test("a fade-out is found after a floor that drifts", () => {
    const found = measure(mix(3, shot(0, 0.4), shot(0, 30, -55, 2)).map(fade));
    expect(found.shots.map((one) => one.ended_by)).toEqual(["fade-out"]);
    expectWithinPercent(found.T30_s[0], 0.4, 5);
  });

  test("coarse samples, and a sound that is no impulse, are noted", () => {
    expect(measure(response().map((sample) => Math.round(128 * sample) / 128)).notes.join()).toContain("10 bits");
    const held = (seconds: number) => (seconds < 2 ? 1 : gainOf(-60 * (seconds - 2)));
    const steady = mix(4, noise(0, 1)).map((sample, i) => sample * held(i / RATE_HZ));
    expect(measure(steady).notes.join()).toContain("no impulse response");
  });

  test("clipping is noted", () => {
    const clipped = mix(1, shot(0, 0.5, 30)).map((sample) => Math.max(-1, Math.min(1, sample)));
    expect([clean.notes, measure(clipped).notes]).toEqual([[], [expect.stringContaining("clipped")]]);
  });
});

describe("clarity in low bands", () => {
  const bands = [...fractionalOctaves(1, 63, 250), ...fractionalOctaves(3, 50, 160)];

  test.for([
    [0.048, 0.3, energyToDb(2)],
    [0.052, 0.3, energyToDb(1 / 2)],
  ])("an echo at %f s falls on its own side of 50 ms, though the filters' delay is up to 14 ms", ([echo, last, db]) => {
    const samples = mix(2, click(0.1, 0), click(0.1 + echo, 0), click(0.1 + last, 0), noise(-100, 1));
    const { C50_dB } = analyze(audioOf(samples), fractionalOctaves(1, 63, 250));
    for (const found of C50_dB) expectWithin(found, db, 0.5);
  });

  test("is that of an exponential, in octaves and thirds", () => {
    const results = Array.from({ length: 200 }, (_, seed) => {
      const sound = shot(0, 1, 0, seed);
      return analyze({ rateHz: 1000, channels: [new Float32Array(1500).map((_, i) => sound(i / 1000))] }, bands);
    });
    // The median, since the mean of decibels is biased where a band holds one or two independent samples.
    for (const [band, { centreHz }] of bands.entries()) {
      const sorted = results.map((result) => result.C80_dB[band] ?? Number.NaN).sort((a, b) => a - b);
      expectWithin(sorted[100], clarityDb(0.08, 1), 1, `${centreHz} Hz`);
    }
  });

  test("a loud room mode below the band does not leak into it", () => {
    const [plain, booming] = [-200, 0].map((db) => {
      const swelling = (seconds: number) => tone(45, db)(seconds) * Math.min(1, seconds / 0.04) ** 2;
      const samples = mix(1, click(0, 20), shot(0, 0.3, -10), decaying(swelling, 0, 0.6));
      return analyze(audioOf(samples), fractionalOctaves(1, 500, 500)).C80_dB[0];
    });
    expectWithin(booming, plain ?? Number.NaN, 0.3);
  });
});

describe("bands", () => {
  test("octaves and thirds have their standard names, and meet edge to edge", () => {
    expect(fractionalOctaves(1, 100, 10000)).toEqual(
      OCTAVE_BANDS.map((band) => ({ ...band, lowHz: expect.closeTo(band.lowHz), highHz: expect.closeTo(band.highHz) })),
    );
    const thirds = fractionalOctaves(3, 20, 20000);
    expect(thirds.map((band) => band.centreHz).slice(0, 8)).toEqual([20, 25, 31.5, 40, 50, 63, 80, 100]);
    expect(thirds.map((band) => band.centreHz).slice(-4)).toEqual([10000, 12500, 16000, 20000]);
    for (const [i, band] of thirds.slice(1).entries()) expectWithinPercent(band.lowHz, thirds[i].highHz, 1e-9);
  });

  test.for([
    ["thirds", fractionalOctaves(3, 400, 1000).filter((_, i) => i % 2 === 0)],
    ["chosen edges", bandsBetween([100, 400, 1600, 6400])],
  ] as const)("%s tell three decays apart", ([, bands]) => {
    const seconds = [1.2, 1, 0.8];
    const samples = mix(2, ...bands.map((band, i) => decaying(tone(band.centreHz, -10), 0, seconds[i])));
    const { T20_s } = analyze(audioOf(samples), bands);
    for (const [i, expected] of seconds.entries()) expectWithinPercent(T20_s[i], expected, 2);
  });

  test("no filter's own ringing is given as a decay or a ratio", () => {
    const bands = [...fractionalOctaves(3, 20, 8000), ...bandsBetween([20, 100, 3000, 7950]), ...ENGINE_BANDS];
    const result = analyze(audioOf(mix(2, click(0.1, 0), noise(-110, 1))), bands);
    const figures = BAND_FIGURES.filter((figure) => figure !== "range_dB");
    expect(figures.flatMap((figure) => result[figure]).filter((value) => value !== null)).toEqual([]);
  });
});

describe("a series of shots", () => {
  const series = mix(7, shot(0.7, 0.6), shot(2.5, 0.8, -8, 2), shot(4.6, 1, 3, 3), noise(-65, 4));

  test("each is found and measured, and the whole is their mean", () => {
    const found = measure(series);
    expect(found.shots.map((one) => one.onset_s)).toEqual([0.7, 2.5, 4.6].map((at) => expect.closeTo(at, 3)));
    for (const [i, seconds] of [0.6, 0.8, 1].entries()) {
      expectWithinPercent(found.shots[i].T30_s[0], seconds, 3);
      expectWithin(found.shots[i].C80_dB[0], clarityDb(0.08, seconds), 0.6);
    }
    expectWithin(found.T30_s[0], mean(found.shots.map((one) => one.T30_s[0] ?? 0)), 1e-12);
    expectWithin(found.standard_deviation.T30_s[0], 0.2, 0.02);
  });

  test("one that the next cuts short gives what its range allows", () => {
    const { shots } = measure(mix(5, shot(0.1, 2), shot(1.1, 2, 0, 2), noise(-70, 3)));
    expect(shots.map((one) => one.ended_by)).toEqual(["next shot", "end of file"]);
    expectWithin(shots[1].onset_s, 1.1, 0.001);
    expect([shots[0].T20_s[0], shots[0].T30_s[0]]).toEqual([null, null]);
    for (const one of shots) expectWithinPercent(one.EDT_s[0], 2, 5);
  });

  test("an echo within the gap is no shot, and `single` makes none of a later one", () => {
    const samples = mix(2, shot(0.1, 0.1), shot(0.4, 0.1, -6, 2), shot(1.2, 0.1, -12, 3), noise(-70, 4));
    const counts = [{}, { gapSeconds: 0.2 }, { single: true }].map((options) => measure(samples, options).shots.length);
    expect(counts).toEqual([2, 3, 1]);
  });

  test("too many are refused", () => {
    const clicks = new Float32Array(201_000).map((_, i) => Number(i % 1000 === 0));
    expect(() => analyzeRecording({ rateHz: 1000, channels: [clicks] }, WIDE)).toThrow("201 shots, over the limit");
  });
});

describe("two ears", () => {
  const interaural = (left: Float32Array, right: Float32Array, bands = WIDE) => {
    const ears = analyzeRecording(audioOf(left, right), bands).analysis.interaural;
    if (!ears) throw new Error("two channels must give interaural figures");
    return ears;
  };
  const pulse = (atSeconds: number, gain: number) => (seconds: number) =>
    gain * Math.exp(-(((seconds - atSeconds) / 0.00015) ** 2));

  test.for([-0.66, -0.1, 0, 0.23, 0.9])("a direct sound %f ms later and weaker on the right", (ms) => {
    const left = mix(1, pulse(0.1, 1), shot(0.11, 0.5, -10, 1));
    const right = mix(1, pulse(0.1 + ms / 1000, 0.4), shot(0.11, 0.5, -10, 2));
    expectWithin(interaural(left, right).ITD_ms, ms, 0.005);
  });

  test("spaced microphones and a dead channel have no time difference", () => {
    const left = mix(1, pulse(0.1, 1), shot(0.11, 0.5, -10));
    expect(interaural(left, mix(1, pulse(0.102, 1))).reasons.ITD_ms).toBe("the channels are over 1 ms apart");
    expect(interaural(left, mix(1))).toMatchObject({ ITD_ms: null, IACC_early: [null], IACC_late: [null] });
  });

  test.for([0, 0.5, 1])("a tail with a share of %f in common has that correlation, and a delay hides none", (share) => {
    const ear = (seed: number) => mix(3, shot(0.1, 2, energyToDb(share), 1), shot(0.1, 2, energyToDb(1 - share), seed));
    const delayed = Float32Array.from([0, 0, 0, 0, 0, ...ear(3).subarray(0, -5)]);
    const ears = interaural(ear(2), delayed, [...WIDE, ENGINE_BANDS[2]]);
    for (const found of [...ears.IACC_early, ...ears.IACC_late]) expectWithin(found, share, share === 1 ? 0.01 : 0.1);
  });

  test("early and late are told apart", () => {
    const ear = (seed: number) => {
      const [early, late] = [shot(0, 1), shot(0, 1, 0, seed)];
      return mix(2, (seconds) => (seconds < 0.08 ? early(seconds) : late(seconds)));
    };
    const { IACC_early, IACC_late } = interaural(ear(2), ear(3));
    expectWithin(IACC_early[0], 1, 0.01);
    expectWithin(IACC_late[0], 0, 0.1);
  });
});

test.for([1, 2])("any audio gives a finite number or a reason for every figure, seed %i", (seed) => {
  const random = seededRandom(seed);
  const pick = <Item>(...items: Item[]) => items[Math.floor(random() * items.length)];
  for (let round = 0; round < 150; round++) {
    const [rateHz, frames] = [pick(1, 50, 1234, 8000), pick(1, 2, 9, 100, 3000)];
    const channels = Array.from({ length: pick(1, 2, 2, 3) }, () => {
      const [gain, offset, density, fall] = [
        pick(0, 1e-40, 1, 1e30),
        pick(0, 0, 1),
        pick(0.001, 0.1, 1),
        pick(0, 9, -9),
      ];
      const sample = (i: number) => Number(random() < density) * (random() - 0.5) * Math.exp((-fall * i) / frames);
      return new Float32Array(frames).map((_, i) => gain * (offset + sample(i)));
    });
    const { analysis } = analyzeRecording({ rateHz, channels }, [OCTAVE_BANDS[0], OCTAVE_BANDS[3], ENGINE_BANDS[0]]);
    expect(JSON.parse(JSON.stringify(analysis)), `round ${round}`).toEqual(analysis);
    for (const figure of BAND_FIGURES) {
      const hasReason = analysis.reasons[figure].map((reason) => typeof reason === "string");
      expect(analysis[figure].map((value) => value === null)).toEqual(hasReason);
    }
  }
});

test("a steady tone and a response played backwards have no figures", () => {
  const tone = Float32Array.from({ length: 48000 }, (_, i) => Math.sin(0.26 * i));
  for (const samples of [tone, noisyDecay(1, 1).channels[0].toReversed()]) {
    const { C50_dB, EDT_s, reasons } = analyze({ rateHz: 24000, channels: [samples] });
    expect(new Set([...C50_dB, ...EDT_s])).toEqual(new Set([null]));
    expect(reasons.T30_s[3]).toContain("does not die away");
  }
});
