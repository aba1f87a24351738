// Chooses the reader for a collider entry, by the class of its node.
// Shapes are read from their resources, and the physics server is asked only about bodies with no node. The server
// lists disabled shapes, and knows neither materials nor the parts of a CSG tree.

import type { Transform } from "../../../acoustics/math/vector.ts";
import type { WatchedGetters } from "../../../bindings/change-watch.ts";
import {
  CSGShape3D,
  GridMap,
  MeshInstance3D,
  MultiMeshInstance3D,
  type Node,
  type Node3D,
  PhysicsBody3D,
} from "../../../bindings/generated/godot.ts";
import { isInTree } from "../../common/nodes.ts";
import type { ColliderEntry } from "../collider-entry.ts";
import type { Task } from "../task-queue.ts";
import { readGridMap } from "./grid-map.ts";
import { readBody } from "./physics-body.ts";
import type { ReaderContext } from "./reader-context.ts";
import { motionOfServerBody, readServerBody, transformOfServerBody } from "./server-body.ts";
import { readCsg, readMesh, readMultiMesh } from "./visual-geometry.ts";

const KINDS = [PhysicsBody3D, MeshInstance3D, CSGShape3D, GridMap, MultiMeshInstance3D];

export function canBeGeometry(node: Node): node is Node3D {
  return KINDS.some((kind) => kind.is(node));
}

/** In the game's units, not metres. Null for an entry that is gone. */
export function transformOf({ node, serverBody }: ColliderEntry): Transform | null {
  if (node) return isInTree(node) ? node.get_global_transform() : null;
  return serverBody ? transformOfServerBody(serverBody.rid) : null;
}

/** What shows the moves of an entry that has no node. */
export function motionOf({ serverBody }: ColliderEntry): WatchedGetters[] {
  return serverBody ? [motionOfServerBody(serverBody.rid)] : [];
}

export function* readColliders(context: ReaderContext): Task {
  const { node, serverBody } = context.entry;
  if (node) context.watch(context.inheritedMetadata.tagsOf(node));
  if (serverBody) yield* readServerBody(serverBody, context);
  else if (PhysicsBody3D.is(node)) yield* readBody(node, context);
  else if (MeshInstance3D.is(node)) yield* readMesh(node, context);
  else if (CSGShape3D.is(node)) yield* readCsg(node, context);
  else if (GridMap.is(node)) yield* readGridMap(node, context);
  else if (MultiMeshInstance3D.is(node)) yield* readMultiMesh(node, context);
}
