// The bodies that carry the listener. A solid one must not muffle all that it hears, and a hollow one is its room.
import type { Hollows } from "../../acoustics/geometry/hollows.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import { type Node, type Node3D, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { ifAlive } from "../common/nodes.ts";
import type { Cast } from "./active-geometry.ts";
import type { Scout } from "./change-detector.ts";
import type { Member } from "./collider-entry.ts";
import { probeBodyOf } from "./probe/probe-physics.ts";

export class Carriers {
  /** Counts the changes of listener, and of the body that it is under. */
  edition = 0;
  private listener?: { node: Node3D; id: InstanceId; body: number };
  private rooms: Member[] = [];

  constructor(
    private readonly members: ReadonlyMap<Member["id"], Member>,
    private readonly hollows: Hollows,
    private readonly cast: Cast,
    private readonly scout: Scout,
  ) {}

  setListener(node: Node3D | undefined): void {
    const before = this.listener;
    this.listener = node && { node, id: node.get_instance_id(), body: probeBodyOf(node) };
    if (this.listener?.id !== before?.id || this.listener?.body !== before?.body) this.edition++;
  }

  /** `body` is the node's `probeBodyOf`. */
  isAttachedToListener(node: Node | undefined, body: number): boolean {
    if (body !== 0) return body === this.listener?.body;
    return node !== undefined && (ifAlive(this.listener?.node)?.is_ancestor_of(node) ?? false);
  }

  /** The position is in metres. Returns the one that is to be left out of the world, if any. */
  follow(listener: Node3D | undefined, position: Vector): Member | undefined {
    this.setListener(listener);
    const above: Member[] = [];
    for (let node: Node | null | undefined = listener; node; node = node.get_parent()) {
      const member = PhysicsBody3D.is(node) && this.members.get(node.get_instance_id());
      if (member) above.push(member);
    }
    const rooms = above.filter((member) => this.encloses(member, position));
    for (const member of [...this.rooms, ...rooms]) this.cast.setRoom(member, rooms.includes(member));
    this.rooms = rooms;
    const [nearest] = above;
    return nearest && nearest.role !== "fixed" && !nearest.isRoom ? nearest : undefined;
  }

  private encloses(member: Member, position: Vector): boolean {
    if (member.role === "fixed") {
      this.scout.checkPlace(member);
      return false;
    }
    if (member.role === "character" && !member.mayBeRoom) {
      member.mayBeRoom = true;
      this.scout.rebuild(member);
    }
    return this.hollows.enclose(
      [...member.sections.values()].flatMap(({ body }) => body ?? []),
      position,
    );
  }
}
