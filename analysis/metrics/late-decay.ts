// The late decay of a response whose direct sound is known.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { sum } from "../signal/series.ts";
import { BandDecay } from "./band-decay.ts";
import { type Band, bandEnergies } from "./bands.ts";
import { DecayRanges, LATE_START_SECONDS } from "./decay.ts";
import { findTruncation, withPlausibleTail } from "./noise-floor.ts";
import { valueOrNull } from "./reading.ts";
import { fadeOutFrame, withoutTrailingSilence } from "./trim.ts";

/**
 * A fade-out is found in the treble, and behind a wall the bass rings on long after that. A band has not reached the noise
 * while its last quarter has under this share of the energy of the one before (−6 dB).
 */
const FALLING_SHARE = 0.25;

function isStillFalling(energy: Float64Array): boolean {
  const [half, threeQuarters] = [0.5, 0.75].map((share) => Math.round(share * energy.length));
  return sum(energy, threeQuarters) < FALLING_SHARE * sum(energy.subarray(half, threeQuarters));
}

function energiesOf(audio: Audio, bands: readonly Band[]): Float64Array[] {
  return bandEnergies(audio, bands).map((energy) => energy.subarray(0, frameCount(audio)));
}

/** Per band, the energy in each frame of the late reverb alone: from `LATE_START_SECONDS` after the direct sound. */
export function lateEnergies(audio: Audio, directFrame: number, bands: readonly Band[]): Float64Array[] {
  const rest = withoutTrailingSilence(sliceAudio(audio, directFrame + Math.round(LATE_START_SECONDS * audio.rateHz)));
  const whole = energiesOf(rest, bands);
  const fade = fadeOutFrame(rest);
  if (fade === undefined) return whole;
  const cut = energiesOf(sliceAudio(rest, 0, fade), bands);
  return cut.map((energy, band) => (isStillFalling(energy) ? whole[band] : energy));
}

/** T30 of one of `lateEnergies`, without its noise. */
export function lateDecaySeconds(lateEnergy: Float64Array, band: Band, rateHz: number): number | null {
  const found = lateEnergy.length > 0 ? findTruncation(lateEnergy, rateHz) : undefined;
  if (!found) return null;
  const truncation = withPlausibleTail(found, lateEnergy);
  const decay = new BandDecay(band, lateEnergy.subarray(0, truncation.endFrame), truncation, rateHz);
  return valueOrNull(decay.seconds(DecayRanges.t30));
}
