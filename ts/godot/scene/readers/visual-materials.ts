// Gives a collider the materials of the visual meshes that lie over it, face by face.

import type { Mesh as KernelMesh, Shape } from "../../../acoustics/kernels.ts";
import { packTransforms } from "../../../acoustics/math/arrays.ts";
import { compose, IDENTITY, invert, type Transform } from "../../../acoustics/math/vector.ts";
import { getterCalls } from "../../../bindings/change-watch.ts";
import { type Mesh, MeshInstance3D, type Node3D } from "../../../bindings/generated/godot.ts";
import { type GetterCalls, native } from "../../../bindings/native.ts";
import { MAX_SHAPE_MATERIALS } from "../../../shared/constants.ts";
import type { Collider } from "../collider-entry.ts";
import { isSameMaterial, type MaterialChoice } from "../materials/material-reader.ts";
import { resultOf, type Task } from "../task-queue.ts";
import { firstDefined, type ReaderContext } from "./reader-context.ts";

/** One of a shape's material indices is for the faces that nothing covers. */
const MAX_SURFACES = MAX_SHAPE_MATERIALS - 1;
const MESH_NODE = getterCalls("get_mesh", "get_material_override");

export interface VisualMesh {
  mesh: Mesh;
  /** Into the body's space. */
  transform: Transform;
  /** Per surface. */
  choices: (MaterialChoice | undefined)[];
}

const overrideGetters: GetterCalls[] = [];

/** By property, since the getter is an error once the mesh has fewer surfaces. */
function overrideOf(surface: number): GetterCalls {
  overrideGetters[surface] ??= getterCalls(["get", `surface_material_override/${surface}`]);
  return overrideGetters[surface];
}

export function surfaceMaterials(
  node: MeshInstance3D,
  mesh: Mesh,
  context: ReaderContext,
): (MaterialChoice | undefined)[] {
  const choices: (MaterialChoice | undefined)[] = [];
  for (let surface = 0, count = mesh.get_surface_count(); surface < count; surface++) {
    context.watch([node, overrideOf(surface)]);
    choices.push(context.inheritedMetadata.materials.ofVisual(node.get_active_material(surface)));
  }
  return choices;
}

/** The meshes among a body's parent and children, if any of them has an acoustic material. */
export function visualMeshesOf(body: Node3D, context: ReaderContext): VisualMesh[] {
  const parent = body.get_parent();
  const visualMeshes: VisualMesh[] = [];
  for (const node of [parent, ...body.get_children()]) {
    if (!MeshInstance3D.is(node)) continue;
    context.watch([node, MESH_NODE], context.inheritedMetadata.tagsOf(node));
    const mesh = node.get_mesh();
    if (!mesh) continue;
    // A parent's material is inherited anyway, and a match of the body's own name takes precedence.
    const own = node === parent ? undefined : context.inheritedMetadata.materials.ofNode(node);
    const choices = surfaceMaterials(node, mesh, context).map((choice) => firstDefined(choice, own));
    visualMeshes.push({
      mesh,
      choices,
      transform: node === parent ? invert(body.get_transform()) : node.get_transform(),
    });
  }
  return visualMeshes.some(({ choices }) => choices.some((choice) => choice !== undefined)) ? visualMeshes : [];
}

const guideMeshes = new WeakMap<VisualMesh[], KernelMesh>();

function* guidesOf(visualMeshes: VisualMesh[], inWorld: Transform, context: ReaderContext): Task<KernelMesh> {
  let guides = guideMeshes.get(visualMeshes);
  if (guides) return guides;
  const shapes: Shape[] = [];
  for (const { mesh } of visualMeshes) {
    const fitted = yield* context.fittedShapeOf(mesh);
    if (fitted) shapes.push(fitted.shape);
  }
  const triangles = shapes.reduce((sum, shape) => sum + native.triangleCount(shape), 0);
  const transforms = packTransforms(visualMeshes.map((visual) => compose(inWorld, visual.transform)));
  guides = yield* resultOf(context.shapeCache.threadPool.start(triangles, "buildMesh", shapes, transforms));
  guideMeshes.set(visualMeshes, guides);
  return guides;
}

export function* withVisualMaterials(
  collider: Collider,
  visualMeshes: VisualMesh[],
  context: ReaderContext,
): Task<Collider> {
  const faceMaterials = visualMeshes.flatMap(({ choices }) =>
    choices.map((choice) => firstDefined(choice, collider.material) ?? null),
  );
  if (faceMaterials.length === 0) return collider;
  if (
    faceMaterials.length > MAX_SURFACES ||
    faceMaterials.every((faceMaterial) => isSameMaterial(faceMaterial, faceMaterials[0]))
  )
    return { ...collider, material: faceMaterials[0] };
  const inWorld = context.entry.transform ?? IDENTITY;
  const guides = yield* guidesOf(visualMeshes, inWorld, context);
  const placed = packTransforms([compose(inWorld, collider.transform)]);
  const triangles = native.triangleCount(collider.shape);
  const shape = yield* resultOf(
    context.shapeCache.threadPool.start(triangles, "transferMaterials", collider.shape, placed, guides),
  );
  return { ...collider, shape, faceMaterials };
}
