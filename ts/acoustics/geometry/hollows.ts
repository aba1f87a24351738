// Tells whether bodies enclose a point, as a vehicle does its passenger. They need not be in the world.

import type { Kernels, Mesh, Pending, Piece } from "../kernels.ts";
import { apply, compose, distance, IDENTITY, invertRigid, rigidPart, type Vector } from "../math/vector.ts";
import { findCabin } from "../motion/vehicle.ts";
import { LISTENER_REACH_METRES } from "../placement/placement.ts";
import type { Body } from "./body.ts";
import { BodyBatch } from "./body-batch.ts";
import type { Meshes } from "./meshes.ts";
import { makeWorld } from "./world.ts";

interface Copy {
  mesh: Pending<Mesh>;
  parts: Float64Array;
  piece?: Piece;
  /** The last answer, for a point in the body's own space. */
  last?: { point: Vector; piece?: number };
}

/** The last answer is reused within this distance. Chosen by hand: less casts rays more often. */
const SAME_POINT_METRES = 0.05;

export class Hollows {
  private readonly copies = new WeakMap<Body, Copy>();

  constructor(
    private readonly kernels: Kernels,
    private readonly meshes: Meshes,
  ) {}

  /** The bodies share one transform. False while a large one is still being built. */
  enclose(bodies: Body[], inWorld: Vector): boolean {
    if (bodies.length === 0) return false;
    const point = apply(invertRigid(rigidPart(bodies[0].transform)), inWorld);
    const copies = bodies.map((body) => this.copyOf(body));
    const { last } = copies[0];
    if (last && copies.every((copy) => copy.last === last) && distance(last.point, point) < SAME_POINT_METRES)
      return last.piece !== undefined;
    if (!copies.every((copy) => copy.mesh())) return false;
    const posed = copies.map((copy, index) => {
      copy.piece ??= this.kernels.makePiece(copy.mesh() as Mesh, copy.parts, index + 1);
      return { piece: copy.piece, pose: IDENTITY, isMoving: true };
    });
    const query = { point, towards: last?.point, reachMetres: LISTENER_REACH_METRES, piece: last?.piece };
    const answer = { point, piece: findCabin(this.kernels, makeWorld(this.kernels, posed), query)?.piece };
    for (const copy of copies) copy.last = answer;
    return answer.piece !== undefined;
  }

  private copyOf(body: Body): Copy {
    let copy = this.copies.get(body);
    if (copy) return copy;
    const packed = new BodyBatch(this.kernels);
    const triangles = body.solids.reduce((sum, { shape }) => sum + this.kernels.triangleCount(shape), 0);
    packed.add(body, compose(invertRigid(rigidPart(body.transform)), body.transform), triangles);
    packed.close();
    copy = { mesh: this.meshes.build(packed), parts: packed.parts };
    this.copies.set(body, copy);
    return copy;
  }
}
