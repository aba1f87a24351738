// The primitive colliders, as convex solids.
import type { Kernels, Shape } from "../kernels.ts";
import { scaling, type Transform, type Vector, vector } from "../math/vector.ts";

/** Chosen by hand. More follow the true outline more closely, and cost memory and rays. */
const SIDES = 16;
/** Gives the caps facets of the same angle as the sides. */
const RINGS_PER_QUARTER = 4;
/** Chosen by hand. It bounds the memory of a game that animates a capsule's height. */
const CAPSULES_KEPT = 256;

/** A shape, and how to stretch it to its size. */
export interface FittedShape {
  shape: Shape;
  fit: Transform;
}

/** The points of rings round the y axis, given as [radius, height]. */
function pointsOfRings(rings: [number, number][]): Float32Array {
  const points = rings.flatMap(([radius, height]) =>
    Array.from({ length: SIDES }, (_, side) => {
      const angle = (2 * Math.PI * side) / SIDES;
      return [radius * Math.cos(angle), height, radius * Math.sin(angle)];
    }).flat(),
  );
  return new Float32Array(points);
}

function capsuleRings(radius: number, halfShaft: number): [number, number][] {
  return Array.from({ length: RINGS_PER_QUARTER + 1 }, (_, ring) => (Math.PI / 2) * (ring / RINGS_PER_QUARTER)).flatMap(
    (angle) =>
      [1, -1].map((end): [number, number] => [radius * Math.cos(angle), end * (halfShaft + radius * Math.sin(angle))]),
  );
}

export class Primitives {
  /** One unit each way, and centred. */
  readonly cube: Shape;
  private readonly unitCylinder: Shape;
  /** By the ratio of shaft to radius. */
  private readonly capsules = new Map<number, Shape>();

  constructor(private readonly kernels: Kernels) {
    const corners = Array.from({ length: 8 }, (_, bits) => [1, 2, 4].map((bit) => (bits & bit ? 0.5 : -0.5)));
    this.cube = kernels.makeHullShape(new Float32Array(corners.flat()));
    this.unitCylinder = kernels.makeHullShape(
      pointsOfRings([
        [1, -0.5],
        [1, 0.5],
      ]),
    );
  }

  box(size: Vector): FittedShape {
    return { shape: this.cube, fit: scaling(size) };
  }

  sphere(radius: number): FittedShape {
    return this.capsule(radius, 0);
  }

  cylinder(radius: number, height: number): FittedShape {
    return { shape: this.unitCylinder, fit: scaling(vector(radius, height, radius)) };
  }

  /** `height` includes the caps. */
  capsule(radius: number, height: number): FittedShape {
    const halfShaft = Math.max(height / 2 / radius - 1, 0) || 0;
    const shape = this.capsules.get(halfShaft) ?? this.kernels.makeHullShape(pointsOfRings(capsuleRings(1, halfShaft)));
    if (this.capsules.size >= CAPSULES_KEPT) this.capsules.clear();
    this.capsules.set(halfShaft, shape);
    return { shape, fit: scaling(vector(radius, radius, radius)) };
  }
}
