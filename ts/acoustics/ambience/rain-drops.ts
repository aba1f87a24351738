// Where rain is heard to land: on the panes and roofs round the listener that it can reach.
import { RainSpot } from "../../shared/layouts.ts";
import { PRESETS } from "../../shared/materials.ts";
import type { Kernels, Space } from "../kernels.ts";
import { readVector, type Vector, vector, writeVector } from "../math/vector.ts";

export interface Drop {
  /** Just off the listener's side of the surface. */
  point: Vector;
  /** Against a drop on a window. What passes less sound drums less. */
  gainDb: number;
}

/** Drops are looked for from overhead down to this sine, which is about a window's sill. */
const LOWEST_SINE = -0.3;
const FAINTEST_DB = -30;
const WINDOW_LOSS_DB = PRESETS.glass.transmissionLossDb[1];

/** One try, in a random direction. */
export function findDrop(
  kernels: Kernels,
  space: Space,
  listener: Vector,
  reachMetres: number,
  random: () => number,
): Drop | undefined {
  const [y, angle] = [LOWEST_SINE + (1 - LOWEST_SINE) * random(), 2 * Math.PI * random()];
  const across = Math.sqrt(1 - y * y);
  const spot = new Float64Array(RainSpot.size);
  writeVector(spot, RainSpot.listener, listener);
  writeVector(spot, RainSpot.direction, vector(across * Math.cos(angle), y, across * Math.sin(angle)));
  spot[RainSpot.reach] = reachMetres;
  if (!kernels.findRainSpot(space, spot)) return undefined;
  const gainDb = Math.min(0, 10 * Math.log10(spot[RainSpot.passed + 1]) + WINDOW_LOSS_DB);
  return gainDb > FAINTEST_DB ? { point: readVector(spot, RainSpot.point), gainDb } : undefined;
}
