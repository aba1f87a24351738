// One source's late reverb: an echogram averaged over batches of the listener's rays, and its envelope.

import { OCTAVE_COUNT } from "../../shared/constants.ts";
import { Echogram, EchogramSpan, PackedPair, SourceRoom } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { type Chains, newEchogram, type Rays } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { distance, readVector, type Vector } from "../math/vector.ts";
import {
  FAINTEST_WEIGHT,
  FORGETTING_METRES,
  firstWorth,
  mostBatches,
  recentRays,
  SAME_PLACE_METRES,
  totalShareOf,
  UNWATCHED_MOTION_FACTOR,
  type WeightedBatch,
} from "../ray-cache.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";
import { envelopeOf, type LateReverb } from "./envelope.ts";
import { FORGOTTEN_NEPERS } from "./scene-change.ts";
import {
  admitBatch,
  discountSpans,
  isShortOfRays,
  newSpanWeights,
  restartNoisySpans,
  restartSteadySpans,
  type SpanWeights,
  wantedShareOf,
} from "./span-weights.ts";

export interface LateState extends SpanWeights {
  /** The average as it was gathered. Only the kernels read it. */
  average: Float64Array;
  /** That average, with its noisy spans pooled. */
  echogram: Float64Array;
  /** How many batches it is worth where rays are plenty. */
  weight: number;
  /** See `wantedShareOf`. */
  wantedShare: number;
  /** The serials of the batches in it. */
  gathered: number[];
  /** True while it holds nothing from another place or an earlier world. */
  isCurrent: boolean;
  /** True while a sound in a small space rests on the few connections that its start had time for. */
  isRough: boolean;
  sourceRoom: Float64Array;
  /** Where things stood at the last change. Undefined until a batch has been gathered. */
  last?: {
    source: Vector;
    coneAxis: Vector;
    listener: Vector;
    motionMetres: number;
    changeNepers: number;
    cacheKey: string;
    /** Where the reverb of its own room was last estimated, and its widest detector there. */
    sourceRoomAt: Vector;
    sourceRoomRadius: number;
    /** The geometry's motion when all spans last started anew. */
    firstMotionMetres: number;
  };
  /** The reverberant energy of the source's own space, smoothed. */
  ownEnergy: BandValues;
}

/**
 * The rays that a span takes from the detector: from all batches together, and the limits for one. Chosen by hand: more
 * steady a span that is steady already, at a cast each.
 */
const PASSAGES = { inAll: 1024, fewest: 32, most: 200 };
/**
 * A source in a small space also takes this many connections for each passage, and the second share of those as it starts
 * or in a crowd. Chosen by hand: the first leaves about 6 % of noise in its decay, and the second 12 %.
 */
const CONNECTIONS = { perPassage: 0.4, leastShare: 1 / 4 };
/** With less spare time it keeps the echogram that it started with. Chosen by hand: less lengthens a crowd's ticks. */
const REFINING_SPARE_SHARE = 1 / 2;
/** A new sound may stop gathering at this many rays, which settle its level to about 0.2 dB. More hold up its frame. */
const ENOUGH_RAYS = 2000;
/** It stops here even if a span is short of rays. Chosen by hand: more hold up its frame. */
const MOST_RAYS = 6000;
/**
 * A playing source gathers at most this many batches a tick, and a moving one until it has this weight. Chosen by hand:
 * more settle sooner, and lengthen the tick.
 */
const BATCHES_PER_TICK = 3;
/** Slices are gathered together until they make this share of a batch. Chosen by hand: less takes more calls for as many rays. */
const FEWEST_GATHERED_BATCHES = 0.75;
/** A moving source gathers more than once only from batches of this weight. Chosen by hand: less spends time on stale rays. */
const FRESH_WEIGHT = 0.5;
/** A source with a cone has moved this far when it has turned by a radian. Chosen by hand: less lags behind a turn. */
const METRES_PER_RADIAN = 2;
/** Of the rays that estimate the reverb of the source's own room. Chosen by hand: fewer read too low in a corner. */
const SOURCE_ROOM_BOUNCES = 5;
/**
 * That estimate is made again after this much motion, once the source has gone as far as its detector reaches or the
 * space round it has changed in size by this ratio. Both are chosen by hand: less costs rays, and more lags at a doorway.
 */
