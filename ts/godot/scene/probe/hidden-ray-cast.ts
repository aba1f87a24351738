// The hidden node that casts the probe's rays, in less than half the time of `intersect_ray`.

import { Node, RayCast3D, type Viewport } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { isInTree } from "../../common/nodes.ts";

export class HiddenRayCast {
  private node?: RayCast3D;

  /** Undefined until it has been put there. A node casts in the world of its viewport. */
  within(viewport: Viewport): RayCast3D | undefined {
    const { node } = this;
    return node && isInTree(node) && node.get_parent()?.get_instance_id() === viewport.get_instance_id()
      ? node
      : undefined;
  }

  /** Call it where nodes may be added. The viewport owns it, and frees it. */
  moveTo(viewport: Viewport): void {
    if (this.within(viewport)) return;
    if (this.node && native.isAlive(this.node)) this.node.queue_free();
    const node = RayCast3D.make();
    node.set_name("EarshotProbe");
    node.set_enabled(false);
    node.set_physics_interpolation_mode(Node.PHYSICS_INTERPOLATION_MODE_OFF);
    this.node = node;
    viewport.add_child(node, false, Node.INTERNAL_MODE_BACK);
  }
}
