// What the reference traces: plain data, so that it can be hashed and sent to a worker.
import { BoxGeometry, Quaternion, Vector3 } from "three";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import type { BoxPiece, MeshPiece, Point, Scenario } from "../scenario/scenario.ts";
import { withoutVoxels } from "../scenario/voxels.ts";
import { dbToEnergy } from "../signal/series.ts";
import { airLossDbPerMetre } from "./air.ts";

export interface Shape {
  /** xyz of three corners per triangle. */
  corners: Float64Array;
  /** Per triangle, its index in a medium's lists. */
  pieceOf: Uint32Array;
  /** Per piece: the least width of a solid, and 0 for sheets. */
  depthMetres: number[];
}

/** How one band is lost and scattered. */
export interface Medium {
  /** Per piece. */
  absorption: number[];
  scattering: number[];
  /** At `thicknessMetres`. A mass m passes 1/(1 + m²) of the energy. */
  mass: number[];
  thicknessMetres: number[];
  /** Energy falls by e to the minus this per metre. */
  airPerMetre: number;
  speedMetresPerSecond: number;
}

const UNIT_CUBE = new BoxGeometry().toNonIndexed().getAttribute("position").array;

function cornersOf(piece: BoxPiece | MeshPiece): number[] {
  const corners =
    piece.kind === "mesh"
      ? [...piece.corners]
      : Array.from(UNIT_CUBE, (value, i) => (value < 0 ? piece.min : piece.max)[i % 3]);
  if (!piece.pose) return corners;
  const [turn, offset] = [new Quaternion(...piece.pose.rotation), new Vector3(...piece.pose.offset)];
  for (let i = 0; i < corners.length; i += 3) {
    new Vector3().fromArray(corners, i).applyQuaternion(turn).add(offset).toArray(corners, i);
  }
  return corners;
}

/** In the scenario's own frame: no turn or offset changes what a room sounds like. */
export function shapeOf(scenario: Scenario): Shape {
  const pieces = withoutVoxels(scenario.pieces);
  const corners = pieces.map(cornersOf);
  return {
    corners: Float64Array.from(corners.flat()),
    pieceOf: Uint32Array.from(corners.flatMap((values, piece) => new Array(values.length / 9).fill(piece))),
    depthMetres: pieces.map((piece) =>
      piece.kind === "box" ? Math.min(...piece.max.map((value, axis) => value - piece.min[axis])) : 0,
    ),
  };
}

/** One for each band. */
export function mediaOf({ air, ...scenario }: Scenario): Medium[] {
  const pieces = withoutVoxels(scenario.pieces);
  return BAND_CENTRES_HZ.map((hz, band) => ({
    absorption: pieces.map(({ material }) => material.absorption[band]),
    scattering: pieces.map(({ material }) => material.scattering[band]),
    mass: pieces.map(({ material }) => Math.sqrt(dbToEnergy(material.transmissionLossDb[band]) - 1)),
    thicknessMetres: pieces.map(({ material }) => material.thicknessMetres),
    airPerMetre: (airLossDbPerMetre(air, hz) * Math.LN10) / 10,
    speedMetresPerSecond: air.speedMetresPerSecond,
  }));
}

/** One source in one band. */
export interface TraceJob {
  shape: Shape;
  medium: Medium;
  source: Point;
  receivers: Point[];
  /** False where there is too little tail to fit, as outdoors. */
  needsDecay: boolean;
  /** How many such traces, all independent, are averaged. */
  sourceCount: number;
  seed: number;
  /** Multiplies the uncertainty at which the trace ends. */
  roughness: number;
}
