// What the renderer is told of a source's late reverb, by either engine: its energy by time, octave and direction.
import { OCTAVE_COUNT } from "../../shared/constants.ts";
import { EnvelopeNode, ExponentialDecay, ReverbSummary } from "../../shared/layouts.ts";
import { type BandValues, spreadOverOctaves } from "../../shared/materials.ts";
import { type Kernels, newEchogram } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { type Vector, writeVector } from "../math/vector.ts";

export interface LateReverb {
  /** Rows of `EnvelopeNode`, stretched by `decayScale`. Times count from when sound could arrive in a straight line. */
  nodes: Float64Array;
  decayScale: number;
  /** Both without that stretch. */
  energy: BandValues;
  decaySeconds: BandValues;
}

export interface Decay {
  energy: BandValues;
  decaySeconds: BandValues;
  onsetSeconds: number;
  /** Its length is 0 for diffuse sound, and 1 for a plane wave. */
  direction: Vector;
}

/** Scratch space, which each thread has once. */
const nodes = new Float64Array(OCTAVE_COUNT * EnvelopeNode.maxPerOctave * EnvelopeNode.stride);
const summary = new Float64Array(ReverbSummary.size);
/** Never written. */
export const EMPTY_ECHOGRAM = newEchogram();
/** Stands for silence, which has no logarithm. */
const FAINTEST = 1e-30;

/** Of the sum of two echograms, whose rays were followed for `tracedSeconds`. */
export function envelopeOf(
  kernels: Kernels,
  [first, second]: [Float64Array, Float64Array],
  tracedSeconds: number,
  decayScale: number,
): LateReverb {
  const count = kernels.shapeEnvelope(first, second, tracedSeconds, decayScale, nodes, summary);
  return {
    nodes: nodes.slice(0, count * EnvelopeNode.stride),
    decayScale,
    energy: readBands(summary, ReverbSummary.energy),
    decaySeconds: readBands(summary, ReverbSummary.decaySeconds),
  };
}

/** In straight lines of decibels, since a wall's loss can differ by tens of them from band to band. */
function spreadByRatio(values: BandValues): number[] {
  return spreadOverOctaves(perBand((band) => Math.log(values[band] + FAINTEST))).map(Math.exp);
}

/** Of the sum of exponential decays. */
export function envelopeOfDecays(kernels: Kernels, decays: Decay[], decayScale: number): LateReverb {
  const echogram = newEchogram();
  const packed = new Float64Array(ExponentialDecay.size);
  for (const { energy, decaySeconds, onsetSeconds, direction } of decays) {
    packed[ExponentialDecay.onsetSeconds] = onsetSeconds;
    writeVector(packed, ExponentialDecay.direction, direction);
    packed.set(spreadByRatio(energy), ExponentialDecay.energy);
    packed.set(spreadByRatio(decaySeconds), ExponentialDecay.decaySeconds);
    kernels.depositDecay(echogram, packed);
  }
  return envelopeOf(kernels, [echogram, EMPTY_ECHOGRAM], Infinity, decayScale);
}
