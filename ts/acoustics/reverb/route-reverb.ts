// The late reverb of a source that few of the listener's rays reach through the air, as several rooms away. It is traced
// along the openings between the two, and takes the place of what those rays bring.

import { OCTAVE_COUNT } from "../../shared/constants.ts";
import { Echogram, EchogramSpan } from "../../shared/layouts.ts";
import { type DiffractionState, strongestCornersOf } from "../diffraction/diffraction.ts";
import { type Kernels, newEchogram } from "../kernels.ts";
import { distance, type Vector } from "../math/vector.ts";
import { LATE_FORGETTING_METRES, SAME_PLACE_METRES, UNWATCHED_MOTION_FACTOR } from "../ray-cache.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";
import type { LateState } from "./late-reverb.ts";

export interface RouteState {
  /** The mean of its traces. Undefined where the last one found no opening. */
  echogram?: Float64Array;
  /** How many traces that is worth. */
  weight: number;
  seed: number;
  unfinishedSearches: number;
  /** The round in which it was last traced, and whether it has since been due and found no time. */
  round: number;
  isWaiting: boolean;
  /** Where things stood at the last trace. */
  last?: { source: Vector; listener: Vector; motionMetres: number; changeNepers: number; cacheKey: string };
}

/**
 * With so many effective samples in a span, the listener's rays give none of the airborne reverb, or all of it. Chosen by
 * hand: at the middle, their noise is about the error of a route, which is 1 dB. The last so many may be a stroke of chance.
 */
const SAMPLES = { fewest: 4, enough: 14, doubtful: 1.5 };
/** At 1000 Hz. */
const WATCHED_OCTAVE = 3;
/** Each trace has this many times the rays of a query. Chosen by hand: fewer are noisier, and more lengthen a tick. */
const RAY_SHARE = 3;
/** A source comes to rest with this many traces, and a moving one remembers half as many. Chosen by hand, like that. */
const MOST_TRACES = 8;
/** In a crowd, a source is traced again after this much motion. Chosen by hand: less lengthens a crowd's ticks. */
const STALE_METRES = 1.5;
/** With more spare time it is traced in every tick. Chosen by hand, like that. */
const AMPLE_SPARE_SHARE = 1 / 2;
/** A trace that differs by this factor (6 dB) shows a change, as of a far door. Its own noise is about 1.5 dB. */
const CHANGED_RATIO = 4;
/** A search for the way gives up after so many ticks. Chosen by hand: more keeps a source awake where there is none. */
const MOST_UNFINISHED_SEARCHES = 40;
const NO_ROUND = -1;

/** Scratch space, which each thread has once. */
const scratch = newEchogram();
const kept = new Float64Array(OCTAVE_COUNT);

export function newRouteState(): RouteState {
  return { weight: 0, seed: 0, unfinishedSearches: 0, round: NO_ROUND, isWaiting: false };
}

/** Each source is traced once in a round. So the first of each tick cannot keep the others waiting. */
export function holdsUpRound(state: RouteState, round: number): boolean {
  return state.isWaiting && state.round < round;
}

function sumOverSpans(spans: Float64Array, field: number): number {
  let sum = 0;
  for (let at = field; at < spans.length; at += EchogramSpan.stride) sum += spans[at];
  return sum;
}

function airborneShareOf(spans: Float64Array, octave: number): number {
  const transmitted = sumOverSpans(spans, EchogramSpan.transmitted + octave);
  return Math.max(1 - transmitted / sumOverSpans(spans, EchogramSpan.energy + octave), 0) || 0;
}

/** What the listener's rays bring through the air. One ray feeds many spans, so their noise adds in full. */
function airborneOf({ spans }: LateState): { energy: number; samples: number } {
  let [whole, transmitted, deviation] = [0, 0, 0];
  for (let row = WATCHED_OCTAVE; row < spans.length; row += EchogramSpan.stride) {
    whole += spans[row + EchogramSpan.energy];
    transmitted += spans[row + EchogramSpan.transmitted];
    deviation += Math.sqrt(spans[row + EchogramSpan.variance]);
  }
  const energy = whole - transmitted;
  return { energy, samples: (energy * whole) / deviation ** 2 || 0 };
}

/**
 * How much of the airborne reverb comes from the route. It follows one way, and there may be others, so it never takes
 * away what the listener's rays are sure of.
 */
function routeShareOf(late: LateState, routeEnergy: number): number {
  const { energy, samples } = airborneOf(late);
  const share = Math.min(Math.max((SAMPLES.enough - samples) / (SAMPLES.enough - SAMPLES.fewest), 0), 1);
  const doubtful = (energy * SAMPLES.doubtful) / samples;
  return routeEnergy < energy - doubtful ? Math.min(share, doubtful / (energy - routeEnergy)) : share;
}

