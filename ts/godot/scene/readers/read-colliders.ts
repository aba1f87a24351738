// Chooses the reader for a collider entry, by the class of its node.
// Shapes are read from their resources, and the physics server is asked only about bodies with no node. The server
// lists disabled shapes, and knows neither materials nor the parts of a CSG tree.

import type { Transform } from "../../../acoustics/math/vector.ts";
import {
  CSGShape3D,
  GridMap,
  MeshInstance3D,
  MultiMeshInstance3D,
  type Node,
  type Node3D,
  PhysicsBody3D,
} from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import type { ColliderEntry } from "../collider-entry.ts";
import { type ServerBody, transformOfPlace } from "../server-bodies/server-body.ts";
import type { Task } from "../task-queue.ts";
import { readGridMap } from "./grid-map.ts";
import { readBody } from "./physics-body.ts";
import type { ReaderContext } from "./reader-context.ts";
import { readServerBody } from "./server-body.ts";
import { readCsg, readMesh, readMultiMesh } from "./visual-geometry.ts";

const OTHER_KINDS = [MeshInstance3D, CSGShape3D, GridMap, MultiMeshInstance3D];

export function canBeGeometry(node: Node): node is Node3D {
  return PhysicsBody3D.is(node) || OTHER_KINDS.some((kind) => kind.is(node));
}

/** In the level's metres. Undefined for an entry that is gone. */
export function transformOf({ node, serverBody }: ColliderEntry, unitsPerMetre: number): Transform | undefined {
  if (node) return native.placeOfNode(node, unitsPerMetre);
  return serverBody && transformOfPlace(serverBody.place, unitsPerMetre);
}

export function readColliders(context: ReaderContext): Task {
  const { node, serverBody } = context.entry;
  if (!node) return readServerBody(serverBody as ServerBody, context);
  if (PhysicsBody3D.is(node)) return readBody(node, context);
  context.watch(context.inheritedMetadata.tagsOf(node));
  if (MeshInstance3D.is(node)) return readMesh(node, context);
  if (CSGShape3D.is(node)) return readCsg(node, context);
  return GridMap.is(node) ? readGridMap(node, context) : readMultiMesh(node as MultiMeshInstance3D, context);
}
