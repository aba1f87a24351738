// Hidden nodes that do Earshot's work at a chosen place in the physics step.

import { type GodotObject, Node } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { extend, registerClass } from "../../bindings/script-class.ts";
import { isInTree } from "../common/nodes.ts";

const CLASS_NAME = "EarshotPhysicsStep";
const [FIRST, LAST] = [-(2 ** 31), 2 ** 31 - 1];

class StepNode extends extend(Node) {
  work = (): void => {};
}

let isRegistered = false;
/** The first of them has a thread group of its own, which Godot steps before any other. */
let stepNodes: Node[] = [];

/** It calls `work` in its turn of each physics step, also while the tree is paused. */
export function makeStepNode(work: () => void): Node {
  if (!isRegistered) {
    registerClass(StepNode, {
      name: CLASS_NAME,
      doc: "",
      isInternal: true,
      notifications: { [Node.NOTIFICATION_INTERNAL_PHYSICS_PROCESS]: (node) => attempt(node.work) },
    });
    isRegistered = true;
  }
  const node = native.instantiate(CLASS_NAME) as StepNode;
  node.work = work;
  node.set_process_mode(Node.PROCESS_MODE_ALWAYS);
  node.set_physics_process_internal(true);
  return node;
}

/** A game that listens to `host` expects to hear of its own changes, and not of Earshot's. */
export function withoutSignals<Result>(host: GodotObject, edit: () => Result): Result {
  const wasBlocking = host.is_blocking_signals();
  host.set_block_signals(true);
  try {
    return edit();
  } finally {
    host.set_block_signals(wasBlocking);
  }
}

/** A game that listens to the tree or to `host` expects its own nodes. */
export function editChildren(host: Node, edit: () => void): void {
  const tree = host.is_inside_tree() ? host.get_tree() : null;
  withoutSignals(host, () => (tree ? withoutSignals(tree, edit) : edit()));
}

export interface StepWork {
  /** After `physics_frame` and picking, and before Godot lists the nodes that it will step. */
  first(): void;
  /** Before the game's first node. */
  beforeNodes(): void;
  /** After its last, when all has moved. Other thread groups may follow. */
  afterNodes(): void;
}

/** Call it each frame, since a game may free the root's hidden children. */
export function keepStepping(root: Node, work: StepWork): void {
  if (stepNodes.length > 0 && stepNodes.every((node) => native.isAlive(node))) return;
  stopStepping();
  const [first, before, after] = [work.first, work.beforeNodes, work.afterNodes].map(makeStepNode);
  first.set_process_thread_group(Node.PROCESS_THREAD_GROUP_MAIN_THREAD);
  first.set_process_thread_group_order(FIRST);
  before.set_physics_process_priority(FIRST);
  after.set_physics_process_priority(LAST);
  stepNodes = [first, before, after];
  for (const node of stepNodes) withoutSignals(root, () => root.add_child(node, false, Node.INTERNAL_MODE_FRONT));
}

export function stopStepping(): void {
  for (const node of stepNodes.splice(0)) if (native.isAlive(node)) native.destroy(node);
}

/** The parent for Earshot's own nodes. Unlike the root, it can take a child at any time. */
export function hiddenParent(): Node | undefined {
  const [first] = stepNodes;
  return first && isInTree(first) ? first : undefined;
}

/** The editor's Suspend stops even the nodes that always process. */
export function isSuspended(): boolean {
  return hiddenParent()?.can_process() === false;
}
