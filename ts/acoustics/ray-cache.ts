// The rays and chains of surfaces round the listener, traced once for all sources and kept for many ticks.

import { SMALLEST_REFLECTOR_SQUARE_METRES } from "../shared/constants.ts";
import { TraceQuery } from "../shared/layouts.ts";
import type { Conditions } from "./conditions.ts";
import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Backend } from "./gpu/backend.ts";
import type { Chains, Kernels, Rays } from "./kernels.ts";
import { distance, type Vector, writeVector } from "./math/vector.ts";
import { changeBetween, FORGOTTEN_NEPERS } from "./reverb/scene-change.ts";
import { TUNING } from "./tuning.ts";

interface RayBatch {
  rays: Rays;
  serial: number;
  origin: Vector;
  motionMetres: number;
  /** The cache's, when it was traced. */
  changeNepers: number;
}

/** It never changes, so the main thread can solve a new sound against it. */
export interface RayCache {
  /** Newest first. */
  batches: RayBatch[];
  chains: Chains;
  nextSerial: number;
  /** What must stay the same for its batches to hold. */
  cacheKey: string;
  /** A running sum of the changes that outdate all earlier rays, by so many nepers: see `changeBetween`. */
  changeNepers: number;
  /** What its newest batch was traced in. */
  geometry?: GeometrySnapshot;
  isThin?: boolean;
  /** How its batches from the serial `since` on were traced. Earlier ones are used until they are replaced. */
  tracedAs?: { rayShare: number; isOnDevice: boolean; since: number };
}

export interface TraceContext {
  geometry: GeometrySnapshot;
  listener: Vector;
  /** Counts the listener's teleports. */
  teleports: number;
  conditions: Conditions;
}

export interface WeightedBatch extends RayBatch {
  weight: number;
  /** For the spans of an echogram that are short of rays: its weight before motion, and how far things have moved. */
  lastingWeight: number;
  staleMetres: number;
}

/**
 * Rays from nearer than this are as good as new. Chosen by hand: with less, a trembling camera never lets the cache
 * settle.
 */
export const SAME_PLACE_METRES = 0.02;
/** A batch counts 1/e as much for each such step. Chosen by hand: longer is steadier, and lags more at a doorway. */
export const FORGETTING_METRES = 0.3;
/** Ten such steps. With no fresher batch the cache is of no use, so with less, new sounds more often have to trace first. */
const USELESS_METRES = 3;
/**
 * The same step for late reverb that rests on few rays. It hardly changes within one space. Chosen by hand: longer is
 * steadier, and lags more along a corridor.
 */
export const LATE_FORGETTING_METRES = 4;
/** There, the motion of bodies and sources counts this many times the listener's, whose view is watched. Chosen by hand. */
export const UNWATCHED_MOTION_FACTOR = 2;
/** A batch with less weight than this is not worth its time. Chosen by hand. */
export const FAINTEST_WEIGHT = 0.02;
/**
 * With this many batches from the present place, the older ones are not used. Chosen by hand: fewer settle sooner, and
 * with more noise.
 */
const ENOUGH_CURRENT_BATCHES = 3;

export function emptyRayCache(kernels: Kernels): RayCache {
  return { batches: [], chains: kernels.noChains(), nextSerial: 1, cacheKey: "", changeNepers: 0 };
}

function cacheKeyOf({ geometry, teleports, conditions }: TraceContext): string {
  return `${geometry.revision} ${teleports} ${conditions.airPerMetre} ${conditions.speedOfSound}`;
}

function stalenessMetres(batch: RayBatch, { geometry, listener }: TraceContext): number {
  const away = distance(batch.origin, listener);
  return (away < SAME_PLACE_METRES ? 0 : away) + geometry.motionMetres - batch.motionMetres;
}

function weighed(batch: RayBatch, { changeNepers }: RayCache, context: TraceContext): WeightedBatch {
  const metres = stalenessMetres(batch, context);
  const lastingWeight = Math.exp(batch.changeNepers - changeNepers);
  return {
    rays: batch.rays,
    serial: batch.serial,
    origin: batch.origin,
    motionMetres: batch.motionMetres,
    changeNepers: batch.changeNepers,
    weight: lastingWeight * Math.exp(-metres / FORGETTING_METRES),
    lastingWeight,
    staleMetres: metres + (UNWATCHED_MOTION_FACTOR - 1) * (context.geometry.motionMetres - batch.motionMetres),
  };
}

/**
 * The batches to gather from, newest first. They are settled when enough are from the present place and world. Then the
 * others only fill in for missing rays, and only if they are from this world.
 */
export function weighBatches(
  rayCache: RayCache,
  context: TraceContext,
): { batches: WeightedBatch[]; isSettled: boolean } {
  const all = rayCache.batches.map((batch) => weighed(batch, rayCache, context));
  if (all.filter((batch) => batch.weight === 1).length < ENOUGH_CURRENT_BATCHES)
    return { batches: all, isSettled: false };
  for (const batch of all) batch.weight = Math.floor(batch.weight);
  return { batches: all.filter((batch) => batch.motionMetres === context.geometry.motionMetres), isSettled: true };
}

