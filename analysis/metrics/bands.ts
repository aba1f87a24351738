// The two kinds of analysis filter: Butterworth for octaves and the like, and steep for the engine's three bands.
import { Bands } from "../../ts/shared/layouts.ts";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import { type Audio, frameCount } from "../signal/audio.ts";
import { filteredEnergies, filterSpectrum, risingEdge, spectrumOf } from "../signal/fft.ts";
import { addRows, sum } from "../signal/series.ts";

export interface Band {
  centreHz: number;
  lowHz: number;
  highHz: number;
  filter: "butterworth" | "steep";
}

export const OCTAVE_BANDS: readonly Band[] = [125, 250, 500, 1000, 2000, 4000, 8000].map((centreHz) => ({
  centreHz,
  lowHz: centreHz / Math.SQRT2,
  highHz: centreHz * Math.SQRT2,
  filter: "butterworth",
}));

const ENGINE_EDGES_HZ = [60, Bands.lowMidHz, Bands.midHighHz, 8000];

export const ENGINE_BAND_NAMES = ["low", "mid", "high"] as const;
export const [LOW, MID] = [0, 1];
export const ENGINE_BANDS: readonly Band[] = BAND_CENTRES_HZ.map((centreHz, band) => ({
  centreHz,
  lowHz: ENGINE_EDGES_HZ[band],
  highHz: ENGINE_EDGES_HZ[band + 1],
  filter: "steep",
}));

/**
 * The width of a steep band's edges. They lie inside the band, so that a neighbour with a longer decay cannot leak in.
 * Chosen by hand: narrower edges ring for longer, and wider ones cut into the band.
 */
const SKIRT_HZ = 20;
/** Three times 1 / `SKIRT_HZ`. */
const MIN_RING_SECONDS = 0.15;

/** The padding in which a band's filter rings out. */
export function filterRingSeconds(band: Band): number {
  return Math.max(MIN_RING_SECONDS, band.filter === "butterworth" ? 12 / Math.min(widthHz(band), 2 * band.lowHz) : 0);
}

export function widthHz(band: Band): number {
  return band.highHz - band.lowHz;
}

/** The group delay at the centre of a third-order Butterworth band-pass. */
function delaySeconds(band: Band): number {
  return 2 / (Math.PI * widthHz(band));
}

/** How far ahead of a sound its energy may appear in `bandEnergies`, which takes out the filter's delay. */
export function leadSeconds(band: Band): number {
  return band.filter === "butterworth" ? delaySeconds(band) : 1 / SKIRT_HZ;
}

export function fitsRate(band: Band, rateHz: number): boolean {
  return band.filter === "steep" ? band.highHz <= rateHz / 2 : band.highHz < rateHz / 2;
}

/** A decay time under this cannot be told from the filter's own ringing. */
export function shortestDecaySeconds(band: Band, rateHz: number): number {
  if (band.filter === "butterworth") {
    // An edge near 0 Hz or the Nyquist frequency rings for longer than the band's width suggests.
    const marginHz = Math.min(band.lowHz, rateHz / 2 - band.highHz);
    return Math.max(8 / widthHz(band), 2.75 / marginHz + 4.5 / widthHz(band));
  }
  // Only the skirts ring, and they are little of a wide band.
  return (widthHz(band) > 50 * SKIRT_HZ ? 1.5 : 2.5) / SKIRT_HZ;
}

function steepGain(band: Band, hz: number): number {
  return risingEdge(hz, band.lowHz, band.lowHz + SKIRT_HZ) * (1 - risingEdge(hz, band.highHz - SKIRT_HZ, band.highHz));
}

/** In amplitude. A Butterworth filter's is that of its analogue form. */
export function filterGain(band: Band, hz: number): number {
  if (band.filter === "steep") return steepGain(band, hz);
  return 1 / Math.hypot(1, ((hz - (band.lowHz * band.highHz) / hz) / widthHz(band)) ** 3);
}

