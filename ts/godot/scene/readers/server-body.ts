// Reads the colliders of a body that has no node.

import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import { IDENTITY, type Transform, type Vector } from "../../../acoustics/math/vector.ts";
import { getterCalls, type WatchedGetters } from "../../../bindings/change-watch.ts";
import { methodNamed } from "../../../bindings/class-db.ts";
import { PhysicsServer3D } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { Opaque, Plane } from "../../../bindings/values.ts";
import { type Collider, labelOfEntry, type Role, type ServerBody } from "../collider-entry.ts";
import { warnOfFlaws } from "../mesh-warnings.ts";
import { resultOf, type Task } from "../task-queue.ts";
import { colliderOf, firstDefined, isOnLayers, type ReaderContext } from "./reader-context.ts";

type Rid = Opaque<"RID">;

const server = () => native.singleton("PhysicsServer3D") as object;

export function idOfRid(rid: Rid): string {
  return `body ${methodNamed("get_id").call(rid)}`;
}

export function roleOfServerBody(rid: Rid): Role {
  return PhysicsServer3D.body_get_mode(rid) === PhysicsServer3D.BODY_MODE_STATIC ? "fixed" : "mover";
}

/** Null for a body that has been freed. */
export function transformOfServerBody(rid: Rid): Transform | null {
  return PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM) as Transform | null;
}

export function motionOfServerBody(rid: Rid): WatchedGetters {
  return [server(), getterCalls(["body_get_state", rid, PhysicsServer3D.BODY_STATE_TRANSFORM])];
}

function* fittedShapeOf(shape: Rid, { shapeCache, entry }: ReaderContext): Task<FittedShape | undefined> {
  const { primitives } = shapeCache;
  const type = PhysicsServer3D.shape_get_type(shape);
  if (type === PhysicsServer3D.SHAPE_CONCAVE_POLYGON) {
    const faces = native.borrow(server(), "shape_get_data", [shape], ["faces"]);
    const surfaces = yield* resultOf(shapeCache.surfaces(faces, []));
    warnOfFlaws(surfaces, () => labelOfEntry(entry));
    return { shape: surfaces, fit: IDENTITY };
  }
  const data = PhysicsServer3D.shape_get_data(shape);
  const sizes = data as { radius: number; height: number; width: number; heights: Float32Array };
  switch (type) {
    case PhysicsServer3D.SHAPE_BOX: {
      const { x, y, z } = data as Vector;
      return primitives.box({ x: 2 * x, y: 2 * y, z: 2 * z });
    }
    case PhysicsServer3D.SHAPE_SPHERE:
      return primitives.sphere(data as number);
    case PhysicsServer3D.SHAPE_CYLINDER:
      return primitives.cylinder(sizes.radius, sizes.height);
    case PhysicsServer3D.SHAPE_CAPSULE:
      return primitives.capsule(sizes.radius, sizes.height);
    case PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
      return shapeCache.boundary(data as Plane);
    case PhysicsServer3D.SHAPE_CONVEX_POLYGON:
      return { shape: native.makeHullShape(data as Float32Array), fit: IDENTITY };
    case PhysicsServer3D.SHAPE_HEIGHTMAP:
      return {
        shape: yield* resultOf(shapeCache.heights(Float32Array.from(sizes.heights), sizes.width)),
        fit: IDENTITY,
      };
    default:
      return undefined;
  }
}

export function* readServerBody({ rid, tag }: ServerBody, context: ReaderContext): Task {
  const { entry, inheritedMetadata, settings } = context;
  context.watch([server(), getterCalls(["body_get_shape_count", rid], ["body_get_collision_layer", rid])]);
  if (!isOnLayers(PhysicsServer3D.body_get_collision_layer(rid), settings)) return;
  const { materials } = inheritedMetadata;
  const own = tag === null ? undefined : materials.ofTag(tag, () => labelOfEntry(entry), "its material");
  const materialFields = { material: firstDefined(own, materials.fallback) ?? null, isTagged: own !== undefined };
  const shapes = Array.from({ length: PhysicsServer3D.body_get_shape_count(rid) }, (_, index) => ({
    shape: PhysicsServer3D.body_get_shape(rid, index),
    placed: PhysicsServer3D.body_get_shape_transform(rid, index),
  }));
  const colliders: Collider[] = [];
  for (const { shape, placed } of shapes) {
    const fitted = yield* fittedShapeOf(shape, context);
    if (fitted) colliders.push(colliderOf(fitted, placed, { ...materialFields, wallCheck: "alwaysStays" }));
  }
  context.section(0, colliders);
}