function queryOf(
  { listener, conditions }: TraceContext,
  serial: number,
  share: number,
  wallShare: number,
): Float64Array {
  const query = new Float64Array(TraceQuery.size);
  writeVector(query, TraceQuery.listener, listener);
  query[TraceQuery.seed] = serial;
  query[TraceQuery.fanRays] = TUNING.fanRays * share;
  query[TraceQuery.segments] = TUNING.segments * share;
  query.set(
    TUNING.segmentsThroughWalls.map((segments) => segments * wallShare),
    TraceQuery.segmentsThroughWalls,
  );
  query.set(conditions.airOctavesPerMetre, TraceQuery.airPerMetre);
  query[TraceQuery.maxPathMetres] = TUNING.longestDecaySeconds * conditions.speedOfSound;
  query[TraceQuery.energyFloor] = TUNING.energyFloor;
  query[TraceQuery.smallestReflectorSquareMetres] = SMALLEST_REFLECTOR_SQUARE_METRES;
  return query;
}

function trace(kernels: Kernels, context: TraceContext, serial: number, share: number, backend?: Backend) {
  const { world, motionMetres } = context.geometry;
  const rays =
    backend?.attempt((on, device) =>
      on.traceRaysOn(device, world, queryOf(context, serial, share * TUNING.deviceRayShare, share)),
    ) ?? kernels.traceRays(world, queryOf(context, serial, share, share));
  return { rays, serial, origin: context.listener, motionMetres };
}

/** A lower tier keeps more of its smaller batches. */
export function mostBatches({ quality }: Conditions, backend?: Backend): number {
  if (backend?.isOnDevice) return TUNING.keptDeviceBatches;
  return Math.min(Math.ceil(TUNING.keptBatches / Math.min(quality.rayShare, 1)), TUNING.mostKeptBatches);
}

function changeSince(kernels: Kernels, { batches, geometry }: RayCache, context: TraceContext): number {
  const [{ origin, serial }] = batches;
  const listener = distance(origin, context.listener) < SAME_PLACE_METRES ? context.listener : origin;
  return changeBetween(kernels, { geometry: geometry ?? context.geometry, listener }, context, batches, serial);
}

function extend(
  kernels: Kernels,
  rayCache: RayCache,
  context: TraceContext,
  used: Uint8Array,
  backend?: Backend,
): RayCache {
  const isWarm = isUsable(rayCache, context);
  const changeNepers = rayCache.changeNepers + (isWarm ? changeSince(kernels, rayCache, context) : FORGOTTEN_NEPERS);
  const kept = rayCache.batches.filter(
    (batch) =>
      changeNepers - batch.changeNepers + stalenessMetres(batch, context) / LATE_FORGETTING_METRES <
      -Math.log(FAINTEST_WEIGHT),
  );
  const count = isWarm || backend?.isOnDevice ? 1 : TUNING.coldBatches;
  const { rayShare } = context.conditions.quality;
  const fresh = Array.from({ length: count }, (_, index) => ({
    ...trace(kernels, context, rayCache.nextSerial + index, rayShare, backend),
    changeNepers,
  }));
  const found = fresh.map((batch) => batch.rays);
  return {
    batches: [...fresh.reverse(), ...kept].slice(0, mostBatches(context.conditions, backend)),
    chains: kernels.renewChains(rayCache.chains, used, found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: rayCache.nextSerial + count,
    cacheKey: cacheKeyOf(context),
    changeNepers,
    geometry: context.geometry,
    tracedAs: { rayShare, isOnDevice: backend?.isOnDevice ?? false, since: sinceSerial(rayCache, rayShare, backend) },
  };
}

/** The first batch of those that were traced as the next will be. */
function sinceSerial({ tracedAs, nextSerial }: RayCache, rayShare: number, backend?: Backend): number {
  const isAlike = tracedAs?.rayShare === rayShare && tracedAs.isOnDevice === (backend?.isOnDevice ?? false);
  return isAlike ? tracedAs.since : nextSerial;
}

/** One tick's tracing. It returns the same cache once that is full and nothing changes. */
export function advanceRayCache(
  kernels: Kernels,
  rayCache: RayCache,
  context: TraceContext,
  used: Uint8Array,
  backend?: Backend,
): RayCache {
  const since = sinceSerial(rayCache, context.conditions.quality.rayShare, backend);
  const most = mostBatches(context.conditions, backend);
  const isFull =
    rayCache.cacheKey === cacheKeyOf(context) &&
    rayCache.batches.length >= most &&
    rayCache.batches.every(
      (batch) =>
        batch.serial >= since && batch.changeNepers === rayCache.changeNepers && stalenessMetres(batch, context) === 0,
    );
  return isFull ? rayCache : extend(kernels, rayCache, context, used, backend);
}

/** For a sound that cannot wait: traces only where the cache is of no use. */
export function usableRayCache(kernels: Kernels, rayCache: RayCache, context: TraceContext): RayCache {
  return isUsable(rayCache, context) ? rayCache : extend(kernels, rayCache, context, new Uint8Array(0));
}

export function isUsable(rayCache: RayCache, context: TraceContext): boolean {
  const { cacheKey, batches } = rayCache;
  return cacheKey === cacheKeyOf(context) && batches.some((batch) => stalenessMetres(batch, context) < USELESS_METRES);
}

/** Stands in until the simulation thread has traced. It starts from `chains`, and has at least one thin batch. */
export function thinRayCache(
  kernels: Kernels,
  chains: Chains,
  context: TraceContext,
  hasTime: () => boolean,
): RayCache {
  const batches: RayBatch[] = [];
  do batches.push({ ...trace(kernels, context, 1 + batches.length, TUNING.thinBatchShare), changeNepers: 0 });
  while (batches.length < TUNING.keptBatches && hasTime());
  const found = batches.map((batch) => batch.rays);
  return {
    batches,
    chains: kernels.renewChains(chains, new Uint8Array(0), found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: 1 + batches.length,
    cacheKey: cacheKeyOf(context),
    changeNepers: 0,
    isThin: true,
  };
}
