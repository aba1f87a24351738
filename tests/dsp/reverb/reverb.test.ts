import { describe, expect, test } from "vitest";
import { type Band, bandEnergies, impulseShare, OCTAVE_BANDS } from "../../../analysis/metrics/bands.ts";
import { DecayRanges, decaySeconds, schroederCurve } from "../../../analysis/metrics/decay.ts";
import { diffuseCoherence, earCoherence, tailTexture } from "../../../analysis/metrics/tail.ts";
import { type Audio, frameEnergy, peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { spectrumOf } from "../../../analysis/signal/fft.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb, mean, sum } from "../../../analysis/signal/series.ts";
import { spreadOverOctaves } from "../../../ts/shared/materials.ts";
import { expectWithin } from "../../within.ts";
import {
  at,
  type LateSpec,
  LEFT,
  native,
  packTable,
  perBand,
  RATES_HZ,
  RIGHT,
  Rig,
  type RigOptions,
  type Triple,
  ticking,
  turnedLeft,
} from "../fixture.ts";
import { bandLevelsDb, between, energyDb } from "../measure.ts";

const ONSET_SECONDS = 0.03;
/** The middle of each octave, clear of its neighbours. */
const OCTAVES: Band[] = OCTAVE_BANDS.map(({ centreHz }) => ({
  centreHz,
  lowHz: centreHz / 1.25 - 10,
  highHz: centreHz * (centreHz < 2000 ? 1.25 : 1.12) + 10,
  filter: "steep",
}));

function reverb(decay: number | Triple, energy: number | Triple = 1): LateSpec {
  return { onsetSeconds: ONSET_SECONDS, slopes: [{ energy, decaySeconds: decay }] };
}

/** Times count from the shot. */
function shootReverb(late: LateSpec, options: RigOptions = {}): Audio {
  const rig = new Rig(options);
  const ends = late.slopes.map((slope) => (slope.onsetSeconds ?? 0) + 1.1 * Math.max(...perBand(slope.decaySeconds)));
  const response = rig.shoot({ late }, 0.2 + Math.max(...ends));
  return between(response, rig.latencyFrames / rig.rateHz, Infinity);
}

/** A tail is noise, so its figures are those of several, side by side as channels. */
function shootSeveral(late: LateSpec, count: number, options: RigOptions = {}): Audio {
  const shots = Array.from({ length: count }, (_, seed) => shootReverb({ ...late, seed }, options));
  const scale = Math.sqrt(2 / count);
  return {
    rateHz: shots[0].rateHz,
    channels: shots.map(({ channels }) => channels[0].map((sample) => scale * sample)),
  };
}

const perOctave = (values: number | Triple) => spreadOverOctaves(perBand(values).map(Math.log) as Triple).map(Math.exp);

describe.each(RATES_HZ)("a reverb at %i Hz", (rateHz) => {
  const decays: (number | Triple)[] = [0.5, 0.9, 2.5, [3, 1, 0.5], [0.6, 1.2, 0.4], ...(rateHz === 48000 ? [9] : [])];

  // The bounds are four times what chance leaves in so much noise (for T30, by ISO 3382-2), or else 0.3 dB and 1.5 %.
  test.each(decays.map((decay) => [decay]))("has the table's level in each octave, and a T30 of %j s", (decay) => {
    const energy: Triple = [0.5, 0.4, 0.2];
    const count = decay === 9 ? 1 : 4;
    const response = shootSeveral(reverb(decay, energy), count, { rateHz });
    bandEnergies(response, OCTAVES).forEach((energies, octave) => {
      const share = impulseShare(OCTAVES[octave], rateHz);
      const seconds = perOctave(decay)[octave];
      const chance = 4 / Math.sqrt(count * share * (rateHz / 2) * seconds);
      const wantedDb = energyToDb(perOctave(energy)[octave]);
      expectWithin(
        energyToDb(sum(energies) / share),
        wantedDb,
        Math.max(4.34 * Math.sqrt(6.9) * chance, 0.3),
        `dB in octave ${octave}`,
      );
      const t30 = decaySeconds(schroederCurve(energies, 1 / rateHz), DecayRanges.t30) ?? 0;
      expectWithin((100 * t30) / seconds, 100, Math.max(59 * chance, 1.5), `% in octave ${octave}`);
    });
  });
});

test.each([0.1, 0.9, 6])("a reverb of %f s begins at its onset and is exponential from there", (decay) => {
  const response = shootReverb(reverb(decay));
  expect(energyDb(...between(response, 0, ONSET_SECONDS - 0.02).channels)).toBeLessThan(-80);
  const energyLeft = (seconds: number) => 10 ** ((-6 * Math.max(seconds, 0)) / decay);
  for (let from = -0.01, to = 0.015; to < decay / 2; from = to, to *= 2) {
    const heard = energyDb(...between(response, ONSET_SECONDS + from, ONSET_SECONDS + to).channels);
    expectWithin(heard, energyToDb(energyLeft(from) - energyLeft(to)), 1, `until ${to} s`);
  }
});

test.each([0.017, 0.2])("scatter that follows a direct sound of %f s at once is over within 15 ms", (delaySeconds) => {
  const slopes = [{ energy: 1, decaySeconds: 0.02 }];
  const shots = [0, 1, 2, 3].map((seed) => shootReverb({ seed, delaySeconds, slopes }));
  const energies = bandEnergies({ rateHz: 48000, channels: shots.map((shot) => shot.channels[0]) }, [
    { centreHz: 800, lowHz: 250, highHz: 2500, filter: "steep" },
  ])[0];
  const after = (seconds: number) => sum(energies, Math.round((delaySeconds + seconds) * 48000)) / sum(energies);
  expect(energyToDb(after(0.015))).toBeLessThan(-12);
  expect(energyToDb(1 - after(-0.002))).toBeLessThan(-15);
});

test("a steady sound keeps its reverb as it comes near and leaves, where the send's lead changes", () => {
  const random = seededRandom(1);
  const rig = new Rig();
  const noise = Float32Array.from({ length: 4 * rig.rateHz }, () => random() - 0.5);
  const tableAt = (seconds: number) => ({
    late: { ...reverb(0.4), delaySeconds: 0.002 + 0.012 * Math.abs(seconds - 2) },
  });
  const heard = rig.render(4, ticking(rig.play(noise, tableAt(0)), tableAt));
  const dryDb = energyDb(noise.subarray(0, 0.2 * rig.rateHz));
  for (let from = 0.5; from < 3.7; from += 0.1)
    expectWithin(energyDb(...between(heard, from, from + 0.2).channels), dryDb, 1, `at ${from} s`);
});

test.each([0, 1])(
  "a tail with a directional share of %i is about as dense and as flat as Gaussian noise",
  (directionalShare) => {
    for (const decay of [0.5, 4]) {
      const response = shootReverb({ ...reverb(decay), direction: [3, 2, 9], directionalShare });
      const { tail, noise } = tailTexture(between(response, ONSET_SECONDS, 0.7 * decay).channels[0], response.rateHz);
      expectWithin(tail.echoDensity / noise.echoDensity, 1, 0.1, `density at ${decay} s`);
      expectWithin(tail.flatness / noise.flatness, 1, directionalShare ? 0.15 : 0.08, `flatness at ${decay} s`);
    }
  },
);

test("a reverb is uncoloured, and as rough in frequency as a real room", () => {
  const { rateHz, channels } = shootSeveral(reverb(2), 4);
  const spectra = channels.map((channel) => spectrumOf(channel, 0));
  const powers = (fromHz: number, toHz: number) =>
    spectra.flatMap(({ size, bins }) => {
      const [from, to] = [fromHz, toHz].map((hz) => Math.round((hz * size) / rateHz));
      const powerAt = (bin: number) => spectra.length * Math.hypot(bins[2 * bin], bins[2 * bin + 1]) ** 2;
      return Array.from({ length: to - from }, (_, i) => powerAt(from + i));
    });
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
    const heard = sum(energy, Math.round((ONSET_SECONDS + seconds) * response.rateHz));
    expectWithin(energyToDb(heard), energyToDb(left), 0.6, `after ${seconds} s`);
  }
});

