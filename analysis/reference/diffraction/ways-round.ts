// The ways from one point to another within a half-plane: convex hulls round more and more of what it cuts.
import { Line3, type Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { directionTo, type Path } from "./path.ts";
import {
  cutsOf,
  type HalfPlane,
  inSpace,
  metresToFacet,
  nearestOn,
  type Outline,
  outlinesOf,
  type Point2,
  type Vertex,
} from "./section.ts";

/** A narrower gap is taken for a flaw in the level, and is shut. */
export const SHUT_METRES = 5e-3;
/** A path passes this far outside a surface, so that rays along it do not graze that. More lengthens the path. */
export const STAND_OFF_METRES = 2e-4;
/** A way that is longer than the straight line by more is not found. A round figure: more cuts more triangles. */
const MAX_PATH_DIFFERENCE_METRES = 80;
/** In one half-plane. Chosen by hand: further ones pass outside several obstacles, and add little. */
const MAX_WAYS = 3;
/** A hull leaves out a point that stands less than this off the line between its neighbours. */
const STRAIGHT_METRES = 1e-6;

/** Positive where `point` is to the left of the line from `a` to `b`. */
const leftOf = (a: Point2, b: Point2, point: Point2) => (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
const between = (a: Point2, b: Point2) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** The hull's corners strictly between two of its points, clockwise (Quickhull). */
function hullBetween(a: Point2, b: Point2, vertices: Vertex[]): Vertex[] {
  const least = STRAIGHT_METRES * between(a, b);
  const outside = vertices.filter((vertex) => leftOf(a, b, vertex) > least);
  if (outside.length === 0) return [];
  const apex = outside.reduce((best, vertex) => (leftOf(a, b, vertex) > leftOf(a, b, best) ? vertex : best));
  return [...hullBetween(a, apex, outside), apex, ...hullBetween(apex, b, outside)];
}

/** Whether an outline reaches into a convex polygon, whose corners are clockwise. */
function enters({ cuts }: Outline, polygon: Point2[]): boolean {
  return cuts.some(({ a, b }) => {
    let [from, to] = [0, 1];
    for (let i = 1; i < polygon.length && from <= to; i++) {
      const start = leftOf(polygon[i - 1], polygon[i], a);
      const end = leftOf(polygon[i - 1], polygon[i], b);
      if (start > 0 && end > 0) return false;
      if (start > 0) from = Math.max(from, start / (start - end));
      else if (end > 0) to = Math.min(to, start / (start - end));
    }
    return from <= to;
  });
}

export interface WayRound {
  /** There are none where the straight line is clear. */
  corners: Vertex[];
  differenceMetres: number;
  /** The path difference at the near side of the last obstacle that it took in. The first way has none. */
  nearSideMetres?: number;
}

export class Section {
  readonly plane: HalfPlane;
  readonly outlines: Outline[];
  readonly metres: number;
  private readonly ends: Point2[];

  /** `side` is a unit vector at right angles to the line between the two points. */
  constructor(
    surfaces: Surfaces,
    readonly from: Vector3,
    readonly to: Vector3,
    side: Vector3,
    private readonly maxDifferenceMetres = MAX_PATH_DIFFERENCE_METRES,
  ) {
    this.metres = from.distanceTo(to);
    this.plane = { origin: from, along: directionTo(to, from), side };
    this.ends = [0, this.metres].map((x) => ({ x, y: 0 }));
    const middle = from.clone().lerp(to, 0.5);
    this.outlines = outlinesOf(cutsOf(surfaces, this.plane, middle, (this.metres + maxDifferenceMetres) / 2));
  }

  differenceVia(...points: Point2[]): number {
    const [start, end] = this.ends;
    return [...points, end].reduce((total, point, i) => total + between(points[i - 1] ?? start, point), -this.metres);
  }

  /** Innermost first. */
  ways(count = MAX_WAYS): WayRound[] {
    const [start, end] = this.ends;
    const isOnLine = ({ x, y }: Point2) => y === 0 && x > 0 && x < this.metres;
    const found: WayRound[] = [];
    let nearSideMetres: number | undefined;
    const outside = new Set(this.outlines);
    let way: Vertex[] = [];
    let taken = this.outlines.filter(({ vertices }) => vertices.some(isOnLine));
    for (;;) {
      while (taken.length > 0) {
        for (const outline of taken) outside.delete(outline);
        const vertices = taken.flatMap((outline) => outline.vertices);
        // What meets the line beyond an end closes the half-plane.
        if (vertices.some((vertex) => vertex.y < STAND_OFF_METRES && (vertex.x <= 0 || vertex.x >= this.metres)))
          return found;
        way = hullBetween(start, end, [...way, ...vertices]);
        if (this.differenceVia(...way) > this.maxDifferenceMetres) return found;
        const polygon = [start, ...way, end];
        taken = way.length === 0 ? [] : [...outside].filter((outline) => enters(outline, polygon));
      }
      const shutting = [...outside].find((outline) => this.shuts(outline, way));
      if (shutting) {
        taken = [shutting];
        continue;
      }
      const differenceMetres = this.differenceVia(...way);
      found.push({ corners: way, differenceMetres, nearSideMetres });
      const next = found.length < count ? this.nearestOutside(outside, way) : undefined;
      if (!next) return found;
      nearSideMetres = differenceMetres + next.addedMetres;
      taken = [next.outline];
    }
  }

  /** The path of a way, a little outside its corners. With a `sign` of −1 the obstacle lies outside the path. */
  pathOver(way: Vertex[], sign = 1): Path {
    const { plane, from, to } = this;
    const points = [from, ...way.map((vertex) => inSpace(plane, vertex)), to];
    const normal = plane.along.clone().cross(plane.side);
    const contacts = way.map(({ edge }, i) => {
      const heading = directionTo(points[i + 1], points[i]).add(directionTo(points[i + 2], points[i + 1]));
      const outwards = normal.clone().cross(heading).setLength(sign);
      const [at, start, end] = [points[i + 1], ...edge].map((point) =>
        point.clone().addScaledVector(outwards, STAND_OFF_METRES),
      );
      return { at, edge: new Line3(start, end), outwards };
    });
    return { from, contacts, to };
  }

  private shuts({ cuts }: Outline, way: Vertex[]): boolean {
    // Met at a slant, a gap looks wider. This covers all but the last degree.
    const nearMetres = 60 * SHUT_METRES;
    return way.some((vertex) =>
      cuts.some(
        (cut) =>
          nearestOn(cut, vertex).metres < nearMetres &&
          metresToFacet(cut.facet, inSpace(this.plane, vertex)) < SHUT_METRES,
      ),
    );
  }

  /** The one that lengthens a way least. */
  private nearestOutside(outlines: Set<Outline>, way: Vertex[]): { outline: Outline; addedMetres: number } | undefined {
    const polygon = [this.ends[0], ...way, this.ends[1]];
    let [nearest, least]: [Outline | undefined, number] = [undefined, Infinity];
    for (const outline of outlines) {
      for (const vertex of outline.vertices) {
        if (vertex.y === 0) continue;
        let [first, last] = [polygon.length, 0];
        let skipped = 0;
        for (let i = 1; i < polygon.length; i++) {
          if (leftOf(polygon[i - 1], polygon[i], vertex) <= 0) continue;
          first = Math.min(first, i - 1);
          last = i;
          skipped += between(polygon[i - 1], polygon[i]);
        }
        const added = last === 0 ? 0 : between(polygon[first], vertex) + between(vertex, polygon[last]) - skipped;
        if (added < least) [nearest, least] = [outline, added];
      }
    }
    return nearest && { outline: nearest, addedMetres: least };
  }
}

/** The innermost way between two points on one side of their line, if it is longer by less than `limitMetres`. */
export function wayOver(
  surfaces: Surfaces,
  [from, to]: Vector3[],
  towards: Vector3,
  limitMetres: number,
): Path | undefined {
  if (surfaces.sees(from, to)) return { from, contacts: [], to };
  const side = towards.clone().projectOnPlane(directionTo(to, from)).normalize();
  if (side.lengthSq() === 0) return undefined;
  const section = new Section(surfaces, from, to, side, limitMetres);
  const [way] = section.ways(1);
  return way?.corners.length > 0 ? section.pathOver(way.corners) : undefined;
}
