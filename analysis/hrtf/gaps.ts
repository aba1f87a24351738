// Estimates the directions that an HRTF set did not measure. The constants are chosen by hand.
import type { BinauralCues } from "./cues.ts";
import { type Direction, dot, nearest, sphereDirections } from "./directions.ts";
import { perBin } from "./spectra.ts";

/** About 7° apart. More fills gaps more smoothly, and makes a larger resource. */
const GRID_DIRECTIONS = 800;
/** A direction over 10° from every measurement is filled. A smaller angle fills more, and a larger leaves steps. */
const WIDEST_GAP_COSINE = Math.cos((10 * Math.PI) / 180);
/**
 * Multiplies left-right distance when neighbours are chosen, since directions equally far to the side share their time
 * and level differences. More keeps those better, and elevation worse.
 */
const SIDEWAYS_WEIGHT = 5;
/** Blended for each filled direction. More is smoother, and blurs the spectral notches. */
const NEIGHBOURS = 3;

function mirrored({ direction: [x, y, z], magnitudes, lagSeconds }: BinauralCues): BinauralCues {
  return { direction: [-x, y, z], magnitudes: magnitudes.toReversed(), lagSeconds: -lagSeconds };
}

function isCovered(all: BinauralCues[], direction: Direction): boolean {
  return dot(nearest(all, direction).direction, direction) > WIDEST_GAP_COSINE;
}

/** By inverse squared distance (Shepard). */
function blended(known: BinauralCues[], direction: Direction): BinauralCues {
  const weightOf = ({ direction: [x, y, z] }: BinauralCues) =>
    1 / ((SIDEWAYS_WEIGHT * (x - direction[0])) ** 2 + (y - direction[1]) ** 2 + (z - direction[2]) ** 2 + 1e-9);
  const neighbours = known
    .map((cues) => ({ cues, weight: weightOf(cues) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, NEIGHBOURS);
  const total = neighbours.reduce((sum, { weight }) => sum + weight, 0);
  const blend = (cueOf: (cues: BinauralCues) => number) =>
    neighbours.reduce((sum, { cues, weight }) => sum + (weight / total) * cueOf(cues), 0);
  return {
    direction,
    magnitudes: [0, 1].map((ear) => perBin((bin) => blend(({ magnitudes }) => magnitudes[ear][bin]))),
    lagSeconds: blend(({ lagSeconds }) => lagSeconds),
  };
}

/** `filledShare` is the part of the sphere that lies over 10° from every measurement. */
export function fillGaps(measured: BinauralCues[]): { sphere: BinauralCues[]; filledShare: number } {
  const gaps = sphereDirections(GRID_DIRECTIONS).filter((direction) => !isCovered(measured, direction));
  const fromOtherSide = measured.map(mirrored).filter(({ direction }) => !isCovered(measured, direction));
  const known = [...measured, ...fromOtherSide];
  const filled = gaps.filter((direction) => !isCovered(known, direction)).map((direction) => blended(known, direction));
  return { sphere: [...known, ...filled], filledShare: gaps.length / GRID_DIRECTIONS };
}
