// The late decay of a response whose direct sound is known.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { BandDecay } from "./band-decay.ts";
import { type Band, bandEnergies } from "./bands.ts";
import { DecayRanges, LATE_START_SECONDS } from "./decay.ts";
import { findTruncation } from "./noise-floor.ts";
import { valueOrNull } from "./reading.ts";
import { fadeOutFrame, withoutTrailingSilence } from "./trim.ts";

/** Per band, the energy in each frame of the late reverb alone: from `LATE_START_SECONDS` after the direct sound. */
export function lateEnergies(audio: Audio, directFrame: number, bands: readonly Band[]): Float64Array[] {
  const rest = withoutTrailingSilence(sliceAudio(audio, directFrame + Math.round(LATE_START_SECONDS * audio.rateHz)));
  const late = sliceAudio(rest, 0, fadeOutFrame(rest));
  return bandEnergies(late, bands).map((energy) => energy.subarray(0, frameCount(late)));
}

/** T30 of one of `lateEnergies`, without its noise. */
export function lateDecaySeconds(lateEnergy: Float64Array, band: Band, rateHz: number): number | null {
  const truncation = lateEnergy.length > 0 ? findTruncation(lateEnergy, rateHz) : undefined;
  if (!truncation) return null;
  const decay = new BandDecay(band, lateEnergy.subarray(0, truncation.endFrame), truncation, rateHz);
  return valueOrNull(decay.seconds(DecayRanges.t30));
}
