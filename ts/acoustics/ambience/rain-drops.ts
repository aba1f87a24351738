// Where rain is heard to land: on the panes and roofs round the listener that it can reach.
import { RainSpot } from "../../shared/layouts.ts";
import { PRESETS } from "../../shared/materials.ts";
import type { Kernels, RayCaster } from "../kernels.ts";
import { readVector, type Vector, vector, writeVector } from "../math/vector.ts";

interface Drop {
  /** Just off the listener's side of the surface. */
  point: Vector;
  /** Relative to a drop on a window. A surface that transmits less sound drums less. */
  gainDb: number;
}

/** Of the lowest elevation at which drops are looked for. Chosen by hand, to reach about a window's sill. */
const LOWEST_SINE = -0.3;
/** Fainter drops are not played. Chosen by hand: a lower limit spends voices on drops that are barely heard. */
const FAINTEST_DB = -30;
const WINDOW_LOSS_DB = PRESETS.glass.transmissionLossDb[1];

/** Tries one random direction. */
export function findDrop(
  kernels: Kernels,
  rayCaster: RayCaster,
  listener: Vector,
  reachMetres: number,
  random: () => number,
): Drop | undefined {
  const [y, angle] = [LOWEST_SINE + (1 - LOWEST_SINE) * random(), 2 * Math.PI * random()];
  const across = Math.sqrt(1 - y * y);
  const spot = new Float64Array(RainSpot.size);
  writeVector(spot, RainSpot.listener, listener);
  writeVector(spot, RainSpot.direction, vector(across * Math.cos(angle), y, across * Math.sin(angle)));
  spot[RainSpot.reachMetres] = reachMetres;
  if (!kernels.findRainSpot(rayCaster, spot)) return undefined;
  const gainDb = Math.min(0, 10 * Math.log10(spot[RainSpot.transmitted + 1]) + WINDOW_LOSS_DB);
  return gainDb > FAINTEST_DB ? { point: readVector(spot, RainSpot.point), gainDb } : undefined;
}
