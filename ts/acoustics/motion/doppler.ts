// Departures from true delays: a weaker or stronger Doppler effect, and sound without travel time.
import { DopplerQuery, HeardDelay, Tap, TapTable } from "../../shared/layouts.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import type { Kernels } from "../kernels.ts";
import type { Path } from "../path.ts";
import { tapsEndOf } from "../tap-table.ts";

/** The delays of the last table. */
export interface DopplerState {
  /** Rows of `HeardDelay`. */
  delays: Float64Array;
  seconds: number;
}

export interface Steering {
  straight: Pick<Path, "delaySeconds" | "delayRate">;
  /** Each delay changes this many times as fast. */
  strength: number;
  /**
   * Which delays advance by their rates alone, because the true ones have changed by a motion that must not be heard.
   */
  followsRate: "none" | "direct" | "all";
}

/**
 * Makes the straight path instant. Its Doppler effect is then the returned factor on the voice's pitch, which stays
 * within an octave.
 */
export function removeTravelTime(table: Float64Array, straight: Path, strength: number): number {
  const shorten = (delayAt: number, rateAt: number) => {
    table[delayAt] = Math.max(0, table[delayAt] - straight.delaySeconds);
    table[rateAt] -= straight.delayRate;
  };
  shorten(TapTable.reverbDelaySeconds, TapTable.reverbDelayRate);
  for (let row = TapTable.taps, end = tapsEndOf(table); row < end; row += Tap.stride)
    shorten(row + Tap.delaySeconds, row + Tap.delayRate);
  return Math.min(Math.max(1 - strength * straight.delayRate, 0.5), 2);
}

/** Undefined, with the table unchanged, where the delays have drifted too far from the true ones to go on from `last`. */
export function steerDelays(
  kernels: Kernels,
  table: Float64Array,
  { straight, strength, followsRate }: Steering,
  last?: DopplerState,
): DopplerState | undefined {
  const seconds = table[TapTable.timeSeconds];
  const query = new Float64Array(DopplerQuery.size);
  query[DopplerQuery.elapsedSeconds] = seconds - (last?.seconds ?? seconds);
  query[DopplerQuery.straightSeconds] = straight.delaySeconds;
  query[DopplerQuery.straightRate] = straight.delayRate;
  query[DopplerQuery.strength] = strength;
  query[DopplerQuery.directFollowsRate] = Number(followsRate !== "none");
  query[DopplerQuery.reflectionsFollowRate] = Number(followsRate === "all");
  query[DopplerQuery.firstReflectionKey] = AIR_KEY_LIMIT;
  const delays = new Float64Array((table[TapTable.tapCount] + HeardDelay.extraRows) * HeardDelay.stride);
  return kernels.steerDelays(table, query, last?.delays ?? new Float64Array(0), delays)
    ? { delays, seconds }
    : undefined;
}
