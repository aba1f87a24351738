// A debug tool is on while it is visible in a running game, paused or not.
import { Engine, Node } from "../../bindings/generated/godot.ts";

/** Returns whether it is on. One that is off is told of no frames. */
export function followVisibility(node: Node & { is_visible_in_tree(): boolean }): boolean {
  const isOn = !Engine.is_editor_hint() && node.is_inside_tree() && node.is_visible_in_tree();
  if (isOn && node.get_process_mode() === Node.PROCESS_MODE_INHERIT) node.set_process_mode(Node.PROCESS_MODE_ALWAYS);
  node.set_process_internal(isOn);
  return isOn;
}
