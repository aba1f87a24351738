// Warnings about a recording that may make its figures wrong.
import { type Audio, peakAmplitude } from "../signal/audio.ts";
import type { BandFigure } from "./band-figures.ts";
import { type Band, widthHz } from "./bands.ts";
import type { FigureTable } from "./reading.ts";
import { MAX_RESPONSE_FRAMES, type RecordedShot } from "./shots.ts";

/**
 * This many equal samples in a row, at a peak of about full scale, are clipping. Chosen by hand: fewer would flag a
 * clean peak.
 */
const CLIPPING = { samples: 3, amplitude: 0.98 };
/** ISO 3382-2's limits: on bandwidth times decay time, and on T30 against T20. */
const MIN_BANDWIDTH_TIMES_DECAY = 16;
const MAX_CURVATURE = 0.1;
/** A recording with fewer quantisation steps up to its peak (10 bits with the sign) rounds its tail away. */
const MIN_STEPS = 512;
/** An exponential decay needs an RT60 of 18 s for so low a C80, so a sound below it is probably no impulse. */
const MIN_C80_DB = -12;

function isCoarse(audio: Audio, peak: number): boolean {
  const isFine = (step: number) => step > 0 && step < peak / MIN_STEPS;
  const hasFineStep = (channel: Float32Array) => channel.some((sample, i) => isFine(Math.abs(sample - channel[i - 1])));
  const hasTail = (channel: Float32Array) => channel.findLastIndex(Boolean) > channel.findIndex(Boolean);
  return audio.channels.some(hasTail) && !audio.channels.some(hasFineStep);
}

function swells({ C80_dB }: FigureTable<BandFigure>): boolean {
  const values = C80_dB.filter((db) => db !== null);
  return values.filter((db) => db < MIN_C80_DB).length > values.length / 2;
}

function isClipped(audio: Audio, peak: number): boolean {
  const limit = CLIPPING.amplitude * Math.max(1, peak);
  return audio.channels.some((channel) => {
    let run = 0;
    return channel.some((sample, i) => {
      run = Math.abs(sample) < limit ? 0 : sample === channel[i - 1] ? run + 1 : 1;
      return run >= CLIPPING.samples;
    });
  });
}

function endingNote({ endedBy, endSeconds }: RecordedShot): string[] {
  const at = `${endSeconds.toFixed(2)} s`;
  if (endedBy === "fade-out") return [`The noise floor is faded out from ${at}; the fade is left out.`];
  if (endedBy === "stray sound") return [`A stray sound at ${at} ends the response. If it is an echo, use --single.`];
  return endedBy === "length limit" ? [`The response is cut at ${at}, after ${MAX_RESPONSE_FRAMES} frames.`] : [];
}

export function warningsOf(
  audio: Audio,
  shots: RecordedShot[],
  bands: readonly Band[],
  figures: FigureTable<BandFigure>,
): string[] {
  const inBands = (note: string, applies: (band: Band, t20: number, t30: number) => boolean) => {
    const found = bands.filter((band, i) => applies(band, figures.T20_s[i] ?? NaN, figures.T30_s[i] ?? NaN));
    return found.length > 0 ? [`At ${found.map((band) => band.centreHz).join(", ")} Hz, ${note}`] : [];
  };
  const peak = peakAmplitude(audio);
  return [
    ...(swells(figures) ? ["The sound swells long after its onset: this may be no impulse response."] : []),
    ...(isCoarse(audio, peak) ? ["The samples use 10 bits or fewer: rounding may pass for the room's tail."] : []),
    ...(isClipped(audio, peak) ? ["The recording is clipped: clarity and DRR read low, and EDT long."] : []),
    ...shots.flatMap(endingNote),
    ...inBands(
      "the decay is short enough for the filter to lengthen it.",
      (band, t20) => band.filter === "butterworth" && widthHz(band) * t20 < MIN_BANDWIDTH_TIMES_DECAY,
    ),
    ...inBands(
      "T30 and T20 differ by over 10 %: the decay is no straight line, and one time does not describe it.",
      (_, t20, t30) => Math.abs(t30 / t20 - 1) > MAX_CURVATURE,
    ),
  ];
}
