import { expect, test } from "vitest";
import { seededRandom } from "../../ts/events/random.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS, KINDS, type Kind, WORLD_KINDS } from "../../ts/shared/sound-kinds.ts";
import { poolOf } from "./fixture.ts";

test("there are nine kinds in five ranks, and their ceilings add up to more than the pool", () => {
  const ranks = [5, 4, 3, 2, 1].map((rank) => WORLD_KINDS.filter((kind) => DEFAULT_KINDS[kind].rank === rank));
  expect(ranks).toEqual([
    ["voice"],
    ["explosion"],
    ["gunshot", "machine"],
    ["hit", "loop", "other"],
    ["footstep", "gore"],
  ]);
  expect(WORLD_KINDS.reduce((sum, kind) => sum + DEFAULT_KINDS[kind].ceiling, 0)).toBeGreaterThan(DEFAULT_LIMITS.pool);
});

test("at its ceiling, the least audible of a kind loses, be that the newcomer", () => {
  const { play, levels } = poolOf();
  for (const audibility of [5, 9, 1, 7, 3, 8, 2, 6, 4]) play("gore", audibility);
  expect(levels("gore")).toEqual([4, 5, 6, 7, 8, 9]);
});

test("in a full pool a faint cry takes a loud step's voice, and no step takes it back", () => {
  const { play, levels } = poolOf(3);
  play("footstep", 100);
  play("footstep", 200);
  play("hit", 1);
  play("voice", 0.001);
  expect(levels("footstep")).toEqual([200]);
  play("explosion", 0.001);
  play("footstep", 1e6);
  play("other", 2);
  expect(KINDS.flatMap(levels)).toEqual([0.001, 0.001, 2]);
});

test("menu sounds have a pool of their own", () => {
  const { play, levels } = poolOf(1);
  play("voice", 1);
  for (const audibility of [1, 2, 3, 4, 5]) play("menu", audibility);
  expect([levels("voice"), levels("menu")]).toEqual([[1], [2, 3, 4, 5]]);
});

test("of many loops the most audible sound, with hysteresis, and the others come back", () => {
  const { allocator, heard, play } = poolOf();
  const loops = Array.from({ length: 40 }, (_, index) => play("loop", 3 ** index, true));
  expect([...heard]).toEqual(loops.slice(32));
  loops[0].audibility = 1.5 * loops[32].audibility;
  allocator.review();
  expect(heard.has(loops[0])).toBe(false);
  loops[0].audibility *= 1.5;
  allocator.review();
  expect([heard.has(loops[0]), heard.has(loops[32])]).toEqual([true, false]);
  allocator.release(loops[39]);
  allocator.review();
  expect([heard.has(loops[32]), allocator.restingCount]).toEqual([true, 31]);
});

test.for([1, 2, 3])("no ceiling is ever passed, even as limits are retuned (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
  const { allocator, heard, play } = poolOf(20);
  for (let turn = 0; turn < 3000; turn++) {
    play(pick(KINDS), random(), random() < 0.1);
    const ending = random() < 0.3 && pick([...heard]);
    if (ending && heard.delete(ending)) allocator.release(ending);
    if (turn % 100 === 0) {
      const kinds = { ...allocator.limits.kinds, [pick(KINDS)]: { ceiling: pick([0, 2, 9]), rank: pick([1, 3, 5]) } };
      allocator.limits = { pool: pick([5, 20, 40]), kinds };
      allocator.review();
    }
    const countOf = (kind: Kind) => [...heard].filter((claim) => claim.kind === kind).length;
    expect(KINDS.filter((kind) => countOf(kind) > allocator.limits.kinds[kind].ceiling)).toEqual([]);
    expect(heard.size - countOf("menu")).toBeLessThanOrEqual(allocator.limits.pool);
  }
});
