// Gives a collider the materials of the visual meshes that lie over it, face by face.

import type { Mesh as KernelMesh, Shape } from "../../../acoustics/kernels.ts";
import { packTransforms } from "../../../acoustics/math/arrays.ts";
import { compose, IDENTITY, invert, type Transform } from "../../../acoustics/math/vector.ts";
import { ask } from "../../../bindings/change-watch.ts";
import { type Mesh, MeshInstance3D, type Node3D } from "../../../bindings/generated/godot.ts";
import { native, type Questions } from "../../../bindings/native.ts";
import type { Collider } from "../collider-entry.ts";
import { type Choice, isSameChoice } from "../materials/material-reader.ts";
import { resultOf, type Task } from "../task-queue.ts";
import { firstSaid, type Reading } from "./reader-context.ts";

/** A shape has 256 material indices, and one is for the faces that nothing covers. */
const MOST_SURFACES = 255;
const LOOK = ask("get_mesh", "get_material_override");

export interface Look {
  mesh: Mesh;
  /** Into the body's space. */
  transform: Transform;
  /** Per surface. */
  choices: (Choice | undefined)[];
}

const overrideQuestions: Questions[] = [];

/** By property, since the getter is an error once the mesh has fewer surfaces. */
function overrideOf(surface: number): Questions {
  overrideQuestions[surface] ??= ask(["get", `surface_material_override/${surface}`]);
  return overrideQuestions[surface];
}

export function surfaceChoices(node: MeshInstance3D, mesh: Mesh, reading: Reading): (Choice | undefined)[] {
  return Array.from({ length: mesh.get_surface_count() }, (_, surface) => {
    reading.watch([node, overrideOf(surface)]);
    return reading.heritage.materials.ofVisual(node.get_active_material(surface));
  });
}

/** The meshes among a body's parent and children, if anything is said of their materials. */
export function looksOf(body: Node3D, reading: Reading): Look[] {
  const parent = body.get_parent();
  const looks: Look[] = [];
  for (const node of [parent, ...body.get_children()]) {
    if (!MeshInstance3D.is(node)) continue;
    reading.watch([node, LOOK], reading.heritage.tagsOf(node));
    const mesh = node.get_mesh();
    if (!mesh) continue;
    // What a parent says is inherited anyway, and yields to the body's own name.
    const own = node === parent ? undefined : reading.heritage.materials.ofNode(node);
    const choices = surfaceChoices(node, mesh, reading).map((choice) => firstSaid(choice, own));
    looks.push({ mesh, choices, transform: node === parent ? invert(body.get_transform()) : node.get_transform() });
  }
  return looks.some(({ choices }) => choices.some((choice) => choice !== undefined)) ? looks : [];
}

const guideMeshes = new WeakMap<Look[], KernelMesh>();

function* guidesOf(looks: Look[], inWorld: Transform, reading: Reading): Task<KernelMesh> {
  let guides = guideMeshes.get(looks);
  if (guides) return guides;
  const shapes: Shape[] = [];
  for (const { mesh } of looks) {
    const form = yield* reading.formOf(mesh);
    if (form) shapes.push(form.shape);
  }
  const triangles = shapes.reduce((sum, shape) => sum + native.triangleCount(shape), 0);
  const transforms = packTransforms(looks.map((look) => compose(inWorld, look.transform)));
  guides = yield* resultOf(reading.forms.workshop.start(triangles, "buildMesh", shapes, transforms));
  guideMeshes.set(looks, guides);
  return guides;
}

export function* dress(collider: Collider, looks: Look[], reading: Reading): Task<Collider> {
  const faceMaterials = looks.flatMap(({ choices }) =>
    choices.map((choice) => firstSaid(choice, collider.material) ?? null),
  );
  if (faceMaterials.length === 0) return collider;
  if (faceMaterials.length > MOST_SURFACES || faceMaterials.every((paint) => isSameChoice(paint, faceMaterials[0])))
    return { ...collider, material: faceMaterials[0] };
  const inWorld = reading.member.transform ?? IDENTITY;
  const guides = yield* guidesOf(looks, inWorld, reading);
  const placed = packTransforms([compose(inWorld, collider.transform)]);
  const triangles = native.triangleCount(collider.shape);
  const shape = yield* resultOf(reading.forms.workshop.start(triangles, "paintShape", collider.shape, placed, guides));
  return { ...collider, shape, faceMaterials };
}
