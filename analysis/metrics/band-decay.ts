// The decay curve of one band of a recorded response, and the decay times that its range above the noise allows.
import { energyToDb, sum } from "../signal/series.ts";
import { type Band, shortestDecaySeconds } from "./bands.ts";
import { type DecayCurve, type DecayRange, decaySeconds, schroederCurve } from "./decay.ts";
import type { Truncation } from "./noise-floor.ts";
import type { Reading, Unmeasurable } from "./reading.ts";

/** A fit must end this far above the end of its curve (ISO 3382-1). */
export const HEADROOM_DB = 10;

/** One band of a response from some frame on, without its noise. */
export class BandDecay {
  readonly energy: number;
  readonly rangeDb: number;
  private integrated?: DecayCurve;

  constructor(
    private readonly band: Band,
    private readonly frames: Float64Array,
    private readonly truncation: Truncation,
    private readonly rateHz: number,
  ) {
    const { energyBeyond, noisePerFrame } = truncation;
    this.energy = sum(frames) + energyBeyond;
    this.rangeDb = energyToDb(this.energy / (energyBeyond || noisePerFrame * frames.length));
  }

  get curve(): DecayCurve {
    this.integrated ??= schroederCurve(this.frames, 1 / this.rateHz, this.truncation.energyBeyond);
    return this.integrated;
  }

  /** `undefined` where the curve falls far enough. */
  shortOf(neededDb: number): Unmeasurable | undefined {
    if (this.rangeDb >= neededDb) return undefined;
    return { reason: `the decay spans less than the ${Math.floor(neededDb)} dB above the noise that are needed` };
  }

  seconds(range: DecayRange): Reading {
    const tooShort = this.shortOf(HEADROOM_DB - range[1]);
    if (tooShort) return tooShort;
    const seconds = decaySeconds(this.curve, range);
    if (seconds === null) return { reason: "the curve falls in a step, with no slope to fit" };
    const isFiltersOwn = seconds < shortestDecaySeconds(this.band, this.rateHz);
    return isFiltersOwn ? { reason: "the decay is too short to tell from the filter's own" } : seconds;
  }
}
