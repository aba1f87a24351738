// Lists the colliders of one node, whatever its kind.
import type { Form } from "../../acoustics/shapes.ts";
import { compose, displacement, IDENTITY, scale, type Transform } from "../../acoustics/vector.ts";
import { CSGShape3D, GridMap, Mesh, Node, type Node3D, PhysicsBody3D, Shape3D } from "../generated/godot.ts";
import type { Forms } from "./forms.ts";
import { type Choice, isSameChoice, MATERIAL_TAG, type MaterialReader } from "./materials.ts";

export interface Collider {
  form: Form;
  /** Into the node's space. */
  transform: Transform;
  material: Choice;
  /** True where it or its body has the metadata itself. */
  isTagged: boolean;
}

export interface Readers {
  forms: Forms;
  materials: MaterialReader;
}

export function canCollide(node: Node): node is Node3D {
  return PhysicsBody3D.is(node) || CSGShape3D.is(node) || GridMap.is(node);
}

function ofBody(body: PhysicsBody3D, { forms, materials }: Readers): Collider[] {
  const colliders: Collider[] = [];
  for (const ownerId of body.get_shape_owners()) {
    if (body.is_shape_owner_disabled(ownerId)) continue;
    const owner = body.shape_owner_get_owner(ownerId);
    const node = Node.is(owner) ? owner : body;
    const common = {
      transform: body.shape_owner_get_transform(ownerId),
      material: materials.of(node),
      isTagged: node.has_meta(MATERIAL_TAG) || body.has_meta(MATERIAL_TAG),
    };
    for (let index = 0, count = body.shape_owner_get_shape_count(ownerId); index < count; index++) {
      const shape = body.shape_owner_get_shape(ownerId, index);
      const form = shape && forms.of(shape);
      if (form) colliders.push({ form, ...common });
    }
  }
  return colliders;
}

/** A whole CSG tree is the one mesh of its root. */
function ofCsg(root: CSGShape3D, { forms, materials }: Readers): Collider[] {
  if (!root.is_root_shape() || !root.is_using_collision()) return [];
  const mesh = root.get_meshes()[1];
  const form = Mesh.is(mesh) ? forms.of(mesh) : undefined;
  return form
    ? [{ form, transform: IDENTITY, material: materials.of(root), isTagged: root.has_meta(MATERIAL_TAG) }]
    : [];
}

function ofGridMap(map: GridMap, { forms, materials }: Readers): Collider[] {
  const library = map.get_mesh_library();
  if (!library) return [];
  const common = { material: materials.of(map), isTagged: map.has_meta(MATERIAL_TAG) };
  const cellScale = map.get_cell_scale();
  const colliders: Collider[] = [];
  for (const item of library.get_item_list()) {
    // Shapes alternate with their transforms.
    const listed = library.get_item_shapes(item);
    for (const cell of listed.length > 0 ? map.get_used_cells_by_item(item) : []) {
      const { x, y, z } = map.get_cell_item_basis(cell);
      const placed = {
        basis: { x: scale(x, cellScale), y: scale(y, cellScale), z: scale(z, cellScale) },
        origin: map.map_to_local(cell),
      };
      for (const [index, shape] of listed.entries()) {
        const form = Shape3D.is(shape) ? forms.of(shape) : undefined;
        if (form) colliders.push({ form, transform: compose(placed, listed[index + 1] as Transform), ...common });
      }
    }
  }
  return colliders;
}

export function collidersOf(node: Node3D, readers: Readers): Collider[] {
  if (PhysicsBody3D.is(node)) return ofBody(node, readers);
  if (CSGShape3D.is(node)) return ofCsg(node, readers);
  return GridMap.is(node) ? ofGridMap(node, readers) : [];
}

export function isSameColliders(a: Collider[], b: Collider[]): boolean {
  const isSame = ({ form, transform, material, isTagged }: Collider, index: number) => {
    const other = b[index];
    const isInPlace = !(displacement(transform, other.transform, 1) > 0);
    return form === other.form && isTagged === other.isTagged && isInPlace && isSameChoice(material, other.material);
  };
  return a.length === b.length && a.every(isSame);
}
