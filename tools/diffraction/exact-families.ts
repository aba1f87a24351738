// The scenes whose fields are known exactly. The shape is at the origin, and sound passes it along x.
import type { Random } from "../../analysis/signal/random.ts";
import { bandEnergies } from "../../analysis/wave/bands.ts";
import { halfPlanePressures } from "../../analysis/wave/half-plane.ts";
import type { Point2, Point3 } from "../../analysis/wave/points.ts";
import { cylinderPressures, spherePressures } from "../../analysis/wave/round-bodies.ts";
import { stripPressures } from "../../analysis/wave/strip.ts";
import {
  between,
  FAR_METRES,
  type Family,
  type Field,
  GROUP_REACH_METRES,
  groupOf,
  logBetween,
  metres,
  strata,
} from "./scene.ts";
import { type Shape, triangulate } from "./shapes.ts";

const CASES_PER_SCENE = 4;
/** Listeners stand up to this many half-widths of the shadow from its middle, so a third of them are lit. */
const SHADOW_WIDTHS = 1.5;
/** A group reaches this share of the shadow's half-width to each side, which averages out a bright spot. */
const GROUP_SHARE = 0.4;

const distance = (random: Random) => logBetween(random, 1, 30);
const fromAbove = ([x, , z]: Point3): Point2 => [x, z];

/** A sheet at x = 0 that reaches far down. */
const screen = (top: number, halfWidth: number): Shape => ({
  kind: "mesh",
  triangles: triangulate([
    [
      [0, -FAR_METRES, -halfWidth],
      [0, top, -halfWidth],
      [0, top, halfWidth],
      [0, -FAR_METRES, halfWidth],
    ],
  ]),
});

export const halfPlane = (source: Point3): Field => ({
  shapes: [screen(0, FAR_METRES)],
  source,
  trueEnergies: (listeners) => bandEnergies((wavenumber) => halfPlanePressures(wavenumber, source, listeners)),
});

/** Source and listeners must be at one height. */
export const strip = (halfWidth: number, source: Point3): Field => ({
  shapes: [screen(FAR_METRES, halfWidth)],
  source,
  trueEnergies: (listeners) =>
    bandEnergies((wavenumber) => stripPressures(wavenumber, halfWidth, fromAbove(source), listeners.map(fromAbove))),
});

/** Source and listeners must be at one height. */
export const cylinder = (radius: number, source: Point3): Field => ({
  shapes: [{ kind: "cylinder", radius, height: 2 * FAR_METRES }],
  source,
  trueEnergies: (listeners) =>
    bandEnergies((wavenumber) => cylinderPressures(wavenumber, radius, fromAbove(source), listeners.map(fromAbove))),
});

export const sphere = (radius: number, source: Point3): Field => ({
  shapes: [{ kind: "sphere", radius }],
  source,
  trueEnergies: (listeners) => bandEnergies((wavenumber) => spherePressures(wavenumber, radius, source, listeners)),
});

const radiansOf = (degrees: number) => (degrees * Math.PI) / 180;

const halfPlaneFamily: Family = (random) => {
  const [sourceMetres, rise] = [distance(random), radiansOf(between(random, -10, 35))];
  const groups = strata(random, CASES_PER_SCENE).map((depth) => {
    // From 20° into the light to 70° into the shadow, and up to 35° along the edge.
    const [listenerMetres, bend] = [distance(random), radiansOf(-20 + 90 * depth)];
    const along = (sourceMetres + listenerMetres) * between(random, -0.7, 0.7);
    return groupOf((offset) => {
      const radians = rise - bend + (offset * GROUP_REACH_METRES) / listenerMetres;
      return [listenerMetres * Math.cos(radians), listenerMetres * Math.sin(radians), along];
    });
  });
  const source: Point3 = [-sourceMetres * Math.cos(rise), -sourceMetres * Math.sin(rise), 0];
  return { ...halfPlane(source), sizes: "no thickness", groups };
};

/** About the upright, so that a line of sight meets no facet squarely. */
export const turned = ([x, y, z]: Point3, radians: number): Point3 => [
  x * Math.cos(radians) - z * Math.sin(radians),
  y,
  x * Math.sin(radians) + z * Math.cos(radians),
];

/** For a source on the −x axis. `side` is in half-widths of the shadow, from its middle. */
export function groupAcrossShadow(
  halfWidth: number,
  sourceMetres: number,
  listenerMetres: number,
  side: number,
): Point3[] {
  const shadowMetres = halfWidth * (1 + listenerMetres / sourceMetres);
  const reach = Math.max(GROUP_REACH_METRES, GROUP_SHARE * shadowMetres);
  return groupOf((offset) => [listenerMetres, 0, side * shadowMetres + offset * reach]);
}

/** Widths are in metres. */
function bodyFamily(fieldOf: (halfWidth: number, source: Point3) => Field, narrowest: number, widest: number): Family {
  return (random) => {
    const halfWidth = logBetween(random, narrowest, widest) / 2;
    const [sourceMetres, turn] = [halfWidth + distance(random), radiansOf(between(random, -25, 25))];
    const place = (point: Point3) => turned(point, turn);
    const groups = strata(random, CASES_PER_SCENE).map((share) =>
      groupAcrossShadow(halfWidth, sourceMetres, halfWidth + distance(random), share * SHADOW_WIDTHS).map(place),
    );
    return { ...fieldOf(halfWidth, place([-sourceMetres, 0, 0])), sizes: `${metres(2 * halfWidth)} wide`, groups };
  };
}

export const EXACT_FAMILIES: Record<string, Family> = {
  "half-plane": halfPlaneFamily,
  strip: bodyFamily(strip, 0.2, 4),
  cylinder: bodyFamily(cylinder, 0.2, 4),
  sphere: bodyFamily(sphere, 0.4, 6),
};
