// Hidden nodes that do Earshot's work at a chosen place in the physics step.
import { attempt } from "./bridge/log.ts";
import { native } from "./bridge/native.ts";
import { extend, registerClass } from "./bridge/script-class.ts";
import { type GodotObject, Node } from "./generated/godot.ts";
import { ifAlive, isInTree } from "./nodes.ts";

const CLASS_NAME = "EarshotPhysicsStep";
const FIRST_ORDER = -(2 ** 31);

class StepNode extends extend(Node) {
  work = (): void => {};
}

let isRegistered = false;
let first: Node | undefined;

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
export function withoutSignals(host: GodotObject, edit: () => void): void {
  const wasBlocking = host.is_blocking_signals();
  host.set_block_signals(true);
  try {
    edit();
  } finally {
    host.set_block_signals(wasBlocking);
  }
}

/**
 * Has `work` done after `physics_frame` and picking, and before Godot lists the nodes that it will step.
 * Call it each frame, since a game may free the root's hidden children.
 */
export function stepFirst(root: Node, work: () => void): void {
  if (ifAlive(first)) return;
  const node = makeStepNode(work);
  node.set_process_thread_group(Node.PROCESS_THREAD_GROUP_MAIN_THREAD);
  node.set_process_thread_group_order(FIRST_ORDER);
  withoutSignals(root, () => root.add_child(node, false, Node.INTERNAL_MODE_FRONT));
  first = node;
}

export function stopStepping(): void {
  if (first && native.isAlive(first)) native.destroy(first);
  first = undefined;
}

/** The parent for Earshot's own nodes. Unlike the root, it can take a child at any time. */
export function hiddenParent(): Node | undefined {
  return first && isInTree(first) ? first : undefined;
}

/** The editor's Suspend stops even the nodes that always process. */
export function isSuspended(): boolean {
  return hiddenParent()?.can_process() === false;
}
