// The geometry as a half-plane cuts it. That shows a shape's silhouette whatever the angles between its triangles.
import { Vector3 } from "three";
import type { Facet, Surfaces } from "../surfaces.ts";

/** The plane is moved aside by this, so that it meets no corner of a level that is built on a grid. */
const ASIDE_METRES = 1.2345e-7;
/** Mixes a point's coordinates into one key. Any irrational number will do. */
const KEY_WEIGHT = Math.SQRT2;
/** Facets whose normals differ by less, 0.05°, lie in one plane but for rounding. */
export const FLAT_SINE = 1e-3;
const FLAT_COSINE = Math.sqrt(1 - FLAT_SINE ** 2);

/** `along` is the x axis, and the half-plane lies towards `side`, the y axis. Both are unit vectors. */
export interface HalfPlane {
  origin: Vector3;
  along: Vector3;
  side: Vector3;
}

export interface Point2 {
  x: number;
  y: number;
}

/** Where the side of a triangle meets the half-plane. */
export interface Vertex extends Point2 {
  edge: [Vector3, Vector3];
  /** Those that meet at that side. */
  facets: Facet[];
  /** Whether the surface ends or turns here. */
  isCorner: boolean;
}

export interface Cut {
  a: Vertex;
  b: Vertex;
  facet: Facet;
}

/** Cuts that hang together. */
export interface Outline {
  cuts: Cut[];
  vertices: Vertex[];
}

export function inSpace({ origin, along, side }: HalfPlane, { x, y }: Point2): Vector3 {
  return origin.clone().addScaledVector(along, x).addScaledVector(side, y);
}

const reachAlong = (halfSize: Vector3, { x, y, z }: Vector3) =>
  halfSize.x * Math.abs(x) + halfSize.y * Math.abs(y) + halfSize.z * Math.abs(z);

/** At least all cuts within `radiusMetres` of `middle`. Those that meet share their vertex. */
export function cutsOf(surfaces: Surfaces, plane: HalfPlane, middle: Vector3, radiusMetres: number): Cut[] {
  const { origin, along, side } = plane;
  const normal = along.clone().cross(side);
  const [level, firstX, firstY] = [normal.dot(origin) + ASIDE_METRES, along.dot(origin), side.dot(origin)];
  const facets = surfaces.facetsIn(
    (centre, halfSize) =>
      Math.abs(centre.dot(normal) - level) <= reachAlong(halfSize, normal) &&
      centre.dot(side) - firstY >= -reachAlong(halfSize, side) &&
      centre.distanceTo(middle) <= radiusMetres + halfSize.length(),
  );
  const vertices = new Map<number, Vertex>();
  const vertexOn = (under: Vector3, over: Vector3, facet: Facet): Vertex => {
    const share = (level - under.dot(normal)) / (over.dot(normal) - under.dot(normal));
    const x = (1 - share) * under.dot(along) + share * over.dot(along) - firstX;
    const y = (1 - share) * under.dot(side) + share * over.dot(side) - firstY;
    const known = vertices.get(x + KEY_WEIGHT * y);
    if (known) known.isCorner = Math.abs(known.facets[0].normal.dot(facet.normal)) < FLAT_COSINE;
    const vertex = known ?? { x, y, edge: [under, over], facets: [], isCorner: true };
    vertex.facets.push(facet);
    vertices.set(x + KEY_WEIGHT * y, vertex);
    return vertex;
  };
  const clipped = (end: Vertex, other: Vertex): Vertex =>
    end.y >= 0 ? end : { ...end, x: end.x + ((other.x - end.x) * end.y) / (end.y - other.y), y: 0, isCorner: false };
  const cuts: Cut[] = [];
  for (const facet of facets) {
    const { a, b, c } = facet.triangle;
    const [overA, overB, overC] = [a.dot(normal) > level, b.dot(normal) > level, c.dot(normal) > level];
    if (overA === overB && overB === overC) continue;
    const [lone, first, second] = overA === overB ? [c, a, b] : overA === overC ? [b, a, c] : [a, b, c];
    const isOver = lone.dot(normal) > level;
    const start = isOver ? vertexOn(first, lone, facet) : vertexOn(lone, first, facet);
    const end = isOver ? vertexOn(second, lone, facet) : vertexOn(lone, second, facet);
    if (start.y > 0 || end.y > 0) cuts.push({ a: clipped(start, end), b: clipped(end, start), facet });
  }
  return cuts;
}

export function outlinesOf(cuts: Cut[]): Outline[] {
  const cutsAt = new Map<Vertex, Cut[]>();
  for (const cut of cuts) {
    for (const end of [cut.a, cut.b]) if (!cutsAt.get(end)?.push(cut)) cutsAt.set(end, [cut]);
  }
  const outlines: Outline[] = [];
  for (const first of cutsAt.keys()) {
    const outline: Outline = { cuts: [], vertices: [] };
    const waiting = [first];
    for (let vertex = waiting.pop(); vertex; vertex = waiting.pop()) {
      const meeting = cutsAt.get(vertex);
      if (!meeting) continue;
      cutsAt.delete(vertex);
      outline.vertices.push(vertex);
      for (const cut of meeting) {
        if (cut.a === vertex) outline.cuts.push(cut);
        waiting.push(cut.a === vertex ? cut.b : cut.a);
      }
    }
    outlines.push(outline);
  }
  return outlines;
}

/** How far along a cut, from 0 to 1, it comes nearest to a point, and how near that is. */
export function nearestOn({ a, b }: Cut, { x, y }: Point2): { share: number; metres: number } {
  const [alongX, alongY] = [b.x - a.x, b.y - a.y];
  const share = Math.min(1, Math.max(0, ((x - a.x) * alongX + (y - a.y) * alongY) / (alongX ** 2 + alongY ** 2) || 0));
  return { share, metres: Math.sqrt((a.x + share * alongX - x) ** 2 + (a.y + share * alongY - y) ** 2) };
}

/** In space: a crack that the plane meets at a slant is narrower than it looks. */
export function metresToFacet({ triangle }: Facet, point: Vector3): number {
  return triangle.closestPointToPoint(point, new Vector3()).distanceTo(point);
}
