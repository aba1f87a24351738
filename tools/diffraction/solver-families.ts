// The scenes whose fields come from the finite-difference solver. Sound travels along x, and each shape is the same
// all along a third axis.
import type { Random } from "../../analysis/signal/random.ts";
import { solveCached } from "../../analysis/wave/cache.ts";
import type { Polygon } from "../../analysis/wave/cut-cells.ts";
import { metresBetween, type Point2, type Point3 } from "../../analysis/wave/points.ts";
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
import type { Shape } from "./shapes.ts";

export type Rectangle = [left: number, bottom: number, right: number, top: number];

/** Ground, with its crest at x = 0. Source and listeners must be at z = 0. */
interface Terrain {
  shapes: Shape[];
  solids: Polygon[];
  heightAt(x: number): number;
}

export const EAR_METRES = 1.6;
const CASES_PER_SCENE = 6;
/** A height map has Godot's own cell of 1 m, and reaches this many each way. */
const MAP_CELLS = 40;
const GROUND: Rectangle = [-FAR_METRES, -1, FAR_METRES, 0];
/** The solver's records allow for this many crossings of a slit's depth, since it rings like a pipe. */
const SLIT_CROSSINGS = 5;

const polygonOf = ([left, bottom, right, top]: Rectangle): Polygon => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];

function terrainOfBoxes(rectangles: Rectangle[]): Terrain {
  return {
    shapes: rectangles.map(([left, bottom, right, top]) => ({
      kind: "box",
      low: [left, bottom, -FAR_METRES],
      high: [right, top, FAR_METRES],
    })),
    solids: rectangles.map(polygonOf),
    heightAt: (x) =>
      Math.max(...rectangles.filter(([left, , right]) => left <= x && x <= right).map(([, , , top]) => top)),
  };
}

/** A wall or a kerb on flat ground. */
export const barrier = (height: number, thickness: number) =>
  terrainOfBoxes([GROUND, [-thickness / 2, 0, thickness / 2, height]]);

/** A flight that leads down from x = 0, each step a box. */
export function stairs(count: number, rise: number, going: number): Terrain {
  const steps = Array.from(
    { length: count },
    (_, step): Rectangle => [step ? (step - 1) * going : -FAR_METRES, 0, step * going, (count - step) * rise],
  );
  return terrainOfBoxes([GROUND, ...steps]);
}

/** A ridge in the form of a raised cosine, as a height map. The solver gets the same facets. */
export function hill(height: number, width: number): Terrain {
  const outline = Array.from({ length: 2 * MAP_CELLS + 1 }, (_, column): Point2 => {
    const x = column - MAP_CELLS;
    return [x, Math.abs(x) < width / 2 ? height * Math.cos((Math.PI * x) / width) ** 2 : 0];
  });
  const row = outline.map(([, y]) => y);
  return {
    shapes: [{ kind: "heightMap", heights: row.flatMap(() => row), width: row.length, cellMetres: 1 }],
    solids: [[...outline, [MAP_CELLS, -1], [-MAP_CELLS, -1]]],
    heightAt(x) {
      const column = Math.floor(x) + MAP_CELLS;
      return row[column] + (row[column + 1] - row[column]) * (x - Math.floor(x));
    },
  };
}

export const standingOn = ({ heightAt }: Terrain, x: number, above: number): Point3 => [x, heightAt(x) + above, 0];

export function terrainField({ shapes, solids, heightAt }: Terrain, source: Point3): Field {
  const imageOf = ([x, y]: Point3): Point2 => [x, 2 * heightAt(x) - y];
  // The longest way that matters meets the ground, the crest and the ground again. Before the crest it meets the ground once.
  const longestPathMetres = (listener: Point3) => {
    if (listener[0] < 0) return metresBetween(imageOf(source), listener) + listener[1] - heightAt(listener[0]);
    const top = [0, heightAt(0)];
    return metresBetween(imageOf(source), top) + metresBetween(top, imageOf(listener));
  };
  return {
    shapes,
    source,
    trueEnergies: (listeners) =>
      solveCached({
        solids,
        opening: [heightAt(0), FAR_METRES],
        source: [source[0], source[1]],
        receivers: listeners.map((listener) => ({
          position: [listener[0], listener[1]],
          longestPathMetres: longestPathMetres(listener),
        })),
      }),
  };
}

/** An upright box, from its outline in x and z. */
export const uprightBox = ([left, near, right, far]: Rectangle): Shape => ({
  kind: "box",
  low: [left, -FAR_METRES, near],
  high: [right, FAR_METRES, far],
});

