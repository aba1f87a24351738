// A map by the id of an object. One Map of 100,000 would hold up a frame each time that it doubles, and each look-up in
// it misses the processor's caches several times. So this is a table, by the slot that Godot has given the object.
import type { InstanceId } from "../../bindings/values.ts";

/** The low bits of an id are its slot, and Godot hands out the low slots first. */
const SLOTS = 2 ** 24;
/** Chosen by hand: larger pages waste more where a level's objects lie among many others. */
const PAGE_BITS = 7;
const PAGE_SLOTS = 1 << PAGE_BITS;

function slotOf(id: InstanceId): number {
  return typeof id === "number" ? (id % SLOTS) | 0 : Number(id % BigInt(SLOTS));
}

/** An id and its value for each slot, and then how many slots are in use. */
type Page = unknown[];
const USED = 2 * PAGE_SLOTS;
const EMPTY_PAGE: Page = [...Array.from({ length: USED }), 0];

export class IdMap<Value> {
  size = 0;
  private readonly pages: (Page | undefined)[] = [];
  /** Those whose slot still had an object that has been freed. */
  private readonly displaced = new Map<InstanceId, Value>();

  get(id: InstanceId): Value | undefined {
    const slot = slotOf(id);
    const page = this.pages[slot >> PAGE_BITS];
    const at = 2 * (slot % PAGE_SLOTS);
    return page?.[at] === id ? (page[at + 1] as Value) : this.displaced.get(id);
  }

  /** For an id that it does not have. */
  add(id: InstanceId, value: Value): void {
    const slot = slotOf(id);
    const page = this.pages[slot >> PAGE_BITS] ?? this.addPage(slot >> PAGE_BITS);
    const at = 2 * (slot % PAGE_SLOTS);
    this.size++;
    if (page[at] !== undefined) {
      this.displaced.set(id, value);
      return;
    }
    page[at] = id;
    page[at + 1] = value;
    (page[USED] as number)++;
  }

  /** Returns what it had. */
  take(id: InstanceId): Value | undefined {
    const value = this.get(id);
    if (value === undefined) return undefined;
    this.size--;
    if (this.displaced.delete(id)) return value;
    const slot = slotOf(id);
    const page = this.pages[slot >> PAGE_BITS] as Page;
    const at = 2 * (slot % PAGE_SLOTS);
    page[at] = undefined;
    page[at + 1] = undefined;
    if (--(page[USED] as number) === 0) this.pages[slot >> PAGE_BITS] = undefined;
    return value;
  }

  *values(): Generator<Value> {
    for (const page of this.pages)
      for (let at = 0; page && at < USED; at += 2) if (page[at] !== undefined) yield page[at + 1] as Value;
    yield* this.displaced.values();
  }

  private addPage(index: number): Page {
    // QuickJS turns an array with holes into a map.
    while (this.pages.length <= index) this.pages.push(undefined);
    const page = EMPTY_PAGE.slice();
    this.pages[index] = page;
    return page;
  }
}
