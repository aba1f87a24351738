// The room-acoustic figures of one impulse response, after ISO 3382-1.
import type { Audio } from "../signal/audio.ts";
import { BAND_FIGURES, type BandFigure, measureBand } from "./band-figures.ts";
import { type Band, OCTAVE_BANDS } from "./bands.ts";
import { type FigureTable, SILENT, tableOf } from "./reading.ts";
import { findShots } from "./shots.ts";

/** The keys are those of `earshot analyze --json`. A figure is `null`, with a reason, where the file cannot tell. */
export type Analysis = { rate_hz: number; onset_s: number | null; bands_hz: number[] } & FigureTable<BandFigure>;

/** Takes all of `audio` for one response. `analyzeRecording` tells a series of shots apart. */
export function analyze(audio: Audio, bands: readonly Band[] = OCTAVE_BANDS): Analysis {
  const shot = findShots(audio, { single: true }).at(0);
  return {
    rate_hz: audio.rateHz,
    onset_s: shot?.onsetSeconds ?? null,
    bands_hz: bands.map((band) => band.centreHz),
    ...tableOf(
      BAND_FIGURES,
      bands.map((band) => (shot ? measureBand(shot, band).readings : SILENT)),
    ),
  };
}
