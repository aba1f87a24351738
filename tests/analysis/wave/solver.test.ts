// The finite-difference solver against the exact solutions.
import { expect, test } from "vitest";
import { bandEnergies } from "../../../analysis/wave/bands.ts";
import { hankels, ofOrder } from "../../../analysis/wave/bessel.ts";
import { solveCached } from "../../../analysis/wave/cache.ts";
import { type Complex, over, plus, polar, times } from "../../../analysis/wave/complex.ts";
import type { Polygon } from "../../../analysis/wave/cut-cells.ts";
import { halfPlanePressures } from "../../../analysis/wave/half-plane.ts";
import { metresBetween, type Point2, type Point3 } from "../../../analysis/wave/points.ts";
import { cylinderPressures } from "../../../analysis/wave/round-bodies.ts";
import { stripPressures } from "../../../analysis/wave/strip.ts";
import type { BandValues } from "../../../ts/shared/materials.ts";

/** A third of what the study allows its subjects. */
const TOLERANCES_DB = [1, 1, 5 / 3];
const FAR = 60;
const THIN = 1e-5;

const rectangle = (left: number, bottom: number, right: number, top: number): Polygon => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];
const inSpace = ([x, y]: Point2): Point3 => [x, y, 0];

function solved(solids: Polygon[], source: Point2, positions: Point2[], excessMetres: number, refinement = 1) {
  const receivers = positions.map((position) => ({
    position,
    longestPathMetres: metresBetween(source, position) + excessMetres,
  }));
  return solveCached({ solids, source, receivers, refinement });
}

function expectAgreement(energies: BandValues[], truths: BandValues[]): void {
  truths.forEach((truth, receiver) => {
    for (const band of [0, 1, 2])
      expect(
        Math.abs(10 * Math.log10(energies[receiver][band] / truth[band])),
        `receiver ${receiver}, band ${band}`,
      ).toBeLessThan(TOLERANCES_DB[band]);
  });
}

test("with nothing in the way it gives the free field, in every direction", () => {
  const receivers: Point2[] = [
    [3, 0],
    [2, 2],
    [1, 3],
  ];
  expectAgreement(
    solved([], [0, 0], receivers, 0),
    receivers.map(() => [1, 1, 1]),
  );
});

test("sloping ground is a mirror, even at a grazing angle", () => {
  const onSlope = ([along, above]: Point2): Point2 => [0.98 * along - 0.199 * above, 0.199 * along + 0.98 * above];
  const [source, image] = [onSlope([0, 0.1]), onSlope([0, -0.1])];
  const receivers = [0.05, 0.3, 1.6].map((above) => onSlope([8, above]));
  const truths = bandEnergies((k) =>
    receivers.map((receiver) => {
      const [straight, mirrored] = [source, image].map((from) => metresBetween(from, receiver));
      return plus([1, 0], polar(straight / mirrored, k * (mirrored - straight)));
    }),
  );
  expectAgreement(solved([rectangle(-FAR, -FAR, FAR, 0).map(onSlope)], source, receivers, 0.1), truths);
});

test("it gives a point source's field round a half-plane", () => {
  const source: Point2 = [-2, -1];
  const receivers = [2.5, 1.5, 0.5, -1, -2.5].map((y): Point2 => [3, y]);
  const truths = bandEnergies((k) => halfPlanePressures(k, inSpace(source), receivers.map(inSpace)));
  expectAgreement(solved([rectangle(-THIN, -FAR, THIN, 0)], source, receivers, 1), truths);
});

test("a thin barrier on the ground is half of a strip, with the source's image", () => {
  const [source, image]: Point2[] = [
    [-4, 0.5],
    [-4, -0.5],
  ];
  const receivers = [0.3, 1, 1.6].map((y): Point2 => [5, y]);
  const truths = bandEnergies((k) => {
    const lineWave = (from: Point2, to: Point2): Complex => ofOrder(hankels(0, k * metresBetween(from, to)), 0);
    const [ofSource, ofImage] = [source, image].map((from) => stripPressures(k, 1, from, receivers));
    return receivers.map((to, index) =>
      plus(ofSource[index], times(ofImage[index], over(lineWave(image, to), lineWave(source, to)))),
    );
  });
  const solids = [rectangle(-FAR, -FAR, FAR, 0), rectangle(-THIN, 0, THIN, 1)];
  expectAgreement(solved(solids, source, receivers, 1), truths);
});

test.each([
  { name: "a pillar", radius: 0.4, source: [-3, 0], heights: [0, 0.3, 0.6, 1.2] },
  { name: "a hill", radius: 12, source: [-5, 11.6], heights: [11.2, 11.6, 12, 12.8] },
])("it gives a cylinder's field round $name", ({ radius, source, heights }) => {
  const from = source as Point2;
  const receivers = heights.map((y): Point2 => [-source[0], y]);
  const circle = Array.from({ length: 720 }, (_, side) => [...polar(radius, (side * Math.PI) / 360)] as Point2);
  const truths = bandEnergies((k) => cylinderPressures(k, radius, from, receivers));
  expectAgreement(solved([circle], from, receivers, 1), truths);
});

test("a slit that is narrower than a cell passes the same on a finer grid", () => {
  const wall = [rectangle(-0.1, -FAR, 0.1, -0.015), rectangle(-0.1, 0.015, 0.1, FAR)];
  const receivers: Point2[] = [
    [1, 0],
    [1, 0.7],
  ];
  expectAgreement(solved(wall, [-1, 0], receivers, 1.5), solved(wall, [-1, 0], receivers, 1.5, 2));
});

test("a receiver inside a solid is an error", () => {
  expect(() => solved([rectangle(1, -1, 3, 1)], [0, 0], [[2, 0]], 0)).toThrow("is inside a solid");
});
