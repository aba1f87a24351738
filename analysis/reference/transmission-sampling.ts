// Importance sampling of transmission: spends rays on the walls that the receivers hear through, such as the door and
// not the roof. The constants are chosen by hand. They bias nothing: higher ones cost time, and cut the noise behind
// walls.
import { sum } from "../signal/series.ts";

/** For every wall, until there is an estimate. */
export const FIRST_WALL_PROBABILITY = 0.03;
/** Copies per bounce, where all that is heard comes through walls. */
const COPIES_PER_BOUNCE = 0.06;
/** Every wall is sampled this often, so that a way through is found. */
const MIN_PROBABILITY = 0.003;
/** Added to that in proportion to the share of the sound that comes through walls. */
const SEARCH_PROBABILITY = 0.015;

/** Per piece: the probability that a ray which hits it sends a copy through. `hits` is per piece too. */
export function wallProbabilities(
  detectors: { totals: { energy: number; through: Float64Array } }[],
  hits: Float64Array,
): Float64Array {
  const totals = detectors.map((detector) => detector.totals);
  const enclosure = Math.max(...totals.map(({ energy, through }) => (energy > 0 ? sum(through) / energy : 1)));
  const least = MIN_PROBABILITY + SEARCH_PROBABILITY * Math.min(1, enclosure);
  const allHits = sum(hits);
  return hits.map((count, piece) => {
    const heardShare = Math.max(...totals.map(({ energy, through }) => through[piece] / energy || 0));
    return Math.min(1, least + ((COPIES_PER_BOUNCE * heardShare * allHits) / count || 0));
  });
}
