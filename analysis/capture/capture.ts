// Captures a scenario's impulse responses: every pair in free field, then every pair in the level. The times and levels
// below are chosen by hand. A longer time is safer, and lengthens every capture.
import { estimateDecaySeconds } from "../reference/decay-estimate.ts";
import { distanceMetres, type Pair, type Point, pairsOf, type Scenario } from "../scenario/scenario.ts";
import { type Audio, peakAmplitude } from "../signal/audio.ts";
import type { Run } from "./plan.ts";
import { type CaptureOptions, recordRuns } from "./record.ts";

/** Both are stereo, start as the click is played, and are scaled so that a source 1 m away has amplitude 1. */
export interface CapturedPair extends Pair {
  response: Audio;
  /** The same shot with no level: the direct sound alone. */
  freeField: Audio;
}

/** The stock player has no reverb to wait for, and this much of a recording shows that. */
const STOCK_DECAY_SECONDS = 0.25;
/** The wait before a click, in which Earshot notices a new level or a moved listener. */
const SETTLE_SECONDS = 0.15;
/** Recorded past a response's expected end, for the renderer's latency. */
const SPARE_SECONDS = 0.15;
/** Also recorded past it, as a share of its length, so that a decay that is too long can be measured. */
const SPARE_DECAY_SHARE = 0.1;
/**
 * Up to this distance `unit_size` grows with the distance, which keeps the direct sound's peak near 0.18. Further off
 * the reflections no longer fall with the direct sound, and would clip.
 */
const CONSTANT_LEVEL_METRES = 4;
const UNIT_SIZE_PER_METRE = 0.5;
/**
 * A faint response is turned up until its peak has this share of the free field's energy, because Movie Maker keeps
 * only 21 bits. More risks clipping, and less leaves the tail in rounding noise.
 */
const FAINT_SHARE = 0.03;
/** In amplitude: 60 dB. */
const MAX_GAIN = 1000;

export interface ClickOptions {
  atSeconds?: number;
  /** How long after the straight line's travel time there is still sound. */
  decaySeconds: number;
  /** The expected energy of the response's peak, as a share of the free field's. */
  expectedShare?: number;
  properties?: Record<string, number>;
}

export function unitSizeFor(pair: Pair, expectedShare = 1): number {
  const gain = Math.min(MAX_GAIN, Math.sqrt(Math.max(1, FAINT_SHARE / expectedShare)));
  return UNIT_SIZE_PER_METRE * Math.min(distanceMetres(pair), CONSTANT_LEVEL_METRES) * gain;
}

/** A run with one click, whose source the listener faces. */
export function shotRun({ air }: Scenario, pair: Pair, shot: ClickOptions): Run {
  const { source, receiver } = pair;
  const { atSeconds = SETTLE_SECONDS, decaySeconds, expectedShare, properties } = shot;
  const travelSeconds = distanceMetres(pair) / air.speedMetresPerSecond;
  return {
    seconds: atSeconds + travelSeconds + decaySeconds * (1 + SPARE_DECAY_SHARE) + SPARE_SECONDS,
    hasLevel: true,
    receiver,
    forwards: source.position.map((value, axis) => value - receiver.position[axis]) as Point,
    sounds: [{ source, atSeconds, unitSize: unitSizeFor(pair, expectedShare), properties }],
  };
}

export function freeFieldRun(scenario: Scenario, pair: Pair, atSeconds?: number): Run {
  return { ...shotRun(scenario, pair, { atSeconds, decaySeconds: 0 }), hasLevel: false };
}

/** Of a still scenario. Both the result and `expectedShares` are in the order of `pairsOf`. */
export async function captureScenario(
  scenario: Scenario,
  options: CaptureOptions = {},
  expectedShares: number[] = [],
): Promise<CapturedPair[]> {
  const isStock = options.player === "stock";
  const decaySeconds = isStock ? STOCK_DECAY_SECONDS : estimateDecaySeconds(scenario);
  const pairs = pairsOf(scenario);
  const runs = [
    ...pairs.map((pair) => freeFieldRun(scenario, pair)),
    ...pairs.map((pair, i) =>
      shotRun(scenario, pair, { decaySeconds, expectedShare: isStock ? 1 : expectedShares[i] }),
    ),
  ];
  const { heard } = await recordRuns(scenario, runs, options);
  return pairs.map((pair, i) => ({ ...pair, freeField: heard[i][0], response: heard[pairs.length + i][0] }));
}

/** For use without a reference: a response that turns out faint is recorded again, louder. */
export async function captureAtAnyLevel(scenario: Scenario, options: CaptureOptions = {}): Promise<CapturedPair[]> {
  const pairs = await captureScenario(scenario, options);
  const shares = pairs.map(({ response, freeField }) => (peakAmplitude(response) / peakAmplitude(freeField)) ** 2);
  return shares.some((share) => share < FAINT_SHARE / 10) ? captureScenario(scenario, options, shares) : pairs;
}
