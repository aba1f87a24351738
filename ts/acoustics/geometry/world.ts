import { Pose } from "../../shared/layouts.ts";
import type { Kernels, Piece, World } from "../kernels.ts";
import { type Transform, writeTransform } from "../math/vector.ts";

/** The geometry at one moment. */
export interface Stage {
  world: World;
  /** Counts edits to the static level. */
  edition: number;
  /** Sums how far moving bodies have gone, in metres that matter to a room. */
  stir: number;
}

export interface Posed {
  piece: Piece;
  /** Rigid. */
  pose: Transform;
  isMoving?: boolean;
}

/** What is known of `previous` is kept, where it still holds. */
export function makeWorld(kernels: Kernels, posed: Posed[], previous: [World] | [] = []): World {
  const poses = new Float64Array(posed.length * Pose.stride);
  const pieces = posed.map(({ piece, pose, isMoving }, index) => {
    writeTransform(poses, index * Pose.stride, pose);
    poses[index * Pose.stride + Pose.moving] = isMoving ? 1 : 0;
    return piece;
  });
  return kernels.makeWorld(pieces, poses, previous);
}
