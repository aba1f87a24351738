import { expect } from "vitest";

export function expectWithin(actual: number | null, expected: number, bound: number, label = ""): void {
  const message = `${label} ${actual} should be within ${bound} of ${expected}`;
  expect(Math.abs((actual ?? Number.NaN) - expected), message).toBeLessThanOrEqual(bound);
}

export function expectWithinPercent(actual: number | null, expected: number, percent: number, label = ""): void {
  expectWithin(actual, expected, (expected * percent) / 100, label);
}