test("echoes come after silence, each at its time and from its own side, for over 6 s", () => {
  const echoes = [0.4, 1.7, 6.5].map((onsetSeconds, index) => ({
    onsetSeconds,
    energy: 0.1 ** index,
    decaySeconds: 0.4,
    direction: index === 1 ? LEFT : RIGHT,
  }));
  const response = shootReverb({ slopes: echoes, directionalShare: 1 }, { mode: "speakers" });
  for (const { onsetSeconds, energy, direction } of echoes) {
    const [left, right] = between(response, 0.9 * onsetSeconds, 1.1 * onsetSeconds + 0.2).channels;
    expectWithin(energyDb(left, right), energyToDb(energy), 0.6, `at ${onsetSeconds} s`);
    expect(direction[0] * (energyDb(right) - energyDb(left))).toBeGreaterThan(30);
    const before = between(response, 0.6 * onsetSeconds, 0.88 * onsetSeconds);
    expect(energyDb(...before.channels) - energyToDb(energy)).toBeLessThan(-40);
  }
});

test("a flutter echo keeps its beat", () => {
  const period = 0.06;
  const slopes = Array.from({ length: 8 }, (_, index) => ({
    onsetSeconds: period * (index + 1),
    energy: 0.6 ** index,
    decaySeconds: 0.03,
  }));
  const response = shootReverb({ slopes });
  for (const { onsetSeconds } of slopes.slice(0, 6)) {
    const levelAt = (seconds: number) => energyDb(...between(response, seconds - 0.01, seconds + 0.01).channels);
    expect(levelAt(onsetSeconds) - levelAt(onsetSeconds + period / 2)).toBeGreaterThan(10);
  }
});

