// The geometry of what is drawn: CSG trees, meshes and MultiMeshes.
import { extentOf } from "../../../acoustics/geometry/extent.ts";
import { isInstanced } from "../../../acoustics/geometry/meshes.ts";
import { IDENTITY, type Transform, vector } from "../../../acoustics/math/vector.ts";
import { ask } from "../../../bindings/change-watch.ts";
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
import { type Choice, MATERIAL_TAG } from "../materials/material-reader.ts";
import type { Task } from "../task-queue.ts";
import { colliderOf, firstSaid, isOnLayers, materialOf, type Reading } from "./reader-context.ts";
import { surfaceChoices } from "./visual-materials.ts";

const VISIBILITY = ask("is_visible_in_tree");
const CSG = ask("is_root_shape", "is_using_collision", "get_collision_layer", "get_meshes");
const MESH_NODE = ask("get_mesh", "get_material_override");
const MULTIMESH_NODE = ask("get_multimesh", "get_material_override");
const MULTIMESH = ask("get_mesh", "get_visible_instance_count", "get_buffer");
const SECTION_INSTANCES = 32;

/** Whether what the node draws takes part by itself. */
export function isHeardAsDrawn(node: Node3D, reading: Reading): boolean {
  const above = reading.heritage.above(node);
  let isWanted = node.has_meta(MESH_TAG) ? Boolean(node.get_meta(MESH_TAG)) : above.meshes;
  isWanted ??=
    (reading.settings.visual_meshes || node.has_meta(MATERIAL_TAG)) &&
    !above.isCarried &&
    !node.get_children().some(PhysicsBody3D.is);
  if (isWanted) reading.watch([node, VISIBILITY]);
  return isWanted && node.is_visible_in_tree();
}

/** A tag on the node itself outranks its visual materials. */
export function finishOf(node: Node3D, choices: (Choice | undefined)[], reading: Reading) {
  const material = materialOf(node, reading);
  const isTagged = node.has_meta(MATERIAL_TAG);
  const isPainted = !isTagged && choices.some((choice) => choice !== undefined);
  return {
    material,
    isTagged,
    faceMaterials: isPainted ? choices.map((choice) => firstSaid(choice, material) ?? null) : undefined,
  };
}

export function meshChoices(mesh: Mesh, { heritage }: Reading): (Choice | undefined)[] {
  return Array.from({ length: mesh.get_surface_count() }, (_, surface) =>
    heritage.materials.ofVisual(mesh.surface_get_material(surface)),
  );
}

function isLargeEnough(collider: Collider, { member, settings }: Reading): boolean {
  if (collider.isTagged || !member.transform) return true;
  return extentOf(native, { solids: [collider], transform: member.transform }).metres >= settings.smallest_mesh_m;
}

/** A whole CSG tree is the one mesh of its root. */
export function* readCsg(root: CSGShape3D, reading: Reading): Task {
  reading.watch([root, CSG]);
  if (!root.is_root_shape()) return;
  const collides = root.is_using_collision() && isOnLayers(root.get_collision_layer(), reading.settings);
  // Godot builds a new tree at the end of the frame, and a sound may start before that.
  if (collides && root.get_meshes().length === 0 && root.has_method("_update_shape")) root.call("_update_shape");
  const mesh = root.get_meshes()[1];
  if (!Mesh.is(mesh) || !(collides || (!root.is_using_collision() && isHeardAsDrawn(root, reading)))) return;
  const finish = finishOf(root, meshChoices(mesh, reading), reading);
  const form = yield* reading.formOf(mesh);
  if (form) reading.section(0, [colliderOf(form, IDENTITY, finish)]);
}

export function* readMesh(node: MeshInstance3D, reading: Reading): Task {
  if (!isHeardAsDrawn(node, reading)) return;
  reading.watch([node, MESH_NODE]);
  const mesh = node.get_mesh();
  // A skinned mesh is not where its vertices say.
  if (!mesh || node.get_skin()) return;
  const finish = finishOf(node, surfaceChoices(node, mesh, reading), reading);
  const form = yield* reading.formOf(mesh);
  const collider = form && colliderOf(form, IDENTITY, finish);
  if (collider && isLargeEnough(collider, reading)) reading.section(0, [collider]);
}

/** The buffer holds a 3 × 4 matrix by rows. */
function transformAt(buffer: Float32Array, at: number): Transform {
  const column = (index: number) => vector(buffer[at + index], buffer[at + 4 + index], buffer[at + 8 + index]);
  return { basis: { x: column(0), y: column(1), z: column(2) }, origin: column(3) };
}

export function* readMultiMesh(node: MultiMeshInstance3D, reading: Reading): Task {
  if (!isHeardAsDrawn(node, reading)) return;
  reading.watch([node, MULTIMESH_NODE]);
  const multimesh = node.get_multimesh();
  if (!multimesh || multimesh.get_transform_format() !== MultiMesh.TRANSFORM_3D) return;
  reading.watch([multimesh, MULTIMESH]);
  const mesh = multimesh.get_mesh();
  if (!mesh) return;
  const override = reading.heritage.materials.ofVisual(node.get_material_override());
  const choices = meshChoices(mesh, reading).map((choice) => firstSaid(override, choice));
  const finish = finishOf(node, choices, reading);
  const buffer = multimesh.get_buffer();
  const [all, visible] = [multimesh.get_instance_count(), multimesh.get_visible_instance_count()];
  const count = buffer.length === 0 ? 0 : visible < 0 ? all : Math.min(visible, all);
  const form = yield* reading.formOf(mesh);
  if (!form) return;
  const isLarge = isInstanced({ shapes: [form.shape], triangles: native.triangleCount(form.shape) });
  const step = isLarge ? 1 : SECTION_INSTANCES;
  for (let first = 0; first < count; first += step) {
    const colliders = Array.from({ length: Math.min(step, count - first) }, (_, index) =>
      colliderOf(form, transformAt(buffer, ((first + index) * buffer.length) / all), finish),
    );
    reading.section(
      first,
      colliders.filter((collider) => isLargeEnough(collider, reading)),
    );
    yield;
  }
}
