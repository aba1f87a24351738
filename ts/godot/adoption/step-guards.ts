// A player whose script has a `_physics_process` is on Godot's list for every step, so a node before it could play it
// and have it start unadopted in that same step. Such a player gets a hidden node that is stepped just before it.

import { ChangeWatch, getterCalls, type WatchedGetters } from "../../bindings/change-watch.ts";
import { Node } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { isInTree } from "../common/nodes.ts";
import { editChildren, makeStepNode } from "../runtime/step-node.ts";
import type { StockPlayer } from "./stock-player.ts";

const PLAYER = getterCalls("is_physics_processing", "get_parent", "get_physics_process_priority");
const PARENT = getterCalls("get_parent");
const INDEX = getterCalls(["get_index", true]);

interface Guard {
  node: Node;
  /** A child of the player's parent, which must stay this far before the player. */
  neighbour: Node;
  distance: number;
}

/** The sibling whose branch Godot steps last before `node`. One with a thread group of its own is stepped apart. */
function siblingBefore(node: Node, parent: Node): Node | undefined {
  for (let index = node.get_index(true) - 1; index >= 0; index--) {
    const sibling = parent.get_child(index, true);
    if (sibling?.get_process_thread_group() === Node.PROCESS_THREAD_GROUP_INHERIT) return sibling;
  }
  return undefined;
}

function isOnOtherThread(start: Node): boolean {
  for (let node: Node | null = start; node; node = node.get_parent()) {
    const group = node.get_process_thread_group();
    if (group !== Node.PROCESS_THREAD_GROUP_INHERIT) return group === Node.PROCESS_THREAD_GROUP_SUB_THREAD;
  }
  return false;
}

export class StepGuards {
  private readonly guards = new Map<StockPlayer, Guard | undefined>();
  /** The same data as arrays, for native code. Undefined after a change. */
  private arrays?: { players: StockPlayer[]; nodes: Node[]; distances: number[] };
  private readonly watch = new ChangeWatch<StockPlayer>();

  /** `catchPlay` is called just before each such player's own step. */
  constructor(private readonly catchPlay: (player: StockPlayer) => void) {}

  has(player: StockPlayer): boolean {
    return this.guards.has(player);
  }

  /** Before Godot lists the nodes of a step. */
  add(player: StockPlayer): void {
    const { node } = player;
    const parent = isInTree(node) && node.is_physics_processing() && node.get_parent();
    if (!parent) return;
    const watched: WatchedGetters[] = [[node, PLAYER]];
    this.arrays = undefined;
    this.guards.set(player, undefined);
    if (!isOnOtherThread(parent)) {
      const guard = makeStepNode(() => this.catchPlay(player));
      const sibling = siblingBefore(node, parent);
      const host = sibling ?? parent;
      guard.set_physics_process_priority(node.get_physics_process_priority());
      editChildren(host, () => {
        host.add_child(guard, false, sibling ? Node.INTERNAL_MODE_BACK : Node.INTERNAL_MODE_FRONT);
        if (!sibling) host.move_child(guard, 0);
      });
      const neighbour = sibling ?? guard;
      this.guards.set(player, { node: guard, neighbour, distance: node.get_index(true) - neighbour.get_index(true) });
      watched.push([guard, PARENT], [neighbour, PARENT]);
    }
    this.watch.set(player, watched);
  }

  /** Removes those that are no longer in their place, or no longer needed. */
  poll(): void {
    for (const player of this.watch.poll()) this.delete(player);
    if (this.guards.size === 0) return;
    this.arrays ??= this.buildArrays();
    const { players, nodes, distances } = this.arrays;
    const indices = native.callGetters(nodes, INDEX);
    for (let at = 0; at < players.length; at++)
      if (indices[2 * at] - indices[2 * at + 1] !== distances[at]) this.delete(players[at]);
  }

  clear(): void {
    for (const player of [...this.guards.keys()]) this.delete(player);
  }

  private buildArrays(): NonNullable<StepGuards["arrays"]> {
    const arrays = { players: [] as StockPlayer[], nodes: [] as Node[], distances: [] as number[] };
    this.guards.forEach((guard, player) => {
      if (!guard) return;
      arrays.players.push(player);
      arrays.nodes.push(player.node, guard.neighbour);
      arrays.distances.push(guard.distance);
    });
    return arrays;
  }

  private delete(player: StockPlayer): void {
    const guard = this.guards.get(player)?.node;
    this.arrays = undefined;
    this.guards.delete(player);
    this.watch.delete(player);
    if (!guard || !native.isAlive(guard)) return;
    const host = guard.get_parent();
    if (host) editChildren(host, () => host.remove_child(guard));
    // For the rest of a step Godot skips the address of a removed node, which a new guard must not be given.
    guard.queue_free();
  }
}
