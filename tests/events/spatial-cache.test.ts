import { expect, test, vi } from "vitest";
import { vector, ZERO } from "../../ts/acoustics/math/vector.ts";
import { SpatialCache } from "../../ts/events/spatial-cache.ts";

test("a spatial cache remembers a place until time has passed or the listener has moved, and keeps it when it cannot measure", () => {
  const measure = vi.fn((): number | undefined => 0.5);
  const cache = new SpatialCache(measure);
  expect(cache.lastKnownAt(ZERO)).toBeUndefined();
  expect([cache.at(vector(0.2, 0, 0)), cache.at(vector(0.3, 0, 0)), cache.lastKnownAt(ZERO)]).toEqual([0.5, 0.5, 0.5]);
  expect(measure).toHaveBeenCalledTimes(1);
  cache.at(vector(0.7, 0, 0));
  expect(measure).toHaveBeenCalledTimes(2);
  cache.advance(0, vector(2, 0, 0));
  measure.mockReturnValue(0.25);
  expect(cache.at(ZERO)).toBe(0.25);
  cache.advance(1, vector(2, 0, 0));
  measure.mockReturnValue(undefined);
  expect(cache.at(ZERO)).toBe(0.25);
  expect(measure).toHaveBeenCalledTimes(4);
});
