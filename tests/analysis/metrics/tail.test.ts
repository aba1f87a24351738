import { expect, test } from "vitest";
import { bandEnergies, OCTAVE_BANDS } from "../../../analysis/metrics/bands.ts";
import { diffuseCoherence, earCoherence, noiseLike, tailTexture } from "../../../analysis/metrics/tail.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";

const RATE_HZ = 24000;
const random = seededRandom(1);
const gaussian = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
/** One second, in which it falls by 30 dB. */
const tailOf = (sampleAt: (frame: number) => number) =>
  new Float32Array(RATE_HZ).map((_, i) => sampleAt(i) * 10 ** ((-1.5 * i) / RATE_HZ));
/** e to the minus Euler's constant. */
const GAUSSIAN_FLATNESS = 0.561;

test("Gaussian noise has an echo density of 1 and a flatness of 0.56, and so has the noise beside it", () => {
  for (const { echoDensity, flatness } of Object.values(tailTexture(tailOf(gaussian), RATE_HZ))) {
    expectWithin(echoDensity, 1, 0.03);
    expectWithin(flatness, GAUSSIAN_FLATNESS, 0.04);
  }
});

test("where one sample in 20 is an echo, the density is 0.05 / 0.317", () => {
  const { tail, noise } = tailTexture(
    tailOf(() => (random() < 0.05 ? Math.sign(gaussian()) : 0)),
    RATE_HZ,
  );
  expectWithin(tail.echoDensity, 0.158, 0.02);
  expectWithin(noise.echoDensity, 1, 0.03);
});

test("one tail fed twice is a comb, which halves the flatness", () => {
  const once = tailOf(gaussian);
  const twice = once.map((sample, i) => sample + (once[i - 700] ?? 0));
  const { tail, noise } = tailTexture(twice, RATE_HZ);
  expectWithin(tail.flatness, GAUSSIAN_FLATNESS / 2, 0.04);
  expectWithin(noise.flatness, GAUSSIAN_FLATNESS, 0.04);
});

test("a loop of 50 ms rings", () => {
  const loop = Array.from({ length: 1200 }, gaussian);
  const { tail } = tailTexture(
    tailOf((frame) => loop[frame % loop.length]),
    RATE_HZ,
  );
  expect(tail.flatness).toBeLessThan(GAUSSIAN_FLATNESS / 2);
});

test("the noise beside a dull tail has its energy in each octave, early and late", () => {
  let smooth = 0;
  const dull = tailOf(() => {
    smooth += 0.2 * (gaussian() - smooth);
    return smooth;
  });
  const [given, noise] = [dull, noiseLike(dull, RATE_HZ)].map((samples) =>
    bandEnergies({ rateHz: RATE_HZ, channels: [samples] }, OCTAVE_BANDS.slice(2)),
  );
  for (const octave of given.keys()) {
    for (const from of [0, RATE_HZ / 2]) {
      const [a, b] = [given, noise].map((energies) => sum(energies[octave], from, from + RATE_HZ / 2));
      expectWithin(energyToDb(b / a), 0, 1);
    }
  }
});

test("waves from all round have a diffuse field's coherence, and one from the front has 1", () => {
  const rateHz = 48000;
  const channels = [0, 1].map(() => new Float32Array(4 * rateHz));
  for (let frame = 40; frame < channels[0].length - 40; frame++) {
    const [amplitude, sideways] = [gaussian(), 2 * random() - 1];
    channels[0][frame] += amplitude;
    channels[1][frame + Math.round((sideways * 0.2625 * rateHz) / 343)] += amplitude;
  }
  for (const [i, found] of earCoherence({ rateHz, channels }).entries())
    expectWithin(found, diffuseCoherence(OCTAVE_BANDS[i]), 0.06);
  for (const found of earCoherence({ rateHz, channels: [channels[0], channels[0]] })) expectWithin(found, 1, 1e-9);
});
