// The sound that meets no reflection: straight through what lies between, and by the dominant way round it.

import type { Vector3 } from "three";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import type { Pair } from "../scenario/scenario.ts";
import { dbToEnergy, energyToDb, indexOfMax, sum } from "../signal/series.ts";
import { lengthOf, tautPaths } from "./diffraction-paths.ts";
import type { Arrival } from "./echogram.ts";
import { edgesOf } from "./edges.ts";
import type { Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";
import { sharesBetween } from "./transmission.ts";

const MAX_BENDS = 3;
/** Edges closer than this are one bend. */
const ONE_BEND_METRES = 0.3;
/** A way round that is longer by more than this may not be found. */
const LONGEST_DETOUR_METRES = 80;
/** One path dominates another by the band nearest to this. */
const MID_HZ = BAND_CENTRES_HZ[1];

/** Kurze and Anderson (1971), in the shadow, with no upper limit. */
export function barrierLossDb(detourMetres: number, wavelengthMetres: number): number {
  const x = Math.sqrt((4 * Math.PI * Math.max(0, detourMetres)) / wavelengthMetres);
  return 5 + (x > 0 ? 20 * Math.log10(x / Math.tanh(x)) : 0);
}

/** Per bend, how much longer the path is than a straight line between the points before and after it. */
function detoursMetres(points: Vector3[]): number[] {
  const detours: number[] = [];
  for (let first = 1, last = 1; first < points.length - 1; first = ++last) {
    while (last < points.length - 2 && points[last].distanceTo(points[last + 1]) < ONE_BEND_METRES) last++;
    detours.push(lengthOf(points.slice(first - 1, last + 2)) - points[first - 1].distanceTo(points[last + 1]));
  }
  return detours;
}

export class DirectSound {
  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
  ) {}

  /** The straight path, and after it the bent one where the source is hidden and there is a way round. */
  arrivals({ source, receiver }: Pair): Arrival[] {
    const { surfaces, media } = this;
    const ends = [source, receiver].map(({ position }) => surfaces.local(position));
    const straight = this.along(ends);
    if (surfaces.sees(ends[0], ends[1])) return [straight];
    const mid = indexOfMax(media.map(({ hz }) => -Math.abs(Math.log(hz / MID_HZ))));
    const middle = ends[0].clone().lerp(ends[1], 0.5);
    const reachMetres = (ends[0].distanceTo(ends[1]) + LONGEST_DETOUR_METRES) / 2;
    const edges = edgesOf(surfaces, (nearestTo) => nearestTo(middle).distanceTo(middle) < reachMetres);
    const legLossDb = (from: Vector3, to: Vector3) => -energyToDb(sharesBetween(surfaces, [media[mid]], from, to)[0]);
    const [bent] = tautPaths(edges, ends, legLossDb)
      .filter((points) => detoursMetres(points).length <= MAX_BENDS)
      .map((points) => this.along(points))
      .sort((a, b) => b.energy[mid] - a.energy[mid]);
    if (!bent) return [straight];
    const passed = sharesBetween(surfaces, media, ends[0], ends[1]);
    return [straight, { ...bent, energy: bent.energy.map((energy, band) => energy * (1 - passed[band])) }];
  }

  private along(points: Vector3[]): Arrival {
    const metres = lengthOf(points);
    const detours = detoursMetres(points);
    const legs = points.slice(1).map((point, i) => sharesBetween(this.surfaces, this.media, points[i], point));
    const energy = this.media.map(({ hz, airPerMetre, speedMetresPerSecond }, band) => {
      const bendsDb = sum(detours.map((detour) => barrierLossDb(detour, speedMetresPerSecond / hz)));
      const passed = legs.reduce((share, leg) => share * leg[band], 1);
      return (passed * dbToEnergy(-bendsDb) * Math.exp(-airPerMetre * metres)) / metres ** 2;
    });
    const [last, receiver] = points.slice(-2);
    const direction = last.clone().sub(receiver).normalize().toArray();
    return { seconds: metres / this.media[0].speedMetresPerSecond, energy, direction };
  }
}