const SOURCE_ROOM_STALE_METRES = 0.3;
const OTHER_ROOM_RATIO = 1.3;
/** The share of the way to a new estimate that each solve goes. Chosen by hand: more lets its noise move the gain. */
const OWN_ENERGY_EASING = 0.3;
/** That smoothing stops this near to its target (0.04 dB), so that the source can come to rest. */
const SETTLED_SHARE = 0.01;

export function newLateState(): LateState {
  return {
    average: new Float64Array(Echogram.binCount * (Echogram.stride + 2 * OCTAVE_COUNT)),
    echogram: newEchogram(),
    ...newSpanWeights(),
    weight: 0,
    wantedShare: 0,
    gathered: [],
    isCurrent: false,
    isRough: false,
    sourceRoom: new Float64Array(SourceRoom.size),
    ownEnergy: [0, 0, 0],
  };
}

function withoutJitter(metres: number): number {
  return metres < SAME_PLACE_METRES ? 0 : metres;
}

/** Discounts the echogram by how far things have moved. Returns whether the source has moved or turned. */
function discountForMotion(state: LateState, { scene, source, packedPair, traits }: SourceListenerPair): boolean {
  const { kernels, geometry, listener, rayCache, conditions } = scene;
  const { last } = state;
  const { cone } = traits;
  const cacheKey = `${rayCache.cacheKey} ${rayCache.isThin} ${conditions.early} ${traits.carrier} ${cone?.halfAngleRadians} ${cone?.gain}`;
  const now = {
    source,
    coneAxis: readVector(packedPair, PackedPair.coneAxis),
    listener: listener.position,
    motionMetres: geometry.motionMetres,
    changeNepers: rayCache.changeNepers,
  };
  if (last?.cacheKey !== cacheKey) {
    kernels.estimateSourceRoom(geometry.world, packedPair, SOURCE_ROOM_BOUNCES, state.sourceRoom);
    if (!last) state.ownEnergy = readBands(state.sourceRoom, SourceRoom.reverberantEnergy);
    const sourceRoomRadius = state.sourceRoom[SourceRoom.widestDetectorRadius];
    state.last = { ...now, cacheKey, sourceRoomAt: source, sourceRoomRadius, firstMotionMetres: geometry.motionMetres };
    state.weights.fill(0);
    Object.assign(state, { weight: 0, gathered: [], isCurrent: scene.isSettled });
    return false;
  }

  const movedMetres = withoutJitter(distance(last.source, source));
  const sourceMetres = movedMetres + withoutJitter(METRES_PER_RADIAN * distance(last.coneAxis, now.coneAxis));
  const listenerMetres = withoutJitter(distance(last.listener, listener.position));
  const geometryMetres = Math.abs(geometry.motionMetres - last.motionMetres);
  const nepers = Math.abs(rayCache.changeNepers - last.changeNepers);
  if (sourceMetres + listenerMetres + geometryMetres + nepers === 0) {
    if (state.isCurrent || !scene.isSettled) return false;
    if (last.firstMotionMetres === geometry.motionMetres) restartSteadySpans(state, BATCHES_PER_TICK);
    else state.weights.fill(0);
    last.firstMotionMetres = geometry.motionMetres;
    Object.assign(state, { weight: 0, gathered: [], isCurrent: true });
    return false;
  }
  if (movedMetres > 0 || geometryMetres !== 0) {
    const { sourceRoom } = state;
    const metres = distance(last.sourceRoomAt, source) + geometryMetres;
    const isStale = () => {
      const radius = sourceRoom[SourceRoom.widestDetectorRadius];
      const ratio = radius / last.sourceRoomRadius;
      const isOtherSize = Math.max(ratio, 1 / ratio) > OTHER_ROOM_RATIO;
      return metres > Math.max(SOURCE_ROOM_STALE_METRES, isOtherSize ? 0 : radius);
    };
    if (!isStale()) kernels.estimateSourceRoom(geometry.world, packedPair, 0, sourceRoom);
    if (isStale()) {
      kernels.estimateSourceRoom(geometry.world, packedPair, SOURCE_ROOM_BOUNCES, sourceRoom);
      last.sourceRoomAt = source;
      last.sourceRoomRadius = sourceRoom[SourceRoom.widestDetectorRadius];
    }
  }
  Object.assign(last, now);
  const metres = Math.max(sourceMetres, listenerMetres + geometryMetres);
  const lateMetres = listenerMetres + UNWATCHED_MOTION_FACTOR * Math.max(sourceMetres, geometryMetres);
  discountSpans(state, metres, lateMetres, nepers);
  state.weight *= Math.exp(-metres / FORGETTING_METRES - nepers);
  state.isCurrent = false;
  return sourceMetres > 0;
}

