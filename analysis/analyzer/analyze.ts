// The room-acoustic figures of one impulse response, after ISO 3382-1.
import { type Audio, frameCount, frameEnergy, sliceAudio } from "../signal/audio.ts";
import { dbToEnergy, energyToDb, finiteOrNull, indexOfMax, sum } from "../signal/series.ts";
import { type Band, bandEnergies, OCTAVE_BANDS, shortestDecaySeconds } from "./bands.ts";
import { type DecayRange, DecayRanges, decaySeconds, schroederCurve, TAIL_START_SECONDS } from "./decay.ts";
import { findTruncation, type Truncation } from "./noise-floor.ts";

export const FIGURES = ["EDT_s", "T20_s", "T30_s", "late_decay_s", "C50_dB", "C80_dB", "DRR_dB", "range_dB"] as const;
export type Figure = (typeof FIGURES)[number];

/** The keys are those of `earshot analyze --json`. A figure is `null` where the file cannot tell. */
export type Analysis = { rate_hz: number; onset_s: number | null; bands_hz: number[] } & Record<
  Figure,
  (number | null)[]
>;

/** The response starts where it first comes within this of its peak. */
const ONSET_DB = -20;
/** The direct sound is what lies within this time of the onset. */
const DIRECT_SECONDS = 0.0025;
/** A fit must end this far above the end of its curve. */
const HEADROOM_DB = 10;
/** An energy ratio needs a curve that falls this far. */
const RATIO_RANGE_DB = 20;

export function onsetFrame(audio: Audio): number | null {
  const energy = frameEnergy(audio.channels);
  const peak = energy[indexOfMax(energy)];
  return peak > 0 ? energy.findIndex((value) => value >= peak * dbToEnergy(ONSET_DB)) : null;
}

/** Padding is not the noise floor. */
function withoutTrailingSilence(audio: Audio): Audio {
  const last = Math.max(...audio.channels.map((channel) => channel.findLastIndex((sample) => sample !== 0)));
  return sliceAudio(audio, 0, last + 1);
}

/** One band of a response from some frame on, without its noise. */
class BandDecay {
  readonly energy: number;
  readonly rangeDb: number;
  private readonly curve;

  constructor(
    private readonly band: Band,
    frames: Float64Array,
    { energyBeyond, noisePerFrame }: Truncation,
    rateHz: number,
  ) {
    this.curve = schroederCurve(frames, 1 / rateHz, energyBeyond);
    this.energy = sum(frames) + energyBeyond;
    this.rangeDb = energyToDb(this.energy / (energyBeyond || noisePerFrame * frames.length));
  }

  seconds(range: DecayRange): number | null {
    if (!(this.rangeDb >= HEADROOM_DB - range[1])) return null;
    const seconds = decaySeconds(this.curve, range);
    return seconds !== null && seconds >= shortestDecaySeconds(this.band) ? seconds : null;
  }
}

function analyzeBand(audio: Audio, onset: number, band: Band): Partial<Record<Figure, number | null>> {
  const { rateHz } = audio;
  if (band.highHz > rateHz / 2) return {};
  const framesIn = (seconds: number) => Math.round(seconds * rateHz);
  const energyOf = (from: number, to?: number) => bandEnergies(sliceAudio(audio, from, to), [band])[0];
  const start = Math.max(0, onset - framesIn(DIRECT_SECONDS));
  const frames = energyOf(start).subarray(0, frameCount(audio) - start);
  const truncation = findTruncation(frames, rateHz);
  if (!truncation) return {};
  const whole = new BandDecay(band, frames.subarray(0, truncation.endFrame), truncation, rateHz);

  // The response is cut before it is filtered, so that no filter smears energy across the cut.
  const after = (seconds: number) => {
    const cut = onset + framesIn(seconds);
    const length = start + truncation.endFrame - cut;
    if (length <= 0 || cut >= frameCount(audio)) return undefined;
    return new BandDecay(band, energyOf(cut).subarray(0, length), truncation, rateHz);
  };
  const ratioDb = (seconds: number, late = after(seconds)) => {
    if (!late || whole.rangeDb < RATIO_RANGE_DB) return null;
    return finiteOrNull(energyToDb(sum(energyOf(start, onset + framesIn(seconds))) / late.energy));
  };
  return {
    EDT_s: whole.seconds(DecayRanges.edt),
    T20_s: whole.seconds(DecayRanges.t20),
    T30_s: whole.seconds(DecayRanges.t30),
    late_decay_s: after(TAIL_START_SECONDS)?.seconds(DecayRanges.t30),
    C50_dB: ratioDb(0.05),
    C80_dB: ratioDb(0.08),
    DRR_dB: ratioDb(DIRECT_SECONDS),
    range_dB: finiteOrNull(whole.rangeDb),
  };
}

export function analyze(audio: Audio, bands: readonly Band[] = OCTAVE_BANDS): Analysis {
  const onset = onsetFrame(audio);
  const response = withoutTrailingSilence(audio);
  const results = bands.map((band) => (onset === null ? {} : analyzeBand(response, onset, band)));
  const figures = FIGURES.map((figure) => [figure, results.map((result) => result[figure] ?? null)]);
  return {
    rate_hz: audio.rateHz,
    onset_s: onset === null ? null : onset / audio.rateHz,
    bands_hz: bands.map((band) => band.centreHz),
    ...(Object.fromEntries(figures) as Record<Figure, (number | null)[]>),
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
  return new BandDecay(band, tailEnergy.subarray(0, truncation.endFrame), truncation, rateHz).seconds(DecayRanges.t30);
}
