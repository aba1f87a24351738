// The rays and chains of surfaces round the listener, traced once for all sources and kept for many ticks.

import { SMALLEST_REFLECTOR_SQUARE_METRES } from "../shared/constants.ts";
import { TraceQuery } from "../shared/layouts.ts";
import type { Conditions } from "./conditions.ts";
import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Backend } from "./gpu/backend.ts";
import type { Chains, Kernels, Rays } from "./kernels.ts";
import { distance, type Vector, writeVector } from "./math/vector.ts";
import { TUNING } from "./tuning.ts";

interface RayBatch {
  rays: Rays;
  serial: number;
  origin: Vector;
  motionMetres: number;
}

/** It never changes, so the main thread can solve a new sound against it. */
export interface RayCache {
  /** Newest first. */
  batches: RayBatch[];
  chains: Chains;
  nextSerial: number;
  /** What must stay the same for its batches to hold. */
  cacheKey: string;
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
}

/**
 * Rays from nearer than this are as good as new. Chosen by hand: with less, a trembling camera never lets the cache
 * settle.
 */
export const SAME_PLACE_METRES = 0.02;
/** A batch counts 1/e as much for each such step. Chosen by hand: longer is steadier, and lags more at a doorway. */
export const FORGETTING_METRES = 0.3;
/** Ten such steps. A staler batch is dropped, so with less, new sounds more often have to trace first. */
const USELESS_METRES = 3;
/**
 * With this many batches from the present place, the older ones are not used. Chosen by hand: fewer settle sooner, and
 * with more noise.
 */
const ENOUGH_CURRENT_BATCHES = 3;

export function emptyRayCache(kernels: Kernels): RayCache {
  return { batches: [], chains: kernels.noChains(), nextSerial: 1, cacheKey: "" };
}

function cacheKeyOf({ geometry, teleports, conditions }: TraceContext): string {
  return `${geometry.revision} ${teleports} ${conditions.airPerMetre} ${conditions.speedOfSound}`;
}

function stalenessMetres(batch: RayBatch, { geometry, listener }: TraceContext): number {
  const away = distance(batch.origin, listener);
  return (away < SAME_PLACE_METRES ? 0 : away) + geometry.motionMetres - batch.motionMetres;
}

function usefulBatches(rayCache: RayCache, context: TraceContext): RayBatch[] {
  if (rayCache.cacheKey !== cacheKeyOf(context)) return [];
  return rayCache.batches.filter((batch) => stalenessMetres(batch, context) < USELESS_METRES);
}

/** The batches to gather from, newest first. They are settled when all are from the present place and world. */
export function weighBatches(
  rayCache: RayCache,
  context: TraceContext,
): { batches: WeightedBatch[]; isSettled: boolean } {
  const all = rayCache.batches.map((batch) => ({
    ...batch,
    weight: Math.exp(-stalenessMetres(batch, context) / FORGETTING_METRES),
  }));
  const current = all.filter((batch) => batch.weight === 1);
  const isSettled = current.length >= ENOUGH_CURRENT_BATCHES;
  return { batches: isSettled ? current : all, isSettled };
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
  query.set(conditions.airPerMetre, TraceQuery.airPerMetre);
  query[TraceQuery.maxPathMetres] = TUNING.longestDecaySeconds * conditions.speedOfSound;
  query[TraceQuery.energyFloor] = TUNING.energyFloor;
  query[TraceQuery.smallestReflectorSquareMetres] = SMALLEST_REFLECTOR_SQUARE_METRES;
  return query;
}

function trace(kernels: Kernels, context: TraceContext, serial: number, share: number, backend?: Backend): RayBatch {
  const { world, motionMetres } = context.geometry;
  const rays =
    backend?.attempt((on, device) =>
      on.traceRaysOn(device, world, queryOf(context, serial, share * TUNING.deviceRayShare, share)),
    ) ?? kernels.traceRays(world, queryOf(context, serial, share, share));
  return { rays, serial, origin: context.listener, motionMetres };
}

const mostBatches = (backend?: Backend) => (backend?.isOnDevice ? TUNING.keptDeviceBatches : TUNING.keptBatches);

function extend(
  kernels: Kernels,
  rayCache: RayCache,
  context: TraceContext,
  used: Uint8Array,
  backend?: Backend,
): RayCache {
  const kept = usefulBatches(rayCache, context);
  const count = kept.length > 0 || backend?.isOnDevice ? 1 : TUNING.coldBatches;
  const { rayShare } = context.conditions.quality;
  const fresh = Array.from({ length: count }, (_, index) =>
    trace(kernels, context, rayCache.nextSerial + index, rayShare, backend),
  );
  const found = fresh.map((batch) => batch.rays);
  return {
    batches: [...fresh.reverse(), ...kept].slice(0, mostBatches(backend)),
    chains: kernels.renewChains(rayCache.chains, used, found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: rayCache.nextSerial + count,
    cacheKey: cacheKeyOf(context),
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
  const current = usefulBatches(rayCache, context).filter(
    (batch) => batch.serial >= since && stalenessMetres(batch, context) === 0,
  );
  return current.length >= mostBatches(backend) ? rayCache : extend(kernels, rayCache, context, used, backend);
}

/** For a sound that cannot wait: traces only where the cache is of no use. */
export function usableRayCache(kernels: Kernels, rayCache: RayCache, context: TraceContext): RayCache {
  return isUsable(rayCache, context) ? rayCache : extend(kernels, rayCache, context, new Uint8Array(0));
}

export function isUsable(rayCache: RayCache, context: TraceContext): boolean {
  return usefulBatches(rayCache, context).length > 0;
}

/** Stands in until the simulation thread has traced. It starts from `chains`, and has at least one thin batch. */
export function thinRayCache(
  kernels: Kernels,
  chains: Chains,
  context: TraceContext,
  hasTime: () => boolean,
): RayCache {
  const batches: RayBatch[] = [];
  do batches.push(trace(kernels, context, 1 + batches.length, TUNING.thinBatchShare));
  while (batches.length < TUNING.keptBatches && hasTime());
  const found = batches.map((batch) => batch.rays);
  return {
    batches,
    chains: kernels.renewChains(chains, new Uint8Array(0), found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: 1 + batches.length,
    cacheKey: cacheKeyOf(context),
    isThin: true,
  };
}
