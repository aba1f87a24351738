// A map by the id of an object. One Map of 100,000 would hold up a frame each time that it doubles, so it is many.
import type { InstanceId } from "../../bindings/values.ts";

/** The low bits of an id are its slot, and Godot hands out the low slots first. */
const SLOTS = 2 ** 24;
/** A Map of 2¹¹ grows in a tenth of a millisecond. */
const SHARD_BITS = 11;

function shardOf(id: InstanceId): number {
  return typeof id === "number" ? (id % SLOTS) >> SHARD_BITS : Number(id % BigInt(SLOTS)) >> SHARD_BITS;
}

export class IdMap<Value> {
  size = 0;
  private readonly shards = new Map<number, Map<InstanceId, Value>>();

  get(id: InstanceId): Value | undefined {
    return this.shards.get(shardOf(id))?.get(id);
  }

  /** For an id that it does not have. */
  add(id: InstanceId, value: Value): void {
    const key = shardOf(id);
    const shard = this.shards.get(key);
    if (shard) shard.set(id, value);
    else this.shards.set(key, new Map([[id, value]]));
    this.size++;
  }

  /** Returns what it had. */
  take(id: InstanceId): Value | undefined {
    const key = shardOf(id);
    const shard = this.shards.get(key);
    const value = shard?.get(id);
    if (!shard?.delete(id)) return undefined;
    if (shard.size === 0) this.shards.delete(key);
    this.size--;
    return value;
  }

  *values(): Generator<Value> {
    for (const shard of this.shards.values()) yield* shard.values();
  }
}
