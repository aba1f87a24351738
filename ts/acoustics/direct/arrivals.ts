// The parts of the direct sound, and which of them are the same path from one solve to the next.

import { dot, type Vector } from "../math/vector.ts";
import type { DiffractionPath } from "../path.ts";

/** One tap of the direct sound. */
export interface Arrival {
  key: number;
  /** Undefined for the straight line. */
  path?: DiffractionPath;
  pathDifferenceMetres: number;
  /** The most that a metre of motion changes the path difference by. It is small for a path near the straight line. */
  sensitivity: number;
  direction: Vector;
  /** The amplitude against free field over its own length. */
  gain: [number, number, number];
}

export const TRANSMITTED_KEY = 1;
export const FIRST_AIR_KEY = 2;
/** Keys from here on belong to reflections. */
export const AIR_KEY_LIMIT = 2 ** 20;
/**
 * A path whose length changes by more than this, beyond what motion explains, gets a new key. Chosen by hand: less
 * crossfades needlessly, and more lets a switch of path glide in pitch.
 */
const SAME_PATH_METRES = 0.03;

/** Gives each of `arrivals` the key of the earlier one that it continues, or else a new one. Returns the next new key. */
export function assignKeys(arrivals: Arrival[], before: Arrival[], movedMetres: number, nextKey: number): number {
  let taken = 0;
  for (const arrival of arrivals) {
    let best = -1;
    let bestCost = Infinity;
    for (let index = 0; index < before.length; index++) {
      const other = before[index];
      const offMetres = Math.abs(other.pathDifferenceMetres - arrival.pathDifferenceMetres);
      const toleranceMetres = SAME_PATH_METRES + movedMetres * Math.max(other.sensitivity, arrival.sensitivity);
      if (other.key === TRANSMITTED_KEY || taken & (1 << index) || offMetres > toleranceMetres) continue;
      const cost = offMetres + Math.sqrt(Math.max(2 - 2 * dot(other.direction, arrival.direction), 0));
      if (cost >= bestCost) continue;
      best = index;
      bestCost = cost;
    }
    if (best >= 0) taken |= 1 << best;
    arrival.key = best >= 0 ? before[best].key : nextKey;
    if (best < 0) nextKey = nextKey + 1 < AIR_KEY_LIMIT ? nextKey + 1 : FIRST_AIR_KEY;
  }
  return nextKey;
}
