// The ways that sound takes from a source to the listener, as plain data.
import type { BandValues } from "../shared/materials.ts";
import type { Vector } from "./math/vector.ts";

/** One way from the source to the listener. */
export interface Path {
  delaySeconds: number;
  delayRate: number;
  arrival: Vector;
  gain: BandValues;
}

export interface KeyedPath extends Path {
  key: number;
}

export interface DiffractionPath {
  /** From the listener's side. */
  points: Vector[];
  /** From the listener to the last of them. */
  metres: number;
  /** The amplitude that is left after the bends, and after whatever the segments pass through. */
  gain: BandValues;
}

/** What stands between the source and the listener. */
export interface Occlusion {
  /** The share of the beam that meets nothing. */
  clearShare: number;
  /** The amplitude that the rest of the beam transmits. */
  transmittedGain: BandValues;
  /** The amplitude that the air brings along the straight line. */
  openGain: BandValues;
  /** For a clear line: what the nearest thing beside it transmits. */
  rimGain?: BandValues;
  /** The ways round a blocked line, the strongest first. */
  diffractionPaths: DiffractionPath[];
}

export interface MotionSinceSolve {
  /** How far the source, the listener and the bodies have gone since the last solve, and the first two alone. */
  metres: number;
  endsMetres: number;
  /** A first solve counts as a teleport. A stop is the first solve after all motion has ended. */
  change: "teleport" | "edit" | "stop" | "none";
  /** A voxel grid has been edited, however slightly. */
  isCarved?: boolean;
  /** A body has moved in an opening. */
  hasDoorMoved?: boolean;
  /** In a crowd, how long the source is expected to wait for its next turn, and how long it may have to. */
  nextWaitSeconds?: number;
  longestWaitSeconds?: number;
}

export const FIRST_SOLVE: MotionSinceSolve = { metres: 0, endsMetres: 0, change: "teleport" };
