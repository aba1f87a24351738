// One fan of rays that look for the sky, and what the mean of several says.
import { SkyBin, SkyFan, SkyQuery } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Backend } from "../gpu/backend.ts";
import type { Kernels, Space, World } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { add, readVector, scale, unit, type Vector, vector, writeVector } from "../math/vector.ts";
import { TUNING } from "../tuning.ts";

export interface FanSize {
  rays: number;
  followedOneIn: number;
  legs: number;
  wallRays: number;
}

/** What comes from an eighth of all directions. The sky alone, with no ground under it, has energy 1. */
export interface Octant {
  energy: BandValues;
  /** Its length is the energy of all bands, where that comes from one direction. */
  pull: Vector;
}

export interface Sky {
  octants: Octant[];
  /** The share of the sky that is in plain sight. */
  openness: number;
  /** The share of sound made here that finds no way out within some bounces. */
  enclosure: number;
  /** The share of what is overhead that has the sky just beyond it. 1 under no roof. */
  roofExposure: number;
}

/** Sound bends into a doorway over about this distance, and rays do not. */
const BLUR_METRES = 0.35;
const LEAST_LOSS_PER_LEG = 0.005;
/** Bounced rays give a direction only by as much as they differ from this many times their noise. */
const DOUBT = 2;

const CENTRES = Array.from({ length: SkyFan.octants }, (_, octant) =>
  unit(vector(octant & 1 ? 1 : -1, octant & 2 ? 1 : -1, octant & 4 ? 1 : -1)),
);

export const sumOfBands = ([low, mid, high]: BandValues) => low + mid + high;

export interface FanSite {
  listener: Vector;
  airPerMetre: BandValues;
  seed: number;
}

export function queryOfFan(size: FanSize, site: FanSite): Float64Array {
  const query = new Float64Array(SkyQuery.size);
  writeVector(query, SkyQuery.listener, site.listener);
  query[SkyQuery.seed] = site.seed;
  query[SkyQuery.rays] = size.rays;
  query[SkyQuery.followedOneIn] = size.followedOneIn;
  query[SkyQuery.legs] = size.legs;
  query[SkyQuery.wallRays] = size.wallRays;
  query[SkyQuery.blurMetres] = BLUR_METRES;
  query.set(site.airPerMetre, SkyQuery.airPerMetre);
  return query;
}

export function castFan(kernels: Kernels, space: Space, size: FanSize, site: FanSite): Float64Array {
  const fan = new Float64Array(SkyFan.size);
  kernels.traceSky(space, queryOfFan(size, site), fan);
  return fan;
}

/** A tick's fan on the CPU, with this share of its rays. */
export function sizeOfFan(share: number): FanSize {
  const { skyFan } = TUNING;
  return { ...skyFan, rays: Math.ceil(skyFan.rays * share), wallRays: skyFan.wallRays * share };
}

export function traceFan(kernels: Kernels, backend: Backend, world: World, share: number, site: FanSite): Float64Array {
  const walked = backend.attempt((on, device) => {
    const fan = new Float64Array(SkyFan.size);
    const { rays } = sizeOfFan(share * TUNING.deviceRayShare);
    on.traceSkyOn(device, world, queryOfFan({ ...sizeOfFan(share), rays }, site), fan);
    return fan;
  });
  return walked ?? castFan(kernels, kernels.spaceOfWorld(world), sizeOfFan(share), site);
}

/**
 * The power balance: what is still on its way finds the sky, through openings and through the shell, at the rate of
 * the last legs, for as long as their losses leave any of it. Returns the factor on what those legs found.
 */
function buildUp(sum: Float64Array, band: number): number {
  const before = sum[SkyFan.before + band];
  if (!(before > 0)) return 1;
  return 1 + sum[SkyFan.left + band] / Math.max(before - sum[SkyFan.after + band], LEAST_LOSS_PER_LEG * before);
}

function binsAt(sum: Float64Array, first: number): Octant[] {
  return CENTRES.map((_, octant) => ({
    energy: readBands(sum, first + octant * SkyBin.stride + SkyBin.energy),
    pull: readVector(sum, first + octant * SkyBin.stride + SkyBin.direction),
  }));
}

/** The standard error of the level of a sum of fans, as a share of it. */
export function noiseOf(sum: Float64Array): number {
  const factor = buildUp(sum, 1);
  let energy = factor * sumOfBands(readBands(sum, SkyFan.scattered));
  for (let at = SkyFan.direct + SkyBin.energy; at < SkyFan.size; at += SkyBin.stride)
    energy += sum[at] + sum[at + 1] + sum[at + 2];
  return Math.sqrt(sum[SkyFan.bouncedVariance] + factor ** 2 * sum[SkyFan.scatteredVariance]) / energy;
}

export function skyOf(sum: Float64Array, count: number): Sky {
  const [direct, bounced] = [binsAt(sum, SkyFan.direct), binsAt(sum, SkyFan.bounced)];
  const allBounced = perBand((band) => bounced.reduce((total, { energy }) => total + energy[band], 0));
  const even = sumOfBands(allBounced) / SkyFan.octants;
  const unevenness = bounced.reduce((total, { energy }) => total + (sumOfBands(energy) - even) ** 2, 0);
  const trust = Math.max(0, 1 - (DOUBT * sum[SkyFan.bouncedVariance]) / unevenness) || 0;
  const diffuse = perBand(
    (band) => (sum[SkyFan.scattered + band] * buildUp(sum, band) + (1 - trust) * allBounced[band]) / SkyFan.octants,
  );
  const roofed = sum[SkyFan.roofed];
  return {
    octants: CENTRES.map((centre, index) => ({
      energy: perBand(
        (band) => (direct[index].energy[band] + trust * bounced[index].energy[band] + diffuse[band]) / count,
      ),
      pull: scale(
        add(add(direct[index].pull, scale(bounced[index].pull, trust)), scale(centre, sumOfBands(diffuse))),
        1 / count,
      ),
    })),
    openness: Math.min(1, (2 * sum[SkyFan.open]) / count),
    enclosure: Math.min(1, sum[SkyFan.enclosed] / count),
    roofExposure: roofed > 0 ? Math.min(1, sum[SkyFan.thinlyRoofed] / roofed) : 1,
  };
}

export function energyOfSky({ octants }: Sky): BandValues {
  return perBand((band) => octants.reduce((total, { energy }) => total + energy[band], 0));
}

/** Where it comes from. Its length is 0 for a diffuse field, and 1 for a beam. */
export function directionOfSky(sky: Sky): Vector {
  return scale(sky.octants.map(({ pull }) => pull).reduce(add), 1 / (sumOfBands(energyOfSky(sky)) || 1));
}