/** Slices as one batch, at their mean weight. */
function together(batches: WeightedBatch[]): WeightedBatch {
  if (batches.length === 1) return batches[0];
  const all = {
    ...batches[0],
    rays: [] as Rays[],
    share: totalShareOf(batches),
    weight: 0,
    lastingWeight: 0,
    staleMetres: 0,
  };
  for (const { rays, share, weight, lastingWeight, staleMetres } of batches) {
    all.rays.push(...rays);
    all.weight += (weight * share) / all.share;
    all.lastingWeight += (lastingWeight * share) / all.share;
    all.staleMetres += (staleMetres * share) / all.share;
  }
  return all;
}

/** `faintest` is for a new sound: see `admitBatch`. Returns how many rays counted. */
function gather(
  state: LateState,
  { scene, packedPair }: SourceListenerPair,
  batches: WeightedBatch[],
  tappedChains: Chains,
  { faintest, connectionShare }: { faintest?: number; connectionShare: number },
): number {
  const batch = together(batches);
  const most = mostBatches(scene.conditions);
  const takers = admitBatch(state, batch, most, faintest);
  if (takers === 0 && faintest !== undefined) return 0;
  const { sourceRoom, spans, average } = state;
  const passages = Math.min(Math.max(PASSAGES.inAll / totalShareOf(scene.batches), PASSAGES.fewest), PASSAGES.most);
  const rays = scene.kernels.gatherEchogram(
    scene.geometry.world,
    batch.rays,
    tappedChains,
    packedPair,
    sourceRoom,
    spans,
    average,
    Float64Array.of(passages, passages * CONNECTIONS.perPassage * Math.max(connectionShare, CONNECTIONS.leastShare)),
  );
  // Later ticks come back to a batch that some spans have left out.
  if (takers < EchogramSpan.count && faintest !== undefined) return rays;
  state.weight = Math.min(state.weight + batch.weight * batch.share, most);
  const oldest = scene.batches[scene.batches.length - 1].serial;
  const serials = batches.map(({ serial }) => serial);
  state.gathered = [...state.gathered.filter((serial) => serial >= oldest && !serials.includes(serial)), ...serials];
  return rays;
}

/** Gathers from all batches, newest first, for the spans that still need rays. `isEnough` is told how many counted. */
function gatherAll(
  state: LateState,
  pair: SourceListenerPair,
  tappedChains: Chains,
  connectionShare: number,
  isEnough: (rays: number) => boolean,
): void {
  const { batches } = pair.scene;
  const faintest = FAINTEST_WEIGHT * Math.max(...batches.map((batch) => batch.weight));
  for (let [left, rays] = [batches, 0]; left.length > 0 && !isEnough(rays); ) {
    const next = firstWorth(left, FEWEST_GATHERED_BATCHES);
    left = left.slice(next.length);
    rays += gather(state, pair, next, tappedChains, { faintest, connectionShare });
  }
}

/**
 * A sound starts on the main thread, with few connections. Its tail has yet to arrive when the next tick gathers it again
 * with all of them. Returns whether it did.
 */
function refine(state: LateState, pair: SourceListenerPair, tappedChains: Chains): boolean {
  const { scene } = pair;
  state.isRough &&= scene.spareShare >= REFINING_SPARE_SHARE;
  if (!state.isRough || scene.hasRefinedReverb) return false;
  scene.hasRefinedReverb = true;
  state.isRough = false;
  restartNoisySpans(state);
  gatherAll(state, pair, tappedChains, 1, (rays) => rays >= MOST_RAYS);
  return true;
}

