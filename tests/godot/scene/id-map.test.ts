import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import type { InstanceId } from "../../../ts/bindings/values.ts";
import { IdMap } from "../../../ts/godot/common/id-map.ts";

test("an IdMap holds what a Map does, also while several ids share a slot", () => {
  const random = seededRandom(1);
  const below = (count: number) => Math.floor(count * random());
  const [map, expected] = [new IdMap<number>(), new Map<InstanceId, number>()];
  for (let turn = 0; turn < 5000; turn++) {
    const [slot, generation] = [50 * below(40), 1 + below(3)];
    const id = generation < 3 ? generation * 2 ** 24 + slot : 2n ** 60n + BigInt(slot);
    expect(map.get(id)).toBe(expected.get(id));
    if (random() < 0.6) {
      expect(map.take(id)).toBe(expected.get(id));
      expected.delete(id);
    } else if (!expected.has(id)) {
      map.add(id, turn);
      expected.set(id, turn);
    }
    expect(map.size).toBe(expected.size);
  }
  expect([...map.values()].sort()).toEqual([...expected.values()].sort());
});
