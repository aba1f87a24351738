// The rays and chains round the listener, traced once for all sources.
import { TraceQuery } from "../shared/layouts.ts";
import type { Conditions } from "./conditions.ts";
import type { Stage } from "./geometry/world.ts";
import type { Backend } from "./gpu/backend.ts";
import type { Chains, Kernels, Rays } from "./kernels.ts";
import { distance, type Vector, writeVector } from "./math/vector.ts";
import { TUNING } from "./tuning.ts";

export interface Batch {
  rays: Rays;
  serial: number;
  origin: Vector;
  stir: number;
}

/** It never changes, so the main thread can solve a new sound against it. */
export interface Field {
  /** Newest first. */
  batches: Batch[];
  chains: Chains;
  nextSerial: number;
  /** What must stay the same for its batches to hold. */
  premise: string;
  isThin?: boolean;
  /** Of its batches from the serial `since` on. Earlier ones still serve, and are replaced. */
  tracedAs?: { rayShare: number; isOnDevice: boolean; since: number };
}

export interface Standpoint {
  stage: Stage;
  listener: Vector;
  /** Counts the listener's teleports. */
  jumps: number;
  conditions: Conditions;
}

export interface WeightedBatch extends Batch {
  weight: number;
}

/** Rays from nearer than this are as good as new. */
export const SAME_PLACE_METRES = 0.02;
/** A batch counts 1/e as much for each such step. Longer is steadier, and lags more at a doorway. */
export const FORGETTING_METRES = 0.3;
const USELESS_METRES = 3;
/** With this many batches from the present place, the older ones are dropped from view. */
const ENOUGH_CURRENT = 3;

export function emptyField(kernels: Kernels): Field {
  return { batches: [], chains: kernels.noChains(), nextSerial: 1, premise: "" };
}

function premiseOf({ stage, jumps, conditions }: Standpoint): string {
  return `${stage.edition} ${jumps} ${conditions.airPerMetre} ${conditions.speedOfSound}`;
}

function stalenessMetres(batch: Batch, { stage, listener }: Standpoint): number {
  const away = distance(batch.origin, listener);
  return (away < SAME_PLACE_METRES ? 0 : away) + stage.stir - batch.stir;
}

function usefulBatches(field: Field, standpoint: Standpoint): Batch[] {
  if (field.premise !== premiseOf(standpoint)) return [];
  return field.batches.filter((batch) => stalenessMetres(batch, standpoint) < USELESS_METRES);
}

/** The batches to gather from, newest first. They are settled when all are from the present place and world. */
export function weighBatches(field: Field, standpoint: Standpoint): { batches: WeightedBatch[]; isSettled: boolean } {
  const all = field.batches.map((batch) => ({
    ...batch,
    weight: Math.exp(-stalenessMetres(batch, standpoint) / FORGETTING_METRES),
  }));
  const current = all.filter((batch) => batch.weight === 1);
  const isSettled = current.length >= ENOUGH_CURRENT;
  return { batches: isSettled ? current : all, isSettled };
}

function queryOf({ listener, conditions }: Standpoint, serial: number, share: number, wallShare: number): Float64Array {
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
  query[TraceQuery.smallestMirrorArea] = TUNING.smallestMirrorArea;
  return query;
}

function trace(kernels: Kernels, standpoint: Standpoint, serial: number, share: number, backend?: Backend): Batch {
  const { world, stir } = standpoint.stage;
  const rays =
    backend?.attempt((on, device) =>
      on.traceRaysOn(device, world, queryOf(standpoint, serial, share * TUNING.deviceRayShare, share)),
    ) ?? kernels.traceRays(world, queryOf(standpoint, serial, share, share));
  return { rays, serial, origin: standpoint.listener, stir };
}

const mostBatches = (backend?: Backend) => (backend?.isOnDevice ? TUNING.keptDeviceBatches : TUNING.keptBatches);

function extend(kernels: Kernels, field: Field, standpoint: Standpoint, used: Uint8Array, backend?: Backend): Field {
  const kept = usefulBatches(field, standpoint);
  const count = kept.length > 0 || backend?.isOnDevice ? 1 : TUNING.coldBatches;
  const { rayShare } = standpoint.conditions.quality;
  const fresh = Array.from({ length: count }, (_, index) =>
    trace(kernels, standpoint, field.nextSerial + index, rayShare, backend),
  );
  const found = fresh.map((batch) => batch.rays);
  return {
    batches: [...fresh.reverse(), ...kept].slice(0, mostBatches(backend)),
    chains: kernels.renewChains(field.chains, used, found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: field.nextSerial + count,
    premise: premiseOf(standpoint),
    tracedAs: { rayShare, isOnDevice: backend?.isOnDevice ?? false, since: sinceSerial(field, rayShare, backend) },
  };
}

/** The first batch of those that were traced as the next will be. */
function sinceSerial({ tracedAs, nextSerial }: Field, rayShare: number, backend?: Backend): number {
  const isAlike = tracedAs?.rayShare === rayShare && tracedAs.isOnDevice === (backend?.isOnDevice ?? false);
  return isAlike ? tracedAs.since : nextSerial;
}

/** One tick's tracing. It returns the same field once that is full and nothing changes. */
export function advanceField(
  kernels: Kernels,
  field: Field,
  standpoint: Standpoint,
  used: Uint8Array,
  backend?: Backend,
): Field {
  const since = sinceSerial(field, standpoint.conditions.quality.rayShare, backend);
  const current = usefulBatches(field, standpoint).filter(
    (batch) => batch.serial >= since && stalenessMetres(batch, standpoint) === 0,
  );
  return current.length >= mostBatches(backend) ? field : extend(kernels, field, standpoint, used, backend);
}

/** For a sound that cannot wait: traces only where the field is of no use. */
export function usableField(kernels: Kernels, field: Field, standpoint: Standpoint): Field {
  return isUsable(field, standpoint) ? field : extend(kernels, field, standpoint, new Uint8Array(0));
}

export function isUsable(field: Field, standpoint: Standpoint): boolean {
  return usefulBatches(field, standpoint).length > 0;
}

/** Stands in until the simulation thread has traced. It starts from `chains`, and has at least one thin batch. */
export function thinField(kernels: Kernels, chains: Chains, standpoint: Standpoint, hasTime: () => boolean): Field {
  const batches: Batch[] = [];
  do batches.push(trace(kernels, standpoint, 1 + batches.length, TUNING.thinBatchShare));
  while (batches.length < TUNING.keptBatches && hasTime());
  const found = batches.map((batch) => batch.rays);
  return {
    batches,
    chains: kernels.renewChains(chains, new Uint8Array(0), found, TUNING.chainLifetime, TUNING.chainCapacity),
    nextSerial: 1 + batches.length,
    premise: premiseOf(standpoint),
    isThin: true,
  };
}
