// The nodes that the level has yet to look at, in the order that they entered the tree.

import type { Node } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { isInTree } from "../common/nodes.ts";

export class PendingNodes {
  private readonly signalled = new Map<InstanceId, Node>();
  /** They stand for their descendants too, since listing a large tree would hold a frame. The next is last. */
  private readonly unexplored: Node[] = [];

  get size(): number {
    return this.signalled.size + this.unexplored.length;
  }

  explore(root: Node): void {
    this.unexplored.push(root);
  }

  add(node: Node): void {
    this.signalled.set(node.get_instance_id(), node);
  }

  delete(id: InstanceId): void {
    this.signalled.delete(id);
  }

  /** Nodes stay pending if the caller stops early. */
  *take(): Generator<[InstanceId, Node]> {
    for (let node = this.unexplored.pop(); node; node = this.unexplored.pop()) {
      // One that has entered since, or has yet to, is signalled, and so are its descendants.
      if (!isInTree(node) || (this.signalled.has(node.get_instance_id()) && node.get_parent())) continue;
      for (const child of node.get_children(true).reverse()) this.unexplored.push(child);
      yield [node.get_instance_id(), node];
    }
    for (const entry of this.signalled) {
      this.signalled.delete(entry[0]);
      yield entry;
    }
  }
}
