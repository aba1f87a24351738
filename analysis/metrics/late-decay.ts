// The late decay of a response whose direct sound is known.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { BandDecay } from "./band-decay.ts";
import { type Band, bandEnergies } from "./bands.ts";
import { DecayRanges, TAIL_START_SECONDS } from "./decay.ts";
import { findTruncation } from "./noise-floor.ts";
import { valueOrNull } from "./reading.ts";
import { withoutTrailingSilence } from "./trim.ts";

/** Per band, the energy in each frame of the tail alone: from `TAIL_START_SECONDS` after the direct sound. */
export function tailEnergies(audio: Audio, directFrame: number, bands: readonly Band[]): Float64Array[] {
  const tail = withoutTrailingSilence(sliceAudio(audio, directFrame + Math.round(TAIL_START_SECONDS * audio.rateHz)));
  return bandEnergies(tail, bands).map((energy) => energy.subarray(0, frameCount(tail)));
}

/** T30 of one of `tailEnergies`, without its noise. */
export function lateDecaySeconds(tailEnergy: Float64Array, band: Band, rateHz: number): number | null {
  const truncation = tailEnergy.length > 0 ? findTruncation(tailEnergy, rateHz) : undefined;
  if (!truncation) return null;
  const decay = new BandDecay(band, tailEnergy.subarray(0, truncation.endFrame), truncation, rateHz);
  return valueOrNull(decay.seconds(DecayRanges.t30));
}
