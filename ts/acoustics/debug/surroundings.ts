// What the debug tools show of the space round the listener.

import { DebugLine } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { opennessAt } from "../ambience/openness.ts";
import { queryOfFan, sizeOfFan } from "../ambience/sky-fan.ts";
import { readVector, type Vector, writeVector } from "../math/vector.ts";
import { pointInWorld } from "../motion/vehicle.ts";
import { hear } from "../queries/queries.ts";
import { type SceneSnapshot, sceneInWorld } from "../scene-snapshot.ts";
import { TUNING } from "../tuning.ts";

export interface RoomFigures {
  decaySeconds: BandValues;
  openness: number;
}

/**
 * A segment that meets nothing is drawn this long. Chosen by hand, like the two counts below: more clutter the view.
 */
export const ESCAPE_LINE_METRES = 12;
const MAX_RAY_LINES = 160;
const EDGES_ROUND_LISTENER = 400;

function linesOf(most: number, list: (rows: Float64Array) => number): Float64Array {
  const rows = new Float64Array(most * DebugLine.stride);
  return rows.slice(0, list(rows) * DebugLine.stride);
}

/** The rays of the newest batch that leave the level. */
export function escapesOf({ kernels, geometry, batches }: SceneSnapshot): Float64Array {
  return linesOf(MAX_RAY_LINES, (rows) =>
    batches.length > 0 ? kernels.listEscapes(geometry.world, batches[0].rays[0], ESCAPE_LINE_METRES, rows) : 0,
  );
}

/** The edges that diffraction tries for a source. With no source, those nearest to the listener. */
export function edgesOf({ kernels, geometry, listener, conditions }: SceneSnapshot, source?: Vector): Float64Array {
  const ends = new Float64Array(6);
  writeVector(ends, 0, listener.position);
  writeVector(ends, 3, source ?? listener.position);
  return linesOf(source ? TUNING.firstDiffractionSearch.edges : EDGES_ROUND_LISTENER, (rows) =>
    conditions.diffraction ? kernels.listEdges(geometry.world, ends, rows) : 0,
  );
}

/** The seed repeats a fan ray for ray. Its rays through walls come last, so leaving them out changes no other. */
export function skyPathsOf({ kernels, geometry, listener, conditions }: SceneSnapshot, seed: number): Float64Array {
  const site = { listener: listener.position, airPerMetre: conditions.airPerMetre, seed };
  const query = queryOfFan({ ...sizeOfFan(conditions.quality.rayShare), wallRays: 0 }, site);
  return linesOf(MAX_RAY_LINES, (rows) =>
    kernels.listSkyPaths(kernels.rayCasterOfWorld(geometry.world), query, ESCAPE_LINE_METRES, rows),
  );
}

/** Moves lines from the scene's coordinates into the world's. */
export function linesInWorld({ vehicle }: SceneSnapshot, lines: Float64Array): Float64Array {
  for (let row = 0; vehicle && row < lines.length; row += DebugLine.stride) {
    for (const at of [row + DebugLine.from, row + DebugLine.to])
      writeVector(lines, at, pointInWorld(vehicle, readVector(lines, at)));
  }
  return lines;
}

export function roomOf(scene: SceneSnapshot): RoomFigures {
  const { kernels, geometry, listener } = sceneInWorld(scene);
  return {
    decaySeconds: hear(scene, scene.listener.position).decaySeconds,
    openness: opennessAt(kernels, kernels.rayCasterOfWorld(geometry.world), listener.position),
  };
}
