// Keeps a tail under the sound's cap when its room changes at a stroke. Its past was sent with the gain of the old room,
// which outdoors is far higher than in a hard room, and would now ring through the new one.
import { EnvelopeNode, TapTable } from "../../shared/layouts.ts";
import { MID, NEPERS_IN_60_DB } from "../math/bands.ts";
import { tapsEndOf } from "../tap-table.ts";
import type { LateReverb } from "./envelope.ts";

/** The squared gain with which the loudest part of its past was sent, less what that has decayed since. */
export interface PastGain {
  squared: number;
  /** The same of the last table, which has held until now. */
  latest: number;
  seconds: number;
}

/** Up to this excess of energy (1 dB) nothing is done. Chosen by hand: less scales the envelope on every walk. */
const TOLERATED_EXCESS = 1.26;

/** At a volume of 0 dB, since the simulation is not told the volume. */
export function sentGainOf(table: Float64Array): number {
  return table[TapTable.reverbGain] * Math.min(table[TapTable.volumeCeiling], 1) || 0;
}

export function pastGainOf(last: PastGain | undefined, table: Float64Array, reverb: LateReverb): PastGain {
  const seconds = table[TapTable.timeSeconds];
  const decaySeconds = reverb.decaySeconds[MID] * reverb.decayScale;
  const left = last && last.squared * Math.exp((-NEPERS_IN_60_DB * Math.max(seconds - last.seconds, 0)) / decaySeconds);
  const latest = sentGainOf(table) ** 2;
  return { squared: Math.max(latest, last?.latest ?? 0, left || 0), latest, seconds };
}

/** Turns the table's envelope down where the tail would have `excess` times too much energy. Returns whether it did. */
export function limitTail(table: Float64Array, excess: number): boolean {
  if (!(excess > TOLERATED_EXCESS)) return false;
  for (let at = tapsEndOf(table) + EnvelopeNode.energy; at < table.length; at += EnvelopeNode.stride)
    table[at] *= TOLERATED_EXCESS / excess;
  return true;
}
