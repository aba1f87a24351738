// One source's late reverb: an echogram averaged over batches of the listener's rays, and the slopes that fit it.

import { DecayCurves, SourceRoom } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { type Chains, newEchogram } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { distance, readVector, type Vector } from "../math/vector.ts";
import { FORGETTING_METRES, SAME_PLACE_METRES, type WeightedBatch } from "../ray-cache.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";
import { fitDecay } from "./decay-fit.ts";
import type { LateReverb } from "./reverb-parameters.ts";

export interface LateState {
  echogram: Float64Array;
  /** How many batches it is worth. */
  weight: number;
  /** The serials of the batches in it. */
  gathered: number[];
  /** True while it holds nothing from another place or an earlier world. */
  isCurrent: boolean;
  sourceRoom: Float64Array;
  /** Where things stood at the last change. Undefined until a batch has been gathered. */
  last?: { source: Vector; listener: Vector; motionMetres: number; cacheKey: string; sourceRoomAt: Vector };
  /** The reverberant energy of the source's own space, smoothed. */
  ownEnergy: BandValues;
}

/**
 * A new sound stops gathering at this many rays, which settle its level to about 0.1 dB. More hold up its frame. They
 * are too few for a decay that rests on rare paths, as from a crawl-space into a cavern and back: that comes out short,
 * and needs some 30 times the rays. Splitting or aiming the returning rays, or also tracing from the source, does not
 * cut that noise enough for its cost.
 */
const ENOUGH_RAYS = 6000;
/**
 * A playing source gathers at most this many batches a tick, and a moving one until it has this weight. Chosen by hand:
 * more settle sooner, and lengthen the tick.
 */
const BATCHES_PER_TICK = 3;
/**
 * A batch with less than this share of the best one's weight is skipped. Chosen by hand: it would cost as much as any
 * other.
 */
const FAINTEST_WEIGHT = 0.02;
/** Of the rays that estimate the reverb of the source's own room. Chosen by hand: fewer read too low in a corner. */
const SOURCE_ROOM_BOUNCES = 5;
/** That estimate is made again after this much motion. Chosen by hand: less costs rays, and more lags at a doorway. */
const SOURCE_ROOM_STALE_METRES = 0.3;
/** The share of the way to a new estimate that each solve goes. Chosen by hand: more lets its noise move the gain. */
const OWN_ENERGY_EASING = 0.3;
/** That smoothing stops this near to its target (0.04 dB), so that the source can come to rest. */
const SETTLED_SHARE = 0.01;
/** With the mid band under this share of the low (−40 dB), the low band sets the onset. Chosen by hand. */
const BASS_ONLY_SHARE = 1e-4;

export function newLateState(): LateState {
  return {
    echogram: newEchogram(),
    weight: 0,
    gathered: [],
    isCurrent: false,
    sourceRoom: new Float64Array(SourceRoom.size),
    ownEnergy: [0, 0, 0],
  };
}

function withoutJitter(metres: number): number {
  return metres < SAME_PLACE_METRES ? 0 : metres;
}

