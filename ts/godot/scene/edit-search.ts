// Shares out a search for edits, so that what is nearer to the listener and the sounds is checked more often.
import type { ChangeWatch } from "../../bindings/change-watch.ts";
import type { Focus } from "../../bindings/scene-functions.ts";
import type { Timing } from "../../bindings/thread-pool.ts";

/**
 * Of each watch, the nearest 128 keep their pace in a level of any size, and those up to the 1,024th are checked a tenth
 * as often. Chosen by hand: each check costs a few microseconds, and with fewer an edit in the next room is heard later.
 */
const TIER_ENDS = [128, 1024];
const TIER_ROUNDS = [1, 10];
/**
 * All take turns at this pace, or faster if a round would last longer. Chosen by hand: the pace takes about 0.03 ms of
 * a frame, and the round ten times that among 100,000 bodies.
 */
const ALL = { perSecond: 600, longestRoundSeconds: 20 };
/**
 * Each tier stops at the first share of the time, and the round of all at the second. A longer frame is due more checks,
 * and must not make the next one longer.
 */
const MAX_TIME_SHARES = { tier: 0.1, all: 0.03 };
/** Distances that are measured in a second, to find the nearest. Chosen by hand: enough to rank 100,000 bodies in 0.2 s. */
const RANKED_PER_SECOND = 36_000;

export class EditSearch {
  /** `seconds` have passed since the last. With no focus, all are as near. In lockstep, all keep their pace. */
  constructor(
    readonly seconds: number,
    private readonly focus: Focus | undefined,
    private readonly timing: Timing,
  ) {}

  /** Returns those that have changed. The nearest are due a check in `roundSeconds`. */
  poll<Subject>(watch: ChangeWatch<Subject>, roundSeconds: number): Subject[] {
    const { seconds, focus, timing } = this;
    const wholeMs = timing === "realTime" ? 1000 * seconds : Infinity;
    const tierMs = wholeMs * MAX_TIME_SHARES.tier;
    if (!focus || timing === "lockstep" || watch.size <= TIER_ENDS[0])
      return watch.poll(seconds / roundSeconds, tierMs);
    watch.rank(focus, TIER_ENDS, Math.min(RANKED_PER_SECOND, watch.size / roundSeconds) * seconds);
    const allSeconds = Math.max(Math.min(watch.size / ALL.perSecond, ALL.longestRoundSeconds), roundSeconds);
    return watch
      .poll(seconds / allSeconds, wholeMs * MAX_TIME_SHARES.all)
      .concat(...TIER_ROUNDS.map((rounds, tier) => watch.pollTier(tier, seconds / (rounds * roundSeconds), tierMs)));
  }
}
