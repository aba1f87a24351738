// Explains why one source sounds as it does: each tap of its table, with the path that it stands for.

import { CrossedWallRow, Tap, TapTable } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { transmittedGainOf } from "../direct/direct-sound.ts";
import { perBand, readBands } from "../math/bands.ts";
import { add, scale, subtract, unit, type Vector } from "../math/vector.ts";
import { pointInWorld } from "../motion/vehicle.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { KEY_RANGE, tapsEndOf } from "../tap-table.ts";
import type { PathRecorder, PathShape } from "./path-recorder.ts";

export interface ReportedPath extends PathShape {
  delaySeconds: number;
  /** Per unit of the voice's volume. */
  energy: BandValues;
}

export interface CrossedWall {
  /** On the listener's side, then on the source's. */
  entry: Vector;
  exit: Vector;
  transmittedEnergy: BandValues;
  /** Of its near face. */
  absorption: BandValues;
  sheetMetres: number;
}

/** Plain data. Points are in metres. */
export interface SourceReport {
  id: number;
  listener: Vector;
  source: Vector;
  paths: ReportedPath[];
  /** On the straight line, from the listener on. The probe does not say where they are. */
  walls: CrossedWall[];
  /** Of the beam round that line. The line itself may be clear. */
  occludedShare: number;
  /** The shares of energy that are left after transmission through the obstacles, and after diffraction round them. */
  transmittedEnergy: BandValues;
  diffractedEnergy?: BandValues;
  /** Rows of `EnvelopeNode`, whose times count from `delaySeconds`. `gain` is per unit of the voice's volume. */
  reverb: { delaySeconds: number; gain: number; nodes: Float64Array };
  volumeCeiling: number;
}

/** Chosen by hand. Further walls are not listed. */
const MAX_WALLS = 8;

const squared = (gain: BandValues) => perBand((band) => gain[band] ** 2);

function wallsOf({ scene, packedPair, source }: SourceListenerPair): CrossedWall[] {
  const { kernels, geometry, listener, conditions } = scene;
  if (conditions.late === "probe") return [];
  const rows = new Float64Array(MAX_WALLS * CrossedWallRow.stride);
  const heading = unit(subtract(source, listener.position));
  const pointAt = (metres: number) => pointInWorld(scene.vehicle, add(listener.position, scale(heading, metres)));
  return Array.from({ length: kernels.listWalls(geometry.world, packedPair, rows) }, (_, index) => {
    const row = rows.subarray(index * CrossedWallRow.stride);
    return {
      entry: pointAt(row[CrossedWallRow.entry]),
      exit: pointAt(row[CrossedWallRow.exit]),
      transmittedEnergy: readBands(row, CrossedWallRow.transmitted),
      absorption: perBand((band) => 1 - row[CrossedWallRow.reflectance + band]),
      sheetMetres: row[CrossedWallRow.sheetMetres],
    };
  });
}

/** Undefined for a solve that did not finish. */
export function reportOf(id: number, { pair, occlusion, table, shapes }: PathRecorder): SourceReport | undefined {
  if (!pair || !occlusion || !table) return undefined;
  const inWorld = (point: Vector) => pointInWorld(pair.scene.vehicle, point);
  const paths: ReportedPath[] = [];
  for (let row = TapTable.taps; row < tapsEndOf(table); row += Tap.stride) {
    const shape = shapes[table[row + Tap.key] % KEY_RANGE];
    // A tap that is fading out has lost its path.
    if (!shape) continue;
    const { kind, corners, bounces } = shape;
    const energy = squared(readBands(table, row + Tap.gain));
    paths.push({ kind, corners: corners.map(inWorld), bounces, delaySeconds: table[row + Tap.delaySeconds], energy });
  }
  const { clearShare } = occlusion;
  const [diffractionPath] = occlusion.diffractionPaths;
  return {
    id,
    listener: inWorld(pair.scene.listener.position),
    source: inWorld(pair.source),
    paths,
    walls: clearShare < 1 ? wallsOf(pair) : [],
    occludedShare: 1 - clearShare,
    transmittedEnergy: squared(perBand((band) => transmittedGainOf({ ...occlusion, rimGain: undefined }, band))),
    diffractedEnergy: diffractionPath && squared(diffractionPath.gain),
    reverb: {
      delaySeconds: table[TapTable.reverbDelaySeconds],
      gain: table[TapTable.reverbGain],
      nodes: table.slice(tapsEndOf(table)),
    },
    volumeCeiling: table[TapTable.volumeCeiling],
  };
}
