// Reads the EarshotRoom3D and EarshotPortal3D nodes into a layout for the image-source engine.

import { length, rigidPart, type Vector, vector } from "../../acoustics/math/vector.ts";
import type { RoomLayout } from "../../acoustics/reflections/room-layout.ts";
import type { Node, Node3D } from "../../bindings/generated/godot.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { EarshotPortal3D, EarshotRoom3D, portalDeclaration, roomDeclaration } from "../classes/room-and-portal.ts";
import { levelSpace } from "../common/level-space.ts";
import { MaterialReader } from "./materials/material-reader.ts";

export class AuthoredRooms {
  readonly classNames = [roomDeclaration.name, portalDeclaration.name];
  private readonly ids = new Map<Node, number>();
  private nextId = 1;

  nodeAdded(node: Node): void {
    if (node instanceof EarshotRoom3D || node instanceof EarshotPortal3D) this.ids.set(node, this.nextId++);
  }

  nodeRemoved(node: Node): void {
    this.ids.delete(node);
  }

  read(settings: Settings): RoomLayout {
    const materials = new MaterialReader(settings);
    const boxOf = (node: Node3D, id: number, size: Vector) => {
      const transform = levelSpace.transformOf(node.get_global_transform(), settings.units_per_metre);
      const along = (axis: "x" | "y" | "z") => Math.abs(size[axis]) * length(transform.basis[axis]);
      return { id, pose: rigidPart(transform), size: vector(along("x"), along("y"), along("z")) };
    };
    const layout: RoomLayout = { rooms: [], portals: [] };
    for (const [node, id] of this.ids) {
      const choice = materials.inheritedBy(node);
      // A resource's id is a BigInt, which cannot go to the simulation thread.
      const material = choice && { ...choice, resourceId: undefined };
      if (node instanceof EarshotRoom3D && material) layout.rooms.push({ ...boxOf(node, id, node.size), material });
      if (node instanceof EarshotPortal3D && node.open)
        layout.portals.push(boxOf(node, id, vector(node.width, node.height, 0)));
    }
    return layout;
  }
}
