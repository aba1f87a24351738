import { expect, test } from "vitest";
import { boulderPressures } from "../../../analysis/wave/boulder.ts";
import { type Complex, energyOf, plus, scaled } from "../../../analysis/wave/complex.ts";
import type { Point3 } from "../../../analysis/wave/points.ts";
import { spherePressures } from "../../../analysis/wave/round-bodies.ts";

const RADIUS = 1.2;
/** 250 Hz, the top of the low band. */
const WAVENUMBER = 4.58;
const RECEIVERS = [0, 1, 2, 3].map((x): Point3 => [x, 0.5, 4]);

function expectAlike(found: Complex[], exact: Complex[]): void {
  for (const [index, pressure] of found.entries())
    expect(Math.sqrt(energyOf(plus(pressure, scaled(exact[index], -1))))).toBeLessThan(0.01);
}

test("far over the ground, a boulder has the exact field of a sphere", () => {
  const source: Point3 = [0, 1, -6];
  const found = boulderPressures(WAVENUMBER, { radius: RADIUS, height: 1e6 }, source, RECEIVERS);
  expectAlike(found, spherePressures(WAVENUMBER, RADIUS, source, RECEIVERS));
});

test("half buried, with the source on the ground, it has twice that field", () => {
  const source: Point3 = [0, 0, -6];
  const found = boulderPressures(WAVENUMBER, { radius: RADIUS, height: 0 }, source, RECEIVERS);
  expectAlike(
    found,
    spherePressures(WAVENUMBER, RADIUS, source, RECEIVERS).map((pressure) => scaled(pressure, 2)),
  );
});