function watchedEnergyOf(echogram: Float64Array): number {
  let energy = 0;
  for (let at = Echogram.energy + WATCHED_OCTAVE; at < echogram.length; at += Echogram.stride) energy += echogram[at];
  return energy;
}

function metresSinceTrace({ last }: RouteState, { scene, source }: SourceListenerPair): number {
  const { rayCache, geometry, listener } = scene;
  if (last?.cacheKey !== rayCache.cacheKey) return Infinity;
  const others = distance(last.source, source) + Math.abs(geometry.motionMetres - last.motionMetres);
  const changes = LATE_FORGETTING_METRES * Math.abs(rayCache.changeNepers - last.changeNepers);
  const metres = distance(last.listener, listener.position) + UNWATCHED_MOTION_FACTOR * others + changes;
  return metres < SAME_PLACE_METRES ? 0 : metres;
}

function trace(state: RouteState, pair: SourceListenerPair, corners: Float64Array, movedMetres: number): void {
  const { scene, source, packedPair } = pair;
  const { kernels, geometry, rayCache, listener } = scene;
  const { graphRays } = TUNING.diffractionSearch;
  const openings = kernels.traceRouteEchogram(
    geometry.world,
    packedPair,
    corners,
    graphRays,
    RAY_SHARE,
    ++state.seed,
    scratch.fill(0),
  );
  if (openings < 0 && ++state.unfinishedSearches <= MOST_UNFINISHED_SEARCHES) {
    scene.routeSpaces -= TUNING.routeSpacesPerTick;
    return;
  }
  state.unfinishedSearches = 0;
  scene.routeSpaces -= 1 + Math.max(openings, 0);
  const { changeNepers, cacheKey } = rayCache;
  state.last = { source, listener: listener.position, motionMetres: geometry.motionMetres, changeNepers, cacheKey };
  if (openings <= 0) {
    Object.assign(state, { echogram: undefined, weight: MOST_TRACES });
    return;
  }
  if (!state.echogram) state.weight = 0;
  state.echogram ??= newEchogram();
  if (movedMetres > 0) {
    const ratio = watchedEnergyOf(scratch) / watchedEnergyOf(state.echogram);
    const isChanged = Math.max(ratio, 1 / ratio) > CHANGED_RATIO;
    const remembered = Math.min(state.weight, MOST_TRACES / 2);
    state.weight = isChanged ? 0 : remembered * Math.exp(-movedMetres / LATE_FORGETTING_METRES);
  }
  const share = 1 / ++state.weight;
  kernels.mixEchograms(state.echogram, kept.fill(1 - share), scratch, share);
}

/** Traces once more if that is needed and the tick has time. Returns false once there is nothing left to do. */
export function updateRoute(
  state: RouteState,
  late: LateState,
  pair: SourceListenerPair,
  diffraction: DiffractionState,
): boolean {
  const { scene } = pair;
  state.isWaiting = false;
  if (airborneOf(late).samples >= SAMPLES.enough) {
    state.echogram = state.last = undefined;
    return false;
  }
  const metres = metresSinceTrace(state, pair);
  if (metres === 0 && state.weight >= MOST_TRACES) return false;
  const hasTime = scene.spareShare >= AMPLE_SPARE_SHARE && state.echogram !== undefined;
  const isDue = metres >= STALE_METRES || metres === 0 || hasTime || scene.isSettled;
  if (!isDue || scene.routeRound === undefined) return true;
  // A new sound may overdraw the tick, since it has no reverb until then.
  const least = state.round === NO_ROUND ? -TUNING.routeSpacesPerTick : 0;
  state.isWaiting = state.round === scene.routeRound || scene.routeSpaces <= least;
  if (state.isWaiting) return true;
  state.round = scene.routeRound;
  trace(state, pair, strongestCornersOf(diffraction), metres);
  return true;
}

/** The echogram to play. It lasts until the next call. */
export function withRoute({ echogram }: RouteState, late: LateState, kernels: Kernels): Float64Array {
  if (!echogram) return late.echogram;
  const share = routeShareOf(late, watchedEnergyOf(echogram));
  for (let octave = 0; octave < OCTAVE_COUNT; octave++) kept[octave] = 1 - share * airborneShareOf(late.spans, octave);
  scratch.set(late.echogram);
  kernels.mixEchograms(scratch, kept, echogram, share);
  return scratch;
}
