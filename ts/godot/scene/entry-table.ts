// All collider entries, by id and by a small index, which stands for an entry in the watches for edits.
import type { WatchKeys } from "../../bindings/change-watch.ts";
import { IdMap } from "../common/id-map.ts";
import type { ColliderEntry } from "./collider-entry.ts";

export class EntryTable implements WatchKeys<ColliderEntry> {
  private readonly ofNodes = new IdMap<ColliderEntry>();
  private readonly ofServerBodies = new Map<string, ColliderEntry>();
  private byIndex: (ColliderEntry | undefined)[] = [];
  private unused: number[] = [];
  private nextNumber = 1;

  get size(): number {
    return this.ofNodes.size + this.ofServerBodies.size;
  }

  get(id: ColliderEntry["id"]): ColliderEntry | undefined {
    return typeof id === "string" ? this.ofServerBodies.get(id) : this.ofNodes.get(id);
  }

  /** For an id that it does not have. */
  add({ id, node, serverBody, role, reach }: Pick<ColliderEntry, "id" | "node" | "serverBody" | "role" | "reach">) {
    const index = this.unused.pop() ?? this.byIndex.length;
    // QuickJS makes an object quickest from a literal, and smallest if it never grows.
    const entry: ColliderEntry = {
      id,
      node,
      serverBody,
      role,
      reach,
      index,
      number: this.nextNumber++,
      anchorIndex: -1,
      transform: undefined,
      sections: new Map(),
      sectionsInWorld: 0,
      firstSerial: undefined,
    };
    this.byIndex[index] = entry;
    if (typeof id === "string") this.ofServerBodies.set(id, entry);
    else this.ofNodes.add(id, entry);
    return entry;
  }

  delete({ id, index }: ColliderEntry): void {
    if (typeof id === "string") this.ofServerBodies.delete(id);
    else this.ofNodes.take(id);
    this.byIndex[index] = undefined;
    this.unused.push(index);
    if (this.size === 0) [this.byIndex, this.unused] = [[], []];
  }

  /** Entries may come and go meanwhile. */
  *values(): Generator<ColliderEntry> {
    for (let index = 0; index < this.byIndex.length; index++) {
      const entry = this.byIndex[index];
      if (entry) yield entry;
    }
  }

  keyOf(entry: ColliderEntry): number | undefined {
    return this.byIndex[entry.index] === entry ? entry.index : undefined;
  }

  subjectOf(key: number): ColliderEntry {
    return this.byIndex[key] as ColliderEntry;
  }
}
