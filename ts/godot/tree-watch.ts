import { native } from "./bridge/native.ts";
import type { Node, SceneTree } from "./generated/godot.ts";

export interface TreeWatcher {
  /** The node may not have its children or its place yet. */
  nodeAdded(node: Node): void;
  nodeRemoved(node: Node): void;
}

/** Tells the watchers once of every node that is or comes into the tree. Returns the function that ends it. */
export function watchTree(tree: SceneTree, root: Node, watchers: TreeWatcher[]): () => void {
  const added = (node: Node) => {
    for (const watcher of watchers) watcher.nodeAdded(node);
  };
  const removed = (node: Node) => {
    for (const watcher of watchers) watcher.nodeRemoved(node);
  };
  const visit = (node: Node) => {
    // One that is still on its way in will be signalled.
    if (!node.is_inside_tree()) return;
    added(node);
    for (const child of node.get_children(true)) visit(child);
  };
  visit(root);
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
