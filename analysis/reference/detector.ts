// The receiver sphere. A ray's chord through it, over its volume, estimates the energy density there.
import { MathUtils, Ray, Vector3 } from "three";
import { LATE_START_SECONDS } from "../metrics/decay.ts";
import { type Random, seededRandom } from "../signal/random.ts";
import { mirrorShare } from "./diffraction/mirror-size.ts";
import { BIN_SECONDS } from "./echogram.ts";
import { sharpEdgesNear } from "./edges.ts";
import { type Segment, spreadDirections } from "./ray-walk.ts";
import type { Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";

/**
 * The sphere is as large as fits between the surfaces, within these. They are chosen by hand: a larger sphere catches
 * more rays, and blurs the field over more space.
 */
const MIN_RADIUS_METRES = 0.25;
const MAX_RADIUS_METRES = 2;
/** The mean of 1/d² over a sphere is too high by (r/d)²/5, so short paths meet a smaller one: 0.03 dB. */
const MAX_RADIUS_PER_PATH = 0.2;
/** Near a doorway the field changes over the distance to its edges, so the sphere shrinks. Chosen by hand. */
const MAX_RADIUS_PER_EDGE_DISTANCE = 0.4;
/** Cast once, to measure the volume of a sphere that surfaces cut. A round figure: fewer bias the level. */
const VOLUME_RAYS = 2048;

export interface ReceiverSphere {
  centre: Vector3;
  radiusMetres: number;
  clearanceMetres: number;
  /** Where surfaces cut it: how far the centre sees, in evenly spread directions. */
  reachesMetres: number[];
}

/**
 * The energy collected: in all, through each heavy piece, and in the late reverb, with the sum of that part's
 * directions by energy.
 */
export interface ReceiverTotals {
  energy: number;
  through: Float64Array;
  lateEnergy: number;
  lateVector: Float64Array;
}

export function sphereAt(surfaces: Surfaces, centre: Vector3): ReceiverSphere {
  const clearanceMetres = surfaces.clearanceMetres(centre);
  const farthestMetres = MAX_RADIUS_METRES / MAX_RADIUS_PER_EDGE_DISTANCE;
  const fitsMetres = sharpEdgesNear(surfaces, centre, farthestMetres)
    .map(({ line }) => line.closestPointToPoint(centre, true, new Vector3()))
    .filter((point) => surfaces.sees(centre, point))
    .reduce((least, point) => Math.min(least, MAX_RADIUS_PER_EDGE_DISTANCE * point.distanceTo(centre)), Infinity);
  const radiusMetres = MathUtils.clamp(Math.min(clearanceMetres, fitsMetres), MIN_RADIUS_METRES, MAX_RADIUS_METRES);
  const directions = radiusMetres > clearanceMetres ? spreadDirections(VOLUME_RAYS, seededRandom(0)) : [];
  const reachesMetres = directions.map(
    (direction) => surfaces.cast(new Ray(centre, direction))?.distanceMetres ?? radiusMetres,
  );
  return { centre, radiusMetres, clearanceMetres, reachesMetres };
}

export class Detector {
  /** In bins of `BIN_SECONDS` since the emission. */
  readonly echogram: number[] = [];
  readonly totals: ReceiverTotals;
  private readonly surfaces: Surfaces;
  private readonly medium: Medium;
  private readonly centre: Vector3;
  private readonly radiusMetres: number;
  private readonly directSeconds: number;
  /** The source, if the centre does not see it. */
  private readonly hiddenSource?: Vector3;
  private readonly fullVolume: number;
  private readonly scratch = new Vector3();

  constructor(
    { surfaces, medium, origin }: { surfaces: Surfaces; medium: Medium; origin: Vector3 },
    private readonly sphere: ReceiverSphere,
    private readonly random: Random,
  ) {
    this.surfaces = surfaces;
    this.medium = medium;
    this.centre = sphere.centre;
    this.radiusMetres = sphere.radiusMetres;
    this.directSeconds = origin.distanceTo(sphere.centre) / medium.speedMetresPerSecond;
    this.hiddenSource = surfaces.sees(origin, sphere.centre) ? undefined : origin;
    const through = new Float64Array(medium.mass.length);
    this.totals = { energy: 0, through, lateEnergy: 0, lateVector: new Float64Array(3) };
    this.fullVolume = this.visibleVolume(this.radiusMetres);
  }

  /** Most rays pass by, so this is kept small enough to be inlined. */
  isOnLineOf({ origin, direction }: Ray): boolean {
    const x = this.centre.x - origin.x;
    const y = this.centre.y - origin.y;
    const z = this.centre.z - origin.z;
    const along = x * direction.x + y * direction.y + z * direction.z;
    return x * x + y * y + z * z - along * along < this.radiusMetres * this.radiusMetres;
  }

  /** Adds a ray that carries the source's whole power, on the scale where the direct sound is 1/d². */
  collect(segment: Segment): void {
    const { ray, lengthMetres, travelledMetres, energy, weight, heavyWalls } = segment;
    const toCentre = this.scratch.subVectors(this.centre, ray.origin);
    const along = toCentre.dot(ray.direction);
    const missSquared = Math.max(0, toCentre.lengthSq() - along * along);
    // For a specular path this is the distance from the image source to the centre, wherever the ray passes.
    const pathMetres = Math.sqrt((travelledMetres + along) ** 2 + missSquared);
    const radius = Math.min(this.radiusMetres, MAX_RADIUS_PER_PATH * pathMetres);
    const halfChord = Math.sqrt(radius * radius - missSquared);
    const enters = Math.max(0, along - halfChord);
    const chord = Math.min(lengthMetres, along + halfChord) - enters;
    if (!(chord > 0)) return;
    // Only the part that the centre sees counts, or the sphere would listen through a wall.
    const isCut = radius > this.sphere.clearanceMetres;
    if (isCut && !this.surfaces.sees(this.centre, ray.at(enters + this.random() * chord, this.scratch))) return;
    const volume = radius === this.radiusMetres ? this.fullVolume : this.visibleVolume(radius);
    const seconds = pathMetres / this.medium.speedMetresPerSecond;
    const bin = Math.floor(seconds / BIN_SECONDS);
    const carried = energy * weight * this.glintShare(segment);
    const heard = (4 * Math.PI * carried * Math.exp(-this.medium.airPerMetre * pathMetres) * chord) / volume;
    const { echogram, totals } = this;
    while (echogram.length <= bin) echogram.push(0);
    echogram[bin] += heard;
    totals.energy += heard;
    for (const piece of heavyWalls) totals.through[piece] += heard;
    if (seconds < this.directSeconds + LATE_START_SECONDS) return;
    totals.lateEnergy += heard;
    for (let axis = 0; axis < 3; axis++) totals.lateVector[axis] -= heard * ray.direction.getComponent(axis);
  }

  /**
   * In a shadow, the first reflection from a small face such as a slit's side would outweigh the diffracted sound in every
   * band. A real one spreads, by about as much as the face is smaller than its Fresnel zone.
   */
  private glintShare({ ray, bounces, mirrorNormal }: Segment): number {
    if (!this.hiddenSource || bounces > 1 || !mirrorNormal) return 1;
    const onward = ray.at(ray.origin.distanceTo(this.centre), new Vector3());
    const wavenumber = (2 * Math.PI * this.medium.hz) / this.medium.speedMetresPerSecond;
    return mirrorShare(this.surfaces, [this.hiddenSource, ray.origin, onward], mirrorNormal)(wavenumber);
  }

  private visibleVolume(radius: number): number {
    if (radius <= this.sphere.clearanceMetres) return (4 / 3) * Math.PI * radius ** 3;
    const cubes = this.sphere.reachesMetres.reduce((total, reach) => total + Math.min(reach, radius) ** 3, 0);
    return ((4 / 3) * Math.PI * cubes) / VOLUME_RAYS;
  }
}
