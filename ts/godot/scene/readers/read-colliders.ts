// Chooses the reader for a member.

import type { Transform } from "../../../acoustics/math/vector.ts";
import { ask, type Probe } from "../../../bindings/change-watch.ts";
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
import type { Member } from "../collider-entry.ts";
import type { Task } from "../task-queue.ts";
import { readGridMap } from "./grid-map.ts";
import { readBody } from "./physics-body.ts";
import type { Reading } from "./reader-context.ts";
import { motionOfServerBody, readServerBody, transformOfServerBody } from "./server-body.ts";
import { readCsg, readMesh, readMultiMesh } from "./visual-geometry.ts";

const PLACE = ask("get_global_transform");
const KINDS = [PhysicsBody3D, MeshInstance3D, CSGShape3D, GridMap, MultiMeshInstance3D];

export function canBeGeometry(node: Node): node is Node3D {
  return KINDS.some((kind) => kind.is(node));
}

/** In units. Null for a member that is gone. */
export function transformOf({ node, serverBody }: Member): Transform | null {
  if (node) return native.isAlive(node) ? node.get_global_transform() : null;
  return serverBody ? transformOfServerBody(serverBody.rid) : null;
}

export function motionOf({ node, serverBody }: Member): Probe[] {
  return node ? [[node, PLACE]] : serverBody ? [motionOfServerBody(serverBody.rid)] : [];
}

export function* readColliders(reading: Reading): Task {
  const { node, serverBody } = reading.member;
  if (node) reading.watch(reading.heritage.tagsOf(node));
  if (serverBody) yield* readServerBody(serverBody, reading);
  else if (PhysicsBody3D.is(node)) yield* readBody(node, reading);
  else if (MeshInstance3D.is(node)) yield* readMesh(node, reading);
  else if (CSGShape3D.is(node)) yield* readCsg(node, reading);
  else if (GridMap.is(node)) yield* readGridMap(node, reading);
  else if (MultiMeshInstance3D.is(node)) yield* readMultiMesh(node, reading);
}
