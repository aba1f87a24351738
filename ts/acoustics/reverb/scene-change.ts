// How much of what earlier rays found is void, now that the listener sees other things or a door has moved.

import type { GeometrySnapshot } from "../geometry/world.ts";
import type { Kernels, Rays } from "../kernels.ts";
import { distance, type Vector, writeVector } from "../math/vector.ts";

interface View {
  geometry: GeometrySnapshot;
  listener: Vector;
}

/** 130 dB: nothing of the past is heard, even behind a shut door. */
export const FORGOTTEN_NEPERS = 30;
/**
 * For a whole view that is new, as after the steps through a doorway. Chosen by hand: less lags there, and more is
 * noisier among pillars and furniture.
 */
const NEPERS_PER_VIEW = 4;
/** Where one step hides this share of the view, it went through a wall or into another space. Chosen by hand. */
const OTHER_SPACE_SHARE = 0.75;
/**
 * A door that does not fill its opening, or a small edit of voxels, takes a neper for each such step. Chosen by hand:
 * longer is steadier, and lags more.
 */
const DOOR_METRES = 0.3;

function listenerChange(kernels: Kernels, before: View, now: View, seed: number): number {
  if (distance(before.listener, now.listener) === 0) return 0;
  const ends = new Float64Array(6);
  writeVector(ends, 0, before.listener);
  writeVector(ends, 3, now.listener);
  const hidden = kernels.hiddenShareBetween(now.geometry.world, ends, seed);
  return hidden < OTHER_SPACE_SHARE ? NEPERS_PER_VIEW * hidden : Infinity;
}

function geometryChange(kernels: Kernels, before: GeometrySnapshot, now: GeometrySnapshot, rays: Rays[]) {
  if (before.motionMetres === now.motionMetres) return 0;
  const carvedMetres = before.voxelEdits === now.voxelEdits ? 0 : now.motionMetres - before.motionMetres;
  return Math.max(kernels.doorMotionBetween(before.world, now.world, rays), carvedMetres) / DOOR_METRES;
}

/** In nepers of weight. `rays` were traced before, and are newest first. */
export function changeBetween(kernels: Kernels, before: View, now: View, rays: Rays[], seed: number): number {
  const nepers =
    listenerChange(kernels, before, now, seed) + geometryChange(kernels, before.geometry, now.geometry, rays);
  return Math.min(nepers, FORGOTTEN_NEPERS);
}