/** Discounts the echogram by how far things have moved. Returns whether the source has. */
function discountForMotion(state: LateState, { scene, source, packedPair, traits }: SourceListenerPair): boolean {
  const { kernels, geometry, listener, rayCache, conditions } = scene;
  const { last } = state;
  const cacheKey = `${rayCache.cacheKey} ${rayCache.isThin} ${conditions.early} ${traits.carrier}`;
  if (last?.cacheKey !== cacheKey) {
    kernels.estimateSourceRoom(geometry.world, packedPair, SOURCE_ROOM_BOUNCES, state.sourceRoom);
    if (!last) state.ownEnergy = readBands(state.sourceRoom, SourceRoom.reverberantEnergy);
    state.last = {
      source,
      listener: listener.position,
      motionMetres: geometry.motionMetres,
      cacheKey,
      sourceRoomAt: source,
    };
    Object.assign(state, { weight: 0, gathered: [], isCurrent: scene.isSettled });
    return false;
  }

  const sourceMetres = withoutJitter(distance(last.source, source));
  const otherMetres =
    withoutJitter(distance(last.listener, listener.position)) + geometry.motionMetres - last.motionMetres;
  if (sourceMetres + otherMetres === 0) {
    if (!state.isCurrent && scene.isSettled) Object.assign(state, { weight: 0, gathered: [], isCurrent: true });
    return false;
  }
  if (sourceMetres > 0 || geometry.motionMetres !== last.motionMetres) {
    const isElsewhere =
      distance(last.sourceRoomAt, source) + geometry.motionMetres - last.motionMetres > SOURCE_ROOM_STALE_METRES;
    kernels.estimateSourceRoom(geometry.world, packedPair, isElsewhere ? SOURCE_ROOM_BOUNCES : 0, state.sourceRoom);
    if (isElsewhere) last.sourceRoomAt = source;
  }
  Object.assign(last, { source, listener: listener.position, motionMetres: geometry.motionMetres });
  state.weight *= Math.exp(-Math.max(sourceMetres, otherMetres) / FORGETTING_METRES);
  state.isCurrent = false;
  return sourceMetres > 0;
}

function gather(
  state: LateState,
  { scene, packedPair }: SourceListenerPair,
  batch: WeightedBatch,
  tappedChains: Chains,
): number {
  state.weight = Math.min(state.weight + batch.weight, TUNING.keptBatches);
  state.gathered = [batch.serial, ...state.gathered.slice(0, TUNING.keptBatches - 1)];
  const share = batch.weight / state.weight;
  return scene.kernels.gatherEchogram(
    scene.geometry.world,
    batch.rays,
    tappedChains,
    packedPair,
    state.sourceRoom,
    share,
    state.echogram,
  );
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
  let waiting = useful.filter((batch) => !state.gathered.includes(batch.serial));
  // The same rays tell something new of a source that has moved.
  if (sourceMoved && waiting.length < BATCHES_PER_TICK && state.weight < BATCHES_PER_TICK) {
    waiting = [...waiting, ...useful.filter((batch) => !waiting.includes(batch))];
  } else if (sourceMoved && waiting.length === 0) {
    state.gathered = [];
    waiting = useful;
  }
  let rays = 0;
  for (const [index, batch] of waiting.entries()) {
    const isEnough = isNew
      ? rays >= ENOUGH_RAYS
      : index === BATCHES_PER_TICK || (sourceMoved && index > 0 && state.weight >= BATCHES_PER_TICK);
    if (isEnough) break;
    rays += gather(state, pair, batch, tappedChains);
  }
  return waiting.length > 0 || isEasing || !isSettled || !state.isCurrent;
}

/** `overflow` holds the reflections that did not fit among the taps. */
export function fitLateReverb(state: LateState, pair: SourceListenerPair, overflow: Float64Array): LateReverb {
  const { crossings, stepCount } = DecayCurves;
  const curves = new Float64Array(crossings + 3 * stepCount);
  const tracedSeconds = TUNING.longestDecaySeconds - pair.straight.delaySeconds;
  pair.scene.kernels.integrateDecay(state.echogram, overflow, tracedSeconds, curves);
  const energy = readBands(curves, DecayCurves.energy);
  const fits = [0, 1, 2].map((band) => {
    const times = curves.subarray(crossings + band * stepCount, crossings + (band + 1) * stepCount);
    return fitDecay(times, curves[DecayCurves.firstSeconds + band]);
  });
  // Behind a wall there may be nothing but bass.
  const leading = energy[1] > BASS_ONLY_SHARE * energy[0] ? 1 : 0;
  return {
    energy,
    fits,
    onsetSeconds: fits[leading].onsetSeconds,
    direction: readVector(curves, DecayCurves.direction),
  };
}
