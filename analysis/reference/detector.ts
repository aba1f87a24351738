// The receiver sphere. A ray's chord through it, over its volume, estimates the energy density there.
import { Ray, Vector3 } from "three";
import { LATE_START_SECONDS } from "../metrics/decay.ts";
import { type Random, seededRandom } from "../signal/random.ts";
import { mean } from "../signal/series.ts";
import { BIN_SECONDS } from "./echogram.ts";
import { sharpEdgesNear } from "./edges.ts";
import { type Segment, spreadDirections } from "./ray-walk.ts";
import { mirrorsAlong, sizeShareOf } from "./specular/mirror-walk.ts";
import type { Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";

/**
 * The sphere is as large as fits between the surfaces, within these. They are chosen by hand: a larger sphere catches
 * more rays, and blurs the field over more space.
 */
const MIN_RADIUS_METRES = 0.25;
const MAX_RADIUS_METRES = 2;
/**
 * Few rays come back from a far cliff, and their field is even over many metres. So for a long path the sphere grows, up
 * to a share of the path, and of the mean distance to what surrounds it. That distance counts up to `farthestMetres`.
 * All are chosen by hand: more blurs an echo's time and place, and less takes more rays outdoors.
 */
const GROWTH = { perPath: 0.04, perSurroundings: 0.35, farthestMetres: 40, mostMetres: 6 };
/** The mean of 1/d² over a sphere is too high by (r/d)²/5, so short paths meet a smaller one: 0.03 dB. */
const MAX_RADIUS_PER_PATH = 0.2;
/** Near a doorway the field changes over the distance to its edges, so the sphere shrinks. Chosen by hand. */
const MAX_RADIUS_PER_EDGE_DISTANCE = 0.4;
/** Cast once, to measure the volume of a sphere that surfaces cut. A round figure: fewer bias the level. */
const VOLUME_RAYS = 2048;
/**
 * What a ray scatters at its first bounces is sent straight to the centre, which is called diffuse rain. Hardly any ray
 * that far ground scatters would meet the sphere. Chosen by hand: each bounce more costs a cast for every receiver.
 */
export const RAIN_BOUNCES = 3;
/** Nearer than this, 1/r² would make single rays count too much, so the sphere collects them. Chosen by hand. */
const NEAREST_RAIN_METRES = 4;
/** The share of those bounces that rain on a receiver. Chosen by hand: more costs casts, and steadies little. */
const RAIN_CHANCE = 0.125;
/** A solved path reflects at most this often: once at each end. */
const SOLVED_BOUNCES = 2;
/** A reflection is a solved path if their lengths agree to this. Chosen by hand: less misses it deeper in the shadow. */
const SAME_PATH_METRES = 0.1;

export interface ReceiverSphere {
  centre: Vector3;
  clearanceMetres: number;
  /** The mean distance to what surrounds it. */
  surroundingsMetres: number;
  /** Its own, and then those that it can grow to. */
  sizes: { radius: number; volume: number }[];
  /** Of the part that the centre sees. */
  volumeOf(radius: number): number;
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

/** The largest radius, up to `mostMetres`, that keeps clear of the sharp edges in sight. */
function clearOfEdgesMetres(surfaces: Surfaces, centre: Vector3, mostMetres: number): number {
  return sharpEdgesNear(surfaces, centre, mostMetres / MAX_RADIUS_PER_EDGE_DISTANCE)
    .map(({ line }) => line.closestPointToPoint(centre, true, new Vector3()))
    .filter((point) => surfaces.sees(centre, point))
    .reduce((least, point) => Math.min(least, MAX_RADIUS_PER_EDGE_DISTANCE * point.distanceTo(centre)), mostMetres);
}

export function sphereAt(surfaces: Surfaces, centre: Vector3): ReceiverSphere {
  const clearanceMetres = surfaces.clearanceMetres(centre);
  const fitsMetres = clearOfEdgesMetres(surfaces, centre, MAX_RADIUS_METRES);
  const radiusMetres = Math.max(Math.min(clearanceMetres, fitsMetres), MIN_RADIUS_METRES);
  const reachesMetres = spreadDirections(VOLUME_RAYS, seededRandom(0)).map(
    (direction) =>
      surfaces.cast(new Ray(centre, direction), GROWTH.farthestMetres)?.distanceMetres ?? GROWTH.farthestMetres,
  );
  const surroundingsMetres = mean(reachesMetres);
  const roomMetres = Math.min(GROWTH.mostMetres, GROWTH.perSurroundings * surroundingsMetres);
  // The wider search is slow among many triangles, and needless where an edge is near.
  const grownMetres =
    Math.min(fitsMetres, roomMetres) < MAX_RADIUS_METRES ? 0 : clearOfEdgesMetres(surfaces, centre, roomMetres);
  const volumeOf = (radius: number) =>
    (4 / 3) *
    Math.PI *
    (radius > clearanceMetres ? mean(reachesMetres.map((reach) => Math.min(reach, radius) ** 3)) : radius ** 3);
  const radii = [radiusMetres];
  while (Math.SQRT2 * radii[radii.length - 1] < grownMetres) radii.push(Math.SQRT2 * radii[radii.length - 1]);
  if (grownMetres > radiusMetres) radii.push(grownMetres);
  return {
    centre,
    clearanceMetres,
    surroundingsMetres,
    sizes: radii.map((radius) => ({ radius, volume: volumeOf(radius) })),
    volumeOf,
  };
}

/** What all of a trace's detectors share. */
export interface Emission {
  surfaces: Surfaces;
  media: Medium[];
  /** Per bin, then per band: the share that the air has left. */
  airShares: Float64Array;
  origin: Vector3;
  /** The rays leave from the receiver, and the sphere stands round the source. */
  isReversed?: boolean;
}

export class Detector {
  /** Per band. */
  readonly totals: ReceiverTotals[];
  /** Per bin of `BIN_SECONDS` since the emission, then per band. */
  private bins = new Float64Array(0);
  private binCount = 0;
  private readonly centre: Vector3;
  private readonly leastMetres: number;
  private readonly mostMetres: number;
  private readonly lateMetres: number;
  /** The centre does not see where the rays leave from. */
  private readonly isHidden: boolean;
  private readonly scratch = new Vector3();

  constructor(
    private readonly emission: Emission,
    private readonly sphere: ReceiverSphere,
    private readonly random: Random,
    /** When the paths arrive that are solved, and not sampled. */
    private readonly solvedSeconds: number[],
  ) {
    const { surfaces, media, origin } = emission;
    this.centre = sphere.centre;
    this.leastMetres = sphere.sizes[0].radius;
    this.mostMetres = sphere.sizes[sphere.sizes.length - 1].radius;
    this.lateMetres = origin.distanceTo(sphere.centre) + LATE_START_SECONDS * media[0].speedMetresPerSecond;
    this.isHidden = !surfaces.sees(origin, sphere.centre);
    this.totals = media.map(({ mass }) => ({
      energy: 0,
      through: new Float64Array(mass.length),
      lateEnergy: 0,
      lateVector: new Float64Array(3),
    }));
  }

  /** In bins of `BIN_SECONDS` since the emission. */
  echogram(band: number): Float64Array {
    const echogram = new Float64Array(this.binCount);
    for (let bin = 0; bin < echogram.length; bin++) echogram[bin] = this.bins[bin * this.totals.length + band];
    return echogram;
  }

  /** Most rays pass by, so this is kept small enough to be inlined. */
  isOnLineOf({ origin, direction }: Ray): boolean {
    const x = this.centre.x - origin.x;
    const y = this.centre.y - origin.y;
    const z = this.centre.z - origin.z;
    const along = x * direction.x + y * direction.y + z * direction.z;
    return x * x + y * y + z * z - along * along < this.mostMetres * this.mostMetres;
  }

  /** Adds a ray that carries the source's whole power, on the scale where the direct sound is 1/d². */
  collect(segment: Segment): void {
    const { ray, lengthMetres, travelledMetres, scatteredAtMetres } = segment;
    const { sizes, clearanceMetres } = this.sphere;
    const toCentre = this.scratch.subVectors(this.centre, ray.origin);
    const isJustScattered = scatteredAtMetres === travelledMetres;
    if (isJustScattered && segment.bounces <= RAIN_BOUNCES && toCentre.length() > NEAREST_RAIN_METRES) return;
    const along = toCentre.dot(ray.direction);
    const missSquared = Math.max(0, toCentre.lengthSq() - along * along);
    // For a specular path this is the distance from the image source to the centre, wherever the ray passes.
    let pathMetres = Math.sqrt((travelledMetres + along) ** 2 + missSquared);
    let size = 0;
    while (size + 1 < sizes.length && sizes[size + 1].radius <= GROWTH.perPath * pathMetres) size++;
    const radius = size > 0 ? sizes[size].radius : Math.min(this.leastMetres, MAX_RADIUS_PER_PATH * pathMetres);
    if (missSquared >= radius * radius) return;
    const halfChord = Math.sqrt(radius * radius - missSquared);
    const enters = Math.max(0, along - halfChord);
    const chord = Math.min(lengthMetres, along + halfChord) - enters;
    if (!(chord > 0) || this.isSolved(segment, pathMetres)) return;
    // Only the part that the centre sees counts, or the sphere would listen through a wall.
    const isCut = radius > clearanceMetres;
    if (isCut && !this.emission.surfaces.sees(this.centre, ray.at(enters + this.random() * chord, this.scratch)))
      return;
    // A grown sphere holds some of the ground, and what that scatters must not come before the echo that lit it.
    if (size > 0)
      pathMetres = scatteredAtMetres + Math.sqrt((travelledMetres - scatteredAtMetres + along) ** 2 + missSquared);
    const volume = radius === sizes[size].radius ? sizes[size].volume : this.sphere.volumeOf(radius);
    this.add(segment, pathMetres, (4 * Math.PI * chord) / volume, ray.direction);
  }

  /** Adds what a ray scatters towards the centre from where it stands, by Lambert's law. */
  collectRain(segment: Segment, normal: Vector3, scattered: Float64Array): void {
    if (this.random() >= RAIN_CHANCE) return;
    const { origin } = segment.ray;
    const metres = origin.distanceTo(this.centre);
    const heading = this.scratch.subVectors(this.centre, origin).divideScalar(metres);
    const cosine = heading.dot(normal);
    if (metres <= NEAREST_RAIN_METRES || cosine <= 0 || !this.emission.surfaces.sees(origin, this.centre)) return;
    this.add(segment, segment.travelledMetres + metres, (4 * cosine) / metres ** 2 / RAIN_CHANCE, heading, scattered);
  }

  private add(segment: Segment, pathMetres: number, gain: number, heading: Vector3, scattered?: Float64Array): void {
    const { media, airShares, isReversed } = this.emission;
    const { energy, weight, heavyWalls } = segment;
    const bin = Math.floor(pathMetres / media[0].speedMetresPerSecond / BIN_SECONDS);
    const at = bin * media.length;
    if (at >= airShares.length) return;
    if (at >= this.bins.length) {
      const longer = new Float64Array(2 * (at + media.length));
      longer.set(this.bins);
      this.bins = longer;
    }
    if (bin >= this.binCount) this.binCount = bin + 1;
    const glint = scattered ? undefined : this.glintOf(segment);
    const isLate = pathMetres >= this.lateMetres;
    const { x, y, z } = isReversed ? segment.firstDirection : heading;
    for (let band = 0; band < media.length; band++) {
      let heard = gain * energy[band] * weight[band] * airShares[at + band];
      if (scattered) heard *= scattered[band];
      if (glint) heard *= glint((2 * Math.PI * media[band].hz) / media[band].speedMetresPerSecond);
      const totals = this.totals[band];
      this.bins[at + band] += heard;
      totals.energy += heard;
      for (let i = 0; i < heavyWalls.length; i++) totals.through[heavyWalls[i]] += heard;
      if (!isLate) continue;
      const towards = isReversed ? heard : -heard;
      totals.lateEnergy += heard;
      totals.lateVector[0] += towards * x;
      totals.lateVector[1] += towards * y;
      totals.lateVector[2] += towards * z;
    }
  }

  /** Whether the ray may be a reflection of a hidden source that the solved paths have a form of. */
  private isSolvable({ bounces, isFromImage }: Segment): boolean {
    return this.isHidden && isFromImage && bounces <= SOLVED_BOUNCES;
  }

  private mirrorsTo(point: Vector3, { ray, travelledMetres, bounces }: Segment) {
    const { surfaces, origin } = this.emission;
    return mirrorsAlong(surfaces, [origin, ray.at(-travelledMetres, new Vector3()), point], bounces);
  }

  /** A reflection may light a part of the sphere while the centre is in its shadow. The diffracted path then stands for it. */
  private isSolved(segment: Segment, pathMetres: number): boolean {
    const speed = this.emission.media[0].speedMetresPerSecond;
    return (
      this.isSolvable(segment) &&
      this.solvedSeconds.some((seconds) => Math.abs(seconds * speed - pathMetres) < SAME_PATH_METRES) &&
      !this.mirrorsTo(this.centre, segment)
    );
  }

  /**
   * In a shadow, an early reflection from a small face such as a slit's side would outweigh the diffracted sound in every
   * band. A real one spreads, by about as much as the face is smaller than its Fresnel zone. This gives its share by wavenumber.
   */
  private glintOf(segment: Segment): ((wavenumber: number) => number) | undefined {
    if (!this.isSolvable(segment)) return undefined;
    const { ray, lengthMetres } = segment;
    const onward = ray.at(Math.min(ray.origin.distanceTo(this.centre), 0.99 * lengthMetres), new Vector3());
    const mirrors = this.mirrorsTo(onward, segment);
    return mirrors && sizeShareOf(this.emission.surfaces, mirrors);
  }
}
