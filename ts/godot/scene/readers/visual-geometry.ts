// Reads geometry from what is drawn: CSG trees, meshes and MultiMeshes.
import { lengthOf } from "../../../acoustics/geometry/extent.ts";
import { isInstanced } from "../../../acoustics/geometry/meshes.ts";
import { compose, IDENTITY, type Transform, vector } from "../../../acoustics/math/vector.ts";
import { getterCalls } from "../../../bindings/change-watch.ts";
import {
  type CSGShape3D,
  Mesh,
  type MeshInstance3D,
  MultiMesh,
  type MultiMeshInstance3D,
  type Node3D,
  PhysicsBody3D,
} from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { Collider } from "../collider-entry.ts";
import { MESH_TAG } from "../inherited-metadata.ts";
import { MATERIAL_TAG, type MaterialChoice } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { colliderOf, firstDefined, isOnLayers, materialOf, type ReaderContext } from "./reader-context.ts";
import { surfaceMaterials } from "./visual-materials.ts";

const VISIBILITY = getterCalls("is_visible_in_tree");
const CSG = getterCalls("is_root_shape", "is_using_collision", "get_collision_layer", "get_meshes");
const MESH_NODE = getterCalls("get_mesh", "get_material_override");
const MULTIMESH_NODE = getterCalls("get_multimesh", "get_material_override");
const MULTIMESH = getterCalls("get_mesh", "get_visible_instance_count", "get_buffer");
/**
 * Instances of a MultiMesh in one section. Chosen by hand: larger sections make an edit rebuild more, and smaller ones
 * are more bodies to keep.
 */
const SECTION_INSTANCES = 32;

/** Whether what the node draws takes part by itself. */
export function isHeardAsDrawn(node: Node3D, context: ReaderContext): boolean {
  const above = context.inheritedMetadata.above(node);
  let isWanted = node.has_meta(MESH_TAG) ? Boolean(node.get_meta(MESH_TAG)) : above.meshes;
  isWanted ??=
    (context.settings.visual_meshes || node.has_meta(MATERIAL_TAG)) &&
    !above.isCarried &&
    (node.get_child_count() === 0 || !node.get_children().some(PhysicsBody3D.is));
  if (isWanted) context.watch([node, VISIBILITY]);
  return isWanted && node.is_visible_in_tree();
}

/** A tag on the node itself outranks its visual materials. */
export function materialFieldsOf(node: Node3D, choices: (MaterialChoice | undefined)[], context: ReaderContext) {
  const material = materialOf(node, context);
  const isTagged = node.has_meta(MATERIAL_TAG);
  const hasFaceMaterials = !isTagged && choices.some((choice) => choice !== undefined);
  return {
    material,
    isTagged,
    faceMaterials: hasFaceMaterials ? choices.map((choice) => firstDefined(choice, material) ?? null) : undefined,
  };
}

export function meshMaterials(mesh: Mesh, { inheritedMetadata }: ReaderContext): (MaterialChoice | undefined)[] {
  return Array.from({ length: mesh.get_surface_count() }, (_, surface) =>
    inheritedMetadata.materials.ofVisual(mesh.surface_get_material(surface)),
  );
}

function isLargeEnough(collider: Collider, { entry, settings }: ReaderContext): boolean {
  if (collider.isTagged || !entry.transform) return true;
  return lengthOf(native, collider.shape, compose(entry.transform, collider.transform)) >= settings.smallest_mesh_m;
}

/** A whole CSG tree is the one mesh of its root. */
export function* readCsg(root: CSGShape3D, context: ReaderContext): Task {
  context.watch([root, CSG]);
  if (!root.is_root_shape()) return;
  const collides = root.is_using_collision() && isOnLayers(root.get_collision_layer(), context.settings);
  // Godot builds a new tree at the end of the frame, and a sound may start before that.
  if (collides && root.get_meshes().length === 0 && root.has_method("_update_shape")) root.call("_update_shape");
  const mesh = root.get_meshes()[1];
  if (!Mesh.is(mesh) || !(collides || (!root.is_using_collision() && isHeardAsDrawn(root, context)))) return;
  const materialFields = materialFieldsOf(root, meshMaterials(mesh, context), context);
  const fitted = yield* context.fittedShapeOf(mesh);
  const wallCheck = collides ? "hasOwnMesh" : undefined;
  if (fitted) context.section(0, [colliderOf(fitted, IDENTITY, { ...materialFields, wallCheck })]);
}

export function* readMesh(node: MeshInstance3D, context: ReaderContext): Task {
  if (!isHeardAsDrawn(node, context)) return;
  context.watch([node, MESH_NODE]);
  const mesh = node.get_mesh();
  // A skinned mesh is not where its vertices say.
  if (!mesh || node.get_skin()) return;
  const materialFields = materialFieldsOf(node, surfaceMaterials(node, mesh, context), context);
  const fitted = yield* context.fittedShapeOf(mesh);
  const collider = fitted && colliderOf(fitted, IDENTITY, materialFields);
  if (collider && isLargeEnough(collider, context)) context.section(0, [collider]);
}

/** The buffer holds a 3 × 4 matrix by rows. */
function transformAt(buffer: Float32Array, at: number): Transform {
  const column = (index: number) => vector(buffer[at + index], buffer[at + 4 + index], buffer[at + 8 + index]);
  return { basis: { x: column(0), y: column(1), z: column(2) }, origin: column(3) };
}

export function* readMultiMesh(node: MultiMeshInstance3D, context: ReaderContext): Task {
  if (!isHeardAsDrawn(node, context)) return;
  context.watch([node, MULTIMESH_NODE]);
  const multimesh = node.get_multimesh();
  if (!multimesh || multimesh.get_transform_format() !== MultiMesh.TRANSFORM_3D) return;
  context.watch([multimesh, MULTIMESH]);
  const mesh = multimesh.get_mesh();
  if (!mesh) return;
  const override = context.inheritedMetadata.materials.ofVisual(node.get_material_override());
  const choices = meshMaterials(mesh, context).map((choice) => firstDefined(override, choice));
  const materialFields = materialFieldsOf(node, choices, context);
  const buffer = multimesh.get_buffer();
  const [all, visible] = [multimesh.get_instance_count(), multimesh.get_visible_instance_count()];
  const count = buffer.length === 0 ? 0 : visible < 0 ? all : Math.min(visible, all);
  const fitted = yield* context.fittedShapeOf(mesh);
  if (!fitted) return;
  const isLarge = isInstanced(1, native.triangleCount(fitted.shape));
  const step = isLarge ? 1 : SECTION_INSTANCES;
  for (let first = 0; first < count; first += step) {
    const colliders = Array.from({ length: Math.min(step, count - first) }, (_, index) =>
      colliderOf(fitted, transformAt(buffer, ((first + index) * buffer.length) / all), materialFields),
    );
    context.section(
      first,
      colliders.filter((collider) => isLargeEnough(collider, context)),
    );
    yield;
  }
}