test("a decay of any length keeps its energy", () => {
  expectWithin(energyDb(...new Rig().shoot({ late: reverb(0.001) }, 0.3).channels), 0, 0.6);
  expectWithin(energyDb(...new Rig().shoot({ late: reverb(50) }, 22).channels), 0, 0.3);
});

describe("a tail that is ringing", () => {
  const ringThen = (before: LateSpec, after: LateSpec, atSeconds: number, seconds = 2) => {
    const rig = new Rig();
    const voice = rig.play(Float32Array.of(1), { late: before });
    return rig.render(
      seconds,
      at(atSeconds, () => native.publishTable(voice, packTable({ late: after }))),
    );
  };

  test.each([1.5, 4])("of %f s falls by 43 dB within 0.25 s of a door shutting", (decay) => {
    const shut = reverb(decay, 10 ** -4.3);
    const [heard, shutBefore] = [reverb(decay), shut].map((before) => between(ringThen(before, shut, 0.4), 0.65, 1));
    expectWithin(energyDb(...heard.channels), energyDb(...shutBefore.channels), 0.5);
  });

  test("is heard when a door opens on it, and for as long as its new room rings", () => {
    const [heard, openBefore] = [reverb(0.5, 1e-4), reverb(3)].map((before) => ringThen(before, reverb(3), 0.3, 3));
    expect(peakAmplitude(subtractAudio(between(heard, 0.7, 3), between(openBefore, 0.7, 3)))).toBeLessThan(1e-7);
  });

  test("is heard again after a moment in a place that it does not reach", () => {
    const rig = new Rig();
    const voice = rig.play(Float32Array.of(1), { late: reverb(3) });
    const heard = rig.render(
      2,
      ticking(voice, (seconds) => ({ late: seconds > 0.3 && seconds < 0.6 ? { slopes: [] } : reverb(3) })),
    );
    const [gone, back] = [between(heard, 0.55, 0.6), between(heard, 1, 2)];
    const stayed = new Rig().shoot({ late: reverb(3) }, 2);
    expect(energyDb(...gone.channels)).toBeLessThan(-60);
    expect(peakAmplitude(subtractAudio(back, between(stayed, 1, 2)))).toBeLessThan(1e-7);
  });

  test("loses and doubles nothing of a steady sound when its start moves", () => {
    const random = seededRandom(1);
    const rig = new Rig();
    const noise = Float32Array.from({ length: 3 * rig.rateHz }, () => random() - 0.5);
    const voice = rig.play(noise, { late: reverb(0.4) });
    const tableAt = (seconds: number) => ({ late: { ...reverb(0.4), onsetSeconds: 0.11 + 0.09 * Math.sin(seconds) } });
    native.publishTable(voice, packTable(tableAt(0)));
    const heard = rig.render(3, ticking(voice, tableAt));
    for (let from = 0.6; from < 2.8; from += 0.1) {
      const dryDb = energyDb(noise.subarray(0, 0.1 * rig.rateHz));
      expectWithin(energyDb(...between(heard, from, from + 0.1).channels), dryDb, 0.7, `at ${from} s`);
    }
  });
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

// The formula is for two points in the open. A head between them lowers the coherence round 500 Hz.
test.each([0, 1])("a diffuse reverb has a diffuse field's coherence at ears that are turned by %i rad", (radians) => {
  const shots = [0, 1, 2, 3].map((seed) =>
    earCoherence(shootReverb({ ...reverb(3), seed }, { mode: "headphones", axes: turnedLeft(radians) })),
  );
  for (const [octave, band] of OCTAVE_BANDS.entries())
    expectWithin(mean(shots.map((shot) => shot[octave])), diffuseCoherence(band), 0.25, `at ${band.centreHz} Hz`);
});

test("a directional reverb rings from its direction, and keeps its level", () => {
  const from = (direction: Triple, directionalShare: number, options: RigOptions) =>
    shootReverb({ ...reverb(1), direction, directionalShare }, options).channels;
  const [left, right] = from(RIGHT, 1, { mode: "speakers" });
  expect(energyDb(left) - energyDb(right)).toBeLessThan(-40);
  expectWithin(energyDb(right), 0, 0.3);
  // The difference of the speakers' energies is the intensity, which is in proportion to the share.
  const intensityOf = (direction: Triple, share: number, radians = 0) => {
    const channels = from(direction, share, { mode: "speakers", axes: turnedLeft(radians) });
    const [one, other] = channels.map((channel) => sum(frameEnergy([channel])));
    return (other - one) / (one + other);
  };
  expectWithin(intensityOf(LEFT, 0.5), -0.5, 0.1);
  for (const degrees of [20, 55, 100, 160, -70]) {
    const direction: Triple = [Math.cos((degrees * Math.PI) / 180), 0, -Math.sin((degrees * Math.PI) / 180)];
    const heard = Math.atan2(intensityOf(direction, 1, Math.PI / 2), intensityOf(direction, 1));
    expectWithin((180 * heard) / Math.PI, degrees, 6);
    expectWithin(energyDb(...from(direction, 1, { mode: "omni" })), 0, 0.3);
  }
});

test("reverbs of the same decay ring from their own directions at once", () => {
  const shoot = (...sides: Triple[]) => {
    const rig = new Rig({ mode: "speakers" });
    for (const direction of sides)
      rig.play(Float32Array.of(1), { late: { ...reverb(2), direction, directionalShare: 1 } });
    return rig.render(2).channels;
  };
  const [both, alone] = [shoot(LEFT, RIGHT), shoot(RIGHT)];
  expect(energyDb(both[1].map((sample, i) => sample - alone[1][i]))).toBeLessThan(-40);
  expectWithin(energyDb(both[0]), 0, 0.5);
});

test("a reverb ends in exact silence, and the next is the same as the first", () => {
  const rig = new Rig();
  const [first, second] = [0, 1].map(() => rig.shoot({ late: reverb(0.5) }, 2));
  expect(peakAmplitude(between(first, 1.8, 2))).toBe(0);
  expect(peakAmplitude(subtractAudio(first, second))).toBeLessThan(1e-6);
});

test("a sound with silences of any length rings as its parts do", () => {
  const rig = new Rig();
  const starts = [0, 0.04, 0.15, 0.7, 2.4].map((seconds) => 16 * Math.round((seconds * rig.rateHz) / 16));
  const clip = new Float32Array(3 * rig.rateHz);
  for (const start of starts) clip[start] = 1;
  rig.play(clip, { late: reverb(0.6) });
  const [heard] = rig.render(3.5).channels;
  const [one] = new Rig().shoot({ late: reverb(0.6) }, 3.5).channels;
  const error = heard.map((sample, i) => sample - sum(starts.map((start) => one[i - start] ?? 0)));
  expect(energyDb(error)).toBeLessThan(-90);
});
