// A scenario once it is read: metres, y up, three bands. Both Godot and the reference are fed from this.
import { UserError } from "../../tools/user-error.ts";
import type { Material } from "../../ts/shared/materials.ts";
import { suggestion } from "./suggest.ts";

export type Point = [x: number, y: number, z: number];

export interface Extent {
  min: Point;
  max: Point;
}

export interface BoxPiece extends Extent {
  kind: "box";
  material: Material;
}

export interface MeshPiece {
  kind: "mesh";
  /** xyz of three corners per triangle. */
  corners: number[];
  material: Material;
}

export type Piece = BoxPiece | MeshPiece;

export interface Air {
  temperatureCelsius: number;
  humidityPercent: number;
  speedMetresPerSecond: number;
}

export interface Spot {
  name: string;
  position: Point;
}

export interface Pair {
  source: Spot;
  receiver: Spot;
}

/** Per band; `null` sets no bound. */
export type Bounds = readonly (number | null)[];

export interface Tolerances {
  lateDecayPercent: Bounds;
  reflectedDb: Bounds;
  headphonesReflectedDb: Bounds;
}

export const DEFAULT_TOLERANCES: Tolerances = {
  lateDecayPercent: [10, 5, 5],
  reflectedDb: [2, 1, 1],
  headphonesReflectedDb: [null, 2, null],
};

/** Where the scenario's own frame lies in Godot's world. */
export interface Placement {
  /** A quaternion. */
  rotation: [x: number, y: number, z: number, w: number];
  offset: Point;
}

export interface Scenario {
  name: string;
  description: string;
  pieces: Piece[];
  placement: Placement;
  air: Air;
  sources: Spot[];
  receivers: Spot[];
  tolerances: Tolerances;
}

export function pairsOf({ sources, receivers }: Scenario): Pair[] {
  return sources.flatMap((source) => receivers.map((receiver) => ({ source, receiver })));
}

export function distanceMetres({ source, receiver }: Pair): number {
  return Math.hypot(...source.position.map((value, axis) => value - receiver.position[axis]));
}

/** Keeps only the named source or receiver, where one is named. */
export function selectSpots(scenario: Scenario, names: { source?: string; receiver?: string }): Scenario {
  const select = (kind: "source" | "receiver", spots: Spot[]) => {
    const name = names[kind];
    if (name === undefined) return spots;
    const known = spots.map((spot) => spot.name);
    if (known.includes(name)) return [spots[known.indexOf(name)]];
    throw new UserError(`${scenario.name} has no ${kind} "${name}". ${suggestion(name, known)}`);
  };
  return {
    ...scenario,
    sources: select("source", scenario.sources),
    receivers: select("receiver", scenario.receivers),
  };
}
