// The study's shapes, as the plain data of a game's colliders. Y is up.
import type { Point2, Point3 } from "../../analysis/wave/points.ts";

export type Shape =
  | { kind: "box"; low: Point3; high: Point3 }
  /** Upright, and centred on the origin. */
  | { kind: "cylinder"; radius: number; height: number }
  /** Centred on the origin. */
  | { kind: "sphere"; radius: number }
  /** Nine numbers a triangle, clockwise from outside. A hull is the convex solid round the same corners. */
  | { kind: "mesh" | "hull"; triangles: number[] }
  /** Rows of `width` heights along x, centred on the origin. */
  | { kind: "heightMap"; heights: number[]; width: number; cellMetres: number };

/** For a subject that has no round primitives. It is that of Godot's own meshes. */
const PRIMITIVE_SIDES = 64;

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Flat convex polygons, as triangles. Those with no area are left out. */
export function triangulate(polygons: Point3[][]): number[] {
  return polygons
    .flatMap((corners) => corners.slice(2).map((corner, index) => [corners[0], corners[index + 1], corner]))
    .filter((triangle) => new Set(triangle.map(String)).size === 3)
    .flat(2);
}

/** An outline of [radius, height], from the bottom up, turned about the y axis. */
function revolve(outline: Point2[], sides: number): number[] {
  const corner = (ring: number, side: number): Point3 => {
    const [[radius, height], radians] = [outline[ring], (2 * Math.PI * (side % sides)) / sides];
    return [radius * Math.cos(radians), height, radius * Math.sin(radians)];
  };
  return triangulate(
    range(outline.length - 1).flatMap((ring) =>
      range(sides).map((side) => [
        corner(ring, side),
        corner(ring, side + 1),
        corner(ring + 1, side + 1),
        corner(ring + 1, side),
      ]),
    ),
  );
}

export function cylinderTriangles(radius: number, height: number, sides: number): number[] {
  const top = height / 2;
  return revolve(
    [
      [0, -top],
      [radius, -top],
      [radius, top],
      [0, top],
    ],
    sides,
  );
}

export function sphereTriangles(radius: number, sides: number): number[] {
  const rings = sides / 2;
  const outline = range(rings + 1).map((ring): Point2 => {
    const radians = (Math.PI * ring) / rings;
    return [ring % rings ? radius * Math.sin(radians) : 0, -radius * Math.cos(radians)];
  });
  return revolve(outline, sides);
}

function boxTriangles(low: Point3, high: Point3): number[] {
  const corner = (bits: number) => range(3).map((axis) => ((bits >> axis) & 1 ? high : low)[axis]) as Point3;
  const faces = [
    [0, 2, 6, 4],
    [1, 5, 7, 3],
    [0, 4, 5, 1],
    [2, 3, 7, 6],
    [0, 1, 3, 2],
    [4, 6, 7, 5],
  ];
  return triangulate(faces.map((face) => face.map(corner)));
}

function heightMapTriangles(heights: number[], width: number, cellMetres: number): number[] {
  const depth = heights.length / width;
  const corner = (column: number, row: number): Point3 => [
    (column - (width - 1) / 2) * cellMetres,
    heights[row * width + column],
    (row - (depth - 1) / 2) * cellMetres,
  ];
  return triangulate(
    range(depth - 1).flatMap((row) =>
      range(width - 1).map((column) => [
        corner(column, row),
        corner(column + 1, row),
        corner(column + 1, row + 1),
        corner(column, row + 1),
      ]),
    ),
  );
}

/** Nine numbers a triangle, clockwise from outside. */
export function trianglesOf(shape: Shape): number[] {
  switch (shape.kind) {
    case "box":
      return boxTriangles(shape.low, shape.high);
    case "cylinder":
      return cylinderTriangles(shape.radius, shape.height, PRIMITIVE_SIDES);
    case "sphere":
      return sphereTriangles(shape.radius, PRIMITIVE_SIDES);
    case "heightMap":
      return heightMapTriangles(shape.heights, shape.width, shape.cellMetres);
    default:
      return shape.triangles;
  }
}
