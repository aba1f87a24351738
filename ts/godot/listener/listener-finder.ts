// Finds the node that the game is heard from.

import { type Node, type Node3D, Viewport } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { isInTree, labelOf } from "../common/nodes.ts";

export class ListenerFinder {
  readonly classNames = [Viewport.className];
  /** In the order that they entered the tree, so the root comes first. */
  private readonly viewports = new Map<InstanceId, Viewport>();

  nodeAdded(node: Node): void {
    if (Viewport.is(node)) this.viewports.set(node.get_instance_id(), node);
  }

  nodeRemoved(node: Node): void {
    if (Viewport.is(node)) this.viewports.delete(node.get_instance_id());
  }

  find(override: Node3D | null): Node3D | undefined {
    if (override && isInTree(override)) return override;
    const found: Node3D[] = [];
    for (const viewport of this.viewports.values()) {
      const node = viewport.is_audio_listener_3d()
        ? (viewport.get_audio_listener_3d() ?? viewport.get_camera_3d())
        : null;
      if (node) found.push(node);
    }
    if (found.length > 1) {
      warnOnce(
        `Several viewports listen, and Earshot hears from ${labelOf(found[0])} alone. Set Earshot.listener to choose.`,
      );
    }
    return found[0];
  }
}
