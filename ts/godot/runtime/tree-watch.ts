// Follows the scene tree's signals.

import type { Node, SceneTree } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";

export interface TreeWatcher {
  /** Of the nodes that are in the tree already, it is told only of these kinds, and of the root. */
  readonly classNames: string[];
  /** The node may not have its children or its place yet. */
  nodeAdded(node: Node): void;
  nodeRemoved(node: Node): void;
}

/** Tells the watchers once of each node that comes into the tree. Returns the function that ends it. */
export function watchTree(tree: SceneTree, root: Node, watchers: TreeWatcher[]): () => void {
  const added = (node: Node) => {
    for (const watcher of watchers) watcher.nodeAdded(node);
  };
  const removed = (node: Node) => {
    for (const watcher of watchers) watcher.nodeRemoved(node);
  };
  for (const watcher of watchers) {
    const found = watcher.classNames.flatMap((name) => root.find_children("*", name, true, false));
    // One that is still on its way in will be signalled.
    for (const node of [root, ...found]) if (node.is_inside_tree()) watcher.nodeAdded(node);
  }
  tree.connect("node_added", added);
  tree.connect("node_removed", removed);
  return () => {
    if (!native.isAlive(tree)) return;
    tree.disconnect("node_added", added);
    tree.disconnect("node_removed", removed);
  };
}

/** Returns the function that ends it. */
export function onPhysicsStep(tree: SceneTree, work: () => void): () => void {
  tree.connect("physics_frame", work);
  return () => {
    if (native.isAlive(tree)) tree.disconnect("physics_frame", work);
  };
}
