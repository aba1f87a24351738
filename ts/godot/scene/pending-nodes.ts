// The nodes that have come or gone, from the tree's signal until the traced world shows it.
import type { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import { scale, type Vector } from "../../acoustics/math/vector.ts";
import type { Node, SceneTree } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { BodyReader, Focus, NodeQueue, TakenNode } from "../../bindings/scene-functions.ts";
import type { InstanceId } from "../../bindings/values.ts";

/**
 * A node is near a sound if it is within this of the line to the listener: the line's own length, but no less and no
 * more than these. Chosen by hand: with less, sound leaks round a half-read building, and with more it waits longer.
 */
const NEAR_METRES = { least: 16, most: 50 };
/** Nodes in one cell of this size are read together. Chosen by hand: smaller cells are more to sort. */
const CELL_METRES = 16;
/** So few are read in the tree's order, which decides between faces that coincide. They make about one piece. */
const UNSORTED_NODES = 800;
/** Nodes that are located between looks at the clock. Chosen by hand: more overshoot the frame's budget further. */
const SURVEYED_PER_STEP = 64;

/** Nodes that have been read, and the range of the builder's serials that holds their bodies. */
interface ReadGroup {
  ids: InstanceId[];
  serverIds: string[];
  firstSerial: number;
  endSerial: number;
}

export class PendingNodes {
  private readonly queue: NodeQueue;
  private read: ReadGroup[] = [];
  /** Bodies of the physics server that have come. All count as near, since that is where they are looked for. */
  readonly serverArrivals = new Set<string>();
  private open?: ReadGroup;
  private returnedCount = 0;

  constructor(
    bodyReader: BodyReader,
    private readonly geometry: WorldBuilder,
    private readonly isLockstep: boolean,
  ) {
    this.queue = native.makeNodeQueue(bodyReader);
  }

  /** Those that have yet to be taken, whether they have come or gone. */
  get size(): number {
    return native.countUntakenNodes(this.queue);
  }

  get removedCount(): number {
    return native.countRemovedNodes(this.queue);
  }

  /** Whether any has come that is not in the world yet. */
  get hasArrivals(): boolean {
    return native.countUnfinishedNodes(this.queue) + this.serverArrivals.size > 0;
  }

  /** Whether one of them is near the focus, or may be. */
  get hasNearArrivals(): boolean {
    return native.countNearNodes(this.queue) + this.serverArrivals.size > 0;
  }

  /** Returns the function that ends it. */
  watch(tree: SceneTree, root: Node): () => void {
    const handlers = Object.entries({
      node_added: native.handlerOfAdded(this.queue),
      node_removed: native.handlerOfRemoved(this.queue),
    });
    native.exploreNodes(this.queue, root);
    for (const [signal, handler] of handlers) tree.connect(signal, handler);
    return () => {
      for (const [signal, handler] of native.isAlive(tree) ? handlers : []) tree.disconnect(signal, handler);
    };
  }

  setUnits(unitsPerMetre: number): void {
    native.setNodeLimits(this.queue, {
      leastReach: NEAR_METRES.least * unitsPerMetre,
      mostReach: NEAR_METRES.most * unitsPerMetre,
      cell: CELL_METRES * unitsPerMetre,
      unsortedCount: this.isLockstep ? Number.MAX_SAFE_INTEGER : UNSORTED_NODES,
    });
  }

  /** Finds out where the new ones are. Returns true once it knows of all. */
  survey(focus: Focus, hasTime: () => boolean): boolean {
    while (!native.surveyNodes(this.queue, focus, SURVEYED_PER_STEP)) if (!hasTime()) return false;
    return true;
  }

  /** Brings forward what is near a line, in metres. Returns whether any of that is missing from the world. */
  bringForward(from: Vector, to: Vector, unitsPerMetre: number): boolean {
    return (
      native.markNearNodes(this.queue, scale(from, unitsPerMetre), scale(to, unitsPerMetre)) ||
      this.serverArrivals.size > 0
    );
  }

  /** With `firstOnly`, one that is near the focus, or that came with few others. */
  take(firstOnly: boolean): TakenNode | undefined {
    return native.takeNode(this.queue, firstOnly);
  }

  /** 0 where none is left. */
  takeRemoved(): InstanceId {
    return native.takeRemovedNode(this.queue);
  }

  /** One that has gained or lost a shape, a mesh or a body as a child. 0 where none is left. */
  takeEditedParent(): InstanceId {
    return native.takeEditedParent(this.queue);
  }

  /** Whether a node has left and come back, since the last call. It may have other ancestors now. */
  takeReturns(): boolean {
    const before = this.returnedCount;
    this.returnedCount = native.countReturnedNodes(this.queue);
    return this.returnedCount !== before;
  }

  /** For a node that has been read. `firstSerial` was the builder's next when it was taken. */
  noteRead(id: InstanceId | string, firstSerial: number): void {
    if (!this.open) {
      this.open = { ids: [], serverIds: [], firstSerial, endSerial: 0 };
      this.read.push(this.open);
    }
    const group = this.open;
    if (typeof id === "string") group.serverIds.push(id);
    else group.ids.push(id);
    if (firstSerial < group.firstSerial) group.firstSerial = firstSerial;
    group.endSerial = this.geometry.nextSerial;
  }

  /** Finishes those whose bodies have been built. */
  settle(): void {
    this.open = undefined;
    if (this.read.length === 0) return;
    const unbuilt = this.geometry.unbuiltSerials();
    // In most frames of a large level, all wait for the one batch that is being filled.
    if (unbuilt.length === 1 && unbuilt[0][0] < this.read[0].endSerial && this.geometry.isFilling) return;
    this.read = this.read.filter(({ ids, serverIds, firstSerial, endSerial }) => {
      if (unbuilt.some(([first, end]) => first < endSerial && firstSerial < end)) return true;
      native.finishNodes(this.queue, ids);
      for (const id of serverIds) this.serverArrivals.delete(id);
      return false;
    });
  }
}
