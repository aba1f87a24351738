// Converts a shape of the physics server into one of the kernels'.
import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import type { Pending, Shape } from "../../../acoustics/kernels.ts";
import {
  add,
  cross,
  IDENTITY,
  length,
  scale,
  subtract,
  unit,
  type Vector,
  vector,
  ZERO,
} from "../../../acoustics/math/vector.ts";
import { PhysicsServer3D } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { Plane } from "../../../bindings/values.ts";
import type { ColliderEntry } from "../collider-entry.ts";
import { type ShapeCache, TooManyTriangles } from "../shape-cache.ts";
import type { ConvertedShape, Rid } from "./server-body.ts";

const UP = vector(0, 1, 0);
const CENTRE = { point: ZERO, normal: UP };
/** Jolt marks a hole in a height map with the largest float. */
const HOLE_HEIGHT = 1e30;

const pointAt = (values: Float32Array, at: number) => vector(values[at], values[at + 1], values[at + 2]);

function whenBuilt(pending: Pending<Shape>): Pending<FittedShape> {
  return () => {
    const shape = pending();
    return shape && { shape, fit: IDENTITY };
  };
}

function sampleOfTriangles(faces: Float32Array): ConvertedShape["sample"] {
  for (let at = 0; at + 9 <= faces.length; at += 9) {
    const [a, b, c] = [pointAt(faces, at), pointAt(faces, at + 3), pointAt(faces, at + 6)];
    // Godot's faces are clockwise from the front.
    const spread = cross(subtract(c, a), subtract(b, a));
    if (length(spread) > 1e-4) return { point: scale(add(add(a, b), c), 1 / 3), normal: unit(spread) };
  }
  return undefined;
}

/** A corner of a square with no hole. Between corners, the two engines cut a square differently. */
function sampleOfHeights(heights: Float32Array, width: number): ConvertedShape["sample"] {
  const depth = Math.floor(heights.length / width);
  for (let at = 0; at + width + 1 < heights.length; at++) {
    const isWhole =
      at % width < width - 1 && [0, 1, width, width + 1].every((by) => Math.abs(heights[at + by]) < HOLE_HEIGHT);
    const [x, z] = [(at % width) - (width - 1) / 2, Math.floor(at / width) - (depth - 1) / 2];
    if (isWhole) return { point: vector(x, heights[at], z), normal: UP };
  }
  return undefined;
}

function convert(shape: Rid, shapeCache: ShapeCache<ColliderEntry>): ConvertedShape {
  const { primitives } = shapeCache;
  const atOnce = (fitted: FittedShape, sample: ConvertedShape["sample"] = CENTRE) => ({ fitted: () => fitted, sample });
  const data = PhysicsServer3D.shape_get_data(shape);
  const named = data as { radius: number; height: number; width: number; heights: Float32Array; faces: Float32Array };
  switch (PhysicsServer3D.shape_get_type(shape)) {
    case PhysicsServer3D.SHAPE_BOX:
      return atOnce(primitives.box(scale(data as Vector, 2)));
    case PhysicsServer3D.SHAPE_SPHERE:
      return atOnce(primitives.sphere(data as number));
    case PhysicsServer3D.SHAPE_CYLINDER:
      return atOnce(primitives.cylinder(named.radius, named.height));
    case PhysicsServer3D.SHAPE_CAPSULE:
      return atOnce(primitives.capsule(named.radius, named.height));
    case PhysicsServer3D.SHAPE_WORLD_BOUNDARY: {
      const fitted = shapeCache.boundary(data as Plane);
      return atOnce(fitted, { point: fitted.fit.origin, normal: fitted.fit.basis.y });
    }
    case PhysicsServer3D.SHAPE_CONVEX_POLYGON: {
      const points = data as Float32Array;
      let sum = ZERO;
      for (let at = 0; at < points.length; at += 3) sum = add(sum, pointAt(points, at));
      const sample = { point: scale(sum, 3 / Math.max(points.length, 3)), normal: UP };
      return atOnce({ shape: native.makeHullShape(points), fit: IDENTITY }, sample);
    }
    case PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
      return { fitted: whenBuilt(shapeCache.triangles(named.faces)), sample: sampleOfTriangles(named.faces) };
    case PhysicsServer3D.SHAPE_HEIGHTMAP: {
      // A shape that has been given no data has no width.
      if (!(named.width > 0)) return {};
      const heights = new Float32Array(named.heights);
      return {
        fitted: whenBuilt(shapeCache.heights(heights, named.width)),
        sample: sampleOfHeights(heights, named.width),
      };
    }
    default:
      return {};
  }
}

export function convertShape(shape: Rid, shapeCache: ShapeCache<ColliderEntry>): ConvertedShape {
  try {
    return convert(shape, shapeCache);
  } catch (error) {
    if (error instanceof TooManyTriangles) return { hasTooManyTriangles: true };
    throw error;
  }
}