/** The energy that a unit impulse has in a steep band. Each raised-cosine skirt passes 3/8 of its width. */
export function impulseShare(band: Band, rateHz: number): number {
  return (band.highHz - band.lowHz - 2 * (5 / 8) * SKIRT_HZ) / (rateHz / 2);
}

/** The denominators s² + b·s + c of a third-order Butterworth band-pass; each numerator is `width`·s. */
function butterworthSections(low: number, high: number): { b: number; c: number }[] {
  const width = high - low;
  // The prototype's complex pole p gives the roots of s² − p·width·s + low·high.
  const [halfReal, halfImaginary] = [-width / 4, (width * Math.sqrt(3)) / 4];
  const [real, imaginary] = [halfReal ** 2 - halfImaginary ** 2 - low * high, 2 * halfReal * halfImaginary];
  const [radius, angle] = [Math.sqrt(Math.hypot(real, imaginary)), Math.atan2(imaginary, real) / 2];
  const pair = [1, -1].map((sign) => {
    const poleReal = halfReal + sign * radius * Math.cos(angle);
    return { b: -2 * poleReal, c: poleReal ** 2 + (halfImaginary + sign * radius * Math.sin(angle)) ** 2 };
  });
  return [{ b: width, c: low * high }, ...pair];
}

function butterworth(samples: Float32Array, band: Band, rateHz: number, length: number): Float64Array {
  const [low, high] = [band.lowHz, band.highHz].map((hz) => Math.tan((Math.PI * hz) / rateHz));
  const output = new Float64Array(length);
  output.set(samples);
  for (const { b, c } of butterworthSections(low, high)) {
    const [gain, a1, a2] = [high - low, 2 * (c - 1), 1 - b + c].map((value) => value / (1 + b + c));
    let [first, second] = [0, 0];
    for (let i = 0; i < length; i++) {
      const input = gain * output[i];
      output[i] = input + first;
      first = second - a1 * output[i];
      second = -input - a2 * output[i];
    }
  }
  return output;
}

/** One channel through a band's filter, with its ringing. The filter's delay is left in. */
export function bandSamples(samples: Float32Array, band: Band, rateHz: number): ArrayLike<number> {
  const length = samples.length + Math.round(filterRingSeconds(band) * rateHz);
  if (band.filter === "butterworth") return butterworth(samples, band, rateHz, length);
  const delayed = new Float32Array(length);
  delayed.set(samples, length - samples.length);
  const spectrum = spectrumOf(delayed, 2 * length - samples.length);
  return filterSpectrum(spectrum, rateHz, (hz) => steepGain(band, hz));
}

/**
 * Per band, the energy of each frame, summed over channels. Filter delay is taken out. What a filter spreads to
 * before the first frame is added to that frame, so the sum is the band's whole energy.
 */
export function bandEnergies(audio: Audio, bands: readonly Band[]): Float64Array[] {
  const { rateHz, channels } = audio;
  const ringFrames = Math.round(Math.max(0, ...bands.map(filterRingSeconds)) * rateHz);
  const length = frameCount(audio) + ringFrames;
  const steep = bands.filter((band) => band.filter === "steep");
  const gains = steep.map((band) => (cyclesPerFrame: number) => steepGain(band, cyclesPerFrame * rateHz));
  const perChannelPair: Float64Array[][] = [];
  for (let first = 0; steep.length > 0 && first < channels.length; first += 2) {
    perChannelPair.push(filteredEnergies(channels.slice(first, first + 2), length + ringFrames, gains));
  }
  return bands.map((band) => {
    if (band.filter === "steep") {
      const energy = addRows(perChannelPair.map((energies) => energies[steep.indexOf(band)]));
      energy[0] += sum(energy, length);
      return energy.subarray(0, length);
    }
    const delayFrames = Math.round(delaySeconds(band) * rateHz);
    const energy = new Float64Array(length + delayFrames);
    for (const channel of channels) {
      const samples = butterworth(channel, band, rateHz, energy.length);
      for (let i = 0; i < energy.length; i++) energy[i] += samples[i] * samples[i];
    }
    energy[delayFrames] += sum(energy, 0, delayFrames);
    return energy.subarray(delayFrames);
  });
}
