import { TAIL_START_SECONDS, tailDecaySeconds } from "../analyzer/decay.ts";
import { BIN_SECONDS } from "./detector.ts";

/** The reflected energy from `TAIL_START_SECONDS` after the direct sound on. */
export function echogramTail(reflected: Float64Array, directSeconds: number): Float64Array {
  return reflected.subarray(Math.round((directSeconds + TAIL_START_SECONDS) / BIN_SECONDS));
}

export function echogramDecaySeconds(reflected: Float64Array, directSeconds: number): number | null {
  return tailDecaySeconds(echogramTail(reflected, directSeconds), BIN_SECONDS);
}
