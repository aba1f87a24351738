// What a reader should know before trusting a recording's figures.
import { type Audio, peakAmplitude } from "../signal/audio.ts";
import type { Figure } from "./band-figures.ts";
import { type Band, widthHz } from "./bands.ts";
import type { Table } from "./reading.ts";
import { MAX_RESPONSE_FRAMES, type Shot } from "./shots.ts";

/** This many equal samples in a row, at a peak of about full scale, are clipping. */
const CLIPPING = { samples: 3, amplitude: 0.98 };
/** ISO 3382-2's limits: on bandwidth times decay time, and on T30 against T20. */
const MIN_BANDWIDTH_TIMES_DECAY = 16;
const MAX_CURVATURE = 0.1;

function isClipped(audio: Audio): boolean {
  const limit = CLIPPING.amplitude * Math.max(1, peakAmplitude(audio));
  return audio.channels.some((channel) => {
    let run = 0;
    return channel.some((sample, i) => {
      run = Math.abs(sample) < limit ? 0 : sample === channel[i - 1] ? run + 1 : 1;
      return run >= CLIPPING.samples;
    });
  });
}

function endingNote({ endedBy, endSeconds }: Shot): string[] {
  const at = `${endSeconds.toFixed(2)} s`;
  if (endedBy === "fade-out") return [`The noise floor is faded out from ${at}; the fade is left out.`];
  if (endedBy === "stray sound") return [`A stray sound at ${at} ends the response. If it is an echo, use --single.`];
  return endedBy === "length limit" ? [`The response is cut at ${at}, after ${MAX_RESPONSE_FRAMES} frames.`] : [];
}

export function cautions(audio: Audio, shots: Shot[], bands: readonly Band[], figures: Table<Figure>): string[] {
  const inBands = (note: string, applies: (band: Band, t20: number, t30: number) => boolean) => {
    const found = bands.filter((band, i) => applies(band, figures.T20_s[i] ?? NaN, figures.T30_s[i] ?? NaN));
    return found.length > 0 ? [`At ${found.map((band) => band.centreHz).join(", ")} Hz, ${note}`] : [];
  };
  return [
    ...(isClipped(audio) ? ["The recording is clipped: clarity and DRR read low, and EDT long."] : []),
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
