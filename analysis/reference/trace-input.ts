// What the reference traces: plain data, so that it can be hashed and sent to a worker.
import { createHash } from "node:crypto";
import { BoxGeometry, Plane, Quaternion, Triangle, Vector3 } from "three";
import { OCTAVE_CENTRES_HZ } from "../../ts/shared/constants.ts";
import { Bands } from "../../ts/shared/layouts.ts";
import { BAND_CENTRES_HZ, octavesOf, spreadOverOctaves } from "../../ts/shared/materials.ts";
import type { BoxPiece, MaterialProperty, MeshPiece, Point, Scenario, ScenarioMaterial } from "../scenario/scenario.ts";
import { withoutVoxels } from "../scenario/voxels.ts";
import { dbToEnergy, indexOfMax, sum } from "../signal/series.ts";
import { airLossDbPerMetre } from "./air-absorption.ts";
import type { BandDirectSound } from "./echogram.ts";

export interface TraceGeometry {
  /** xyz of three corners per triangle. */
  corners: Float64Array;
  /** Per triangle, its index in a medium's lists. */
  pieceOf: Uint32Array;
  /** Per piece: the least width of a convex solid, and 0 for others. */
  depthMetres: number[];
  /** Per piece: the first piece of the closed mesh that it is a part of, or −1. */
  closedMeshOf: number[];
  /** A hash of the other members, for the cache key. */
  digest: string;
}

/** The materials and the air in one band. */
export interface Medium {
  hz: number;
  /** Per piece. */
  absorption: number[];
  scattering: number[];
  /** The mass law's dimensionless mass, at `thicknessMetres`. A mass m transmits 1/(1 + m²) of the energy. */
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

function depthMetresOf(piece: BoxPiece | MeshPiece): number {
  if (piece.kind === "box") return Math.min(...piece.max.map((value, axis) => value - piece.min[axis]));
  if (piece.fill !== "convex") return 0;
  const points = Array.from({ length: piece.corners.length / 3 }, (_, i) =>
    new Vector3().fromArray(piece.corners, 3 * i),
  );
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0; i < points.length; i += 3) {
    const plane = new Triangle(points[i], points[i + 1], points[i + 2]).getPlane(new Plane());
    const width = points.reduce((most, point) => Math.max(most, Math.abs(plane.distanceToPoint(point))), 0);
    if (width > 0) least = Math.min(least, width);
  }
  return Number.isFinite(least) ? least : 0;
}

/** In the scenario's own frame: no turn or offset changes what a room sounds like. Threads share its triangles. */
export function traceGeometryOf(scenario: Scenario): TraceGeometry {
  const pieces = withoutVoxels(scenario.pieces);
  const perPiece = pieces.map(cornersOf);
  const count = sum(perPiece.map(({ length }) => length)) / 9;
  const corners = new Float64Array(new SharedArrayBuffer(9 * count * Float64Array.BYTES_PER_ELEMENT));
  const pieceOf = new Uint32Array(new SharedArrayBuffer(count * Uint32Array.BYTES_PER_ELEMENT));
  let triangle = 0;
  for (const [piece, values] of perPiece.entries()) {
    corners.set(values, 9 * triangle);
    pieceOf.fill(piece, triangle, triangle + values.length / 9);
    triangle += values.length / 9;
  }
  const firstOfSolid = new Map<number | undefined, number>();
  const closedMeshOf = pieces.map((piece, index) => {
    if (piece.kind === "box" || piece.fill !== "closed") return -1;
    if (!firstOfSolid.has(piece.solid)) firstOfSolid.set(piece.solid, index);
    return firstOfSolid.get(piece.solid) ?? index;
  });
  const depthMetres = pieces.map(depthMetresOf);
  const hash = createHash("sha256")
    .update(corners)
    .update(pieceOf)
    .update(JSON.stringify([depthMetres, closedMeshOf]));
  return { corners, pieceOf, depthMetres, closedMeshOf, digest: hash.digest("hex") };
}

/** The engine's band that holds a frequency. */
export function engineBandOf(hz: number): number {
  return hz < Bands.lowMidHz ? 0 : hz < Bands.midHighHz ? 1 : 2;
}

const nearestTo = (hz: number, centresHz: readonly number[]) =>
  indexOfMax(centresHz.map((centreHz) => -Math.abs(Math.log(centreHz / hz))));

/** One for each of `centresHz`: the engine's three bands, its octaves, or others, with the nearest values that are known. */
export function mediaOf(
  { air, bandsHz = [], ...scenario }: Scenario,
  centresHz: readonly number[] = BAND_CENTRES_HZ,
): Medium[] {
  const materials = withoutVoxels(scenario.pieces).map(({ material }) => material);
  return centresHz.map((hz, band) => {
    const [octave, given] = [nearestTo(hz, OCTAVE_CENTRES_HZ), nearestTo(hz, bandsHz)];
    const figureOf = (material: ScenarioMaterial, figure: MaterialProperty) => {
      if (centresHz === BAND_CENTRES_HZ) return material[figure][band];
      const asGiven = material.given?.[figure]?.[given];
      if (figure === "transmissionLossDb") return asGiven ?? spreadOverOctaves(material[figure])[octave];
      return (centresHz === OCTAVE_CENTRES_HZ ? undefined : asGiven) ?? octavesOf(material)[figure][octave];
    };
    const each = (figure: MaterialProperty) => materials.map((material) => figureOf(material, figure));
    return {
      hz,
      absorption: each("absorption"),
      scattering: each("scattering"),
      mass: each("transmissionLossDb").map((db) => Math.sqrt(dbToEnergy(db) - 1)),
      thicknessMetres: materials.map((material) => material.thicknessMetres),
      airPerMetre: (airLossDbPerMetre(air, hz) * Math.LN10) / 10,
      speedMetresPerSecond: air.speedMetresPerSecond,
    };
  });
}

/** One source, in all bands. */
export interface TraceJob {
  geometry: TraceGeometry;
  /** Per band. */
  media: Medium[];
  source: Point;
  receivers: Point[];
  /** `source` is the scenario's receiver, and `receivers` are its sources. */
  isReversed?: boolean;
  /** Per band, then per receiver. */
  direct: BandDirectSound[][];
  /** Per band. False where there is too little late reverb to fit, as outdoors. */
  needsDecay: boolean[];
  /** The energy in each window must converge too. */
  needsWindows?: boolean;
  /** How many such traces, all independent, are averaged. */
  sourceCount: number;
  seed: number;
  /** Multiplies the uncertainty at which the trace ends. */
  uncertaintyScale: number;
  /** A fixed number of rays, whatever the uncertainty. */
  rayCount?: number;
  /** It ends after about this many, converged or not. */
  maxSegments?: number;
}
