// Everything that the sources of one tick share.

import type { Conditions } from "./conditions.ts";
import type { Stage } from "./geometry/world.ts";
import type { Kernels } from "./kernels.ts";
import { add, apply, type Vector, vector } from "./math/vector.ts";
import type { Clock } from "./motion/trajectory.ts";
import type { Vehicle } from "./motion/vehicle.ts";
import { LISTENER_REACH_METRES, place } from "./placement/placement.ts";
import { type Field, type Standpoint, type WeightedBatch, weighBatches } from "./ray-cache.ts";
import type { Layout } from "./reflections/room-layout.ts";

export interface Listener {
  /** Carried on from `reported`, to between two physics steps. */
  position: Vector;
  reported: Vector;
  velocity: Vector;
  /** Counts its teleports. */
  jumps: number;
  tracksDoppler: boolean;
}

/** The state of the game, as the main thread reports it. */
export interface Moment {
  clock: Clock;
  stage: Stage;
  listener: Listener;
  /** While the listener is aboard one, the stage and the listener are in its coordinates. */
  vehicle?: Vehicle & { outside: { stage: Stage; listener: Listener } };
  conditions: Conditions;
  /** Counts the changes of conditions that move every delay at once. */
  delayEdition: number;
  /** The authored rooms, while the classic engine is on. */
  layout?: Layout;
}

export interface Scene extends Omit<Moment, "listener"> {
  kernels: Kernels;
  listener: Listener & { clearanceMetres: number };
  field: Field;
  batches: WeightedBatch[];
  isSettled: boolean;
  /** Marks the field's chains that carry sound. */
  usedChains: Uint8Array;
}

/** `fieldFor` does whatever tracing its thread can afford. */
export function setScene(kernels: Kernels, moment: Moment, fieldFor: (standpoint: Standpoint) => Field): Scene {
  const { stage, listener, conditions } = moment;
  const towards = add(listener.position, vector(0, 1, 0));
  const { point, clearanceMetres } = place(kernels, stage.world, {
    point: listener.position,
    towards,
    reachMetres: LISTENER_REACH_METRES,
  });
  const standpoint = { stage, listener: point, jumps: listener.jumps, conditions };
  const field = fieldFor(standpoint);
  return {
    ...moment,
    ...weighBatches(field, standpoint),
    kernels,
    listener: { ...listener, position: point, clearanceMetres },
    field,
    usedChains: new Uint8Array(kernels.chainCount(field.chains)),
  };
}

/** For what depends on which way is up, and needs no rays of the field. */
export function sceneInWorld(scene: Scene): Scene {
  if (!scene.vehicle) return scene;
  const { stage, listener } = scene.vehicle.outside;
  const position = apply(scene.vehicle.toWorld, scene.listener.position);
  return { ...scene, stage, listener: { ...scene.listener, ...listener, position }, vehicle: undefined };
}
