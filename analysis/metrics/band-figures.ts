// Decay times and energy ratios in one band of one shot, after ISO 3382-1.
import { frameCount, frameEnergy } from "../signal/audio.ts";
import { energyToDb, indexOfMax, sum } from "../signal/series.ts";
import { BandDecay, HEADROOM_DB } from "./band-decay.ts";
import { type Band, bandEnergies, fitsRate, leadSeconds, shortestDecaySeconds } from "./bands.ts";
import { type DecayCurve, DecayRanges } from "./decay.ts";
import { splitAt } from "./energy-split.ts";
import { findTruncation, withPlausibleTail } from "./noise-floor.ts";
import { DIRECT_SECONDS } from "./onset.ts";
import type { Reading, Readings, Unmeasurable } from "./reading.ts";
import type { RecordedShot } from "./shots.ts";

export const BAND_FIGURES = [
  "EDT_s",
  "T20_s",
  "T30_s",
  "late_decay_s",
  "C50_dB",
  "C80_dB",
  "DRR_dB",
  "range_dB",
] as const;
export type BandFigure = (typeof BAND_FIGURES)[number];

export interface BandResult {
  readings: Readings<BandFigure>;
  /** Absent where there is no decay. */
  decay?: {
    /** Thinned out, for plots. */
    curve: DecayCurve;
    /** The frame of the shot's audio at which it meets the noise. */
    endFrame: number;
    /** Why the whole response (early), or its part after 80 ms (late), cannot be told from the noise. */
    earlyFault?: Unmeasurable;
    lateFault?: Unmeasurable;
  };
}

/** The range above the noise that clarity and DRR need. At this, 1 % of the energy is extrapolated. */
const RATIO_RANGE_DB = 20;
/** A round figure. A larger ratio would measure the filters' leakage, and not the room. */
const MAX_RATIO_DB = 50;
const BEYOND_FILTERS = { reason: `the ratio is beyond ${MAX_RATIO_DB} dB, more than the filters can tell apart` };
/** Late energy under this many times the noise's gives no figure. Chosen by hand: less reports noise as reverb. */
const MIN_LATE_OVER_NOISE = 3;
/** The limit between early and late sound for C80 and IACC (ISO 3382-1). */
export const EARLY_SECONDS = 0.08;
/** A steady sound has half of its energy in its later half, and a low crest factor. Chosen by hand. */
const SUSTAINED = { laterShare: 0.49, crestDb: 22 };
const CURVE_POINTS = 300;

function thinned({ levelsDb, stepSeconds }: DecayCurve): DecayCurve {
  const stride = Math.max(1, Math.ceil(levelsDb.length / CURVE_POINTS));
  const points = Float64Array.from({ length: Math.ceil(levelsDb.length / stride) }, (_, i) => levelsDb[i * stride]);
  return { levelsDb: points, stepSeconds: stride * stepSeconds };
}

/** True for a sound that does not decay. The crest factor tells it from a shot over a loud hum. */
function isSustained({ audio, onsetFrame }: RecordedShot): boolean {
  const energy = frameEnergy(audio.channels).subarray(onsetFrame);
  const total = sum(energy);
  const crestDb = energyToDb((energy[indexOfMax(energy)] * energy.length) / total);
  return sum(energy, energy.length >> 1) > SUSTAINED.laterShare * total && crestDb < SUSTAINED.crestDb;
}

export function measureBand(shot: RecordedShot, band: Band): BandResult {
  const { audio, onsetFrame } = shot;
  const { rateHz } = audio;
  const unknown = (reason: string) => ({ readings: { reason } });
  if (!fitsRate(band, rateHz)) return unknown(`the band reaches past ${rateHz / 2} Hz, half the sample rate`);
  const framesIn = (seconds: number) => Math.round(seconds * rateHz);
  const length = frameCount(audio);
  if (length - onsetFrame <= framesIn(shortestDecaySeconds(band, rateHz) * (RATIO_RANGE_DB / 60))) {
    return unknown("the response is too short for this band's filter");
  }
  if (isSustained(shot)) return unknown("the sound does not die away, so it is no impulse response");
  // The end of a file is a step, which the filter would show ahead of time as a rise in the noise.
  const usableFrames = Math.ceil(Math.max(0.9 * length, length - framesIn(leadSeconds(band))));
  const frames = bandEnergies(audio, [band])[0].subarray(0, usableFrames);
  const found = findTruncation(frames, rateHz);
  if (!found) return unknown("nothing stands clear of the noise");
  const truncation = withPlausibleTail(found, frames);
  const endFrame = Math.min(truncation.endFrame, frames.length);
  const whole = new BandDecay(band, frames.subarray(0, endFrame), truncation, rateHz);

  const earlyFault = whole.shortOf(RATIO_RANGE_DB);
  const partsAt = (seconds: number): { late: BandDecay | Unmeasurable; ratioDb: Reading } => {
    const cut = onsetFrame + framesIn(seconds);
    const tooSoon = { reason: `the response meets the noise or ends too soon after ${1000 * seconds} ms` };
    if (cut >= endFrame) return { late: tooSoon, ratioDb: earlyFault ?? tooSoon };
    const { early, lateStart } = splitAt(shot, band, cut);
    const lateFrames = frames.slice(cut, endFrame);
    lateFrames.set(lateStart.subarray(0, lateFrames.length));
    const late = new BandDecay(band, lateFrames, truncation, rateHz);
    const isNoise = late.energy < MIN_LATE_OVER_NOISE * truncation.noisePerFrame * lateFrames.length;
    if (isNoise || late.shortOf(HEADROOM_DB)) return { late: tooSoon, ratioDb: earlyFault ?? tooSoon };
    const db = energyToDb(sum(early) / late.energy);
    return { late, ratioDb: earlyFault ?? (Math.abs(db) <= MAX_RATIO_DB ? db : BEYOND_FILTERS) };
  };
  const [at50, at80] = [0.05, EARLY_SECONDS].map(partsAt);
  const readings = {
    EDT_s: whole.seconds(DecayRanges.edt),
    T20_s: whole.seconds(DecayRanges.t20),
    T30_s: whole.seconds(DecayRanges.t30),
    late_decay_s: at50.late instanceof BandDecay ? at50.late.seconds(DecayRanges.t30) : at50.late,
    C50_dB: at50.ratioDb,
    C80_dB: at80.ratioDb,
    DRR_dB: partsAt(DIRECT_SECONDS).ratioDb,
    range_dB: Number.isFinite(whole.rangeDb) ? whole.rangeDb : { reason: "there is no noise to measure against" },
  };
  const lateFault = at80.late instanceof BandDecay ? undefined : at80.late;
  return { readings, decay: { curve: thinned(whole.curve), endFrame, earlyFault, lateFault } };
}
