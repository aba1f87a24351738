// The rays and chains of surfaces round the listener, traced once for all sources and kept for many ticks.

import { SMALLEST_REFLECTOR_SQUARE_METRES } from "../shared/constants.ts";
import { TraceQuery } from "../shared/layouts.ts";
import type { Conditions } from "./conditions.ts";
import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Backend } from "./gpu/backend.ts";
import type { Chains, Kernels, Rays } from "./kernels.ts";
import { distance, type Vector, writeVector } from "./math/vector.ts";
import { changeBetween, FORGOTTEN_NEPERS } from "./reverb/scene-change.ts";
import { FIRST_DEMAND, type RayDemand, shareToTrace, wallShareToRefill } from "./scheduler/ray-budget.ts";
import { TUNING } from "./tuning.ts";

interface RayBatch {
  /** While things move, a batch is traced in slices, one a tick. They are joined once they make a whole. Newest first. */
  rays: Rays[];
  /** Of a whole batch. */
  share: number;
  /** Only for a slice that has yet to be joined: whether things had moved since the one before. */
  sliceOf?: "motion" | "rest";
  /** Of its newest slice. */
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
/** A door or a far body counts if the rays of so many batches come near it. Chosen by hand: each costs a scan. */
const SCANNED_BATCHES = 4;

export function emptyRayCache(kernels: Kernels): RayCache {
  return { batches: [], chains: kernels.noChains(), nextSerial: 1, cacheKey: "", changeNepers: 0 };
}

export function totalShareOf(batches: { share: number }[]): number {
  let total = 0;
  for (let index = 0; index < batches.length; index++) total += batches[index].share;
  return total;
}

/** The first of them that are together worth so many whole batches, or all. */
export function firstWorth<Batch extends { share: number }>(batches: Batch[], wholeCount: number): Batch[] {
  let count = 0;
  for (let total = 0; count < batches.length && total < wholeCount; count++) total += batches[count].share;
  return batches.slice(0, count);
}

function cacheKeyOf({ geometry, teleports, conditions }: TraceContext): string {
  return `${geometry.revision} ${teleports} ${conditions.airPerMetre} ${conditions.speedOfSound}`;
}

function stalenessMetres(batch: RayBatch, { geometry, listener }: TraceContext): number {
  const away = distance(batch.origin, listener);
  return (away < SAME_PLACE_METRES ? 0 : away) + Math.abs(geometry.motionMetres - batch.motionMetres);
}

function weighed(batch: RayBatch, { changeNepers }: RayCache, context: TraceContext): WeightedBatch {
  const metres = stalenessMetres(batch, context);
  const lastingWeight = Math.exp(batch.changeNepers - changeNepers);
  return {
    rays: batch.rays,
    share: batch.share,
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
  if (totalShareOf(all.filter((batch) => batch.weight === 1)) < ENOUGH_CURRENT_BATCHES)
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

interface TraceOrder {
  serial: number;
  /** Of the rays in `TUNING`. */
  rayShare: number;
  /** The same for the rays through walls. */
  wallShare?: number;
  previous?: Rays;
}

function trace(
  kernels: Kernels,
  context: TraceContext,
  { serial, rayShare, wallShare = rayShare, previous }: TraceOrder,
  backend?: Backend,
) {
  const { world, motionMetres } = context.geometry;
  const earlier: [] | [Rays] = previous ? [previous] : [];
  const rays =
    backend?.attempt((on, device) =>
      on.traceRaysOn(device, world, queryOf(context, serial, rayShare * TUNING.deviceRayShare, wallShare), earlier),
    ) ?? kernels.traceRays(world, queryOf(context, serial, rayShare, wallShare), earlier);
  return { rays: [rays], serial, origin: context.listener, motionMetres };
}

/** A lower tier keeps more of its smaller batches. */
export function mostBatches({ quality }: Conditions, backend?: Backend): number {
  if (backend?.isOnDevice) return TUNING.keptDeviceBatches;
  return Math.min(Math.ceil(TUNING.keptBatches / Math.min(quality.rayShare, 1)), TUNING.mostKeptBatches);
}

/** Enough of them to tell which things they come near. */
export function recentRays({ batches }: RayCache): Rays[] {
  return firstWorth(batches, SCANNED_BATCHES).flatMap((batch) => batch.rays);
}

function changeSince(kernels: Kernels, rayCache: RayCache, context: TraceContext): number {
  const { batches, geometry } = rayCache;
  const [{ origin, serial }] = batches;
  const listener = distance(origin, context.listener) < SAME_PLACE_METRES ? context.listener : origin;
  return changeBetween(
    kernels,
    { geometry: geometry ?? context.geometry, listener },
    context,
    recentRays(rayCache),
    serial,
  );
}

/** Joins the newest slices once they make a whole, or the next is of another kind. They count as from the middle one's place. */
function withSlicesJoined(batches: RayBatch[], next: RayBatch["sliceOf"]): RayBatch[] {
  const slices = batches.filter((batch) => batch.sliceOf);
  const share = totalShareOf(slices);
  if (slices.length === 0 || (share < 1 && slices[0].sliceOf === next)) return batches;
  const { origin, motionMetres, changeNepers } = slices[slices.length >> 1];
  const rays = slices.map((slice) => slice.rays[0]);
  const joined = { rays, share, serial: slices[0].serial, origin, motionMetres, changeNepers };
  return [joined, ...batches.slice(slices.length)];
}

/** What a tick asks of the cache. */
export interface TraceRequest {
  /** Marks the chains that carried sound in the last tick. */
  usedChains: Uint8Array;
  demand: RayDemand;
  backend?: Backend;
}

function extend(
  kernels: Kernels,
  rayCache: RayCache,
  context: TraceContext,
  { usedChains, demand, backend }: TraceRequest,
): RayCache {
  const isWarm = isUsable(rayCache, context);
  const changeNepers = rayCache.changeNepers + (isWarm ? changeSince(kernels, rayCache, context) : FORGOTTEN_NEPERS);
  const kept: RayBatch[] = [];
  let [lastingBatches, isAllCurrent] = [0, true];
  for (const batch of rayCache.batches) {
    const nepers = changeNepers - batch.changeNepers + stalenessMetres(batch, context) / LATE_FORGETTING_METRES;
    const weight = Math.exp(-nepers);
    if (weight <= FAINTEST_WEIGHT) continue;
    kept.push(batch);
    lastingBatches += weight * batch.share;
    isAllCurrent &&= nepers === 0;
  }
  const { quality } = context.conditions;
  const { rayShare } = quality;
  const isMoving = kept.length > 0 && stalenessMetres(kept[0], context) > 0;
  const share = backend?.isOnDevice ? 1 : shareToTrace(quality, demand, { lastingBatches, isMoving });
  const sliceOf = share === 1 ? undefined : isMoving ? "motion" : "rest";
  // Whole batches of a still scene need no help from the last, and are independent without it. A GPU's rays all set
  // out at once, so they cannot learn from each other.
  const previous = isAllCurrent && share === 1 && !backend?.isOnDevice ? undefined : kept[0]?.rays[0];
  const wallShare = Math.max(rayShare * share, isWarm ? wallShareToRefill(demand, lastingBatches) : 0);
  const count = isWarm || backend?.isOnDevice ? 1 : TUNING.coldBatches;
  const fresh = Array.from({ length: count }, (_, index): RayBatch => {
    const order = { serial: rayCache.nextSerial + index, rayShare: rayShare * share, wallShare, previous };
    return { ...trace(kernels, context, order, backend), share, sliceOf, changeNepers };
  });
  const found = fresh.map((batch) => batch.rays[0]);
  const batches = [...fresh.reverse(), ...withSlicesJoined(kept, sliceOf)];
  return {
    batches: firstWorth(batches, mostBatches(context.conditions, backend)),
    chains: kernels.renewChains(rayCache.chains, usedChains, found, TUNING.chainLifetime / share, TUNING.chainCapacity),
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
  request: TraceRequest,
): RayCache {
  const { backend } = request;
  const since = sinceSerial(rayCache, context.conditions.quality.rayShare, backend);
  const most = mostBatches(context.conditions, backend);
  const isFull =
    rayCache.cacheKey === cacheKeyOf(context) &&
    totalShareOf(rayCache.batches) >= most &&
    rayCache.batches.every(
      (batch) =>
        batch.serial >= since && batch.changeNepers === rayCache.changeNepers && stalenessMetres(batch, context) === 0,
    );
  return isFull ? rayCache : extend(kernels, rayCache, context, request);
}

/** For a sound that cannot wait: traces only where the cache is of no use. */
export function usableRayCache(kernels: Kernels, rayCache: RayCache, context: TraceContext): RayCache {
  if (isUsable(rayCache, context)) return rayCache;
  return extend(kernels, rayCache, context, { usedChains: new Uint8Array(0), demand: FIRST_DEMAND });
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
  do {
    const order = { serial: 1 + batches.length, rayShare: TUNING.thinBatchShare };
    batches.push({ ...trace(kernels, context, order), share: 1, changeNepers: 0 });
  } while (batches.length < TUNING.keptBatches && hasTime());
  const found = batches.map((batch) => batch.rays[0]);
  return {
    batches,
    chains: kernels.renewChains(chains, new Uint8Array(0), found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: 1 + batches.length,
    cacheKey: cacheKeyOf(context),
    changeNepers: 0,
    isThin: true,
  };
}
