// How a source moves relative to the listener, in the form that its delays are solved from.

import type { SourcePose, SourceTraits } from "../conditions.ts";
import { add, apply, subtract, turn, type Vector, ZERO } from "../math/vector.ts";
import type { GameState, Listener, SceneSnapshot } from "../scene-snapshot.ts";
import { type CoMotion, followCoMotion } from "./co-motion.ts";
import { advanceTrajectory, startTrajectory, stationaryWaypoint, type Trajectory } from "./trajectory.ts";
import { isAboard, pointAboard, waypointsSeenFrom } from "./vehicle.ts";

/** Plain data. */
export interface SourceMotion {
  /** Both are in the coordinates of the vehicle that it is aboard, else in the world's. */
  trajectory: Trajectory;
  forwards: Vector;
  /** The serial of that vehicle. */
  aboard?: number;
  coMotion?: CoMotion;
}

/** In the scene's coordinates. */
export interface RelativeMotion {
  /** Rows of `Waypoint`. */
  waypoints: Float64Array;
  /** For a source that travels with the listener: where it is now. Its direct sound comes from there, unshifted. */
  currentWaypoint?: Float64Array;
  forwards: Vector;
  /** Zero where the listener's motion is not to be heard. */
  listenerVelocity: Vector;
  isAboard: boolean;
}

type Frame = Pick<GameState, "clock" | "vehicle">;

/** The pose is in the world. */
export function newSourceMotion(pose: SourcePose, { clock, vehicle }: Frame): SourceMotion {
  if (!vehicle || !isAboard(vehicle, pose.position))
    return { trajectory: startTrajectory(pose.position, clock), forwards: pose.forwards, aboard: undefined };
  return {
    trajectory: startTrajectory(pointAboard(vehicle, pose.position), clock),
    forwards: turn(vehicle.fromWorld, pose.forwards),
    aboard: vehicle.serial,
  };
}

/** `memorySeconds` is the longest delay that will be asked of it. */
export function advanceSourceMotion(motion: SourceMotion, pose: SourcePose, frame: Frame, memorySeconds: number): void {
  const vehicle = frame.vehicle && isAboard(frame.vehicle, pose.position) ? frame.vehicle : undefined;
  const { trajectory } = motion;
  if (vehicle?.serial !== motion.aboard) {
    Object.assign(motion, newSourceMotion(pose, frame), { coMotion: undefined });
    motion.trajectory.teleports = trajectory.teleports;
    return;
  }
  const position = vehicle ? pointAboard(vehicle, pose.position, trajectory.position) : pose.position;
  advanceTrajectory(trajectory, position, frame.clock, memorySeconds);
  motion.forwards = vehicle ? turn(vehicle.fromWorld, pose.forwards) : pose.forwards;
}

export function countsListenerMotion({ obeysDopplerTracking }: SourceTraits, { listener }: SceneSnapshot): boolean {
  return !obeysDopplerTracking || listener.tracksDoppler;
}

/** In the coordinates of the source's trajectory. */
export function listenerOf({ aboard }: SourceMotion, { listener, vehicle }: SceneSnapshot): Listener {
  return vehicle && aboard === undefined ? vehicle.outside.listener : listener;
}

/** Counts the teleports of the source and of the listener. */
export function teleportsOf({ trajectory, aboard }: SourceMotion, { listener, vehicle }: SceneSnapshot): number {
  return (
    trajectory.teleports +
    listener.teleports +
    (vehicle && aboard === undefined ? vehicle.outside.listener.teleports : 0)
  );
}

export function relativeMotionOf(
  motion: SourceMotion,
  traits: SourceTraits,
  scene: SceneSnapshot,
  hasTeleported: boolean,
): RelativeMotion {
  const { trajectory, forwards } = motion;
  const isAboard = motion.aboard !== undefined;
  const seenFrom = isAboard ? undefined : scene.vehicle;
  const listener = listenerOf(motion, scene);
  const isCounted = countsListenerMotion(traits, scene);
  motion.coMotion = followCoMotion(motion.coMotion, {
    trajectory,
    listener,
    traits,
    countsListenerMotion: isCounted,
    hasTeleported,
  });
  let currentWaypoint: Float64Array | undefined;
  if (motion.coMotion.isTogether) {
    // The listener is heard from a little ahead of its last physics step, and so is what goes with it.
    const lead = subtract(scene.listener.position, scene.listener.reported);
    currentWaypoint = stationaryWaypoint(
      add(seenFrom ? apply(seenFrom.fromWorld, trajectory.position) : trajectory.position, lead),
      0,
    );
  }
  const velocity = isCounted ? listener.velocity : ZERO;
  const waypoints =
    currentWaypoint && !isCounted
      ? currentWaypoint
      : seenFrom
        ? waypointsSeenFrom(seenFrom, trajectory.waypoints)
        : trajectory.waypoints;
  return seenFrom
    ? {
        waypoints,
        currentWaypoint,
        isAboard,
        forwards: turn(seenFrom.fromWorld, forwards),
        listenerVelocity: turn(seenFrom.fromWorld, velocity),
      }
    : { waypoints, currentWaypoint, isAboard, forwards, listenerVelocity: velocity };
}

/** For a source and a listener that both stand still. */
export function motionAtRest({ position, forwards }: SourcePose): RelativeMotion {
  return { waypoints: stationaryWaypoint(position, 0), forwards, listenerVelocity: ZERO, isAboard: false };
}
