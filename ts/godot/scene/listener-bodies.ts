// The bodies that carry the listener. A solid one must not muffle all that it hears, and a hollow one is its room.

import type { Hollows } from "../../acoustics/geometry/hollows.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import { type Node, type Node3D, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { ifAlive } from "../common/nodes.ts";
import type { ActiveGeometry } from "./active-geometry.ts";
import type { ChangeDetector } from "./change-detector.ts";
import type { ColliderEntry } from "./collider-entry.ts";
import type { EntryTable } from "./entry-table.ts";
import { probeBodyOf } from "./probe/probe-physics.ts";

export class ListenerBodies {
  /** Counts the changes of listener, and of the body that it is under. */
  revision = 0;
  private listener?: { node: Node3D; id: InstanceId; body: number };
  private rooms: ColliderEntry[] = [];

  constructor(
    private readonly entries: EntryTable,
    private readonly hollows: Hollows,
    private readonly activeGeometry: ActiveGeometry,
    private readonly changeDetector: ChangeDetector,
  ) {}

  setListener(node: Node3D | undefined): void {
    const before = this.listener;
    this.listener = node && { node, id: node.get_instance_id(), body: probeBodyOf(node) };
    if (this.listener?.id !== before?.id || this.listener?.body !== before?.body) this.revision++;
  }

  /** `body` is the node's `probeBodyOf`. */
  isAttachedToListener(node: Node | undefined, body: number): boolean {
    if (body !== 0) return body === this.listener?.body;
    return node !== undefined && (ifAlive(this.listener?.node)?.is_ancestor_of(node) ?? false);
  }

  /** The position is in metres. Returns the one that is to be left out of the world, if any. */
  follow(listener: Node3D | undefined, position: Vector): ColliderEntry | undefined {
    this.setListener(listener);
    const above: ColliderEntry[] = [];
    for (let node: Node | null | undefined = listener; node; node = node.get_parent()) {
      const entry = PhysicsBody3D.is(node) && this.entries.get(node.get_instance_id());
      if (entry) above.push(entry);
    }
    const rooms = above.filter((entry) => this.encloses(entry, position));
    for (const entry of [...this.rooms, ...rooms]) this.activeGeometry.setRoom(entry, rooms.includes(entry));
    this.rooms = rooms;
    const [nearest] = above;
    return nearest && nearest.role !== "fixed" && !nearest.isRoom ? nearest : undefined;
  }

  private encloses(entry: ColliderEntry, position: Vector): boolean {
    if (entry.role === "fixed") {
      this.changeDetector.checkPlace(entry);
      return false;
    }
    if (entry.role === "character" && !entry.mayBeRoom) {
      entry.mayBeRoom = true;
      this.changeDetector.rebuild(entry);
    }
    return this.hollows.enclose(
      [...entry.sections.values()].flatMap(({ body }) => body ?? []),
      position,
    );
  }
}
