// Godot resumes a stock player at the very call, and its mixer does not wait for a physics step. These are the
// earliest moments at which Earshot can know.

import { Node, RenderingServer } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { extend, registerClass } from "../../bindings/script-class.ts";
import { hiddenParent, withoutSignals } from "../runtime/step-node.ts";

const CLASS_NAME = "EarshotUnpauseHook";

class UnpauseHook extends extend(Node) {
  work = (): void => {};
}

let isRegistered = false;

export interface ResumeWork {
  /** The tree is being unpaused, and has not told the game's nodes yet. */
  unpausing(): void;
  /** The game's code for this frame has run, and the wait for the screen has not begun. */
  beforeDrawing(): void;
}

export class ResumeHooks {
  private node?: UnpauseHook;
  private isConnected = false;
  private readonly beforeDrawing = () => attempt(() => this.work.beforeDrawing());

  constructor(private readonly work: ResumeWork) {}

  /** In a physics step. A game may free the root's hidden children, so call it whenever they are needed. */
  install(): void {
    if (!this.isConnected) RenderingServer.connect("frame_pre_draw", this.beforeDrawing);
    this.isConnected = true;
    const root = this.node && native.isAlive(this.node) ? undefined : hiddenParent()?.get_parent();
    if (!root) return;
    if (!isRegistered) {
      registerClass(UnpauseHook, {
        name: CLASS_NAME,
        doc: "",
        isInternal: true,
        notifications: { [Node.NOTIFICATION_UNPAUSED]: (node) => attempt(node.work) },
      });
      isRegistered = true;
    }
    const node = native.instantiate(CLASS_NAME) as UnpauseHook;
    node.work = () => this.work.unpausing();
    node.set_process_mode(Node.PROCESS_MODE_PAUSABLE);
    withoutSignals(root, () => root.add_child(node, false, Node.INTERNAL_MODE_FRONT));
    this.node = node;
  }

  close(): void {
    if (this.isConnected) RenderingServer.disconnect("frame_pre_draw", this.beforeDrawing);
    this.isConnected = false;
    if (this.node && native.isAlive(this.node)) native.destroy(this.node);
  }
}
