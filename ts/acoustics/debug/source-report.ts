// Why one source sounds as it does: each tap of its table, with the way that it stands for.

import { Tap, TapTable } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { gainOfCover } from "../direct/direct-sound.ts";
import { WallMet } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { add, scale, subtract, unit, type Vector } from "../math/vector.ts";
import { pointInWorld } from "../motion/vehicle.ts";
import type { Encounter } from "../source-listener-pair.ts";
import { KEY_RANGE } from "../tap-table.ts";
import type { Notes, Way } from "./path-recorder.ts";

export interface HeardPath extends Way {
  delaySeconds: number;
  /** Per unit of the voice's volume. */
  energy: BandValues;
}

export interface CrossedWall {
  /** On the listener's side, then on the source's. */
  entry: Vector;
  exit: Vector;
  passedEnergy: BandValues;
  /** Of its near face. */
  absorption: BandValues;
  sheetMetres: number;
}

/** Plain data. Points are in metres. */
export interface Account {
  id: number;
  listener: Vector;
  source: Vector;
  paths: HeardPath[];
  /** On the straight line, from the listener on. The probe does not say where they are. */
  walls: CrossedWall[];
  /** Of the beam round that line. Its middle may be clear. */
  coveredShare: number;
  /** The shares that cover leaves of the sound through it, and that edges leave of the sound round them. */
  throughEnergy: BandValues;
  bentEnergy?: BandValues;
  tail: { onsetSeconds: number; slopes: { energy: BandValues; decaySeconds: BandValues }[] };
  volumeCeiling: number;
}

const MOST_WALLS = 8;

const squared = (gain: BandValues) => perBand((band) => gain[band] ** 2);

function wallsOf({ scene, pair, source }: Encounter): CrossedWall[] {
  const { kernels, stage, listener, conditions } = scene;
  if (conditions.late === "probe") return [];
  const rows = new Float64Array(MOST_WALLS * WallMet.stride);
  const heading = unit(subtract(source, listener.position));
  const pointAt = (metres: number) => pointInWorld(scene.vehicle, add(listener.position, scale(heading, metres)));
  return Array.from({ length: kernels.listWalls(stage.world, pair, rows) }, (_, index) => {
    const row = rows.subarray(index * WallMet.stride);
    return {
      entry: pointAt(row[WallMet.entry]),
      exit: pointAt(row[WallMet.exit]),
      passedEnergy: readBands(row, WallMet.passed),
      absorption: perBand((band) => 1 - row[WallMet.reflectance + band]),
      sheetMetres: row[WallMet.sheetMetres],
    };
  });
}

/** Undefined for a solve that did not finish. */
export function accountOf(id: number, { encounter, shelter, table, ways }: Notes): Account | undefined {
  if (!encounter || !shelter || !table) return undefined;
  const inWorld = (point: Vector) => pointInWorld(encounter.scene.vehicle, point);
  const paths: HeardPath[] = [];
  for (let row = TapTable.taps; row < table.length; row += Tap.stride) {
    const { kind, corners, bounces } = ways[table[row + Tap.key] % KEY_RANGE];
    const energy = squared(readBands(table, row + Tap.gain));
    paths.push({ kind, corners: corners.map(inWorld), bounces, delaySeconds: table[row + Tap.delaySeconds], energy });
  }
  const slopes = Array.from({ length: TapTable.slopeCount }, (_, slope) => ({
    energy: readBands(table, TapTable.lateEnergy + 3 * slope),
    decaySeconds: readBands(table, TapTable.lateDecaySeconds + 3 * slope),
  }));
  const { clearShare, detour } = shelter;
  return {
    id,
    listener: inWorld(encounter.scene.listener.position),
    source: inWorld(encounter.source),
    paths,
    walls: clearShare < 1 ? wallsOf(encounter) : [],
    coveredShare: 1 - clearShare,
    throughEnergy: squared(perBand((band) => gainOfCover(shelter, band))),
    bentEnergy: detour && squared(detour.gain),
    tail: { onsetSeconds: table[TapTable.lateOnsetSeconds], slopes },
    volumeCeiling: table[TapTable.volumeCeiling],
  };
}
