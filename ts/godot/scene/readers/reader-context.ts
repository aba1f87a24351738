// What a reader is given to turn one node or server body into colliders.

import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import { compose, type Transform } from "../../../acoustics/math/vector.ts";
import type { WatchedGetters } from "../../../bindings/change-watch.ts";
import { HeightMapShape3D, type Node, type Resource } from "../../../bindings/generated/godot.ts";
import type { BodyReader } from "../../../bindings/scene-functions.ts";
import type { Settings } from "../../../shared/settings-table.ts";
import type { Collider, ColliderEntry, WallCheck } from "../collider-entry.ts";
import type { InheritedMetadata } from "../inherited-metadata.ts";
import type { MaterialChoice } from "../materials/material-reader.ts";
import type { ShapeCache } from "../shape-cache.ts";
import type { Task } from "../task-queue.ts";

export interface ReaderContext {
  entry: ColliderEntry;
  settings: Settings;
  shapeCache: ShapeCache<ColliderEntry>;
  inheritedMetadata: InheritedMetadata;
  /** What it tells of a body is watched without being asked for. */
  bodyReader: BodyReader;
  /** The entry is read again when the answer to one of these changes. */
  watch(...watched: WatchedGetters[]): void;
  fittedShapeOf(resource: Resource): Task<FittedShape | undefined>;
  /** Without colliders, the section stays as it was. One that is not named is dropped. */
  section(key: number, colliders?: Collider[]): void;
}

export function colliderOf(
  fitted: FittedShape,
  placed: Transform,
  rest: Omit<Collider, "shape" | "transform">,
): Collider {
  return { shape: fitted.shape, transform: compose(placed, fitted.fit), ...rest };
}

export function firstDefined(...choices: (MaterialChoice | undefined)[]): MaterialChoice | undefined {
  return choices.find((choice) => choice !== undefined);
}

/** From the node, else from above it. */
export function materialOf(node: Node, { inheritedMetadata }: ReaderContext): MaterialChoice {
  const own = inheritedMetadata.materials.ofNode(node);
  return own === undefined ? inheritedMetadata.above(node).material : own;
}

/** Whether the game has given it a material, and it does not just take the default. */
export function hasMaterial(node: Node, { inheritedMetadata }: ReaderContext): boolean {
  return inheritedMetadata.materials.ofNode(node) !== undefined || inheritedMetadata.above(node).hasMaterial;
}

export function wallCheckOf(shape: Resource | undefined, isGivenMaterial: boolean): WallCheck {
  return isGivenMaterial || (shape && HeightMapShape3D.is(shape)) ? "alwaysStays" : "mayBeInvisible";
}

export function isOnLayers(layers: number, { layer_mask: mask }: Settings): boolean {
  return (layers & mask) !== 0;
}
