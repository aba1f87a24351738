// Casts one probe, and estimates the room round its origin from it.
import { Probe, ProbeQuery, ProbeSegment, Wall } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Conditions } from "../conditions.ts";
import type { Kernels, RayCaster } from "../kernels.ts";
import { mixBands, NEPERS_IN_60_DB, perBand, readBands } from "../math/bands.ts";
import { type Vector, writeVector } from "../math/vector.ts";

export interface Room {
  freePathMetres: number;
  /** The share of energy that a segment loses, to what it meets or through an opening. */
  absorption: BandValues;
  cubicMetres: number;
  /** 0 in a closed room, and 1 on open ground. */
  openness: number;
  decaySeconds: BandValues;
  /** Of a source in it, on the scale where direct sound has 1 / distance². */
  reverberantEnergy: BandValues;
}

interface ProbeOrigin {
  origin: Vector;
  /** With a listener, each bounce is connected to it. Without, the points where the rays end are kept. */
  listener?: Vector;
  ignoredBody: number;
  seed: number;
}

export const NO_ROOM: Room = {
  freePathMetres: 0,
  absorption: [1, 1, 1],
  cubicMetres: 0,
  openness: 0,
  decaySeconds: [0, 0, 0],
  reverberantEnergy: [0, 0, 0],
};

export const FIRST_SEGMENT = Probe.walls + Probe.maxWalls * Wall.stride;
/**
 * Rays that connect bounces to the listener. Chosen by hand, like the share of end points that are kept: more give a
 * steadier level, and cost ray casts.
 */
const SHADOW_RAYS_PER_RAY = 0.5;
const ENDS_PER_RAY = 0.75;
/** Keeps the decay of a lossless room finite. Chosen by hand, to lie under that of every preset. */
const MIN_ABSORPTION = 0.005;

export function castProbe(
  kernels: Kernels,
  rayCaster: RayCaster,
  conditions: Conditions,
  site: ProbeOrigin,
): { sums: Float64Array; ends: Float64Array } {
  const { probeRays, probeBounces } = conditions;
  const query = new Float64Array(ProbeQuery.size);
  writeVector(query, ProbeQuery.origin, site.origin);
  writeVector(query, ProbeQuery.listener, site.listener ?? site.origin);
  query[ProbeQuery.seed] = site.seed;
  query[ProbeQuery.rays] = probeRays;
  query[ProbeQuery.bounces] = probeBounces;
  query[ProbeQuery.shadowRays] = site.listener ? SHADOW_RAYS_PER_RAY * probeRays : 0;
  query[ProbeQuery.ignoredBody] = site.ignoredBody;
  query.set(conditions.airPerMetre, ProbeQuery.airPerMetre);
  const sums = new Float64Array(FIRST_SEGMENT + probeBounces * ProbeSegment.stride);
  const ends = new Float64Array(site.listener ? 0 : 3 * Math.ceil(ENDS_PER_RAY * probeRays));
  return { sums, ends: ends.subarray(0, 3 * kernels.traceProbe(rayCaster, query, sums, ends)) };
}

/** Sums one column of `ProbeSegment`, from this segment on. */
export function sumOfSegments(sums: Float64Array, column: number, firstSegment: number): number {
  const { stride } = ProbeSegment;
  let sum = 0;
  for (let at = FIRST_SEGMENT + firstSegment * stride + column, end = sums.length; at < end; at += stride)
    sum += sums[at];
  return sum;
}

/** The share of energy that is left after a segment and its bounce. */
export function keptPerSegment(
  room: Pick<Room, "absorption" | "freePathMetres">,
  { airPerMetre }: Conditions,
  band: number,
): number {
  return (1 - room.absorption[band]) * Math.exp(-airPerMetre[band] * room.freePathMetres);
}

export function roomOf(sums: Float64Array, conditions: Conditions): Room {
  if (sums[Probe.isBuried]) return NO_ROOM;
  const rays = sums[FIRST_SEGMENT + ProbeSegment.rays];
  // Open ground stops half of the rays.
  const openness = Math.min(1, 2 * (1 - sums[FIRST_SEGMENT + ProbeSegment.hits] / rays));
  // First segments depend on where the origin is more than on the room: near a wall they are short.
  const later = (column: number) => sumOfSegments(sums, column, 1);
  const hits = later(ProbeSegment.hits);
  if (hits === 0) return { ...NO_ROOM, openness };

  const freePathMetres = later(ProbeSegment.metres) / hits;
  const spread = later(ProbeSegment.squareMetres) / hits / freePathMetres ** 2 - 1 || 0;
  // A ray that escapes reflects nothing, which is all that an opening does.
  const segments = later(ProbeSegment.rays);
  const absorption = perBand((band) => Math.max(1 - later(ProbeSegment.reflectance + band) / segments, MIN_ABSORPTION));
  const cubicMetres = ((4 * Math.PI) / 3) * (sums[Probe.cubicMetres] / rays);
  const decaySeconds = perBand((band) => {
    // Eyring's formula, with Kuttruff's correction for the spread of free paths.
    const nepers = -Math.log(Math.max(1 - absorption[band], 1e-6));
    // Between smooth walls a ray keeps its direction until it is scattered or absorbed, and the directions that meet few
    // walls outlast the rest. That adds to the spread. Outdoors the bounces are no sample of the walls.
    const specular = (1 - later(ProbeSegment.scattering + band) / hits) * (1 - absorption[band]);
    const lasting = (2 * sums[Probe.directionSpread] * (1 - openness) * specular) / (1 - specular);
    const nepersPerMetre = nepers / (1 + ((spread + lasting) / 2) * Math.min(nepers, 1)) / freePathMetres;
    return NEPERS_IN_60_DB / ((nepersPerMetre + conditions.airPerMetre[band]) * conditions.speedOfSound);
  });
  const reverberantEnergy = readBands(sums, Probe.reverberantEnergy);
  return { freePathMetres, absorption, cubicMetres, openness, decaySeconds, reverberantEnergy };
}

/** `share` of the way from one to the other. */
export function mixRooms(from: Room, to: Room, share: number): Room {
  const mix = (key: "freePathMetres" | "cubicMetres" | "openness") => from[key] + share * (to[key] - from[key]);
  return {
    freePathMetres: mix("freePathMetres"),
    cubicMetres: mix("cubicMetres"),
    openness: mix("openness"),
    absorption: mixBands(from.absorption, to.absorption, share),
    decaySeconds: mixBands(from.decaySeconds, to.decaySeconds, share),
    reverberantEnergy: mixBands(from.reverberantEnergy, to.reverberantEnergy, share),
  };
}
