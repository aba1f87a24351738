// How long each span of an echogram remembers. One with plenty of rays follows every step. One that is short of rays,
// as the tail from beyond a narrow door is, keeps as much of the past as it needs.

import { Echogram, EchogramSpan } from "../../shared/layouts.ts";
import { FORGETTING_METRES, LATE_FORGETTING_METRES, type WeightedBatch } from "../ray-cache.ts";

export interface SpanWeights {
  /** Rows of `EchogramSpan`. */
  spans: Float64Array;
  /** How many batches each span is worth. */
  weights: Float64Array;
}

/** With fewer samples a span is short of rays. They leave 0.35 dB of noise. Chosen by hand: more lag further behind. */
const STEADY_SAMPLES = 150;
/** A new sound gathers until a span has this many, for 0.3 dB, and 0.1 dB in all. Chosen by hand: more hold up its frame. */
const ENOUGH_SAMPLES = 250;
/** The early spans change within a shorter step: a metre for each such lateness. Chosen by hand. */
const SECONDS_PER_FORGETTING_METRE = 0.06;
/** A span matters with this share of the energy (−40 dB) at 125 or 1000 Hz. Chosen by hand: T30 ends just above it. */
const MATTERING_SHARE = 1e-4;
/** It keeps a new sound gathering until it has this many, which pooling makes steady. Chosen by hand. */
const FEWEST_SAMPLES = 30;
const WATCHED_OCTAVES = [0, 3];
/** The ticks in which a walker goes `FORGETTING_METRES`. */
const REMEMBERED_TICKS = 4;

const { count: SPAN_COUNT, stride: STRIDE, share: SHARE, samples: SAMPLES } = EchogramSpan;

const LONGEST_MEMORY_METRES = Array.from({ length: SPAN_COUNT }, (_, span) => {
  const endSeconds = Echogram.firstSeconds * (2 ** (((span + 1) * EchogramSpan.bins) / Echogram.binsPerDoubling) - 1);
  return Math.min(endSeconds / SECONDS_PER_FORGETTING_METRE, LATE_FORGETTING_METRES);
});

export function newSpanWeights(): SpanWeights {
  return { spans: new Float64Array(SPAN_COUNT * STRIDE), weights: new Float64Array(SPAN_COUNT) };
}

/** `lateMetres` is the motion as it counts for spans that are short of rays. */
export function discountSpans(
  { spans, weights }: SpanWeights,
  metres: number,
  lateMetres: number,
  nepers: number,
): void {
  const least = Math.exp(-metres / FORGETTING_METRES);
  const lasting = Math.exp(-nepers);
  for (let span = 0; span < SPAN_COUNT; span++) {
    const needed = STEADY_SAMPLES / spans[span * STRIDE + SAMPLES];
    weights[span] *= lasting * Math.max(least, Math.min(needed, Math.exp(-lateMetres / LONGEST_MEMORY_METRES[span])));
  }
}

/** Whether a span that matters to the decay is still short of rays. */
export function isShortOfRays({ spans }: SpanWeights): boolean {
  return WATCHED_OCTAVES.some((octave) => {
    let [total, loudestShort] = [0, 0];
    for (let row = 0; row < spans.length; row += STRIDE) {
      const energy = spans[row + EchogramSpan.energy + octave];
      total += energy;
      if (energy > loudestShort && spans[row + SAMPLES] < FEWEST_SAMPLES) loudestShort = energy;
    }
    return loudestShort > MATTERING_SHARE * total;
  });
}

/** The share of a batch in each tick that would keep the spans steady with no longer memory, as a mean by their energy. */
export function wantedShareOf({ spans, weights }: SpanWeights): number {
  let [total, wanted] = [0, 0];
  for (let span = 0; span < SPAN_COUNT; span++) {
    const energy = spans[span * STRIDE + EchogramSpan.energy + WATCHED_OCTAVES[1]];
    if (!(energy > 0)) continue;
    total += energy;
    wanted +=
      energy * Math.min((STEADY_SAMPLES * weights[span]) / (REMEMBERED_TICKS * spans[span * STRIDE + SAMPLES]), 1);
  }
  return wanted / total || 0;
}

/** Starts anew those spans that so many batches will make steady. */
export function restartSteadySpans({ spans, weights }: SpanWeights, batches: number): void {
  for (let span = 0; span < SPAN_COUNT; span++)
    if (spans[span * STRIDE + SAMPLES] * batches >= STEADY_SAMPLES * weights[span]) weights[span] = 0;
}

/** Starts anew those that are short of rays. */
export function restartNoisySpans({ spans, weights }: SpanWeights): void {
  for (let span = 0; span < SPAN_COUNT; span++) if (spans[span * STRIDE + SAMPLES] < STEADY_SAMPLES) weights[span] = 0;
}

/**
 * Sets each span's share of a batch that is about to be gathered. A new sound, for which `faintest` is given, takes only
 * what it still needs. Returns how many spans take it.
 */
export function admitBatch(
  { spans, weights }: SpanWeights,
  batch: WeightedBatch,
  mostWeight: number,
  faintest?: number,
): number {
  let takers = 0;
  for (let span = 0; span < SPAN_COUNT; span++) {
    const samples = weights[span] > 0 ? spans[span * STRIDE + SAMPLES] : 0;
    let weight =
      samples < STEADY_SAMPLES
        ? batch.lastingWeight * Math.exp(-batch.staleMetres / LONGEST_MEMORY_METRES[span])
        : batch.weight;
    if (faintest !== undefined && (samples >= ENOUGH_SAMPLES || weight < faintest)) weight = 0;
    weight *= batch.share;
    weights[span] = Math.min(weights[span] + weight, mostWeight);
    spans[span * STRIDE + SHARE] = weight > 0 ? weight / weights[span] : 0;
    if (weight > 0) takers++;
  }
  return takers;
}
