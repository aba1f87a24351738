// Converts Godot's collision shapes and meshes into the kernels' shapes, once for all the nodes that share one.

import { type FittedShape, Primitives } from "../../acoustics/geometry/shapes.ts";
import type { Buffer, Pending, Shape } from "../../acoustics/kernels.ts";
import { cross, IDENTITY, scale, unit, vector } from "../../acoustics/math/vector.ts";
import { getterCalls, type WatchedGetters } from "../../bindings/change-watch.ts";
import {
  ArrayMesh,
  BoxShape3D,
  CapsuleShape3D,
  ConcavePolygonShape3D,
  ConvexPolygonShape3D,
  CylinderShape3D,
  HeightMapShape3D,
  Mesh,
  PrimitiveMesh,
  type Resource,
  SphereShape3D,
  WorldBoundaryShape3D,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { ThreadPool } from "../../bindings/thread-pool.ts";
import type { InstanceId, Plane } from "../../bindings/values.ts";
import { warnOfFlaws } from "./mesh-warnings.ts";
import { resultOf, type Task } from "./task-queue.ts";

/**
 * An infinite boundary plane becomes a sheet this many units wide. Chosen by hand: less ends under a large level, and
 * more loses float precision.
 */
const BOUNDARY_SIZE = 4000;
const SQUARE = new Float32Array([-0.5, 0, -0.5, 0.5, 0, -0.5, 0.5, 0, 0.5, -0.5, 0, 0.5]);
const SIZE = getterCalls("get_size");
const RADIUS = getterCalls("get_radius");
const RADIUS_AND_HEIGHT = getterCalls("get_radius", "get_height");
const PLANE = getterCalls("get_plane");

export class TooManyTriangles extends Error {}

/** Whatever uses cached shapes. It is told through `onChange` when one of them is out of date. */
export interface ShapeUser {
  cachedShapes?: Set<CachedShape<ShapeUser>>;
}

export interface CachedShape<User> {
  resource: Resource;
  shape?: Pending<Shape>;
  users: Set<User>;
  /** For flaws. */
  isChecked?: boolean;
  /** Connected to the resource. It must not hold this record: only a garbage collection would free the two. */
  onChanged(): void;
}

export class ShapeCache<User extends ShapeUser> {
  readonly primitives = new Primitives(native);
  maxTriangles = Infinity;
  private readonly square = native.makeHullShape(SQUARE);
  private readonly known = new Map<InstanceId, CachedShape<User>>();

  constructor(
    readonly threadPool: ThreadPool,
    private readonly onChange: (user: User) => void,
    private readonly labelOf: (user: User) => string,
  ) {}

  /**
   * Undefined for a shape with no surface. Shapes that are cheap to convert are watched through `watched`; others are
   * added to `used`.
   */
  *of(resource: Resource, user: User, watched: WatchedGetters[], used: Set<unknown>): Task<FittedShape | undefined> {
    const simple = Mesh.is(resource) ? undefined : this.primitiveOf(resource);
    if (simple) {
      watched.push([resource, simple[1]]);
      return simple[0];
    }
    const cached = this.known.get(resource.get_instance_id()) ?? this.remember(resource);
    cached.users.add(user);
    user.cachedShapes ??= new Set();
    user.cachedShapes.add(cached);
    used.add(cached);
    const shape = cached.shape && (cached.shape() ?? (yield* resultOf(cached.shape)));
    // The poles and tips of Godot's own meshes have no area, and nobody can mend them.
    if (shape && !cached.isChecked && !PrimitiveMesh.is(resource)) warnOfFlaws(shape, () => this.labelOf(user));
    cached.isChecked = true;
    return shape && { shape, fit: IDENTITY };
  }

  /** Lets go of the resources that nobody else uses, so that Godot can free them. */
  release(user: User, shapes: Iterable<CachedShape<ShapeUser>> = user.cachedShapes ?? []): void {
    for (const cached of shapes) {
      user.cachedShapes?.delete(cached);
      if (cached.users.delete(user) && cached.users.size === 0) this.forget(cached);
    }
  }

  boundary({ normal, d }: Plane): FittedShape {
    const y = unit(normal);
    const x = unit(cross(y, Math.abs(y.z) < 0.9 ? vector(0, 0, 1) : vector(1, 0, 0)));
    const basis = { x: scale(x, BOUNDARY_SIZE), y, z: scale(cross(x, y), BOUNDARY_SIZE) };
    return { shape: this.square, fit: { basis, origin: scale(y, d) } };
  }

  surfaces(vertices: Buffer[], indices: Buffer[]): Pending<Shape> {
    const triangles = vertices.reduce(
      (sum, points, at) =>
        sum + ((indices[at] && native.bufferLength(indices[at])) || native.bufferLength(points) / 3) / 3,
      0,
    );
    return this.threadPool.start(this.allowed(triangles), "makeSurfacesShape", vertices, indices);
  }

  triangles(corners: Float32Array): Pending<Shape> {
    return this.threadPool.start(this.allowed(corners.length / 9), "makeTriangleShape", corners);
  }

  heights(heights: Float32Array, width: number): Pending<Shape> {
    return this.threadPool.start(this.allowed(2 * heights.length), "makeHeightShape", heights, width);
  }

  private allowed(triangles: number): number {
    if (triangles > this.maxTriangles) throw new TooManyTriangles();
    return triangles;
  }

  private primitiveOf(shape: Resource): [FittedShape, WatchedGetters[1]] | undefined {
    const { primitives } = this;
    if (BoxShape3D.is(shape)) return [primitives.box(shape.get_size()), SIZE];
    if (SphereShape3D.is(shape)) return [primitives.sphere(shape.get_radius()), RADIUS];
    if (CylinderShape3D.is(shape))
      return [primitives.cylinder(shape.get_radius(), shape.get_height()), RADIUS_AND_HEIGHT];
    if (CapsuleShape3D.is(shape))
      return [primitives.capsule(shape.get_radius(), shape.get_height()), RADIUS_AND_HEIGHT];
    return WorldBoundaryShape3D.is(shape) ? [this.boundary(shape.get_plane()), PLANE] : undefined;
  }

  private remember(resource: Resource): CachedShape<User> {
    const id = resource.get_instance_id();
    const onChanged = () => this.replace(id);
    const cached: CachedShape<User> = { resource, shape: this.convert(resource), users: new Set(), onChanged };
    resource.connect("changed", onChanged);
    this.known.set(id, cached);
    return cached;
  }

  private replace(id: InstanceId): void {
    const cached = this.known.get(id);
    if (!cached) return;
    this.forget(cached);
    for (const user of cached.users) this.onChange(user);
  }

  private forget(cached: CachedShape<ShapeUser>): void {
    const id = cached.resource.get_instance_id();
    if (this.known.get(id) !== cached) return;
    this.known.delete(id);
    cached.resource.disconnect("changed", cached.onChanged);
  }

  private convert(resource: Resource): Pending<Shape> | undefined {
    if (ConvexPolygonShape3D.is(resource)) {
      const hull = native.makeHullShape(resource.get_points());
      return () => hull;
    }
    if (HeightMapShape3D.is(resource)) return this.heights(resource.get_map_data(), resource.get_map_width());
    if (ConcavePolygonShape3D.is(resource)) return this.surfaces(native.borrow(resource, "get_faces", [], [null]), []);
    if (!Mesh.is(resource)) return undefined;
    const arrays = Array.from({ length: resource.get_surface_count() }, (_, surface) => {
      const isSolid =
        !ArrayMesh.is(resource) || resource.surface_get_primitive_type(surface) === Mesh.PRIMITIVE_TRIANGLES;
      // Lines and points keep their surface's number, with nothing in it.
      const wanted = isSolid ? [Mesh.ARRAY_VERTEX, Mesh.ARRAY_INDEX] : [Mesh.ARRAY_MAX, Mesh.ARRAY_MAX];
      return native.borrow(resource, "surface_get_arrays", [surface], wanted);
    });
    return this.surfaces(
      arrays.map(([vertices]) => vertices),
      arrays.map(([, indices]) => indices),
    );
  }
}
