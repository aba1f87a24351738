// Ray queries against two-sided triangles, on three-mesh-bvh.
import { Ray, Triangle, Vector3 } from "three";
import type { Pair, Point } from "../scenario/scenario.ts";
import { Bvh } from "./bvh.ts";
import type { TraceGeometry } from "./trace-input.ts";

export interface Hit {
  distanceMetres: number;
  /** Faces the ray. Not to be changed. */
  normal: Vector3;
  piece: number;
}

export interface Facet {
  triangle: Triangle;
  /** Out of the piece, where that is a solid. */
  normal: Vector3;
  backNormal: Vector3;
  piece: number;
  /** The first piece of its closed mesh, else its own. */
  solid: number;
}

/** The stretch of a ray within one piece. A sheet's has no length. */
export interface Span {
  piece: number;
  fromMetres: number;
  toMetres: number;
  isSheet: boolean;
}

/**
 * A closed mesh that is deeper than this may be a room, so its faces count as sheets. Chosen by hand: more would fill
 * in small rooms, and less would hollow out thick walls.
 */
const DEEPEST_MESH_WALL_METRES = 1.5;

function facetsOf(corners: Float64Array, { pieceOf, closedMeshOf }: TraceGeometry): Facet[] {
  const triangles = Array.from(pieceOf, (_, i) => {
    const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(corners, 9 * i + offset));
    return new Triangle(a, b, c);
  });
  const middles: { total: Vector3; count: number }[] = [];
  for (const [i, piece] of pieceOf.entries()) {
    middles[piece] ??= { total: new Vector3(), count: 0 };
    middles[piece].total.add(triangles[i].getMidpoint(new Vector3()));
    middles[piece].count++;
  }
  return triangles.map((triangle, i) => {
    const piece = pieceOf[i];
    const { total, count } = middles[piece];
    const isClosed = closedMeshOf[piece] >= 0;
    const normal = triangle.getNormal(new Vector3());
    if (!isClosed && normal.dot(total) / count > normal.dot(triangle.a)) normal.negate();
    return {
      triangle,
      normal,
      backNormal: normal.clone().negate(),
      piece,
      solid: isClosed ? closedMeshOf[piece] : piece,
    };
  });
}

interface Crossing {
  facet: Facet;
  metres: number;
}

/** A way into a closed mesh and the next way out of it have its solid between them. */
function spansOfMeshes(crossings: Crossing[], direction: Vector3): Span[] {
  const spans: Span[] = [];
  const entered = new Map<number, Span>();
  for (const { facet, metres } of crossings.sort((a, b) => a.metres - b.metres)) {
    const enters = facet.normal.dot(direction) < 0;
    const open = entered.get(facet.solid);
    entered.delete(facet.solid);
    if (open && !enters && metres - open.fromMetres < DEEPEST_MESH_WALL_METRES) {
      Object.assign(open, { toMetres: metres, isSheet: false });
      continue;
    }
    spans.push({ piece: facet.piece, fromMetres: metres, toMetres: metres, isSheet: true });
    if (enters) entered.set(facet.solid, spans[spans.length - 1]);
  }
  return spans;
}

/** Its frame is centred on the geometry, because the tree holds 32-bit floats; `local` converts a position. */
export class Surfaces {
  readonly facets: Facet[];
  private readonly centre: number[];
  private readonly tree?: Bvh;
  private readonly sightLine = new Ray();

  constructor(readonly geometry: TraceGeometry) {
    const { corners } = geometry;
    this.centre = [0, 0, 0];
    for (const [i, value] of corners.entries()) this.centre[i % 3] += (3 * value) / corners.length;
    const centred = corners.map((value, i) => value - this.centre[i % 3]);
    this.facets = facetsOf(centred, geometry);
    if (corners.length > 0) this.tree = new Bvh(centred);
  }

  local(position: Point): Vector3 {
    return new Vector3(...position.map((value, axis) => value - this.centre[axis]));
  }

  cast(ray: Ray, farMetres = Number.POSITIVE_INFINITY): Hit | undefined {
    const index = this.tree?.nearest(ray, farMetres) ?? -1;
    if (!this.tree || index < 0) return undefined;
    const { normal, backNormal, piece } = this.facets[index];
    const distanceMetres = this.tree.distanceMetres;
    return { distanceMetres, normal: normal.dot(ray.direction) > 0 ? backNormal : normal, piece };
  }

  /** All that lies along a ray, nearest first. The ray may start in a convex solid. */
  spans(ray: Ray): Span[] {
    const spans: Span[] = [];
    const meshFaces: Crossing[] = [];
    this.tree?.nearest(ray, Number.POSITIVE_INFINITY, (index, metres) => {
      const { normal, piece } = this.facets[index];
      if (this.geometry.closedMeshOf[piece] >= 0) return void meshFaces.push({ facet: this.facets[index], metres });
      const isSolid = this.geometry.depthMetres[piece] > 0;
      let span = isSolid ? spans.find((other) => other.piece === piece) : undefined;
      if (!span) {
        span = { piece, fromMetres: isSolid ? 0 : metres, toMetres: metres, isSheet: !isSolid };
        spans.push(span);
      }
      if (normal.dot(ray.direction) < 0) span.fromMetres = metres;
      span.toMetres = Math.max(span.toMetres, metres);
    });
    if (meshFaces.length > 0) spans.push(...spansOfMeshes(meshFaces, ray.direction));
    return spans.sort((a, b) => a.fromMetres - b.fromMetres);
  }

  /** At least the facets that a region touches. `mayHold` says whether a box could touch it. */
  facetsIn(mayHold: (centre: Vector3, halfSize: Vector3) => boolean): Facet[] {
    const found: Facet[] = [];
    this.tree?.search(mayHold, (index) => found.push(this.facets[index]));
    return found;
  }

  sees(from: Vector3, to: Vector3): boolean {
    this.sightLine.origin.copy(from);
    this.sightLine.lookAt(to);
    return !this.cast(this.sightLine, from.distanceTo(to));
  }

  /** Whether the straight line from the source to the receiver is clear. */
  hasLineOfSight({ source, receiver }: Pair): boolean {
    return this.sees(this.local(source.position), this.local(receiver.position));
  }

  clearanceMetres(position: Vector3): number {
    return this.tree?.bvh.closestPointToPoint(position)?.distance ?? Number.POSITIVE_INFINITY;
  }
}
