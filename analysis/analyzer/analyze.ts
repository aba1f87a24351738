// The room-acoustic figures of one impulse response, after ISO 3382-1.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { BandDecay } from "./band-decay.ts";
import { FIGURES, type Figure, measureBand } from "./band-figures.ts";
import { type Band, bandEnergies, OCTAVE_BANDS } from "./bands.ts";
import { DecayRanges, TAIL_START_SECONDS } from "./decay.ts";
import { findTruncation } from "./noise-floor.ts";
import { SILENT, type Table, tableOf, valueOrNull } from "./reading.ts";
import { findShots } from "./shots.ts";
import { withoutTrailingSilence } from "./trim.ts";

export { FIGURES, type Figure } from "./band-figures.ts";
export { onsetFrame } from "./onset.ts";

/** The keys are those of `earshot analyze --json`. A figure is `null`, with a reason, where the file cannot tell. */
export type Analysis = { rate_hz: number; onset_s: number | null; bands_hz: number[] } & Table<Figure>;

/** Takes all of `audio` for one response. `analyzeRecording` tells a series of shots apart. */
export function analyze(audio: Audio, bands: readonly Band[] = OCTAVE_BANDS): Analysis {
  const shot = findShots(audio, { single: true }).at(0);
  return {
    rate_hz: audio.rateHz,
    onset_s: shot?.onsetSeconds ?? null,
    bands_hz: bands.map((band) => band.centreHz),
    ...tableOf(
      FIGURES,
      bands.map((band) => (shot ? measureBand(shot, band).readings : SILENT)),
    ),
  };
}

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
