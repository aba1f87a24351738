import { TAIL_START_SECONDS, tailDecaySeconds } from "../analyzer/decay.ts";
import { BIN_SECONDS } from "./detector.ts";
import type { Arrival } from "./direct.ts";

/** The reflected energy from `TAIL_START_SECONDS` after the direct sound on. */
export function echogramTail(reflected: Float64Array, directSeconds: number): Float64Array {
  return reflected.subarray(Math.round((directSeconds + TAIL_START_SECONDS) / BIN_SECONDS));
}

export function echogramDecaySeconds(reflected: Float64Array, directSeconds: number): number | null {
  return tailDecaySeconds(echogramTail(reflected, directSeconds), BIN_SECONDS);
}

/** One band's reflected energy with the direct sound's arrivals added. */
export function withArrivals(reflected: Float64Array, arrivals: Arrival[], band: number): Float64Array {
  const binOf = ({ seconds }: Arrival) => Math.floor(seconds / BIN_SECONDS);
  const bins = new Float64Array(Math.max(reflected.length, ...arrivals.map((arrival) => binOf(arrival) + 1)));
  bins.set(reflected);
  for (const arrival of arrivals) bins[binOf(arrival)] += arrival.energy[band];
  return bins;
}
