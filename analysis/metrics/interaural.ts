// The interaural time difference (ITD) and cross-correlation (IACC) of a binaural response (ISO 3382-1, annex B).
import { frameCount, sliceAudio } from "../signal/audio.ts";
import { risingEdge } from "../signal/fft.ts";
import { type BandResult, EARLY_SECONDS } from "./band-figures.ts";
import { bandsBetween } from "./band-sets.ts";
import { type Band, bandSamples, fitsRate } from "./bands.ts";
import type { Reading, Readings, Unmeasurable } from "./reading.ts";
import type { RecordedShot } from "./shots.ts";

export const CORRELATIONS = ["IACC_early", "IACC_late"] as const;
export type Correlation = (typeof CORRELATIONS)[number];

/** ISO 3382-1's range of lags, which no head exceeds. */
const MAX_LAG_SECONDS = 0.001;
const LATE_END_SECONDS = 1;
/** Above this band, the ear goes by level more than by time. */
const [TIME_BAND] = bandsBetween([200, 1500]);
/**
 * Stays open until the direct sound has reached the far ear, and shuts before most early reflections. Chosen by hand.
 */
const DIRECT_WINDOW = { openSeconds: 0.003, shutSeconds: 0.006 };
/** Below it no ITD is given. Chosen by hand: less would report the lag of unrelated sounds. */
const MIN_DIRECT_CORRELATION = 0.5;
/**
 * The correlation is interpolated between frames, by Lanczos's kernel. More frames or steps are more precise, and
 * slower.
 */
const LANCZOS_FRAMES = 8;
const STEPS_PER_FRAME = 32;

const ONE_SIDED: Unmeasurable = { reason: "one channel is silent" };

function dot(left: ArrayLike<number>, right: ArrayLike<number>, lag: number): number {
  let total = 0;
  for (let i = Math.max(0, -lag), end = left.length - Math.max(0, lag); i < end; i++) total += left[i] * right[i + lag];
  return total;
}

function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

/** The greatest magnitude of the normalised cross-correlation, and by how much the right channel lags there. */
function correlationPeak([left, right]: ArrayLike<number>[], maxLagFrames: number) {
  const scale = Math.sqrt(dot(left, left, 0) * dot(right, right, 0));
  if (!(scale > 0)) return undefined;
  const reach = Math.ceil(maxLagFrames) + LANCZOS_FRAMES;
  const products = Float64Array.from({ length: 2 * reach + 1 }, (_, i) => dot(left, right, i - reach) / scale);
  const lastStep = Math.floor(maxLagFrames * STEPS_PER_FRAME);
  let peak = { correlation: 0, lagFrames: 0 };
  for (let step = -lastStep; step <= lastStep; step++) {
    const lagFrames = step / STEPS_PER_FRAME;
    let [total, weights] = [0, 0];
    for (let at = Math.ceil(lagFrames - LANCZOS_FRAMES); at <= lagFrames + LANCZOS_FRAMES; at++) {
      const weight = sinc(lagFrames - at) * sinc((lagFrames - at) / LANCZOS_FRAMES);
      total += weight * products[at + reach];
      weights += weight;
    }
    if (Math.abs(total / weights) > peak.correlation) peak = { correlation: Math.abs(total / weights), lagFrames };
  }
  return { ...peak, correlation: Math.min(1, peak.correlation) };
}

/** Of the direct sound. Positive where channel 0, the left, hears it first. */
export function timeDifferenceMs({ audio, onsetFrame }: RecordedShot): Reading {
  const { rateHz } = audio;
  if (!fitsRate(TIME_BAND, rateHz)) return { reason: "the sample rate is too low" };
  const { openSeconds, shutSeconds } = DIRECT_WINDOW;
  const direct = sliceAudio(audio, 0, onsetFrame + Math.ceil(shutSeconds * rateHz)).channels.map((channel) =>
    channel.map((sample, i) => sample * (1 - risingEdge((i - onsetFrame) / rateHz, openSeconds, shutSeconds))),
  );
  // The search is wider than a head, or spaced microphones would give the side lobe that happens to lie within it.
  const peak = correlationPeak(
    direct.map((channel) => bandSamples(channel, TIME_BAND, rateHz)),
    shutSeconds * rateHz,
  );
  if (!peak) return { reason: "the direct sound is in one channel only" };
  if (peak.correlation < MIN_DIRECT_CORRELATION) return { reason: "the channels' direct sounds are not alike" };
  const seconds = peak.lagFrames / rateHz;
  return Math.abs(seconds) <= MAX_LAG_SECONDS ? 1000 * seconds : { reason: "the channels are over 1 ms apart" };
}

/** The late part ends where the band meets the noise, which has a correlation of its own. */
export function measureCorrelations(
  shot: RecordedShot,
  band: Band,
  { decay, readings }: BandResult,
): Readings<Correlation> {
  if (!decay) return readings as Unmeasurable;
  const { audio, onsetFrame } = shot;
  const frameAt = (seconds: number) => Math.min(frameCount(audio), onsetFrame + Math.round(seconds * audio.rateHz));
  const between = (from: number, to: number): Reading => {
    const ears = sliceAudio(audio, from, to).channels.map((channel) => bandSamples(channel, band, audio.rateHz));
    return correlationPeak(ears, MAX_LAG_SECONDS * audio.rateHz)?.correlation ?? ONE_SIDED;
  };
  const lateEnd = Math.min(decay.endFrame, frameAt(LATE_END_SECONDS));
  return {
    IACC_early: decay.earlyFault ?? between(0, frameAt(EARLY_SECONDS)),
    IACC_late: decay.earlyFault ?? decay.lateFault ?? between(frameAt(EARLY_SECONDS), lateEnd),
  };
}
