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
  /** An id for each edge. */
  edges: number[];
  /** The amplitude that is left after the corners, and after whatever the segments pass through. */
  gain: BandValues;
}

/** What stands between the source and the listener. */
export interface Occlusion {
  /** The share of the beam that meets nothing. */
  clearShare: number;
  /** The amplitude that the rest of the beam transmits. */
  transmittedGain: BandValues;
  diffractionPath?: DiffractionPath;
}
