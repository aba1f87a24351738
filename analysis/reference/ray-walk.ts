// Follows rays from bounce to bounce. A ray carries all bands, though each scatters by its own share. Each choice of a
// way on is drawn as the bands that the ray still carries would draw it, and each band is weighted by how likely it was
// for that band. So the bands share a short path, and a long one ends up with those that it suits.
import { MathUtils, Ray, Vector3 } from "three";
import type { Random } from "../signal/random.ts";
import type { Hit, Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";
import { shareThrough, shareThroughMass, wallsAlong } from "./transmission.ts";
import { NO_ESTIMATE, STEP_METRES, WeightWindow } from "./weight-window.ts";

/** A ray leaves a surface from this far off it, so that it does not hit the same face again. */
const SURFACE_OFFSET_METRES = 1e-5;
/**
 * A piece that transmits more energy than this where it is thinnest, in any band, is light: a ray is either reflected or transmitted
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
/** The most rays that are split off at one bounce. Chosen by hand: more costs time where the mean is ill known. */
const MAX_PARTS = 16;
/** Of a running mean. Chosen by hand: more takes one long segment for a larger room, and less notices one too late. */
const LAST_SEGMENT_SHARE = 0.25;
const NO_WALLS: readonly number[] = [];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** One straight part of a ray's path. The object is reused. */
export class Segment {
  /** Infinite where the ray escapes. */
  lengthMetres = 0;
  /** Before this segment. */
  travelledMetres = 0;
  /** How far it had travelled when it was last scattered. */
  scatteredAtMetres = 0;
  /** A running mean of the lengths of its last few segments, and the most that it has been. */
  recentMetres = 0;
  longestMetres = 0;
  bounces = 0;
  /** It has been neither scattered nor transmitted, so it comes from an image of its origin. */
  isFromImage = true;
  /** The heavy pieces that it has passed through. */
  heavyWalls: readonly number[] = NO_WALLS;

  constructor(
    readonly ray: Ray,
    /** The direction in which it was emitted. */
    readonly firstDirection: Vector3,
    /** Per band: what the surfaces have left of the ray. The air's share follows from the distance. */
    readonly energy: number[],
    /** Per band, it multiplies the energy: what heavy walls passed. Kept apart, so that faint reverb is followed as far as loud. */
    readonly weight: readonly number[],
  ) {}

  copy(weight = this.weight): Segment {
    const copy = new Segment(this.ray.clone(), this.firstDirection, this.energy.slice(), weight);
    copy.travelledMetres = this.travelledMetres;
    copy.scatteredAtMetres = this.scatteredAtMetres;
    copy.recentMetres = this.recentMetres;
    copy.longestMetres = this.longestMetres;
    copy.bounces = this.bounces;
    copy.isFromImage = this.isFromImage;
    copy.heavyWalls = this.heavyWalls;
    return copy;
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

function spreadDirection(index: number, count: number, twist: number, random: Random): Vector3 {
  return onSphere(new Vector3(), 1 - (2 * (index + random())) / count, twist + index * GOLDEN_ANGLE);
}

/** Evenly spread, yet each is uniform within its own belt of the sphere, so that the set has no bias. */
export function spreadDirections(count: number, random: Random): Vector3[] {
  const twist = 2 * Math.PI * random();
  return Array.from({ length: count }, (_, i) => spreadDirection(i, count, twist, random));
}

function advance(segment: Segment, metres: number): void {
  segment.ray.origin.addScaledVector(segment.ray.direction, metres);
  segment.travelledMetres += metres;
  segment.isFromImage = false;
}

/** Per band: the shares of a ray's energy that take the first of two ways on, and the second. */
type Ways = readonly [first: Float64Array, second: Float64Array];

export class RayTracer {
  /** How many segments it has traced. */
  segmentCount = 0;
  /** Per heavy piece: the probability that a copy of a ray is sent through it. Any values give the same mean. */
  wallProbabilities: Float64Array;
  /** Per heavy piece. */
  readonly wallHits: Float64Array;
  /** Called where a ray is reflected, before it takes a way on, with each band's scattered share. */
  onBounce: (segment: Segment, normal: Vector3, scattered: Float64Array) => void = () => {};
  private readonly window: WeightWindow;
  /** These four are per piece. */
  private readonly isLight: boolean[];
  private readonly isPorous: boolean[];
  private readonly reflected: Float64Array[];
  private readonly scatteredOrMirrored: Ways[];
  /** Per step, then per band: the summed energy of the rays that were still on their way to a surface. */
  private readonly energyByStep: Float64Array;
  private farthestStep = 0;

  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
    private readonly random: Random,
    estimate = NO_ESTIMATE,
  ) {
    const { depthMetres } = surfaces.geometry;
    const perPiece = <Value>(valueFor: (piece: number) => Value) => depthMetres.map((_, piece) => valueFor(piece));
    this.wallProbabilities = new Float64Array(depthMetres.length);
    this.wallHits = new Float64Array(depthMetres.length);
    this.window = new WeightWindow(media, estimate);
    this.energyByStep = new Float64Array(this.window.stepCount * media.length);
    this.isPorous = perPiece((piece) => media.some(({ mass }) => shareThroughMass(mass[piece]) > POROUS_SHARE));
    this.isLight = perPiece((piece) =>
      media.some(({ mass, thicknessMetres }) => {
        const thinnest = mass[piece] * (depthMetres[piece] > 0 ? depthMetres[piece] / thicknessMetres[piece] : 1);
        return shareThroughMass(thinnest) > LIGHT_SHARE;
      }),
    );
    this.reflected = perPiece((piece) => Float64Array.from(media, ({ absorption }) => 1 - absorption[piece]));
    this.scatteredOrMirrored = perPiece((piece) => {
      const scattered = Float64Array.from(media, ({ scattering }) => scattering[piece]);
      return [scattered, scattered.map((share) => 1 - share)];
    });
  }

  emit(source: Vector3, rayCount: number, visit: (segment: Segment) => void = () => {}): void {
    const twist = 2 * Math.PI * this.random();
    // From floats, or V8 would store whole numbers, and convert each copy when it is first multiplied.
    const whole = this.media.map(() => 0.5).fill(1);
    const waiting: Segment[] = [];
    for (let i = 0; i < rayCount; i++) {
      const direction = spreadDirection(i, rayCount, twist, this.random);
      waiting.push(new Segment(new Ray(source.clone(), direction.clone()), direction, whole.slice(), whole));
      for (let segment = waiting.pop(); segment; segment = waiting.pop()) this.walk(segment, visit, waiting);
    }
  }

  /** Summed over its rays, in the order of an estimate's `meanEnergy`. */
  carried(): Float64Array {
    return this.energyByStep.slice(0, this.farthestStep * this.media.length);
  }

  private walk(segment: Segment, visit: (segment: Segment) => void, waiting: Segment[]): void {
    const { ray, energy } = segment;
    for (;;) {
      const hit = this.surfaces.cast(ray);
      segment.lengthMetres = hit ? hit.distanceMetres : Number.POSITIVE_INFINITY;
      this.segmentCount++;
      visit(segment);
      if (!hit) return;
      // The offset counts as distance, so that even a ray pinched between lossless faces comes to an end.
      const endMetres = segment.travelledMetres + hit.distanceMetres + SURFACE_OFFSET_METRES;
      const step = Math.floor(endMetres / STEP_METRES);
      if (step >= this.window.stepCount) return;
      this.noteCarried(segment, step);
      ray.origin.addScaledVector(ray.direction, hit.distanceMetres).addScaledVector(hit.normal, SURFACE_OFFSET_METRES);
      segment.travelledMetres = endMetres;
      const reflected = this.reflected[hit.piece];
      let passes = false;
      if (this.isLight[hit.piece]) {
        const { shares, metres } = this.transmission(ray, hit);
        passes = this.takesFirst(energy, step, [shares, reflected]);
        if (passes) advance(segment, metres);
      } else {
        this.sendThrough(segment, hit, waiting);
        for (let band = 0; band < energy.length; band++) energy[band] *= reflected[band];
      }
      segment.recentMetres += LAST_SEGMENT_SHARE * (hit.distanceMetres - segment.recentMetres);
      segment.longestMetres = Math.max(segment.longestMetres, segment.recentMetres);
      const parts = this.window.partsFor(energy, step, this.window.sparing(segment, step));
      if (parts < 1) {
        if (this.random() >= parts) return;
        for (let band = 0; band < energy.length; band++) energy[band] /= parts;
      }
      if (passes) continue;
      segment.bounces++;
      this.onBounce(segment, hit.normal, this.scatteredOrMirrored[hit.piece][0]);
      const splits = parts > 1 && segment.heavyWalls.length === 0;
      if (splits) this.splitOffScattered(segment, hit, step, waiting);
      this.bounce(segment, hit, !splits && this.takesFirst(energy, step, this.scatteredOrMirrored[hit.piece]));
    }
  }

  /** Leaves the ray what is mirrored. That is not split, because its parts would all take one path. */
  private splitOffScattered(segment: Segment, hit: Hit, step: number, waiting: Segment[]): void {
    const { energy } = segment;
    const [scattered, mirrored] = this.scatteredOrMirrored[hit.piece];
    const sparing = this.window.sparing(segment, step);
    const parts = Math.min(MAX_PARTS, sparing * this.window.importanceOf(energy, step, scattered));
    for (let left = parts - this.random(); left > 0; left--) {
      const part = segment.copy();
      for (let band = 0; band < energy.length; band++) part.energy[band] *= scattered[band] / parts;
      this.bounce(part, hit, true);
      waiting.push(part);
    }
    for (let band = 0; band < energy.length; band++) energy[band] *= mirrored[band];
  }

  private noteCarried({ energy, weight, travelledMetres }: Segment, lastStep: number): void {
    const { energyByStep } = this;
    const bands = energy.length;
    for (let step = Math.ceil(travelledMetres / STEP_METRES); step <= lastStep; step++)
      for (let band = 0; band < bands; band++) energyByStep[step * bands + band] += energy[band] * weight[band];
    if (lastStep >= this.farthestStep) this.farthestStep = lastStep + 1;
  }

  /** Draws one of two ways on, and weights each band so that it keeps its own mean. */
  private takesFirst(energy: number[], step: number, ways: Ways): boolean {
    const { importances } = this.window;
    const first = ways[0];
    const second = ways[1];
    let ofFirst = 0;
    let ofSecond = 0;
    for (let band = 0, at = step * energy.length; band < energy.length; band++, at++) {
      const importance = energy[band] * importances[at];
      ofFirst += importance * first[band];
      ofSecond += importance * second[band];
    }
    const both = ofFirst + ofSecond;
    const isFirst = this.random() * both < ofFirst;
    const shares = isFirst ? first : second;
    const gain = both > 0 ? both / (isFirst ? ofFirst : ofSecond) : 0;
    for (let band = 0; band < energy.length; band++) energy[band] *= shares[band] * gain;
    return isFirst;
  }

  /** Per band, through the wall just ahead. It transmits no more than its face absorbs. */
  private transmission(ray: Ray, { piece }: Hit): { shares: Float64Array; metres: number } {
    const [wall] = wallsAlong(this.surfaces, ray);
    const shares = new Float64Array(this.media.length);
    if (!wall) return { shares, metres: 0 };
    for (const [band, medium] of this.media.entries())
      shares[band] = Math.min(shareThrough(wall, medium), medium.absorption[piece]);
    return { shares, metres: wall.toMetres + SURFACE_OFFSET_METRES };
  }

  private sendThrough(segment: Segment, hit: Hit, waiting: Segment[]): void {
    this.wallHits[hit.piece]++;
    if (segment.heavyWalls.length >= MAX_HEAVY_WALLS) return;
    // A second wall matters far less than the first, and costs as much.
    let probability = this.wallProbabilities[hit.piece] / (segment.heavyWalls.length === 0 ? 1 : SECOND_WALL_DIVISOR);
    // At that probability, a rare copy through the corner of a sofa would outweigh hundreds of rays.
    const known = this.isPorous[hit.piece] ? this.transmission(segment.ray, hit) : undefined;
    for (let band = 0; known && band < known.shares.length; band++)
      probability = MathUtils.clamp(segment.weight[band] * known.shares[band], probability, 1);
    if (this.random() >= probability) return;
    const { shares, metres } = known ?? this.transmission(segment.ray, hit);
    if (shares.every((share) => share === 0)) return;
    const weight = segment.weight.slice();
    for (let band = 0; band < weight.length; band++) weight[band] *= shares[band] / probability;
    const copy = segment.copy(weight);
    copy.heavyWalls = [...segment.heavyWalls, hit.piece];
    advance(copy, metres);
    waiting.push(copy);
  }

  private bounce(segment: Segment, { normal }: Hit, scatters: boolean): void {
    const { ray } = segment;
    segment.isFromImage &&= !scatters;
    if (scatters) segment.scatteredAtMetres = segment.travelledMetres;
    // The normal plus a uniform unit vector has Lambert's cosine distribution.
    if (scatters) randomDirection(this.random, ray.direction).add(normal).normalize();
    else ray.direction.reflect(normal);
  }
}
