// Groups the moving bodies that joints connect, such as a car and its trailer.

import { Joint3D, type Node, PhysicsBody3D, StaticBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { isInTree } from "../common/nodes.ts";

export class JointGroups {
  private readonly joints = new Map<InstanceId, Joint3D>();
  private leaders = new Map<InstanceId, InstanceId>();
  isStale = false;

  nodeAdded(node: Node): void {
    if (!Joint3D.is(node)) return;
    this.joints.set(node.get_instance_id(), node);
    this.isStale = true;
  }

  nodeRemoved(id: InstanceId): void {
    if (this.joints.delete(id)) this.isStale = true;
  }

  /** The same for all the bodies that are joined. Undefined for a body with no joint. */
  leaderOf(body: InstanceId): InstanceId | undefined {
    const next = this.leaders.get(body);
    return next === undefined || next === body ? next : this.leaderOf(next);
  }

  /** Returns the bodies whose joints may have changed. */
  refresh(): InstanceId[] {
    if (!this.isStale) return [];
    this.isStale = false;
    const before = [...this.leaders.keys()];
    this.leaders = new Map();
    for (const joint of this.joints.values()) {
      if (!isInTree(joint)) continue;
      const ends = [joint.get_node_a(), joint.get_node_b()].map((path) => (path ? joint.get_node_or_null(path) : null));
      // Two doors hinged to one wall are not one thing.
      const movers = ends.filter((end) => PhysicsBody3D.is(end) && end.get_class() !== StaticBody3D.className);
      const leaders = movers.flatMap((end) =>
        end ? [this.leaderOf(end.get_instance_id()) ?? end.get_instance_id()] : [],
      );
      for (const leader of leaders) this.leaders.set(leader, leaders[0]);
    }
    return [...before, ...this.leaders.keys()];
  }
}
