import { expect, test } from "vitest";
import { nonFiniteFramesOf, unrounded } from "../../../analysis/capture/master-bus.ts";

test("the Master bus mends the movie's rounding, but not where it differs, is not finite or has ended", () => {
  const movie = { rateHz: 48000, channels: [0, 1].map(() => Float32Array.of(0, 0.5, 0, 0.25)) };
  const bus = Float32Array.of(2 ** -24, -(2 ** -25), 1, 1, Number.NaN, Number.POSITIVE_INFINITY);
  expect(unrounded(movie, bus).channels.map((samples) => [...samples])).toEqual([
    [2 ** -24, 0.5, 0, 0.25],
    [-(2 ** -25), 0.5, 0, 0.25],
  ]);
  expect(nonFiniteFramesOf(bus)).toBe(1);
});
