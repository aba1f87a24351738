// Turns measured responses into short ones: equalised for a diffuse field, of minimum phase, each with its delay.
import type { Direction, MeasuredSet } from "./hrtf-sofa.ts";
import { FFT_SIZE, minimumPhase, type Polar, perBin, polarOf } from "./hrtf-spectra.ts";

export interface EarResponse extends Polar {
  /** After the sound passes the middle of the head. */
  delaySeconds: number;
}

export interface EqualisedSet {
  rateHz: number;
  directions: Direction[];
  /** Per direction: left, right. */
  responses: EarResponse[][];
}

/** What the stock player gives each channel straight ahead. */
export const EAR_GAIN = Math.SQRT1_2;
/** Below the first a head is no obstacle, and the measuring loudspeaker gave only noise. */
const BASS_HZ = [100, 300];
/** Where the ear takes direction from phase. */
const TIMING_HZ = [200, 1600];

/** Evenly spread, on a golden spiral. */
export function sphereDirections(count: number): Direction[] {
  return Array.from({ length: count }, (_, i) => {
    const y = 1 - (2 * i + 1) / count;
    const [radius, angle] = [Math.sqrt(1 - y * y), i * Math.PI * (3 - Math.sqrt(5))];
    return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
  });
}

function indexOfLargest(values: number[]): number {
  return values.indexOf(Math.max(...values));
}

export function nearestIndex(directions: Direction[], [x, y, z]: Direction): number {
  return indexOfLargest(directions.map((to) => to[0] * x + to[1] * y + to[2] * z));
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The delay whose phase best matches `radians` in the band of TIMING_HZ, to the nearest 2 µs. */
function matchingDelaySeconds(radians: number[], rateHz: number): number {
  const [first, last] = TIMING_HZ.map((hz) => Math.round((hz * FFT_SIZE) / rateHz));
  const candidates = Array.from({ length: 801 }, (_, i) => (i - 400) * 2e-6);
  const match = (seconds: number) => {
    let sum = 0;
    for (let bin = first; bin <= last; bin++) {
      sum += Math.cos(radians[bin] + (2 * Math.PI * bin * rateHz * seconds) / FFT_SIZE);
    }
    return sum;
  };
  return candidates[indexOfLargest(candidates.map(match))];
}

export function equalise({ rateHz, directions, responses }: MeasuredSet): EqualisedSet {
  const spectra = responses.map((ears) => ears.map(polarOf));
  // Measured directions crowd some parts of the sphere and miss others, so means are taken over an even grid.
  const everywhere = sphereDirections(2000).flatMap((direction) => spectra[nearestIndex(directions, direction)]);
  const diffuse = perBin((bin) => Math.sqrt(mean(everywhere.map(({ magnitudes }) => magnitudes[bin] ** 2))));

  const excessRadians = ({ magnitudes, radians }: Polar) =>
    minimumPhase(magnitudes).radians.map((least, bin) => radians[bin] - least);
  // The loudspeaker and the way from it are in every response, and cancel against the frontal one.
  const frontal = excessRadians(spectra[nearestIndex(directions, [0, 0, -1])][0]);

  const rework = (spectrum: Polar): EarResponse => {
    const magnitudes = perBin((bin) => {
      const share = Math.min(Math.max(((bin * rateHz) / FFT_SIZE - BASS_HZ[0]) / (BASS_HZ[1] - BASS_HZ[0]), 0), 1);
      return EAR_GAIN * (spectrum.magnitudes[bin] / diffuse[bin]) ** share;
    });
    const excess = excessRadians(spectrum).map((radians, bin) => radians - frontal[bin]);
    return { ...minimumPhase(magnitudes), delaySeconds: matchingDelaySeconds(excess, rateHz) };
  };
  return { rateHz, directions, responses: spectra.map((ears) => ears.map(rework)) };
}
