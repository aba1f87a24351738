// Small questions about nodes.
import type { EngineClass } from "../../bindings/engine-classes.ts";
import { CollisionObject3D, Node } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";

export function ifAlive<Kind extends Node>(node: Kind | null | undefined): Kind | null {
  return node && native.isAlive(node) ? node : null;
}

export function isInTree(node: Node): boolean {
  return native.isAlive(node) && node.is_inside_tree();
}

/** How a message names a node. */
export function labelOf(node: Node): string {
  if (!native.isAlive(node)) return "A freed node";
  return node.is_inside_tree() ? node.get_path().replace(/^\/root\//, "") : node.get_name() || node.get_class();
}

/** The node itself counts. */
export function nearestAncestor<Kind>(start: Node | null, kind: EngineClass<Kind>): Kind | undefined {
  for (let node = start; node; node = node.get_parent()) if (kind.is(node)) return node;
  return undefined;
}

/** The nearest node, from this one up, that has the metadata. */
export function nearestTagged(start: Node | null, tag: string): Node | undefined {
  for (let node = start; node; node = node.get_parent()) if (node.has_meta(tag)) return node;
  return undefined;
}

/** The node, such as a CollisionShape3D, that gave a collider the shape that a ray has met. */
export function ownerOfShape(collider: unknown, shape: number): Node | undefined {
  const owner = CollisionObject3D.is(collider) && collider.shape_owner_get_owner(collider.shape_find_owner(shape));
  return Node.is(owner) ? owner : undefined;
}
