// Ray queries against two-sided triangles, on three-mesh-bvh.
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";
import type { Pair, Point } from "../scenario/scenario.ts";
import type { Shape } from "./stage.ts";

export interface Hit {
  distanceMetres: number;
  /** Faces the ray. */
  normal: Vector3;
  piece: number;
}

/** Its frame is centred on the shape, because the tree holds 32-bit floats; `local` converts a position. */
export class Surfaces {
  private readonly centre: number[];
  private readonly tree?: MeshBVH;
  private readonly sightLine = new Ray();

  constructor(private readonly shape: Shape) {
    const { corners } = shape;
    this.centre = [0, 0, 0];
    for (const [i, value] of corners.entries()) this.centre[i % 3] += (3 * value) / corners.length;
    if (corners.length === 0) return;
    const positions = Float32Array.from(corners, (value, i) => value - this.centre[i % 3]);
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
    this.tree = new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 2 });
  }

  local(position: Point): Vector3 {
    return new Vector3(...position.map((value, axis) => value - this.centre[axis]));
  }

  cast(ray: Ray, farMetres = Number.POSITIVE_INFINITY): Hit | undefined {
    const hit = this.tree?.raycastFirst(ray, DoubleSide, 0, farMetres);
    if (!hit?.face) return undefined;
    const { normal, a } = hit.face;
    if (normal.dot(ray.direction) > 0) normal.negate();
    // Building the tree reorders faces but not vertices.
    return { distanceMetres: hit.distance, normal, piece: this.shape.pieceOf[Math.floor(a / 3)] };
  }

  sees(from: Vector3, to: Vector3): boolean {
    this.sightLine.origin.copy(from);
    this.sightLine.lookAt(to);
    return !this.cast(this.sightLine, from.distanceTo(to));
  }

  /** Whether the straight line between them is clear. */
  joins({ source, receiver }: Pair): boolean {
    return this.sees(this.local(source.position), this.local(receiver.position));
  }

  clearanceMetres(position: Vector3): number {
    return this.tree?.closestPointToPoint(position)?.distance ?? Number.POSITIVE_INFINITY;
  }
}
