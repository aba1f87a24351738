// The direct sound, solved and not sampled: the straight path through walls, and the strongest diffracted path.

import type { Vector3 } from "three";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import type { Pair } from "../scenario/scenario.ts";
import { dbToEnergy, energyToDb, indexOfMax, sum } from "../signal/series.ts";
import { diffractedPaths, lengthOf } from "./diffraction-paths.ts";
import type { Arrival } from "./echogram.ts";
import { edgesOf } from "./edges.ts";
import type { Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";
import { sharesBetween } from "./transmission.ts";

/** Each diffraction takes at least 5 dB, so higher orders add little, and take longer to search. */
const MAX_DIFFRACTION_ORDER = 3;
/**
 * Edges closer than this diffract as one, as at the end of a wall. Chosen by hand: with less, such a wall costs 5 dB
 * twice.
 */
const ONE_EDGE_METRES = 0.3;
/** A path that is longer by more than this may not be found. A round figure: more searches more edges. */
const MAX_PATH_DIFFERENCE_METRES = 80;
/** Diffracted paths are ranked by their energy in the band nearest to this. */
const MID_HZ = BAND_CENTRES_HZ[1];

/** Kurze and Anderson (1971), in the shadow, with no upper limit. */
export function barrierLossDb(pathDifferenceMetres: number, wavelengthMetres: number): number {
  const x = Math.sqrt((4 * Math.PI * Math.max(0, pathDifferenceMetres)) / wavelengthMetres);
  return 5 + (x > 0 ? 20 * Math.log10(x / Math.tanh(x)) : 0);
}

/** Per diffraction, how much longer the path is than a straight line between the points before and after it. */
function pathDifferencesMetres(points: Vector3[]): number[] {
  const differences: number[] = [];
  for (let first = 1, last = 1; first < points.length - 1; first = ++last) {
    while (last < points.length - 2 && points[last].distanceTo(points[last + 1]) < ONE_EDGE_METRES) last++;
    differences.push(lengthOf(points.slice(first - 1, last + 2)) - points[first - 1].distanceTo(points[last + 1]));
  }
  return differences;
}

export class DirectSound {
  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
  ) {}

  /** The straight path, and then the diffracted one where the source is hidden and there is a way round. */
  arrivals({ source, receiver }: Pair): Arrival[] {
    const { surfaces, media } = this;
    const ends = [source, receiver].map(({ position }) => surfaces.local(position));
    const straight = this.along(ends);
    if (surfaces.sees(ends[0], ends[1])) return [straight];
    const mid = indexOfMax(media.map(({ hz }) => -Math.abs(Math.log(hz / MID_HZ))));
    const middle = ends[0].clone().lerp(ends[1], 0.5);
    const reachMetres = (ends[0].distanceTo(ends[1]) + MAX_PATH_DIFFERENCE_METRES) / 2;
    const edges = edgesOf(surfaces, (nearestTo) => nearestTo(middle).distanceTo(middle) < reachMetres);
    const segmentLossDb = (from: Vector3, to: Vector3) =>
      -energyToDb(sharesBetween(surfaces, [media[mid]], from, to)[0]);
    const [diffracted] = diffractedPaths(edges, ends, segmentLossDb)
      .filter((points) => pathDifferencesMetres(points).length <= MAX_DIFFRACTION_ORDER)
      .map((points) => this.along(points))
      .sort((a, b) => b.energy[mid] - a.energy[mid]);
    if (!diffracted) return [straight];
    const passed = sharesBetween(surfaces, media, ends[0], ends[1]);
    return [straight, { ...diffracted, energy: diffracted.energy.map((energy, band) => energy * (1 - passed[band])) }];
  }

  private along(points: Vector3[]): Arrival {
    const metres = lengthOf(points);
    const differences = pathDifferencesMetres(points);
    const segments = points.slice(1).map((point, i) => sharesBetween(this.surfaces, this.media, points[i], point));
    const energy = this.media.map(({ hz, airPerMetre, speedMetresPerSecond }, band) => {
      const diffractionDb = sum(differences.map((difference) => barrierLossDb(difference, speedMetresPerSecond / hz)));
      const passed = segments.reduce((share, segment) => share * segment[band], 1);
      return (passed * dbToEnergy(-diffractionDb) * Math.exp(-airPerMetre * metres)) / metres ** 2;
    });
    const [last, receiver] = points.slice(-2);
    const direction = last.clone().sub(receiver).normalize().toArray();
    return { seconds: metres / this.media[0].speedMetresPerSecond, energy, direction };
  }
}
