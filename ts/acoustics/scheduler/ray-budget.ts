// How much of a batch of rays one tick traces. Rays serve for many ticks, so steady motion needs few new ones.
import type { Quality } from "./quality.ts";

/** What the sources ask of the tracing. */
export interface RayDemand {
  /** Those that have something to solve. Tracing takes the time that they leave. */
  sourceCount: number;
  /** The share of a batch in each tick that would keep the neediest one's late reverb both steady and prompt. */
  wantedShare: number;
}

export interface RaySupply {
  /** How many batches the cache is still worth. */
  lastingBatches: number;
  isMoving: boolean;
}

/**
 * Of the `high` tier's batch: the share in steady motion, and the least in a crowd. Chosen by hand: less makes a new
 * sound rest on rays from farther back along the listener's way.
 */
const USUAL_SHARE = 1 / 4;
const CROWDED_SHARE = 1 / 8;
/** So many sources leave time for that whole batch, and more leave less in proportion. Chosen by hand, from their cost. */
const SOURCES_PER_BATCH = 2.5;
/**
 * A cache that has come to rest, or is worth fewer batches than this, as after a doorway, gets this many times the spare
 * share. Both are chosen by hand: more settles sooner, and lengthens those ticks.
 */
const FEWEST_LASTING_BATCHES = 1.5;
const REFILL_FACTOR = 2;

/**
 * A need is remembered with this time constant, since the next shot is likely to come from where the last did. Chosen by
 * hand: longer spends rays on a place that has fallen silent.
 */
const NEED_SECONDS = 10;

/** Before any sound has played, the next may need all rays. */
export const FIRST_DEMAND: RayDemand = { sourceCount: 0, wantedShare: 1 };

export function demandAfter(last: RayDemand, now: RayDemand, seconds: number): RayDemand {
  const remembered = last.wantedShare * Math.exp(-seconds / NEED_SECONDS);
  return { sourceCount: now.sourceCount, wantedShare: Math.max(now.wantedShare, remembered) };
}

/** From `CROWDED_SHARE` to 1. */
export function spareShareOf(sourceCount: number): number {
  return Math.min(Math.max(SOURCES_PER_BATCH / sourceCount, CROWDED_SHARE), 1);
}

/** Of the tier's own batch. It is a power of two, so that shares add up exactly. */
export function shareToTrace({ rayShare }: Quality, demand: RayDemand, supply: RaySupply): number {
  const size = Math.min(rayShare, 1);
  const spare = spareShareOf(demand.sourceCount);
  const share =
    !supply.isMoving || supply.lastingBatches < FEWEST_LASTING_BATCHES
      ? REFILL_FACTOR * spare
      : Math.min(Math.max(USUAL_SHARE, demand.wantedShare * size), spare);
  return 2 ** Math.min(Math.round(Math.log2(share / size)), 0);
}

/**
 * Of the `high` tier's rays through walls, the least that any tier traces. Once a door has shut, all that is heard from
 * beyond it rests on them.
 */
export function wallShareToRefill({ sourceCount }: RayDemand, lastingBatches: number): number {
  return lastingBatches < FEWEST_LASTING_BATCHES ? spareShareOf(sourceCount) : 0;
}
