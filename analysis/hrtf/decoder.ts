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

/** Magnitude least squares (Schörkhuber, Zaunschirm and Höldrich), scaled to keep a diffuse field flat. */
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
    const scale = EAR_GAIN / Math.hypot(...real, ...imaginary);
    filters.forEach((filter, h) => {
      filter.magnitudes.push(scale * Math.hypot(real[h], imaginary[h]));
      filter.radians.push(Math.atan2(imaginary[h], real[h]));
    });
  }
  return filters;
}
