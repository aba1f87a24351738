// Meshes and colliders, each fitted to a box.
import {
  BoxMesh,
  BoxShape3D,
  CollisionShape3D,
  CylinderMesh,
  CylinderShape3D,
  type Mesh,
  MeshInstance3D,
  type Node,
  PrismMesh,
  SphereMesh,
} from "godot";
import { add, cached, make, vector } from "../nodes.ts";
import { type Box, centreOf, sizeOf } from "./boxes.ts";
import type { Finish } from "./finishes.ts";
import { materialOf } from "./materials.ts";

const round = (top: number, sides: number) =>
  make(new CylinderMesh(), { top_radius: top, bottom_radius: 0.5, height: 1, radial_segments: sides, rings: 0 });

const UNIT_MESHES = {
  box: () => new BoxMesh(),
  column: () => round(0.5, 16),
  cone: () => round(0, 8),
  ball: () => make(new SphereMesh(), { radial_segments: 12, rings: 6 }),
  /** A ball too small to need more sides. */
  bead: () => make(new SphereMesh(), { radial_segments: 5, rings: 2 }),
  /** Its ridge runs from north to south. */
  gable: () => new PrismMesh(),
};

export type Shape = keyof typeof UNIT_MESHES;

export const meshOf = cached((shape: Shape): Mesh => UNIT_MESHES[shape]());

/** For what moves. What stands still is drawn by the site, in batches. */
export function addMesh(parent: Node, box: Box, finish: Finish, shape: Shape = "box"): MeshInstance3D {
  return add(parent, new MeshInstance3D(), {
    mesh: meshOf(shape),
    material_override: materialOf(finish),
    position: vector(centreOf(box)),
    scale: vector(sizeOf(box)),
  });
}

export function addCollider(body: Node, box: Box, finish: Finish, shape: "box" | "column" = "box"): void {
  const size = sizeOf(box);
  body.set_meta("earshot_material", finish.preset);
  add(body, new CollisionShape3D(), {
    position: vector(centreOf(box)),
    shape:
      shape === "box"
        ? make(new BoxShape3D(), { size: vector(size) })
        : make(new CylinderShape3D(), { radius: size[0] / 2, height: size[1] }),
  });
}
