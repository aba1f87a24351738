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

export interface Detour {
  /** From the listener's side. */
  points: Vector[];
  /** Names each edge. */
  edges: number[];
  /** The amplitude that the bends and whatever lies on the legs leave. */
  gain: BandValues;
}

/** What stands between the source and the listener. */
export interface Shelter {
  /** The share of the beam that meets nothing. */
  clearShare: number;
  /** The amplitude that the rest of the beam brings. */
  through: BandValues;
  detour?: Detour;
}
