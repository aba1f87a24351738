// Traces one fan of rays from the listener towards the sky, and interprets the mean of several.
import { SkyBin, SkyFan, SkyQuery } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Backend } from "../gpu/backend.ts";
import type { Kernels, RayCaster, World } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { add, readVector, scale, unit, type Vector, vector, writeVector } from "../math/vector.ts";
import { TUNING } from "../tuning.ts";

interface FanSize {
  rays: number;
  followedOneIn: number;
  segments: number;
  wallRays: number;
}

/** What comes from an eighth of all directions. The sky alone, with no ground under it, has energy 1. */
interface Octant {
  energy: BandValues;
  /** Weighted by energy: where all comes from one direction, its length is the energy of all bands. */
  meanDirection: Vector;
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

/**
 * Rays start anywhere within this distance of the listener, to stand in for diffraction into a doorway. Chosen by hand:
 * more is smoother, and less exact.
 */
const BLUR_METRES = 0.35;
/** A share of energy. Chosen by hand: it limits the build-up in a lossless room to 200 segments. */
const MIN_LOSS_PER_SEGMENT = 0.005;
/**
 * Bounced rays give a direction only as far as their unevenness exceeds this many times their variance. Chosen by hand:
 * less lets noise move the sound about, and more makes it diffuse.
 */
const NOISE_MARGIN = 2;

const CENTRES = Array.from({ length: SkyFan.octants }, (_, octant) =>
  unit(vector(octant & 1 ? 1 : -1, octant & 2 ? 1 : -1, octant & 4 ? 1 : -1)),
);

export const sumOfBands = ([low, mid, high]: BandValues) => low + mid + high;

interface FanContext {
  listener: Vector;
  airPerMetre: BandValues;
  seed: number;
}

export function queryOfFan(size: FanSize, site: FanContext): Float64Array {
  const query = new Float64Array(SkyQuery.size);
  writeVector(query, SkyQuery.listener, site.listener);
  query[SkyQuery.seed] = site.seed;
  query[SkyQuery.rays] = size.rays;
  query[SkyQuery.followedOneIn] = size.followedOneIn;
  query[SkyQuery.segments] = size.segments;
  query[SkyQuery.wallRays] = size.wallRays;
  query[SkyQuery.blurMetres] = BLUR_METRES;
  query.set(site.airPerMetre, SkyQuery.airPerMetre);
  return query;
}

export function castFan(kernels: Kernels, rayCaster: RayCaster, size: FanSize, site: FanContext): Float64Array {
  const fan = new Float64Array(SkyFan.size);
  kernels.traceSky(rayCaster, queryOfFan(size, site), fan);
  return fan;
}

/** A tick's fan on the CPU, with this share of its rays. */
export function sizeOfFan(share: number): FanSize {
  const { skyFan } = TUNING;
  return { ...skyFan, rays: Math.ceil(skyFan.rays * share), wallRays: skyFan.wallRays * share };
}

export function traceFan(
  kernels: Kernels,
  backend: Backend,
  world: World,
  share: number,
  site: FanContext,
): Float64Array {
  const onDevice = backend.attempt((on, device) => {
    const fan = new Float64Array(SkyFan.size);
    const { rays } = sizeOfFan(share * TUNING.deviceRayShare);
    on.traceSkyOn(device, world, queryOfFan({ ...sizeOfFan(share), rays }, site), fan);
    return fan;
  });
  return onDevice ?? castFan(kernels, kernels.rayCasterOfWorld(world), sizeOfFan(share), site);
}

/**
 * Extrapolates by a power balance. The energy still on its way goes on finding the sky, through openings and walls, at
 * the rate of the last segments, until their losses have used it up. Returns the factor on what those segments found.
 */
function buildUp(sum: Float64Array, band: number): number {
  const before = sum[SkyFan.before + band];
  if (!(before > 0)) return 1;
  return 1 + sum[SkyFan.left + band] / Math.max(before - sum[SkyFan.after + band], MIN_LOSS_PER_SEGMENT * before);
}

function binsAt(sum: Float64Array, first: number): Octant[] {
  return CENTRES.map((_, octant) => ({
    energy: readBands(sum, first + octant * SkyBin.stride + SkyBin.energy),
    meanDirection: readVector(sum, first + octant * SkyBin.stride + SkyBin.direction),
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
  const trust = Math.max(0, 1 - (NOISE_MARGIN * sum[SkyFan.bouncedVariance]) / unevenness) || 0;
  const diffuse = perBand(
    (band) => (sum[SkyFan.scattered + band] * buildUp(sum, band) + (1 - trust) * allBounced[band]) / SkyFan.octants,
  );
  const roofed = sum[SkyFan.roofed];
  return {
    octants: CENTRES.map((centre, index) => ({
      energy: perBand(
        (band) => (direct[index].energy[band] + trust * bounced[index].energy[band] + diffuse[band]) / count,
      ),
      meanDirection: scale(
        add(
          add(direct[index].meanDirection, scale(bounced[index].meanDirection, trust)),
          scale(centre, sumOfBands(diffuse)),
        ),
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

/** The mean direction of arrival. Its length is 0 for a diffuse field, and 1 for a plane wave. */
export function directionOfSky(sky: Sky): Vector {
  return scale(
    sky.octants.map(({ meanDirection }) => meanDirection).reduce(add),
    1 / (sumOfBands(energyOfSky(sky)) || 1),
  );
}
