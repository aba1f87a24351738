// What nodes inherit from their ancestors. Each ancestor is read once, and then watched.

import { ask, metadata, type Probe, Watch } from "../../bindings/change-watch.ts";
import { Camera3D, Node, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { type Choice, MATERIAL_TAG, type MaterialReader } from "./materials/material-reader.ts";

export const MESH_TAG = "earshot_mesh";

const TAGS = ask(metadata(MATERIAL_TAG), metadata(MESH_TAG), "get_process_mode");
const TAGS_AND_NAMES = ask(metadata(MATERIAL_TAG), metadata(MESH_TAG), "get_process_mode", "get_name", "get_groups");

export interface Legacy {
  material: Choice;
  /** Whether visual meshes take part, where the metadata says. */
  meshes?: boolean;
  /** A mesh under a body or a camera is the look of that, and no part of the level by itself. */
  isCarried: boolean;
  isDisabled: boolean;
}

export function isDisabled(node: Node, above: Legacy): boolean {
  const mode = node.get_process_mode();
  return mode === Node.PROCESS_MODE_INHERIT ? above.isDisabled : mode === Node.PROCESS_MODE_DISABLED;
}

export class Heritage {
  private readonly known = new Map<InstanceId, { node: Node; legacy?: Legacy }>();
  private readonly watch = new Watch<InstanceId>();

  constructor(public materials: MaterialReader) {}

  /** What the node has from those above it. */
  above(node: Node): Legacy {
    const parent = node.get_parent();
    if (!parent) return { material: this.materials.fallback, isCarried: false, isDisabled: false };
    const id = parent.get_instance_id();
    const entry = this.known.get(id) ?? { node: parent };
    if (entry.legacy) return entry.legacy;
    const inherited = this.above(parent);
    const own = this.materials.ofNode(parent);
    entry.legacy = {
      material: own === undefined ? inherited.material : own,
      meshes: parent.has_meta(MESH_TAG) ? Boolean(parent.get_meta(MESH_TAG)) : inherited.meshes,
      isCarried: inherited.isCarried || PhysicsBody3D.is(parent) || Camera3D.is(parent),
      isDisabled: isDisabled(parent, inherited),
    };
    // One that is watched already keeps its last answers, or a change that no sweep has seen yet would be lost.
    if (!this.known.has(id)) this.watch.set(id, [this.tagsOf(parent)]);
    this.known.set(id, entry);
    return entry.legacy;
  }

  /** Notices a change in what the node itself says. */
  tagsOf(node: Node): Probe {
    return [node, this.materials.map.isEmpty ? TAGS : TAGS_AND_NAMES];
  }

  nodeRemoved(id: InstanceId): void {
    if (this.known.delete(id)) this.watch.delete(id);
  }

  /** Returns the ancestors that now say something else. */
  sweep(share: number): Node[] {
    const changed = this.watch.sweep(share).flatMap((id) => this.known.get(id)?.node ?? []);
    if (changed.length > 0) this.doubt();
    return changed;
  }

  doubt(): void {
    for (const entry of this.known.values()) entry.legacy = undefined;
  }

  clear(): void {
    for (const id of [...this.known.keys()]) this.nodeRemoved(id);
  }
}
