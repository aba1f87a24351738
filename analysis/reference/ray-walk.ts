// Follows rays from bounce to bounce. Each band has its own rays: shared ones would need weights for the bands'
// different scattering, and over hundreds of bounces those weights drown the late reverb in noise.
import { MathUtils, Ray, Vector3 } from "three";
import type { Random } from "../signal/random.ts";
import type { Hit, Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";
import { shareThrough, shareThroughMass, wallsAlong } from "./transmission.ts";

/** No response is followed for longer. Chosen by hand: more takes longer in a room that hardly absorbs. */
const MAX_SECONDS = 30;
/** A ray ends 80 dB down, far under any fitted range. There is no Russian roulette, which would add noise. */
const MIN_ENERGY = 1e-8;
/**
 * Rays are split only while the sound is above −60 dB, and into at most `MAX_PARTS` at a time. Chosen by hand: more
 * splitting costs time on sound that no fit reaches.
 */
const MIN_SPLIT_ENERGY = 1e-6;
const MAX_PARTS = 16;
/** A ray leaves a surface from this far off it, so that it does not hit the same face again. */
const SURFACE_OFFSET_METRES = 1e-5;
/**
 * A piece that transmits more energy than this where it is thinnest is light: a ray is either reflected or transmitted
 * there. A heavy piece reflects every ray, and now and then sends a weighted copy through. This share and the next are
 * chosen by hand, and affect only the noise and the time.
 */
const LIGHT_SHARE = 0.03;
/** A material that transmits more than this at its own thickness is porous: a corner of it transmits nearly all. */
const POROUS_SHARE = 0.01;
/** A ray is followed through this many heavy walls. Each takes at least 15 dB, and more would cost more rays. */
const MAX_HEAVY_WALLS = 2;
/** Divides the probability of a copy at a second wall. Chosen by hand: more is faster, and noisier behind two walls. */
const SECOND_WALL_DIVISOR = 4;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** One straight part of a ray's path. The object is reused. */
export class Segment {
  /** Infinite where the ray escapes. */
  lengthMetres = 0;
  /** Before this segment. */
  travelledMetres = 0;
  bounces = 0;
  /** The normal of the face that it last left, if that was as from a mirror. */
  mirrorNormal: Vector3 | undefined = undefined;
  /** What the surfaces have left of the ray; the air's share follows from the distance. */
  energy = 1;
  /** Multiplies the energy: what heavy walls passed. Kept apart, so that faint reverb is followed as far as loud. */
  weight = 1;
  /** The heavy pieces that it has passed through. */
  heavyWalls: readonly number[] = [];

  constructor(readonly ray: Ray) {}

  /** Not a spread, whose copies have another hidden class and slow down all that reads them. */
  copy(): Segment {
    return Object.assign(new Segment(this.ray), this, { ray: this.ray.clone() });
  }
}

function onSphere(target: Vector3, height: number, angle: number): Vector3 {
  const radius = Math.sqrt(1 - height * height);
  return target.set(radius * Math.cos(angle), height, radius * Math.sin(angle));
}

/** Marsaglia's method, which needs no sine. */
function randomDirection(random: Random, target = new Vector3()): Vector3 {
  for (;;) {
    const a = 2 * random() - 1;
    const b = 2 * random() - 1;
    const squared = a * a + b * b;
    if (squared >= 1) continue;
    const scale = 2 * Math.sqrt(1 - squared);
    return target.set(a * scale, b * scale, 1 - 2 * squared);
  }
}

/** Evenly spread, yet each is uniform within its own belt of the sphere, so that the set has no bias. */
export function spreadDirections(count: number, random: Random): Vector3[] {
  const twist = 2 * Math.PI * random();
  return Array.from({ length: count }, (_, i) =>
    onSphere(new Vector3(), 1 - (2 * (i + random())) / count, twist + i * GOLDEN_ANGLE),
  );
}

function advance(segment: Segment, metres: number): void {
  segment.ray.origin.addScaledVector(segment.ray.direction, metres);
  segment.travelledMetres += metres;
  segment.mirrorNormal = undefined;
}

export class RayTracer {
  /** How many segments it has traced. */
  segmentCount = 0;
  /** Per heavy piece: the probability that a copy of a ray is sent through it. Any values give the same mean. */
  wallProbabilities: Float64Array;
  /**
   * Per metre travelled: the mean energy of earlier rays. A ray with far more is split into equal parts. A corridor's
   * late reverb rests on the few rays that fly along it; splitting samples those well and, unlike Russian roulette,
   * drops nothing.
   */
  meanEnergy: Float64Array = new Float64Array();
  /** Per heavy piece. */
  readonly wallHits: Float64Array;
  private readonly isLight: boolean[];
  private readonly isPorous: boolean[];
  /** Per metre travelled: the summed energy of the rays that were still on their way to a surface. */
  private readonly energyByMetre: Float64Array;
  private farthestMetre = 0;

  constructor(
    private readonly surfaces: Surfaces,
    private readonly medium: Medium,
    private readonly random: Random,
  ) {
    this.wallProbabilities = new Float64Array(medium.mass.length);
    this.wallHits = new Float64Array(medium.mass.length);
    this.energyByMetre = new Float64Array(Math.ceil(MAX_SECONDS * medium.speedMetresPerSecond));
    this.isPorous = medium.mass.map((mass) => shareThroughMass(mass) > POROUS_SHARE);
    this.isLight = surfaces.geometry.depthMetres.map((metres, piece) => {
      const mass = medium.mass[piece] * (metres > 0 ? metres / medium.thicknessMetres[piece] : 1);
      return shareThroughMass(mass) > LIGHT_SHARE;
    });
  }

  emit(source: Vector3, rayCount: number, visit: (segment: Segment) => void = () => {}): void {
    for (const direction of spreadDirections(rayCount, this.random)) {
      const ray = new Ray(source.clone(), direction);
      const waiting = [new Segment(ray)];
      for (let segment = waiting.pop(); segment; segment = waiting.pop()) this.walk(segment, visit, waiting);
    }
  }

  /** Per metre travelled, summed over its rays. */
  carried(): Float64Array {
    return this.energyByMetre.slice(0, this.farthestMetre);
  }

  private walk(segment: Segment, visit: (segment: Segment) => void, waiting: Segment[]): void {
    const { absorption, airPerMetre, speedMetresPerSecond } = this.medium;
    const { ray } = segment;
    const { energyByMetre } = this;
    let airShare = Math.exp(-airPerMetre * segment.travelledMetres);
    while (segment.energy * airShare > MIN_ENERGY && segment.travelledMetres < MAX_SECONDS * speedMetresPerSecond) {
      const hit = this.surfaces.cast(ray);
      segment.lengthMetres = hit?.distanceMetres ?? Number.POSITIVE_INFINITY;
      this.segmentCount++;
      visit(segment);
      if (!hit) return;
      // The offset counts as distance, so that even a ray pinched between lossless faces comes to an end.
      const endMetres = segment.travelledMetres + hit.distanceMetres + SURFACE_OFFSET_METRES;
      const lastMetre = Math.min(Math.ceil(endMetres), energyByMetre.length);
      const carried = segment.energy * segment.weight * airShare;
      for (let metre = Math.ceil(segment.travelledMetres); metre < lastMetre; metre++) energyByMetre[metre] += carried;
      if (lastMetre > this.farthestMetre) this.farthestMetre = lastMetre;
      ray.origin.addScaledVector(ray.direction, hit.distanceMetres).addScaledVector(hit.normal, SURFACE_OFFSET_METRES);
      segment.travelledMetres = endMetres;
      airShare = Math.exp(-airPerMetre * endMetres);
      const reflected = 1 - absorption[hit.piece];
      if (this.isLight[hit.piece]) {
        const { share, metres } = this.transmission(ray, hit);
        segment.energy *= reflected + share;
        if (this.random() * (reflected + share) < share) {
          advance(segment, metres);
          continue;
        }
      } else {
        this.sendThrough(segment, hit, waiting);
        segment.energy *= reflected;
      }
      segment.bounces++;
      const parts = segment.heavyWalls.length > 0 ? 1 : this.partsFor(segment.energy * airShare, endMetres);
      segment.energy /= parts;
      for (let i = 1; i < parts; i++) {
        const part = segment.copy();
        this.bounce(part, hit);
        waiting.push(part);
      }
      this.bounce(segment, hit);
    }
  }

  /** Through the wall just ahead. It transmits no more than its face absorbs. */
  private transmission(ray: Ray, { piece }: Hit): { share: number; metres: number } {
    const [wall] = wallsAlong(this.surfaces, ray);
    if (!wall) return { share: 0, metres: 0 };
    const share = Math.min(shareThrough(wall, this.medium), this.medium.absorption[piece]);
    return { share, metres: wall.toMetres + SURFACE_OFFSET_METRES };
  }

  private sendThrough(segment: Segment, hit: Hit, waiting: Segment[]): void {
    this.wallHits[hit.piece]++;
    if (segment.heavyWalls.length >= MAX_HEAVY_WALLS) return;
    // A second wall matters far less than the first, and costs as much.
    const baseProbability =
      this.wallProbabilities[hit.piece] / (segment.heavyWalls.length === 0 ? 1 : SECOND_WALL_DIVISOR);
    // At the base probability, a rare copy through the corner of a sofa would outweigh hundreds of rays.
    const known = this.isPorous[hit.piece] ? this.transmission(segment.ray, hit) : undefined;
    const probability = MathUtils.clamp(segment.weight * (known?.share ?? 0), baseProbability, 1);
    if (this.random() >= probability) return;
    const { share, metres } = known ?? this.transmission(segment.ray, hit);
    if (share === 0) return;
    const copy = segment.copy();
    copy.weight *= share / probability;
    copy.heavyWalls = [...segment.heavyWalls, hit.piece];
    advance(copy, metres);
    waiting.push(copy);
  }

  private partsFor(energy: number, travelledMetres: number): number {
    const mean = travelledMetres < this.meanEnergy.length ? this.meanEnergy[Math.floor(travelledMetres)] : 0;
    if (!(mean > MIN_SPLIT_ENERGY)) return 1;
    return MathUtils.clamp(Math.floor(energy / mean), 1, MAX_PARTS);
  }

  private bounce(segment: Segment, { normal, piece }: Hit): void {
    const { ray } = segment;
    const scatters = this.random() < this.medium.scattering[piece];
    segment.mirrorNormal = scatters ? undefined : normal;
    // The normal plus a uniform unit vector has Lambert's cosine distribution.
    if (scatters) randomDirection(this.random, ray.direction).add(normal).normalize();
    else ray.direction.reflect(normal);
  }
}
