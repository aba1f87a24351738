// Reads the colliders of a PhysicsBody3D.
import { getterCalls, type WatchedGetters } from "../../../bindings/change-watch.ts";
import {
  CollisionObject3D,
  CollisionPolygon3D,
  CollisionShape3D,
  Node,
  type PhysicsBody3D,
} from "../../../bindings/generated/godot.ts";
import type { Collider } from "../collider-entry.ts";
import { isDisabled } from "../inherited-metadata.ts";
import { MATERIAL_TAG } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { colliderOf, hasMaterial, isOnLayers, materialOf, type ReaderContext, wallCheckOf } from "./reader-context.ts";
import { visualMeshesOf, withVisualMaterials } from "./visual-materials.ts";

const BODY = getterCalls("get_collision_layer", "get_shape_owners");
const SHAPE_NODE = getterCalls("get_shape", "get_transform", "is_disabled");
const POLYGON_NODE = getterCalls("get_polygon", "get_depth", "get_transform", "is_disabled");
/**
 * A body with more shapes is cut into sections. Chosen by hand: larger sections make an edit rebuild more, and smaller
 * ones are more bodies to keep.
 */
const SECTION_COLLIDERS = 32;

function gettersOfOwner(owner: Node | undefined): WatchedGetters[] {
  if (CollisionShape3D.is(owner)) return [[owner, SHAPE_NODE]];
  return CollisionPolygon3D.is(owner) ? [[owner, POLYGON_NODE]] : [];
}

export function* readBody(body: PhysicsBody3D, context: ReaderContext): Task {
  const { inheritedMetadata, settings, entry } = context;
  context.watch([body, BODY]);
  if (!isOnLayers(body.get_collision_layer(), settings)) return;
  if (
    body.get_disable_mode() === CollisionObject3D.DISABLE_MODE_REMOVE &&
    isDisabled(body, inheritedMetadata.above(body))
  )
    return;
  const isBodyTagged = body.has_meta(MATERIAL_TAG);
  const bodyMaterial = materialOf(body, context);
  const hasBodyMaterial = hasMaterial(body, context);
  const visualMeshes = isBodyTagged ? [] : visualMeshesOf(body, context);
  let colliders: Collider[] = [];
  let sections = 0;
  for (const ownerId of body.get_shape_owners()) {
    const owner = body.shape_owner_get_owner(ownerId);
    const node = Node.is(owner) && owner.get_instance_id() !== entry.id ? owner : undefined;
    context.watch(...gettersOfOwner(node), ...(node ? [inheritedMetadata.tagsOf(node)] : []));
    if (body.is_shape_owner_disabled(ownerId)) continue;
    const own = node && inheritedMetadata.materials.ofNode(node);
    const isTagged = isBodyTagged || (node?.has_meta(MATERIAL_TAG) ?? false);
    if (entry.role === "character" && !isTagged && !entry.mayBeRoom) continue;
    const placed = body.shape_owner_get_transform(ownerId);
    const shapes = Array.from({ length: body.shape_owner_get_shape_count(ownerId) }, (_, index) =>
      body.shape_owner_get_shape(ownerId, index),
    );
    for (const [index, shape] of shapes.entries()) {
      const fitted = shape && (yield* context.fittedShapeOf(shape));
      if (!shape || !fitted) continue;
      const collider = colliderOf(fitted, placed, {
        material: own === undefined ? bodyMaterial : own,
        isTagged,
        wallCheck: wallCheckOf(shape, isTagged || hasBodyMaterial || own !== undefined),
        owner: { id: ownerId, index },
      });
      colliders.push(own === undefined ? yield* withVisualMaterials(collider, visualMeshes, context) : collider);
    }
    if (colliders.length < SECTION_COLLIDERS) continue;
    context.section(sections++, colliders);
    colliders = [];
    yield;
  }
  if (colliders.length > 0) context.section(sections, colliders);
}
