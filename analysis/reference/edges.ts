// The edges that diffract: creases and free borders, less those that are buried in a solid or are only a seam.
import { Line3, Ray, Vector3 } from "three";
import type { Facet, Surfaces } from "./surfaces.ts";

/** A path passes this far outside an edge, so that it does not graze the edge's own faces. More lengthens the path. */
const STAND_OFF_METRES = 2e-3;
/** Faces that meet within 20° of flat are part of a smooth surface. Chosen by hand: less gives curved meshes many sharp edges. */
const SHARP_COSINE = Math.cos((160 * Math.PI) / 180);
/** Within 0.05° of flat, a crease may be only the rounding of its corners. */
const FLAT_COSINE = Math.cos((179.95 * Math.PI) / 180);
const SHORTEST_METRES = 0.01;

export interface Edge {
  line: Line3;
  /** Across the edge, into the middle of its wedge. */
  inwards: Vector3;
  isSharp: boolean;
}

/** Each side of a piece's triangles, with the directions in which its faces run from it. */
function sidesOf(facets: Facet[]): { line: Line3; faces: Vector3[] }[] {
  const sides = new Map<string, { line: Line3; faces: Vector3[] }>();
  for (const { triangle, solid } of facets) {
    if (triangle.getArea() === 0) continue;
    const corners = [triangle.a, triangle.b, triangle.c];
    for (const [i, opposite] of corners.entries()) {
      const line = new Line3(corners[(i + 1) % 3], corners[(i + 2) % 3]);
      const key = [solid, ...[line.start, line.end].map((end) => end.toArray().join()).sort()].join(";");
      const side = sides.get(key) ?? { line, faces: [] };
      side.faces.push(line.closestPointToPoint(opposite, false, new Vector3()).sub(opposite).negate().normalize());
      sides.set(key, side);
    }
  }
  return [...sides.values()];
}

/** The stretches of a line along which none of its shifted copies lies in a solid. */
function exposedParts(surfaces: Surfaces, line: Line3, shifts: Vector3[]): Line3[] {
  const lengthMetres = line.distance();
  const direction = line.delta(new Vector3()).normalize();
  const buried = shifts
    .flatMap((shift) => surfaces.spans(new Ray(line.start.clone().add(shift), direction)))
    .filter((span) => !span.isSheet && span.fromMetres < lengthMetres)
    .sort((a, b) => a.fromMetres - b.fromMetres);
  const at = (metres: number) => line.at(metres / lengthMetres, new Vector3()).add(shifts[0]);
  const parts: Line3[] = [];
  let from = 0;
  for (const { fromMetres, toMetres } of [...buried, { fromMetres: lengthMetres, toMetres: lengthMetres }]) {
    if (fromMetres - from > SHORTEST_METRES) {
      parts.push(new Line3(at(from + STAND_OFF_METRES), at(fromMetres - STAND_OFF_METRES)));
    }
    from = Math.max(from, toMetres);
  }
  return parts;
}

/** The creases and borders of these facets, whether they are buried or not. */
export function creasesOf(facets: Facet[]): Edge[] {
  return sidesOf(facets).flatMap(({ line, faces }) => {
    const cosine = faces.length === 2 ? faces[0].dot(faces[1]) : 1;
    if (faces.length > 2 || cosine < FLAT_COSINE) return [];
    const inwards = faces.reduce((total, face) => total.add(face), new Vector3()).normalize();
    return [{ line, inwards, isSharp: cosine >= SHARP_COSINE }];
  });
}

/** The parts of a crease that sound can reach, a little outside it. */
export function exposedEdges(surfaces: Surfaces, crease: Edge): Edge[] {
  const across = crease.line.delta(new Vector3()).cross(crease.inwards).normalize();
  const shifts = [crease.inwards.clone().negate(), across, across.clone().negate()];
  for (const shift of shifts) shift.multiplyScalar(STAND_OFF_METRES);
  return exposedParts(surfaces, crease.line, shifts).map((line) => ({ ...crease, line }));
}

/** Those that come within `metres` of a point. */
export function sharpEdgesNear(surfaces: Surfaces, point: Vector3, metres: number): Edge[] {
  const facets = surfaces.facetsIn((centre, halfSize) => centre.distanceTo(point) < metres + halfSize.length());
  const isNear = ({ line }: Edge) => line.closestPointToPoint(point, true, new Vector3()).distanceTo(point) < metres;
  return creasesOf(facets)
    .filter((crease) => crease.isSharp && isNear(crease))
    .flatMap((crease) => exposedEdges(surfaces, crease));
}
