// Whether a tail sounds like one: its echo density, its spectral flatness, and the coherence between the ears.
import type { Audio } from "../signal/audio.ts";
import { filterSpectrum, risingEdge, spectrumOf } from "../signal/fft.ts";
import { seededRandom } from "../signal/random.ts";
import { mean, sum } from "../signal/series.ts";
import { type Band, OCTAVE_BANDS } from "./bands.ts";

/** Abel and Huang's window is 20 to 30 ms. A shorter one is noisier, and a longer one blurs the build-up. */
const DENSITY_WINDOW_SECONDS = 0.02;
export const DENSITY_STEP_SECONDS = 0.01;
/** The share of Gaussian samples that lie over one standard deviation from the mean: erfc(1/√2). */
const GAUSSIAN_OUTLIERS = 0.3173;
/** Chosen by hand: a shorter window would copy single echoes into the noise, and a longer one blurs a fast decay. */
const ENVELOPE_SECONDS = 0.04;
/** Under this, a third of an octave holds too few independent values of a short tail's spectrum. */
const FLATNESS_FROM_HZ = 250;
const FLATNESS_THIRDS = 15;
/** At low frequencies, sound takes as long round a sphere as over three of its radii. This one's is 8.75 cm. */
const EAR_TO_EAR_SECONDS = (3 * 0.0875) / 343;

/** Abel and Huang's normalised echo density, every `DENSITY_STEP_SECONDS`. It is 1 for Gaussian noise, and near 0 for single echoes. */
export function echoDensityProfile(samples: Float32Array, rateHz: number): Float64Array {
  const [width, step] = [DENSITY_WINDOW_SECONDS, DENSITY_STEP_SECONDS].map((seconds) => Math.round(seconds * rateHz));
  const hann = Float64Array.from(
    { length: width },
    (_, i) => (1 - Math.cos((2 * Math.PI * (i + 0.5)) / width)) / width,
  );
  return new Float64Array(Math.max(0, Math.floor((samples.length - width) / step) + 1)).map((_, index) => {
    const part = samples.subarray(index * step);
    let [variance, outliers] = [0, 0];
    for (let i = 0; i < width; i++) variance += hann[i] * part[i] * part[i];
    for (let i = 0; i < width; i++) if (part[i] * part[i] > variance) outliers += hann[i];
    return outliers / GAUSSIAN_OUTLIERS;
  });
}

/**
 * The geometric over the arithmetic mean of the power spectrum, averaged over the thirds of an octave from 250 to 8000 Hz,
 * so that a tilt does not count. Gaussian noise gives 0.56, and a comb or ringing modes give less.
 */
export function spectralFlatness(samples: Float32Array, rateHz: number): number {
  const { size, bins } = spectrumOf(samples, 0);
  const binAt = (third: number) => Math.ceil((FLATNESS_FROM_HZ * 2 ** (third / 3) * size) / rateHz);
  const thirds = Array.from({ length: FLATNESS_THIRDS }, (_, third) => {
    const from = binAt(third);
    const powers = new Float64Array(binAt(third + 1) - from).map(
      (_, i) => bins[2 * (from + i)] ** 2 + bins[2 * (from + i) + 1] ** 2,
    );
    return Math.exp(mean(powers.map(Math.log))) / mean(powers);
  });
  return mean(thirds);
}

/** The mean energy per sample in a sliding window. */
function slidingEnergy(samples: Float32Array, width: number): Float64Array {
  // Summed from the end, where a tail is faintest, so that rounding does not drown it.
  const after = new Float64Array(samples.length + 1);
  for (let i = samples.length - 1; i >= 0; i--) after[i] = after[i + 1] + samples[i] * samples[i];
  return new Float64Array(samples.length).map((_, i) => {
    const [from, to] = [Math.max(0, i - (width >> 1)), Math.min(samples.length, i + (width >> 1) + 1)];
    return (after[from] - after[to]) / (to - from);
  });
}

/** Gaussian noise with the same envelope in each octave: what the figures of a perfect tail would be. */
export function noiseLike(samples: Float32Array, rateHz: number, seed = 0): Float32Array {
  const random = seededRandom(seed);
  const white = samples.map(() => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
  const width = Math.round(ENVELOPE_SECONDS * rateHz);
  const [given, noise] = [samples, white].map((each) => spectrumOf(each, samples.length + 2 * width));
  const above = (octave: number, hz: number) =>
    octave in OCTAVE_BANDS ? risingEdge(hz / OCTAVE_BANDS[octave].lowHz, 0.9, 1.1) : 0;
  const result = new Float32Array(samples.length);
  for (const octave of OCTAVE_BANDS.keys()) {
    const gainAt = (hz: number) => (octave === 0 ? 1 : above(octave, hz)) - above(octave + 1, hz);
    const [part, carrier] = [given, noise].map((it) => filterSpectrum(it, rateHz, gainAt).subarray(0, samples.length));
    const carrierEnergy = mean(carrier.map((sample) => sample * sample));
    const envelope = slidingEnergy(part, width);
    for (let i = 0; i < result.length; i++) result[i] += carrier[i] * Math.sqrt(envelope[i] / carrierEnergy || 0);
  }
  return result;
}

export interface Texture {
  /** The mean of the profile. */
  echoDensity: number;
  flatness: number;
}

/** Of one channel of a tail, which is to be cut out of its response first. */
export function tailTexture(samples: Float32Array, rateHz: number): Record<"tail" | "noise", Texture> {
  const textureOf = (each: Float32Array) => ({
    echoDensity: mean(echoDensityProfile(each, rateHz)),
    flatness: spectralFlatness(each, rateHz),
  });
  return { tail: textureOf(samples), noise: textureOf(noiseLike(samples, rateHz)) };
}

/** Per band: the correlation of two channels at no lag, from −1 to 1. */
export function earCoherence({ channels, rateHz }: Audio, bands: readonly Band[] = OCTAVE_BANDS): number[] {
  const [left, right] = channels.map((channel) => spectrumOf(channel, 0));
  return bands.map(({ lowHz, highHz }) => {
    const [from, to] = [lowHz, highHz].map((hz) => 2 * Math.ceil((hz * left.size) / rateHz));
    const [a, b] = [left, right].map(({ bins }) => bins.subarray(from, to));
    const dot = (x: Float64Array, y: Float64Array) => sum(x.map((value, i) => value * y[i]));
    return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  });
}

/** The same in a diffuse field: sin(kd) / kd, averaged over the band. A real head's differs a little, by its shape. */
export function diffuseCoherence({ lowHz, highHz }: Band): number {
  const steps = 64;
  const phases = Array.from(
    { length: steps },
    (_, i) => 2 * Math.PI * EAR_TO_EAR_SECONDS * (lowHz + ((i + 0.5) / steps) * (highHz - lowHz)),
  );
  return mean(phases.map((phase) => Math.sin(phase) / phase));
}