/** The next update starts it anew. */
export function forgetEchogram({ last }: LateState): void {
  if (last) last.cacheKey = "";
}

/** True where a door has moved or the listener has left since the last update, so that the echogram must not wait. */
export function isVoid({ last }: LateState, { scene }: SourceListenerPair): boolean {
  return last !== undefined && scene.rayCache.changeNepers - last.changeNepers >= FORGOTTEN_NEPERS / 2;
}

/** Brings the echogram up to date, without the paths that taps carry. Returns false once there is nothing left to do. */
export function updateEchogram(state: LateState, pair: SourceListenerPair, tappedChains: Chains): boolean {
  const { batches, isSettled } = pair.scene;
  const isNew = !state.last;
  const sourceMoved = discountForMotion(state, pair);
  const measuredEnergy = readBands(state.sourceRoom, SourceRoom.reverberantEnergy);
  const isEasing = measuredEnergy.some(
    (energy, band) => Math.abs(energy - state.ownEnergy[band]) > SETTLED_SHARE * energy + 1e-9,
  );
  if (isEasing)
    state.ownEnergy = perBand(
      (band) => state.ownEnergy[band] + OWN_ENERGY_EASING * (measuredEnergy[band] - state.ownEnergy[band]),
    );

  const heaviest = Math.max(...batches.map((batch) => batch.weight));
  const useful = batches.filter((batch) => batch.weight >= FAINTEST_WEIGHT * heaviest);
  const pool = () => {
    pair.scene.kernels.poolTail(state.average, state.spans, state.echogram);
    state.wantedShare = wantedShareOf(state);
  };
  if (isNew) {
    // In a crowd a loop leaves the rest to its later turns.
    const mostRays = MOST_RAYS * (pair.traits.isOneShot ? 1 : pair.scene.spareShare);
    const isEnough = (rays: number) => rays >= mostRays || (rays >= ENOUGH_RAYS && !isShortOfRays(state));
    gatherAll(state, pair, tappedChains, CONNECTIONS.leastShare, isEnough);
    const radius = state.sourceRoom[SourceRoom.widestDetectorRadius];
    const { kernels, rayCache, conditions } = pair.scene;
    state.isRough =
      isShortOfRays(state) && kernels.isInSmallSpace(recentRays(rayCache), radius, conditions.speedOfSound) > 0;
    pool();
    // More rays would only change the fine structure of its tail as it rings.
    if (pair.traits.isOneShot && state.isCurrent && !isShortOfRays(state))
      state.gathered = batches.map((batch) => batch.serial);
    return true;
  }
  if (refine(state, pair, tappedChains)) {
    pool();
    return true;
  }
  let waiting = useful.filter((batch) => !state.gathered.includes(batch.serial));
  // The same rays tell something new of a source that has moved.
  if (sourceMoved && waiting.length === 0) state.gathered = [];
  if (sourceMoved) waiting = [...waiting, ...useful.filter((batch) => !waiting.includes(batch))];
  const most = sourceMoved || !isSettled ? Math.ceil(BATCHES_PER_TICK * pair.scene.spareShare) : BATCHES_PER_TICK;
  for (let [left, count] = [waiting, 0]; left.length > 0 && count < most; count++) {
    const next = firstWorth(left, FEWEST_GATHERED_BATCHES);
    left = left.slice(next.length);
    if (sourceMoved && count > 0 && (state.weight >= BATCHES_PER_TICK || next[0].weight < FRESH_WEIGHT)) break;
    gather(state, pair, next, tappedChains, { connectionShare: pair.scene.spareShare });
  }
  if (waiting.length > 0) pool();
  return waiting.length > 0 || isEasing || !isSettled || !state.isCurrent || state.isRough;
}

/** `overflow` holds the reflections that did not fit among the taps. */
export function tracedReverbOf(
  echogram: Float64Array,
  { scene, straight, traits }: SourceListenerPair,
  overflow: Float64Array,
): LateReverb {
  const tracedSeconds = TUNING.longestDecaySeconds - straight.delaySeconds;
  return envelopeOf(scene.kernels, [echogram, overflow], tracedSeconds, traits.overrides.decayScale);
}
