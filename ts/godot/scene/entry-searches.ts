// Goes through all collider entries, over several frames, after a change that may concern any of them.
import type { Node } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { isInTree } from "../common/nodes.ts";
import { type ColliderEntry, materialsOf } from "./collider-entry.ts";
import type { EntryTable } from "./entry-table.ts";
import { type Task, TaskQueue } from "./task-queue.ts";

/** Entries that are visited between looks at the clock. Chosen by hand: more overshoot the frame's budget further. */
const ENTRIES_PER_STEP = 64;

export class EntrySearches {
  private readonly tasks = new TaskQueue<() => Task>((begin) => begin());

  constructor(
    private readonly entries: EntryTable,
    private readonly reread: (entry: ColliderEntry) => void,
  ) {}

  get size(): number {
    return this.tasks.size;
  }

  visitAll(visit: (entry: ColliderEntry) => void, entriesPerStep = ENTRIES_PER_STEP): void {
    this.tasks.add(() => this.visit(visit, entriesPerStep));
  }

  rereadAll(): void {
    this.visitAll(this.reread);
  }

  rereadBelow(ancestors: Node[]): void {
    this.visitAll((entry) => {
      const { node } = entry;
      if (node && isInTree(node) && ancestors.some((it) => isInTree(it) && it.is_ancestor_of(node))) this.reread(entry);
    });
  }

  rereadMadeOf(materials: Set<InstanceId | undefined>): void {
    this.visitAll((entry) => {
      const own = [...entry.sections.values()].flatMap(({ colliders }) => colliders.flatMap(materialsOf));
      if (own.some((material) => materials.has(material?.resourceId))) this.reread(entry);
    });
  }

  run(hasTime: () => boolean): void {
    this.tasks.run(hasTime);
  }

  private *visit(visit: (entry: ColliderEntry) => void, entriesPerStep: number): Task {
    let count = 0;
    for (const entry of this.entries.values()) {
      visit(entry);
      if (++count % entriesPerStep === 0) yield;
    }
  }
}
