// Everything that the sources of one tick share.

import type { Conditions } from "./conditions.ts";
import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Kernels } from "./kernels.ts";
import { add, apply, type Vector, vector } from "./math/vector.ts";
import type { Clock } from "./motion/trajectory.ts";
import type { Vehicle } from "./motion/vehicle.ts";
import { LISTENER_REACH_METRES, place } from "./placement/placement.ts";
import { type RayCache, type TraceContext, type WeightedBatch, weighBatches } from "./ray-cache.ts";
import type { RoomLayout } from "./reflections/room-layout.ts";

export interface Listener {
  /** Extrapolated from `reported`, to between two physics steps. */
  position: Vector;
  reported: Vector;
  velocity: Vector;
  /** Counts its teleports. */
  teleports: number;
  tracksDoppler: boolean;
}

/** The state of the game, as the main thread reports it. */
export interface GameState {
  clock: Clock;
  geometry: GeometrySnapshot;
  listener: Listener;
  /** While the listener is aboard one, the geometry and the listener are in its coordinates. */
  vehicle?: Vehicle & { outside: { geometry: GeometrySnapshot; listener: Listener } };
  conditions: Conditions;
  /** Counts the changes of conditions that move every delay at once. */
  delayRevision: number;
  /** The authored rooms, while the classic engine is on. */
  roomLayout?: RoomLayout;
}

export interface SceneSnapshot extends Omit<GameState, "listener"> {
  kernels: Kernels;
  listener: Listener & { clearanceMetres: number };
  rayCache: RayCache;
  batches: WeightedBatch[];
  isSettled: boolean;
  /** Marks the cached chains that carry sound. */
  usedChains: Uint8Array;
  /** Counts the sources that have searched for diffraction paths. */
  diffractionSearches: number;
  /** Whether a source has gathered its late reverb a second time. Only one may in a tick. */
  hasRefinedReverb: boolean;
  /** How many more spaces the routes of far sources may trace, and the round of turns. Only a tick has them. */
  routeSpaces: number;
  routeRound?: number;
  /** Falls from 1 as a crowd takes up the tick: see `spareShareOf`. */
  spareShare: number;
}

/** `rayCacheFor` does whatever tracing its thread can afford. */
export function makeSceneSnapshot(
  kernels: Kernels,
  gameState: GameState,
  rayCacheFor: (context: TraceContext) => RayCache,
): SceneSnapshot {
  const { geometry, listener, conditions } = gameState;
  const towards = add(listener.position, vector(0, 1, 0));
  const { point, clearanceMetres } = place(kernels, geometry.world, {
    point: listener.position,
    towards,
    reachMetres: LISTENER_REACH_METRES,
  });
  const context = { geometry, listener: point, teleports: listener.teleports, conditions };
  const rayCache = rayCacheFor(context);
  return {
    ...gameState,
    ...weighBatches(rayCache, context),
    kernels,
    listener: { ...listener, position: point, clearanceMetres },
    rayCache,
    usedChains: new Uint8Array(kernels.chainCount(rayCache.chains)),
    diffractionSearches: 0,
    hasRefinedReverb: false,
    routeSpaces: 0,
    spareShare: 1,
  };
}

/** For what depends on which way is up, and needs no cached rays. */
export function sceneInWorld(scene: SceneSnapshot): SceneSnapshot {
  if (!scene.vehicle) return scene;
  const { geometry, listener } = scene.vehicle.outside;
  const position = apply(scene.vehicle.toWorld, scene.listener.position);
  return { ...scene, geometry, listener: { ...scene.listener, ...listener, position }, vehicle: undefined };
}
