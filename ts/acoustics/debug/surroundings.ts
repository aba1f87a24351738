// What the instruments are shown of the space round the listener.
import type { BandValues } from "../../shared/materials.ts";
import { opennessAt } from "../ambience/openness.ts";
import { queryOfFan, sizeOfFan } from "../ambience/sky-fan.ts";
import { Stroke } from "../kernels.ts";
import { readVector, type Vector, writeVector } from "../math/vector.ts";
import { pointInWorld } from "../motion/vehicle.ts";
import { hear } from "../queries/queries.ts";
import { type Scene, sceneInWorld } from "../scene-snapshot.ts";
import { TUNING } from "../tuning.ts";

export interface RoomFigures {
  decaySeconds: BandValues;
  openness: number;
}

/** A leg that meets nothing is drawn this long. */
export const ENDLESS_LEG_METRES = 12;
const MOST_RAY_STROKES = 160;
const EDGES_ROUND_LISTENER = 400;

function strokesOf(most: number, list: (rows: Float64Array) => number): Float64Array {
  const rows = new Float64Array(most * Stroke.stride);
  return rows.slice(0, list(rows) * Stroke.stride);
}

/** Of the newest batch. */
export function escapesOf({ kernels, stage, batches }: Scene): Float64Array {
  return strokesOf(MOST_RAY_STROKES, (rows) =>
    batches.length > 0 ? kernels.listEscapes(stage.world, batches[0].rays, ENDLESS_LEG_METRES, rows) : 0,
  );
}

/** Those that are tried for a source, or with none, the nearest. */
export function edgesOf({ kernels, stage, listener, conditions }: Scene, source?: Vector): Float64Array {
  const ends = new Float64Array(6);
  writeVector(ends, 0, listener.position);
  writeVector(ends, 3, source ?? listener.position);
  return strokesOf(source ? TUNING.bendCandidates : EDGES_ROUND_LISTENER, (rows) =>
    conditions.diffraction ? kernels.listEdges(stage.world, ends, rows) : 0,
  );
}

/** The seed repeats a fan ray for ray. What it sends through walls comes last, and is left out. */
export function skyWalksOf({ kernels, stage, listener, conditions }: Scene, seed: number): Float64Array {
  const site = { listener: listener.position, airPerMetre: conditions.airPerMetre, seed };
  const query = queryOfFan({ ...sizeOfFan(conditions.quality.rayShare), wallRays: 0 }, site);
  return strokesOf(MOST_RAY_STROKES, (rows) =>
    kernels.listSkyWalks(kernels.spaceOfWorld(stage.world), query, ENDLESS_LEG_METRES, rows),
  );
}

/** Strokes of a scene, in the world. */
export function strokesInWorld({ vehicle }: Scene, strokes: Float64Array): Float64Array {
  for (let row = 0; vehicle && row < strokes.length; row += Stroke.stride) {
    for (const at of [row + Stroke.from, row + Stroke.to])
      writeVector(strokes, at, pointInWorld(vehicle, readVector(strokes, at)));
  }
  return strokes;
}

export function roomOf(scene: Scene): RoomFigures {
  const { kernels, stage, listener } = sceneInWorld(scene);
  return {
    decaySeconds: hear(scene, scene.listener.position).decaySeconds,
    openness: opennessAt(kernels, kernels.spaceOfWorld(stage.world), listener.position),
  };
}
