// The exact solutions, against tabled values, their boundary condition, and limits that are known on paper.
import { describe, expect, test } from "vitest";
import { besselJ, hankels, ofOrder } from "../../../analysis/wave/bessel.ts";
import { type Complex, energyOf, plus, polar, scaled, times } from "../../../analysis/wave/complex.ts";
import { halfPlanePressures } from "../../../analysis/wave/half-plane.ts";
import { metresBetween, type Point2, type Point3 } from "../../../analysis/wave/points.ts";
import { cylinderPressures, spherePressures } from "../../../analysis/wave/round-bodies.ts";
import { stripPressures } from "../../../analysis/wave/strip.ts";

const size = (pressure: Complex) => Math.sqrt(energyOf(pressure));
const gap = (a: Complex, b: Complex) => size(plus(a, scaled(b, -1)));
const inSpace = ([x, y]: Point2): Point3 => [x, y, 0];

test("Bessel functions have their tabled values", () => {
  expect(besselJ(10, 1)[0]).toBeCloseTo(0.7651976866, 9);
  expect(besselJ(10, 10)[10]).toBeCloseTo(0.2074861066, 9);
  expect(hankels(1, 1).y[0]).toBeCloseTo(0.0882569642, 9);
  expect(hankels(1, 1).y[1]).toBeCloseTo(-0.7812128213, 9);
  expect(gap(ofOrder(hankels(1, 100), 0), [0.0199858503, -0.0772443134])).toBeLessThan(1e-9);
});

describe.each([1, 15, 146])("at %d radians a metre", (k) => {
  const source: Point2 = [-4, -1];
  const lineWave = (to: Point2) => ofOrder(hankels(0, k * metresBetween(source, to)), 0);
  const pointWave = (to: Point2) => polar(1 / metresBetween(source, to), k * metresBetween(source, to));
  const onCircle = [0.3, 1.5, 2.8].map((radians): Point2 => [Math.cos(radians), Math.sin(radians)]);
  const roundSurface = onCircle.map((normal) => [normal.map((value) => 2 * value) as Point2, normal]);
  const flatSurface = [-1, 1].flatMap((side) =>
    [-0.3, -1.6].map((y): Point2[] => [
      [side * 1e-9, y],
      [side, 0],
    ]),
  );
  const bodies = {
    "half-plane": [flatSurface, pointWave, (to: Point2) => halfPlanePressures(k, inSpace(source), [inSpace(to)])],
    strip: [flatSurface, lineWave, (to: Point2) => stripPressures(k, 2, source, [to])],
    cylinder: [roundSurface, lineWave, (to: Point2) => cylinderPressures(k, 2, source, [to])],
    sphere: [roundSurface, pointWave, (to: Point2) => spherePressures(k, 2, inSpace(source), [inSpace(to)])],
  } as const;

  test.each(Object.entries(bodies))("no air moves through the %s", (_, [surface, freeWave, pressures]) => {
    const radians = 1e-3;
    for (const [[x, y], [normalX, normalY]] of surface) {
      const [on, off] = [0, radians / k].map((metres) => {
        const point: Point2 = [x + metres * normalX, y + metres * normalY];
        return times(pressures(point)[0], freeWave(point));
      });
      expect(gap(on, off) / radians / size(freeWave([x, y]))).toBeLessThan(0.01);
    }
  });

  test("in a flat screen's own plane, the field beside it is the free field", () => {
    expect(gap(halfPlanePressures(k, [-4, -1, 0], [[0, 3, 2]])[0], [1, 0])).toBeLessThan(1e-4);
    expect(gap(stripPressures(k, 2, source, [[0, 3]])[0], [1, 0])).toBeLessThan(1e-4);
  });
});

test("a half-plane halves the pressure at the border of its shadow", () => {
  expect(size(halfPlanePressures(100, [-20, 0, 0], [[20, 0, 5]])[0])).toBeCloseTo(0.5, 1);
});

test("near one edge, a wide strip is a half-plane", () => {
  for (const y of [-0.2, 0, 0.2]) {
    const [ofStrip] = stripPressures(100, 2, [-1, 2], [[1, 2 + y]]);
    expect(gap(ofStrip, halfPlanePressures(100, [-1, 0, 0], [[1, y, 0]])[0])).toBeLessThan(0.03);
  }
});
