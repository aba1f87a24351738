// The binaural decoder: nine filters from second-order ambisonics to the right ear. They are fitted to the whole sphere
// at once, and not through virtual speakers, so that no direction is favoured.
import { dot, harmonicsOf, nearest, sphereDirections } from "./directions.ts";
import { EAR_GAIN, type EarResponse, type HeadResponse } from "./responses.ts";
import { BIN_COUNT, FFT_SIZE, type Polar } from "./spectra.ts";

/**
 * Above about this, order 2 cannot follow the phase round a head (kr = 2 for a radius near 8 cm), so only magnitudes
 * are fitted. Higher loses treble, and lower loses the time difference.
 */
const MAGNITUDE_ONLY_HZ = 1400;
/** Of the fit. A round figure, far more than nine harmonics need. More only takes longer. */
const GRID_DIRECTIONS = 600;

/**
 * How far the ears' coherence is moved from the fit's to the head's. Chosen by hand: all the way overshoots the far ear's
 * shadow, which makes a sound at the side less distinct.
 */
const COHERENCE_CORRECTION = 0.75;
/** Whether each harmonic changes sign between left and right. */
const IS_LATERAL = harmonicsOf([1, 2, 3]).map((value, h) => value !== harmonicsOf([-1, 2, 3])[h]);

interface Sample {
  harmonics: number[];
  response: EarResponse;
}

/** The left ear stands in for the right at the mirrored direction, which makes the decoder symmetric. */
function samplesOfSphere(sphere: HeadResponse[]): Sample[] {
  return sphereDirections(GRID_DIRECTIONS).flatMap(([x, y, z]) => {
    const [left, right] = nearest(sphere, [x, y, z]).ears;
    return [
      { harmonics: harmonicsOf([x, y, z]), response: right },
      { harmonics: harmonicsOf([-x, y, z]), response: left },
    ];
  });
}

/** Of the two ears in a diffuse field. The samples come in pairs of a right ear and its left. */
function diffuseCoherence(samples: Sample[], bin: number, hz: number): number {
  let [cross, power] = [0, 0];
  for (let index = 0; index < samples.length; index += 2) {
    const [right, left] = [samples[index].response, samples[index + 1].response];
    const lag = 2 * Math.PI * hz * (right.delaySeconds - left.delaySeconds);
    cross += 2 * right.magnitudes[bin] * left.magnitudes[bin] * Math.cos(right.radians[bin] - left.radians[bin] - lag);
    power += right.magnitudes[bin] ** 2 + left.magnitudes[bin] ** 2;
  }
  return cross / power;
}

/**
 * Magnitude least squares (Schörkhuber, Zaunschirm and Höldrich). The left ear takes the lateral harmonics with the other
 * sign, so their share of the power sets the ears' coherence. They and the rest are scaled to give a diffuse field a flat
 * level and nearly the head's own coherence, which order 2 alone leaves too high.
 */
export function designDecoder(sphere: HeadResponse[], rateHz: number): Polar[] {
  const samples = samplesOfSphere(sphere);
  const filters: Polar[] = samples[0].harmonics.map(() => ({ magnitudes: [], radians: [] }));
  let real = filters.map(() => 0);
  let imaginary = filters.map(() => 0);
  for (let bin = 0; bin < BIN_COUNT; bin++) {
    const hz = (bin * rateHz) / FFT_SIZE;
    const phases = samples.map(({ harmonics, response }) =>
      hz < MAGNITUDE_ONLY_HZ
        ? response.radians[bin] - 2 * Math.PI * hz * response.delaySeconds
        : Math.atan2(dot(imaginary, harmonics), dot(real, harmonics)),
    );
    // The harmonics are orthonormal on an even grid, so the least-squares fit is a projection.
    const project = (part: (radians: number) => number) => {
      const wanted = samples.map(({ response }, i) => response.magnitudes[bin] * part(phases[i]));
      return filters.map((_, h) => samples.reduce((sum, { harmonics }, i) => sum + harmonics[h] * wanted[i], 0));
    };
    [real, imaginary] = [project(Math.cos), project(Math.sin)];
    const magnitudes = real.map((part, h) => Math.hypot(part, imaginary[h]));
    const signed = magnitudes.map((magnitude, h) => (IS_LATERAL[h] ? -magnitude : magnitude));
    const ofFit = dot(signed, magnitudes) / dot(magnitudes, magnitudes);
    const coherence = ofFit + COHERENCE_CORRECTION * (diffuseCoherence(samples, bin, hz) - ofFit);
    filters.forEach((filter, h) => {
      const fitted = Math.hypot(...magnitudes.filter((_, other) => IS_LATERAL[other] === IS_LATERAL[h]));
      const wanted = EAR_GAIN * Math.sqrt(Math.max(1 + (IS_LATERAL[h] ? -coherence : coherence), 0) / 2);
      filter.magnitudes.push(fitted > 0 ? (magnitudes[h] * wanted) / fitted : 0);
      filter.radians.push(Math.atan2(imaginary[h], real[h]));
    });
  }
  return filters;
}