/** An upright slit at z = 0 in a wall at x = 0, with `leaves` in it. Source and listeners must be at y = 0. */
export function slit(width: number, thickness: number, source: Point3, leaves: Rectangle[] = []): Field {
  const outlines: Rectangle[] = [
    [-thickness / 2, -FAR_METRES, thickness / 2, -width / 2],
    [-thickness / 2, width / 2, thickness / 2, FAR_METRES],
    ...leaves,
  ];
  const longestPathMetres = (listener: Point3) =>
    Math.hypot(...source) + Math.hypot(...listener) + width + SLIT_CROSSINGS * thickness;
  return {
    shapes: outlines.map(uprightBox),
    source,
    trueEnergies: (listeners) =>
      solveCached({
        solids: outlines.map(polygonOf),
        opening: [-width / 2, width / 2],
        source: [source[0], source[2]],
        receivers: listeners.map((listener) => ({
          position: [listener[0], listener[2]],
          longestPathMetres: longestPathMetres(listener),
        })),
      }),
  };
}

/** Groups of listeners between two values of x, each one above another, at a height between `lowest` and the ear's. */
function listenersOn(random: Random, terrain: Terrain, [nearest, farthest]: Point2, lowest: number): Point3[][] {
  return strata(random, CASES_PER_SCENE).map((share) => {
    const [x, above] = [nearest + share * (farthest - nearest), between(random, lowest, EAR_METRES)];
    return groupOf((offset) => standingOn(terrain, x, above + offset * GROUP_REACH_METRES));
  });
}

// Distances stay under 25 m in all, because the solver's cost grows with their cube.

const hillFamily: Family = (random) => {
  const width = between(random, 10, 24);
  const height = width * between(random, 0.06, 0.2);
  const terrain = hill(height, width);
  return {
    ...terrainField(terrain, standingOn(terrain, -between(random, 4, 11), between(random, 0.3, EAR_METRES))),
    sizes: `${metres(height)} high, ${metres(width)} wide`,
    groups: listenersOn(random, terrain, [1, 13], 1),
  };
};

const kerbFamily: Family = (random) => {
  const [height, thickness] = [logBetween(random, 0.1, 0.5), between(random, 0.15, 0.4)];
  const terrain = barrier(height, thickness);
  return {
    ...terrainField(terrain, [-logBetween(random, 1, 6), between(random, 0.05, height), 0]),
    sizes: `${metres(height)} high, ${metres(thickness)} thick`,
    groups: listenersOn(random, terrain, [1, 12], 0.35),
  };
};

const stairsFamily: Family = (random) => {
  const [count, rise, going] = [
    Math.round(between(random, 6, 18)),
    between(random, 0.15, 0.2),
    between(random, 0.25, 0.32),
  ];
  const terrain = stairs(count, rise, going);
  return {
    ...terrainField(terrain, standingOn(terrain, -logBetween(random, 1, 6), logBetween(random, 0.1, EAR_METRES))),
    sizes: `${count} steps of ${metres(rise)} by ${metres(going)}`,
    groups: listenersOn(random, terrain, [1, count * going + 3], 1),
  };
};

const barrierFamily: Family = (random) => {
  const [height, thickness] = [between(random, 1, 3), between(random, 0.1, 0.4)];
  const terrain = barrier(height, thickness);
  return {
    ...terrainField(terrain, [-logBetween(random, 1.5, 8), between(random, 0.2, EAR_METRES), 0]),
    sizes: `${metres(height)} high, ${metres(thickness)} thick`,
    groups: listenersOn(random, terrain, [1.5, 12], 1),
  };
};

const slitFamily: Family = (random) => {
  const [width, thickness] = [logBetween(random, 0.03, 1.2), logBetween(random, 0.06, 0.4)];
  const at = (metresAway: number, radians: number): Point3 => [
    metresAway * Math.cos(radians),
    0,
    metresAway * Math.sin(radians),
  ];
  const slant = between(random, 0, 0.5);
  const source = at(-logBetween(random, 1, 6), slant);
  const groups = strata(random, CASES_PER_SCENE).map((share) => {
    // From the line of sight to about 60° beside it.
    const metresAway = logBetween(random, 1, 8);
    return groupOf((offset) => at(metresAway, slant - share + (offset * GROUP_REACH_METRES) / metresAway));
  });
  return { ...slit(width, thickness, source), sizes: `${metres(width)} wide, ${metres(thickness)} deep`, groups };
};

export const SOLVER_FAMILIES: Record<string, Family> = {
  hill: hillFamily,
  kerb: kerbFamily,
  stairs: stairsFamily,
  slit: slitFamily,
  barrier: barrierFamily,
};
