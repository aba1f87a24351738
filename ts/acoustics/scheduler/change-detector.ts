// Looks at every waiting source of a crowd in each tick, with one ray, for a reason to solve it soon.
import type { SourcePose } from "../conditions.ts";
import type { Kernels } from "../kernels.ts";
import { writeVector } from "../math/vector.ts";
import type { GameState, SceneSnapshot } from "../scene-snapshot.ts";
import type { WaitingSource } from "./source-scheduler.ts";

export interface WatchedSource extends WaitingSource {
  /** In the world. */
  pose: SourcePose;
  /** When it was last looked at. */
  isHidden?: boolean;
  /** The ray cache's count when it was last solved. */
  changeNepers: number;
}

/**
 * A hidden source may have a new way round once so much of the rays' weight is void, as past a doorway. Chosen by
 * hand: less hurries hidden sources on any walk among pillars.
 */
const NEW_WAY_NEPERS = 2;

export function hasDoorMoved(kernels: Kernels, before: GameState | undefined, now: GameState): boolean {
  if (!before || before.geometry.motionMetres === now.geometry.motionMetres) return false;
  const { x, y, z } = now.listener.position;
  return kernels.hasDoorMoved(before.geometry.world, now.geometry.world, Float64Array.of(x, y, z)) > 0;
}

/** The scene is in the world. */
export function detectChanges(
  waiting: WatchedSource[],
  { kernels, geometry, listener, rayCache }: SceneSnapshot,
): void {
  const ends = new Float64Array(6);
  writeVector(ends, 0, listener.position);
  for (let index = 0; index < waiting.length; index++) {
    const entry = waiting[index];
    if (entry.mayHaveChanged) continue;
    writeVector(ends, 3, entry.pose.position);
    const isHidden = kernels.castRay(geometry.world, ends, entry.source.traits.carrier) >= 0;
    const mayHaveNewWay = entry.source.hasDoorMoved || rayCache.changeNepers - entry.changeNepers >= NEW_WAY_NEPERS;
    entry.mayHaveChanged = isHidden !== (entry.isHidden ?? isHidden) || (isHidden && mayHaveNewWay);
    entry.isHidden = isHidden;
  }
}
