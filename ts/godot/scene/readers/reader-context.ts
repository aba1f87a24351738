// What a reader is given to turn one member into colliders.
import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import { compose, type Transform } from "../../../acoustics/math/vector.ts";
import type { Probe } from "../../../bindings/change-watch.ts";
import type { Node, Resource } from "../../../bindings/generated/godot.ts";
import type { Settings } from "../../../shared/settings-table.ts";
import type { Collider, Member } from "../collider-entry.ts";
import type { Heritage } from "../inherited-metadata.ts";
import type { Choice } from "../materials/material-reader.ts";
import type { Forms } from "../shape-cache.ts";
import type { Task } from "../task-queue.ts";

export interface Reading {
  member: Member;
  settings: Settings;
  forms: Forms<Member>;
  heritage: Heritage;
  /** The member is read again when the answer to one of these changes. */
  watch(...probes: Probe[]): void;
  formOf(resource: Resource): Task<FittedShape | undefined>;
  /** Without colliders, the section stays as it was. One that is not named is dropped. */
  section(key: number, colliders?: Collider[]): void;
}

export function colliderOf(
  form: FittedShape,
  placed: Transform,
  rest: Omit<Collider, "shape" | "transform">,
): Collider {
  return { shape: form.shape, transform: compose(placed, form.fit), ...rest };
}

export function firstSaid(...choices: (Choice | undefined)[]): Choice | undefined {
  return choices.find((choice) => choice !== undefined);
}

/** From the node, else from above it. */
export function materialOf(node: Node, { heritage }: Reading): Choice {
  const own = heritage.materials.ofNode(node);
  return own === undefined ? heritage.above(node).material : own;
}

export function isOnLayers(layers: number, { layer_mask: mask }: Settings): boolean {
  return (layers & mask) !== 0;
}
