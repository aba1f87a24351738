// Takes in the nodes and server bodies that have come or gone: what is near first, and what has gone only once its
// replacement is there.
import type { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import { PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { Focus, TakenNode } from "../../bindings/scene-functions.ts";
import type { BodyGroups } from "./body-groups.ts";
import type { ChangeDetector } from "./change-detector.ts";
import { type ColliderEntry, type Role, roleOf } from "./collider-entry.ts";
import type { EntryTable } from "./entry-table.ts";
import type { InheritedMetadata } from "./inherited-metadata.ts";
import type { InvisibleWalls } from "./invisible-walls/invisible-walls.ts";
import type { PendingNodes } from "./pending-nodes.ts";
import { canBeGeometry } from "./readers/read-colliders.ts";
import type { ServerBody } from "./server-bodies/server-body.ts";

/**
 * What has gone stays in the world until what has come near the focus is in it, so that a chunk that takes another's
 * place leaves no gap. It stays for no longer than this. Chosen by hand: less leaves a gap where a large mesh is slow to
 * build, and more keeps freed walls while a game streams without a pause.
 */
const MAX_REPLACING_SECONDS = 2;
/** No more nodes are taken while this many wait for a thread. Chosen by hand: each is asked in every frame. */
const MAX_WAITING_READINGS = 64;

interface Parts {
  entries: EntryTable;
  pendingNodes: PendingNodes;
  geometry: WorldBuilder;
  groups: BodyGroups;
  changeDetector: ChangeDetector;
  inheritedMetadata: InheritedMetadata;
  invisibleWalls: InvisibleWalls;
  /** Called for each node that is no body, and so may draw something. */
  onOtherNode(): void;
}

export class NodeIntake {
  /** Since when removals have waited for arrivals. */
  private replacingSinceSeconds?: number;

  constructor(
    private readonly parts: Parts,
    private readonly isLockstep: boolean,
  ) {}

  /** The edits, and the nodes that are near or few. Returns true once it has taken them all. */
  takeFirst(focus: Focus, isBlank: boolean, hasTime: () => boolean): boolean {
    const { pendingNodes, changeDetector, entries, inheritedMetadata } = this.parts;
    if (pendingNodes.takeReturns()) inheritedMetadata.invalidate();
    for (let id = pendingNodes.takeEditedParent(); id; id = pendingNodes.takeEditedParent()) {
      const entry = entries.get(id);
      // A reading that is under way may hold a shape that has gone.
      if (entry?.node && PhysicsBody3D.is(entry.node)) changeDetector.tasks.cancel(entry);
      if (entry) changeDetector.tasks.add(entry);
    }
    if (this.isLockstep || isBlank) this.takeRemoved(hasTime);
    return pendingNodes.survey(focus, hasTime) && this.takeAdded(true, hasTime);
  }

  takeOthers(seconds: number, hasTime: () => boolean): void {
    const { pendingNodes } = this.parts;
    const isReplacing = pendingNodes.removedCount > 0 && pendingNodes.hasNearArrivals;
    this.replacingSinceSeconds = isReplacing ? (this.replacingSinceSeconds ?? seconds) : undefined;
    if (seconds - (this.replacingSinceSeconds ?? -Infinity) >= MAX_REPLACING_SECONDS) this.takeRemoved(hasTime);
    if (hasTime()) this.takeAdded(false, hasTime);
  }

  /** What is near is built at once. The rest waits to fill a piece, or for the next snapshot. */
  settle(isFirstRead: boolean): void {
    const { pendingNodes, geometry } = this.parts;
    if (!pendingNodes.hasArrivals) return;
    // In lockstep all is read before any snapshot, and is built as one piece.
    if (!this.isLockstep) geometry.build(pendingNodes.hasNearArrivals ? !isFirstRead : pendingNodes.size > 0);
    pendingNodes.settle();
  }

  noteRead(entry: ColliderEntry): void {
    if (entry.firstSerial === undefined) return;
    this.parts.pendingNodes.noteRead(entry.id, entry.firstSerial);
    entry.firstSerial = undefined;
  }

  addServerBody(serverBody: ServerBody, role: Role): ColliderEntry {
    const { geometry, pendingNodes, changeDetector } = this.parts;
    const entry = this.add({ id: serverBody.id, serverBody, role, reach: Infinity });
    entry.firstSerial = geometry.nextSerial;
    pendingNodes.serverArrivals.add(serverBody.id);
    changeDetector.tasks.add(entry);
    return entry;
  }

  remove(id: ColliderEntry["id"]): void {
    const { entries, changeDetector, pendingNodes, inheritedMetadata } = this.parts;
    const entry = entries.get(id);
    if (!entry) return;
    changeDetector.forget(entry);
    entries.delete(entry);
    if (typeof id === "string") pendingNodes.serverArrivals.delete(id);
    if (entries.size === 0) inheritedMetadata.materials.forgetResources();
  }

  /** Returns true where none is left. */
  private takeAdded(firstOnly: boolean, hasTime: () => boolean): boolean {
    const { pendingNodes, changeDetector } = this.parts;
    while (firstOnly || changeDetector.tasks.size < MAX_WAITING_READINGS) {
      const taken = pendingNodes.take(firstOnly);
      if (!taken) return true;
      this.nodeAdded(taken, hasTime);
      if (!hasTime()) break;
    }
    return false;
  }

  private nodeAdded(taken: TakenNode, hasTime: () => boolean): void {
    const { id, node, reach } = taken;
    const { parts } = this;
    const firstSerial = parts.geometry.nextSerial;
    const isBody = PhysicsBody3D.is(node);
    if (!isBody) {
      parts.groups.joints.nodeAdded(node);
      parts.invisibleWalls.nodeAdded(taken);
      parts.onOtherNode();
    }
    if (!isBody && !canBeGeometry(node)) {
      parts.pendingNodes.noteRead(id, firstSerial);
      return;
    }
    const known = taken.isKnown ? parts.entries.get(id) : undefined;
    const entry = known ?? this.add({ id, node, serverBody: undefined, role: roleOf(node), reach });
    entry.firstSerial = firstSerial;
    if (known) entry.reach = reach;
    // One that has left and come back keeps its old bodies until it has new ones.
    if (known) parts.changeDetector.rebuild(entry, true);
    else parts.changeDetector.tasks.start(entry, hasTime);
  }

  private takeRemoved(hasTime: () => boolean): void {
    const { pendingNodes, groups, inheritedMetadata, invisibleWalls } = this.parts;
    for (let id = pendingNodes.takeRemoved(); id; id = hasTime() ? pendingNodes.takeRemoved() : 0) {
      groups.joints.nodeRemoved(id);
      inheritedMetadata.nodeRemoved(id);
      invisibleWalls.nodeRemoved(id);
      this.remove(id);
    }
  }

  private add(known: Parameters<EntryTable["add"]>[0]): ColliderEntry {
    if (known.role !== "fixed") this.parts.groups.revision++;
    return this.parts.entries.add(known);
  }
}
