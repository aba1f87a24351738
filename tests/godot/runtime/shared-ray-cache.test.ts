import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import type { RayCache } from "../../../ts/acoustics/ray-cache.ts";
import { SharedRayCache } from "../../../ts/godot/runtime/shared-ray-cache.ts";

/** Plays ticks in which either thread may trace, and some fail. Returns how many messages held a cache. */
function copiesInTicks(count: number, chance: { tracing: number; failing: number }): number {
  const random = seededRandom(1);
  const [main, simulation] = [new SharedRayCache(), new SharedRayCache()];
  let [serial, copies] = [0, 0];
  const traced = () => ({ nextSerial: ++serial }) as RayCache;
  const pass = (rayCache: RayCache, from: SharedRayCache, to: SharedRayCache) => {
    const message = structuredClone(from.send({ rayCache: random() < chance.tracing ? traced() : rayCache }));
    const sentSerial = message.rayCache?.nextSerial ?? rayCache.nextSerial;
    copies += Number(message.rayCache !== undefined);
    const received = to.receive<{ rayCache: RayCache }>(message).rayCache;
    expect(received.nextSerial).toBe(sentSerial);
    return received;
  };
  for (let tick = 0, held = traced(); tick < count; tick++) {
    const given = pass(held, main, simulation);
    if (random() >= chance.failing) held = pass(given, simulation, main);
    else if (random() < 0.5) simulation.send({ rayCache: traced() });
  }
  return copies;
}

test("a ray cache that stays the same is copied once", () => {
  expect(copiesInTicks(50, { tracing: 0, failing: 0 })).toBe(1);
});

test("each thread gets the other's cache, whichever traces and whenever a tick fails", () => {
  expect(copiesInTicks(1000, { tracing: 0.3, failing: 0.2 })).toBeLessThan(1000);
});
