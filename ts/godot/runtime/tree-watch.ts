// Follows the scene tree's signals.

import type { Node, SceneTree } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";

export interface TreeWatcher {
  /** The kinds of node that it must be told of. It is told of those that the others want too. */
  readonly classNames: string[];
  /** The node may not have its children or its place yet. */
  nodeAdded(node: Node): void;
  nodeRemoved(node: Node): void;
}

/** Tells the watchers once of each node that comes into the tree. Returns the function that ends it. */
export function watchTree(tree: SceneTree, root: Node, watchers: TreeWatcher[]): () => void {
  const classNames = watchers.flatMap((watcher) => watcher.classNames);
  const tell = (node: Node) => {
    for (const watcher of watchers) watcher.nodeAdded(node);
  };
  const added = native.filterNodes(classNames, tell);
  const removed = native.filterNodes(classNames, (node) => {
    for (const watcher of watchers) watcher.nodeRemoved(node);
  });
  // One that is still on its way in will be signalled.
  for (const node of native.findNodes(root, classNames)) tell(node);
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
