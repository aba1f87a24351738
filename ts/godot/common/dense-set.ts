// A set whose members stand in one array, so that it can be handed to native code as it is.

export class DenseSet<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<Item, number>();

  has(item: Item): boolean {
    return this.indices.has(item);
  }

  /** Returns its index. */
  add(item: Item): number {
    const index = this.indices.get(item) ?? this.items.push(item) - 1;
    this.indices.set(item, index);
    return index;
  }

  /** The last takes its place. Returns that index, or -1 where it was no member. */
  delete(item: Item): number {
    const index = this.indices.get(item) ?? -1;
    if (index < 0) return index;
    removeAt(this.items, index);
    this.indices.delete(item);
    if (index < this.items.length) this.indices.set(this.items[index], index);
    return index;
  }
}

/** The same move, for an array that runs beside the members. */
export function removeAt(array: unknown[], index: number): void {
  array[index] = array[array.length - 1];
  array.pop();
}
