// The colliders of a physics body.
import { ask, type Probe } from "../../../bindings/change-watch.ts";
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
import { colliderOf, isOnLayers, materialOf, type Reading } from "./reader-context.ts";
import { dress, looksOf } from "./visual-materials.ts";

const BODY = ask("get_collision_layer", "get_shape_owners");
const SHAPE_NODE = ask("get_shape", "get_transform", "is_disabled");
const POLYGON_NODE = ask("get_polygon", "get_depth", "get_transform", "is_disabled");
/** A body with more shapes than this is cut into sections. */
const SECTION_COLLIDERS = 32;

function probesOfOwner(owner: Node | undefined): Probe[] {
  if (CollisionShape3D.is(owner)) return [[owner, SHAPE_NODE]];
  return CollisionPolygon3D.is(owner) ? [[owner, POLYGON_NODE]] : [];
}

export function* readBody(body: PhysicsBody3D, reading: Reading): Task {
  const { heritage, settings, member } = reading;
  reading.watch([body, BODY]);
  if (!isOnLayers(body.get_collision_layer(), settings)) return;
  if (body.get_disable_mode() === CollisionObject3D.DISABLE_MODE_REMOVE && isDisabled(body, heritage.above(body)))
    return;
  const isBodyTagged = body.has_meta(MATERIAL_TAG);
  const bodyMaterial = materialOf(body, reading);
  const looks = isBodyTagged ? [] : looksOf(body, reading);
  let colliders: Collider[] = [];
  let sections = 0;
  for (const ownerId of body.get_shape_owners()) {
    const owner = body.shape_owner_get_owner(ownerId);
    const node = Node.is(owner) && owner.get_instance_id() !== member.id ? owner : undefined;
    reading.watch(...probesOfOwner(node), ...(node ? [heritage.tagsOf(node)] : []));
    if (body.is_shape_owner_disabled(ownerId)) continue;
    const own = node && heritage.materials.ofNode(node);
    const isTagged = isBodyTagged || (node?.has_meta(MATERIAL_TAG) ?? false);
    if (member.role === "character" && !isTagged && !member.mayBeRoom) continue;
    const placed = body.shape_owner_get_transform(ownerId);
    const shapes = Array.from({ length: body.shape_owner_get_shape_count(ownerId) }, (_, index) =>
      body.shape_owner_get_shape(ownerId, index),
    );
    for (const shape of shapes) {
      const form = shape && (yield* reading.formOf(shape));
      if (!form) continue;
      const collider = colliderOf(form, placed, { material: own === undefined ? bodyMaterial : own, isTagged });
      colliders.push(own === undefined ? yield* dress(collider, looks, reading) : collider);
    }
    if (colliders.length < SECTION_COLLIDERS) continue;
    reading.section(sections++, colliders);
    colliders = [];
    yield;
  }
  if (colliders.length > 0) reading.section(sections, colliders);
}
