// Says which group each body is in. The bodies of one group are left out together for a source that they carry.
import type { Vector } from "../../acoustics/math/vector.ts";
import { type Node, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import { nearestAncestor } from "../common/nodes.ts";
import { type JointLookup, ownGroupOf } from "./active-geometry.ts";
import { type ColliderEntry, isCasingAt } from "./collider-entry.ts";
import type { EntryTable } from "./entry-table.ts";
import { JointGroups } from "./joint-groups.ts";

export class BodyGroups implements JointLookup {
  readonly joints = new JointGroups();
  /** Counts the changes that may alter which body carries or houses what. */
  revision = 0;

  constructor(private readonly entries: EntryTable) {}

  groupOf(entry: ColliderEntry): number {
    const leader = typeof entry.id === "string" ? undefined : this.joints.leaderOf(entry.id);
    return 2 * (this.entries.get(leader ?? entry.id) ?? entry).number;
  }

  isJointed({ id }: ColliderEntry): boolean {
    return typeof id !== "string" && this.joints.leaderOf(id) !== undefined;
  }

  /** The bodies that a source's paths may have to leave out. */
  bodiesAround(node: Node | undefined): { carrier: number; housing: number } {
    const entry = node && this.entries.get(nearestAncestor(node, PhysicsBody3D)?.get_instance_id() ?? 0);
    if (!entry) return { carrier: 0, housing: 0 };
    return { carrier: entry.role === "fixed" ? 0 : this.groupOf(entry), housing: ownGroupOf(entry) };
  }

  /** The group of a small prop, such as a radio, that is the node's parent and holds a point in metres. Else 0. */
  casingAbove(node: Node | undefined, point: Vector): number {
    const entry = this.entries.get(node?.get_parent()?.get_instance_id() ?? 0);
    return entry?.role === "fixed" && isCasingAt(entry, point) ? ownGroupOf(entry) : 0;
  }

  /** Returns the entries whose joints may have changed. */
  refresh(): ColliderEntry[] {
    const ids = this.joints.refresh();
    this.revision += ids.length;
    return ids.flatMap((id) => this.entries.get(id) ?? []);
  }
}
