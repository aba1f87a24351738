// The material and other metadata that nodes inherit from their ancestors. Each ancestor is read once, and then
// watched.

import { ChangeWatch, getterCalls, metadata, type WatchedGetters } from "../../bindings/change-watch.ts";
import { Camera3D, Node, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { MATERIAL_TAG, type MaterialChoice, type MaterialReader } from "./materials/material-reader.ts";

export const MESH_TAG = "earshot_mesh";

const TAGS = getterCalls(metadata(MATERIAL_TAG), metadata(MESH_TAG), "get_process_mode");
const TAGS_AND_NAMES = getterCalls(
  metadata(MATERIAL_TAG),
  metadata(MESH_TAG),
  "get_process_mode",
  "get_name",
  "get_groups",
);

export interface InheritedValues {
  material: MaterialChoice;
  /** False where `material` is only the default. */
  hasMaterial: boolean;
  /** Whether visual meshes take part, where the metadata says. */
  meshes?: boolean;
  /** A mesh under a body or a camera only shows that node, and is not level geometry by itself. */
  isCarried: boolean;
  isDisabled: boolean;
}

export function isDisabled(node: Node, above: InheritedValues): boolean {
  const mode = node.get_process_mode();
  return mode === Node.PROCESS_MODE_INHERIT ? above.isDisabled : mode === Node.PROCESS_MODE_DISABLED;
}

export class InheritedMetadata {
  private readonly known = new Map<InstanceId, { node: Node; values?: InheritedValues }>();
  private readonly watch = new ChangeWatch<InstanceId>();

  constructor(public materials: MaterialReader) {}

  /** What the node has from those above it. */
  above(node: Node): InheritedValues {
    const parent = node.get_parent();
    if (!parent) return { material: this.materials.fallback, hasMaterial: false, isCarried: false, isDisabled: false };
    const id = parent.get_instance_id();
    const entry = this.known.get(id) ?? { node: parent };
    if (entry.values) return entry.values;
    const inherited = this.above(parent);
    const own = this.materials.ofNode(parent);
    entry.values = {
      material: own === undefined ? inherited.material : own,
      hasMaterial: own !== undefined || inherited.hasMaterial,
      meshes: parent.has_meta(MESH_TAG) ? Boolean(parent.get_meta(MESH_TAG)) : inherited.meshes,
      isCarried: inherited.isCarried || PhysicsBody3D.is(parent) || Camera3D.is(parent),
      isDisabled: isDisabled(parent, inherited),
    };
    // An ancestor that is already watched keeps its last values, or a change that has not been polled yet would be
    // lost.
    if (!this.known.has(id)) this.watch.set(id, [this.tagsOf(parent)]);
    this.known.set(id, entry);
    return entry.values;
  }

  /** The getters that show a change in the node's own metadata. */
  tagsOf(node: Node): WatchedGetters {
    return [node, this.materials.map.isEmpty ? TAGS : TAGS_AND_NAMES];
  }

  nodeRemoved(id: InstanceId): void {
    if (this.known.delete(id)) this.watch.delete(id);
  }

  /** Returns the ancestors whose metadata has changed. */
  poll(share: number, limitMs: number): Node[] {
    const changed = this.watch.poll(share, limitMs).flatMap((id) => this.known.get(id)?.node ?? []);
    if (changed.length > 0) this.invalidate();
    return changed;
  }

  invalidate(): void {
    for (const entry of this.known.values()) entry.values = undefined;
  }

  clear(): void {
    for (const id of [...this.known.keys()]) this.nodeRemoved(id);
  }
}
