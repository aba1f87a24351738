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

/** Reuses what has been worked out for `previous`, where it still holds. */
export function makeWorld(kernels: Kernels, posed: PosedPiece[], previous: [World] | [] = []): World {
  const poses = new Float64Array(posed.length * Pose.stride);
  const pieces = posed.map(({ piece, pose, isMoving }, index) => {
    writeTransform(poses, index * Pose.stride, pose);
    poses[index * Pose.stride + Pose.moving] = isMoving ? 1 : 0;
    return piece;
  });
  return kernels.makeWorld(pieces, poses, previous);
}
