// The amplitude behind a row of rigid edges, as Fresnel's integral over the height above each (Vogler 1982). Along a
// contour turned by 45° the integrand dies away instead of oscillating. Where a face joins two edges, the wave between
// them has its image in that face. Many slight bends then give Fock's creeping wave, so the cut of a surface drops out.
import { sum } from "../../signal/series.ts";
import { erfc } from "./erfc.ts";

/** Heights grow geometrically over this many cells. Chosen by hand: twice as many change a loss by about 0.1 dB. */
const CELLS = 56;
/** The lowest cell's top, times the wavenumber. */
const LOWEST_RADIANS = 0.03;
/** The Gaussians end at this many standard deviations. */
const REACH = 5;

/** The angle from a segment down to a face that mirrors the wave, and how much of the wave that is. */
export interface Face {
  radians: number;
  share: number;
}

export interface Bend {
  /** It may be a little under 0, at a corner that the path only grazes. */
  turnRadians: number;
  /** Beside a clear line, only the images that still turn round the edge count. */
  isLit?: boolean;
  /** Under the segments before and after. A knife edge has none. */
  faces: Face[];
}

export interface Stretch {
  metres: number;
  /** Between two bends: 1 if they turn the same way, −1 if opposite ways, and 0 if at right angles. */
  alignment: number;
  /** From 0 in the open to 1 along a face. */
  mirrored: number;
}

const gaussian = (metres: number, deviation: number) =>
  Math.exp(-((metres / deviation) ** 2) / 2) / (Math.sqrt(2 * Math.PI) * deviation);

function gaussianBetween(from: number, to: number, deviation: number): number {
  if (from > REACH * deviation || to < -REACH * deviation) return 0;
  if (to - from < deviation / 4) return (to - from) * gaussian((from + to) / 2, deviation);
  return (erfc(from / deviation / Math.SQRT2) - erfc(to / deviation / Math.SQRT2)) / 2;
}

/**
 * The bend's own turn, and those of its images in either face and in both. Each is widened so that the small-angle
 * integral has the far field of a wedge (Kouyoumjian and Pathak 1974).
 */
function turnsOf({ turnRadians, faces, isLit }: Bend): { radians: number; share: number }[] {
  let turns = [{ radians: turnRadians, share: 1 }];
  for (const face of faces) {
    const images = turns.map(({ radians, share }) => ({
      radians: radians + 2 * face.radians,
      share: share * face.share,
    }));
    turns = [...turns, ...images];
  }
  // An image that no longer turns round the edge is a plain reflection, and is not to grow beyond its border.
  if (!isLit) turns = turns.map((turn, i) => (i > 0 ? { ...turn, radians: Math.max(0, turn.radians) } : turn));
  const airRadians = faces.length > 0 ? Math.PI + turnRadians + sum(faces.map(({ radians }) => radians)) : Infinity;
  const twiceIndex = 2 * Math.min(2, airRadians / Math.PI);
  return turns
    .filter(({ radians, share }) => (radians >= 0 || !isLit) && radians / twiceIndex < Math.PI / 2 && share > 0)
    .map(({ radians, share }) => ({ radians: twiceIndex * Math.tan(radians / twiceIndex), share }));
}

/** Against a free path of the same length. There is one more stretch than there are bends. */
export function pathIntegral(bends: Bend[], stretches: Stretch[], wavenumber: number): number {
  const deviations = stretches.map(({ metres }) => Math.sqrt(metres / wavenumber));
  const wholeDeviation = Math.hypot(...deviations);
  const highest = (REACH * wholeDeviation) / 2;
  const lowest = Math.min(LOWEST_RADIANS / wavenumber, highest / CELLS);
  const borders = Float64Array.from({ length: CELLS + 1 }, (_, i) =>
    i === 0 ? 0 : lowest * (highest / lowest) ** ((i - 1) / (CELLS - 1)),
  );
  const heights = borders.subarray(1).map((top, i) => (top + borders[i]) / 2);
  let real = heights.map((height) => gaussian(height, deviations[0]));
  let imaginary = new Float64Array(CELLS);
  for (const [b, bend] of bends.entries()) {
    const turns = turnsOf(bend);
    for (const [i, height] of heights.entries()) {
      let [factorReal, factorImaginary] = [0, 0];
      for (const { radians, share } of turns) {
        const phase = wavenumber * radians * height * Math.SQRT1_2;
        factorReal += share * Math.exp(-phase) * Math.cos(phase);
        factorImaginary += share * Math.exp(-phase) * Math.sin(phase);
      }
      const before = real[i];
      real[i] = before * factorReal - imaginary[i] * factorImaginary;
      imaginary[i] = before * factorImaginary + imaginary[i] * factorReal;
    }
    const [{ alignment, mirrored }, deviation] = [stretches[b + 1], deviations[b + 1]];
    const [alike, opposed] = [(1 + alignment) / 2, (1 - alignment) / 2];
    const targets = b + 1 < bends.length ? heights : new Float64Array(1);
    const [nextReal, nextImaginary] = [new Float64Array(CELLS), new Float64Array(CELLS)];
    for (const [i, height] of targets.entries()) {
      for (let j = 0; j < CELLS; j++) {
        const weight =
          (alike + opposed * mirrored) * gaussianBetween(borders[j] - height, borders[j + 1] - height, deviation) +
          (opposed + alike * mirrored) * gaussianBetween(borders[j] + height, borders[j + 1] + height, deviation);
        nextReal[i] += weight * real[j];
        nextImaginary[i] += weight * imaginary[j];
      }
    }
    [real, imaginary] = [nextReal, nextImaginary];
  }
  return Math.hypot(real[0], imaginary[0]) / gaussian(0, wholeDeviation);
}
