// A world: the pieces that rays are cast against, each at its pose.
import { Pose } from "../../shared/layouts.ts";
import type { Kernels, Piece, World } from "../kernels.ts";
import { type Transform, writeTransform } from "../math/vector.ts";

/** The geometry at one moment. */
export interface GeometrySnapshot {
  world: World;
  /** Counts edits to the static level. */
  revision: number;
  /** A running sum of how far bodies have moved, weighted by how much each matters to a room's sound. */
  motionMetres: number;
  /** Counts edits to voxel grids. The small ones count as motion, and not in `revision`. */
  voxelEdits?: number;
}

export interface PosedPiece {
  piece: Piece;
  /** Rigid. */
  pose: Transform;
  isMoving?: boolean;
}

function posesOf(posed: PosedPiece[]): Float64Array {
  const poses = new Float64Array(posed.length * Pose.stride);
  for (let index = 0; index < posed.length; index++) {
    writeTransform(poses, index * Pose.stride, posed[index].pose);
    poses[index * Pose.stride + Pose.moving] = posed[index].isMoving ? 1 : 0;
  }
  return poses;
}

const piecesOf = (posed: PosedPiece[]) => posed.map(({ piece }) => piece);

export function makeWorld(kernels: Kernels, posed: PosedPiece[]): World {
  return kernels.makeWorld(piecesOf(posed), posesOf(posed), []);
}

/** The same with these pieces put in or replaced, without those of `droppedIds`, and with no other voxel grids. */
export function editWorld(kernels: Kernels, world: World, posed: PosedPiece[], droppedIds: number[]): World {
  return kernels.editWorld(piecesOf(posed), posesOf(posed), world, Float64Array.from(droppedIds));
}
