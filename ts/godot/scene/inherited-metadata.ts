// The material and other metadata that nodes inherit from their ancestors. Each ancestor is read once, and then
// watched.

import { ChangeWatch, getterCalls, metadata, type WatchedGetters } from "../../bindings/change-watch.ts";
import { Camera3D, Node, Node3D, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { IdMap } from "../common/id-map.ts";
import { isInTree } from "../common/nodes.ts";
import type { EditSearch } from "./edit-search.ts";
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

export function isDisabled(mode: number, above: InheritedValues): boolean {
  return mode === Node.PROCESS_MODE_INHERIT ? above.isDisabled : mode === Node.PROCESS_MODE_DISABLED;
}

/**
 * An ancestor of this many children is checked for edits as often as the nodes near the listener, wherever it is. So
 * are those above it. Chosen by hand, as more than a prop has.
 */
const MANY_CHILDREN = 16;

interface Ancestor {
  node: Node;
  parent?: Ancestor;
  values: InheritedValues;
  /** The `generation` that its values are of. */
  generation: number;
  isAboveMany: boolean;
}

export class InheritedMetadata {
  private known = new IdMap<Ancestor>();
  private watch = new ChangeWatch<Ancestor>();
  private generation = 0;

  constructor(public materials: MaterialReader) {}

  /** What the node has from those above it. It is quicker with its parent's id. */
  above(node: Node, parentId?: InstanceId): InheritedValues {
    const known = parentId === undefined ? undefined : this.known.get(parentId);
    if (known?.generation === this.generation) return known.values;
    return this.parentOf(node)?.values ?? this.aboveRoot();
  }

  /** The getters that show a change in the node's own metadata. */
  tagsOf(node: Node): WatchedGetters {
    return [node, this.materials.map.isEmpty ? TAGS : TAGS_AND_NAMES];
  }

  nodeRemoved(id: InstanceId): void {
    const ancestor = this.known.take(id);
    if (ancestor) this.watch.delete(ancestor);
  }

  /** Returns the ancestors whose metadata has changed. */
  poll(search: EditSearch, roundSeconds: number): Node[] {
    const changed = search.poll(this.watch, roundSeconds).flatMap(({ node }) => (isInTree(node) ? node : []));
    if (changed.length > 0) this.invalidate();
    return changed;
  }

  invalidate(): void {
    this.generation++;
  }

  clear(): void {
    this.known = new IdMap();
    this.watch = new ChangeWatch();
  }

  private aboveRoot(): InheritedValues {
    return { material: this.materials.fallback, hasMaterial: false, isCarried: false, isDisabled: false };
  }

  private parentOf(child: Node): Ancestor | undefined {
    const node = child.get_parent();
    if (!node) return undefined;
    const id = node.get_instance_id();
    const known = this.known.get(id);
    if (known?.generation === this.generation) return known;
    const parent = this.parentOf(node);
    const inherited = parent?.values ?? this.aboveRoot();
    const own = this.materials.ofNode(node);
    const values = {
      material: own === undefined ? inherited.material : own,
      hasMaterial: own !== undefined || inherited.hasMaterial,
      meshes: node.has_meta(MESH_TAG) ? Boolean(node.get_meta(MESH_TAG)) : inherited.meshes,
      isCarried: inherited.isCarried || PhysicsBody3D.is(node) || Camera3D.is(node),
      isDisabled: isDisabled(node.get_process_mode(), inherited),
    };
    const { generation } = this;
    // One that is already watched keeps its last values, or a change that has not been polled yet would be lost.
    if (known) return Object.assign(known, { parent, values, generation });
    const ancestor = { node, parent, values, generation, isAboveMany: false };
    this.known.add(id, ancestor);
    const isSmall = Node3D.is(node) && node.get_child_count() < MANY_CHILDREN;
    this.watch.set(ancestor, [this.tagsOf(node)], isSmall ? { node, reach: 0, isPlaceWatched: false } : undefined);
    for (let above = isSmall ? undefined : parent; above && !above.isAboveMany; above = above.parent) {
      if (this.watch.hasChanged(above)) break;
      above.isAboveMany = true;
      this.watch.set(above, [this.tagsOf(above.node)]);
    }
    return ancestor;
  }
}
