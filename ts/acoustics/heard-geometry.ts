// Keeps changes of the world that nothing can hear out of the counts by which rays and sources go stale.

import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Kernels } from "./kernels.ts";
import { type Vector, writeVector } from "./math/vector.ts";
import { type RayCache, recentRays } from "./ray-cache.ts";

type Counts = Pick<GeometrySnapshot, "revision" | "motionMetres">;

/** The counts of one geometry, as the level has them and as the simulation does. */
export interface HeardCounts {
  all: Counts;
  heard: Counts;
}

/** As `HeardChange` in extension/propagation/change/heard_change.h. */
const [NONE, STATIC_LEVEL] = [0, 2];

/** All that has changed since `counts` is taken to be heard. */
export function withHeardCounts(geometry: GeometrySnapshot, counts?: HeardCounts): GeometrySnapshot {
  if (!counts) return geometry;
  const { all, heard } = counts;
  return {
    ...geometry,
    revision: heard.revision + (geometry.revision - all.revision),
    motionMetres: heard.motionMetres + (geometry.motionMetres - all.motionMetres),
  };
}

interface Hearers {
  listener: Vector;
  sources(): Vector[];
  rayCache: RayCache;
}

function packed(points: Vector[]): Float64Array {
  const values = new Float64Array(3 * points.length);
  for (let index = 0; index < points.length; index++) writeVector(values, 3 * index, points[index]);
  return values;
}

export class HeardGeometry {
  /** Undefined until a change has gone unheard. */
  counts?: HeardCounts;
  private last?: GeometrySnapshot;

  constructor(private readonly kernels: Kernels) {}

  /** Call it once a tick. With no `hearers`, every change counts. */
  follow(geometry: GeometrySnapshot, hearers?: Hearers): GeometrySnapshot {
    const { last } = this;
    this.last = geometry;
    const now = withHeardCounts(geometry, this.counts);
    if (!last || (last.revision === geometry.revision && last.motionMetres === geometry.motionMetres)) return now;
    const before = withHeardCounts(last, this.counts);
    const hasRays = hearers?.rayCache.geometry?.revision === before.revision;
    const change = hearers && hasRays ? this.changeBetween(last, geometry, hearers) : STATIC_LEVEL;
    const revision = change === STATIC_LEVEL ? now.revision : before.revision;
    const motionMetres = change === NONE ? before.motionMetres : now.motionMetres;
    if (!this.counts && revision === now.revision && motionMetres === now.motionMetres) return now;
    const all = { revision: geometry.revision, motionMetres: geometry.motionMetres };
    this.counts = { all, heard: { revision, motionMetres } };
    return withHeardCounts(geometry, this.counts);
  }

  private changeBetween(before: GeometrySnapshot, now: GeometrySnapshot, hearers: Hearers): number {
    const { listener, rayCache } = hearers;
    // Most changes are beside the listener, which takes no list of sources to tell.
    const nearby = this.kernels.heardChangeBetween(before.world, now.world, packed([listener]), []);
    if (nearby === STATIC_LEVEL || (nearby !== NONE && before.revision === now.revision)) return nearby;
    const ends = packed([listener, ...hearers.sources()]);
    return this.kernels.heardChangeBetween(before.world, now.world, ends, recentRays(rayCache));
  }
}
