// Reads the colliders of a PhysicsBody3D.
import { CollisionObject3D, Node, type PhysicsBody3D } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { ShapeFacts } from "../../../bindings/scene-functions.ts";
import type { Collider } from "../collider-entry.ts";
import { isDisabled } from "../inherited-metadata.ts";
import type { MaterialChoice } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { colliderOf, isOnLayers, type ReaderContext, wallCheckOf } from "./reader-context.ts";
import { type VisualMesh, visualMeshesOf, withVisualMaterials } from "./visual-materials.ts";

/**
 * A body with more shapes is cut into sections. Chosen by hand: larger sections make an edit rebuild more, and smaller
 * ones are more bodies to keep.
 */
const SECTION_COLLIDERS = 32;
const NO_MESHES: VisualMesh[] = [];

/** From the node's metadata, or from the material map. The node is then watched for a change of that. */
function ownMaterialOf(node: Node, context: ReaderContext): MaterialChoice | undefined {
  context.watch(context.inheritedMetadata.tagsOf(node));
  return context.inheritedMetadata.materials.ofNode(node);
}

function materialOfOwner(body: PhysicsBody3D, { ownerId }: ShapeFacts, context: ReaderContext) {
  const owner = body.shape_owner_get_owner(ownerId);
  return Node.is(owner) && owner.get_instance_id() !== context.entry.id ? ownMaterialOf(owner, context) : undefined;
}

/** Most of a large level's time goes here, so Godot is asked only about what the body's facts leave open. */
export function* readBody(body: PhysicsBody3D, context: ReaderContext): Task {
  const { inheritedMetadata, entry } = context;
  const facts = native.describeBody(context.bodyReader, body);
  if (!isOnLayers(facts.layers, context.settings)) return;
  const above = inheritedMetadata.above(body, facts.parentId);
  const { disableMode = CollisionObject3D.DISABLE_MODE_REMOVE, processMode = Node.PROCESS_MODE_INHERIT } = facts;
  if (disableMode === CollisionObject3D.DISABLE_MODE_REMOVE && isDisabled(processMode, above)) return;
  const isMapped = !inheritedMetadata.materials.map.isEmpty;
  const ofBody = facts.isTagged || isMapped ? ownMaterialOf(body, context) : undefined;
  const bodyMaterial = ofBody === undefined ? above.material : ofBody;
  const hasBodyMaterial = ofBody !== undefined || above.hasMaterial;
  const visualMeshes = facts.isBesideMesh && !facts.isTagged ? visualMeshesOf(body, context) : NO_MESHES;
  const { shapes } = facts;
  let colliders: Collider[] = [];
  let sections = 0;
  for (let at = 0; at < shapes.length; at++) {
    const shape = shapes[at];
    const { resource, transform } = shape;
    const own = shape.isTagged || isMapped ? materialOfOwner(body, shape, context) : undefined;
    const isTagged = facts.isTagged || shape.isTagged === true;
    if (entry.role === "character" && !isTagged && !entry.mayBeRoom) continue;
    const material = own === undefined ? bodyMaterial : own;
    const wallCheck = wallCheckOf(resource, isTagged || hasBodyMaterial || own !== undefined);
    const { ownerId, index: indexInOwner } = shape;
    let collider: Collider;
    if (resource) {
      const fitted = yield* context.fittedShapeOf(resource);
      if (!fitted) continue;
      collider = colliderOf(fitted, transform, { material, isTagged, wallCheck, ownerId, indexInOwner });
    } else {
      collider = {
        shape: context.shapeCache.primitives.cube,
        transform,
        material,
        isTagged,
        wallCheck,
        ownerId,
        indexInOwner,
      };
    }
    if (own === undefined && visualMeshes.length > 0)
      collider = yield* withVisualMaterials(collider, visualMeshes, context);
    if (colliders.push(collider) < SECTION_COLLIDERS || shapes[at + 1]?.ownerId === ownerId) continue;
    context.section(sections++, colliders);
    colliders = [];
    yield;
  }
  if (colliders.length > 0) context.section(sections, colliders);
}
