// Tells a leak from the memory that a streamed level takes and gives back.
import { quantile } from "../bench/quantile.ts";

/**
 * Chosen by hand, as about the memory that is freed before Earshot has the allocator give any back. In a soak of 30
 * minutes it is a leak of 1.3 MB a minute.
 */
export const MAX_GROWTH_MB = 20;

/** From the median of the second quarter to that of the last. The first is left for caches and pools to fill. */
export function growthMb(samplesMb: number[]): number {
  const medianOf = (quarter: number) =>
    quantile(samplesMb.slice((quarter * samplesMb.length) / 4, ((quarter + 1) * samplesMb.length) / 4), 0.5);
  return medianOf(3) - medianOf(1);
}
