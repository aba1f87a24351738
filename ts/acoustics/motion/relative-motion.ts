// How a source moves against the listener, in the terms that its delays are solved in.

import type { SourcePose, SourceTraits } from "../conditions.ts";
import { add, apply, subtract, turn, type Vector, ZERO } from "../math/vector.ts";
import type { Listener, Moment, Scene } from "../scene-snapshot.ts";
import { type CoMotion, followCoMotion } from "./co-motion.ts";
import { advanceTrack, standing, startTrack, type Track } from "./trajectory.ts";
import { isAboard, pastSeenFrom, pointAboard } from "./vehicle.ts";

/** Plain data. */
export interface Mover {
  /** Both are in the coordinates of the vehicle that it is aboard, else in the world's. */
  track: Track;
  forwards: Vector;
  /** The serial of that vehicle. */
  aboard?: number;
  coMotion?: CoMotion;
}

/** In the scene's coordinates. */
export interface Course {
  /** Rows of `Waypoint`. */
  past: Float64Array;
  /** For a source that travels with the listener: where it is now. Its direct sound comes from there, unshifted. */
  present?: Float64Array;
  forwards: Vector;
  /** Zero where the listener's motion is not to be heard. */
  listenerVelocity: Vector;
  isAboard: boolean;
}

type Setting = Pick<Moment, "clock" | "vehicle">;

/** The pose is in the world. */
export function newMover(pose: SourcePose, { clock, vehicle }: Setting): Mover {
  if (!vehicle || !isAboard(vehicle, pose.position))
    return { track: startTrack(pose.position, clock), forwards: pose.forwards, aboard: undefined };
  return {
    track: startTrack(pointAboard(vehicle, pose.position), clock),
    forwards: turn(vehicle.fromWorld, pose.forwards),
    aboard: vehicle.serial,
  };
}

/** `memorySeconds` is the longest delay that will be asked of it. */
export function advanceMover(mover: Mover, pose: SourcePose, setting: Setting, memorySeconds: number): void {
  const vehicle = setting.vehicle && isAboard(setting.vehicle, pose.position) ? setting.vehicle : undefined;
  const { track } = mover;
  if (vehicle?.serial !== mover.aboard) {
    Object.assign(mover, newMover(pose, setting), { coMotion: undefined });
    mover.track.jumps = track.jumps;
    return;
  }
  const position = vehicle ? pointAboard(vehicle, pose.position, track.position) : pose.position;
  advanceTrack(track, position, setting.clock, memorySeconds);
  mover.forwards = vehicle ? turn(vehicle.fromWorld, pose.forwards) : pose.forwards;
}

export function countsListenerMotion({ obeysDopplerTracking }: SourceTraits, { listener }: Scene): boolean {
  return !obeysDopplerTracking || listener.tracksDoppler;
}

/** In the coordinates of the mover's track. */
export function listenerOf({ aboard }: Mover, { listener, vehicle }: Scene): Listener {
  return vehicle && aboard === undefined ? vehicle.outside.listener : listener;
}

/** Counts the teleports of the source and of the listener. */
export function jumpsOf({ track, aboard }: Mover, { listener, vehicle }: Scene): number {
  return track.jumps + listener.jumps + (vehicle && aboard === undefined ? vehicle.outside.listener.jumps : 0);
}

export function courseOf(mover: Mover, traits: SourceTraits, scene: Scene, hasJumped: boolean): Course {
  const { track, forwards } = mover;
  const isAboard = mover.aboard !== undefined;
  const seenFrom = isAboard ? undefined : scene.vehicle;
  const listener = listenerOf(mover, scene);
  const isCounted = countsListenerMotion(traits, scene);
  mover.coMotion = followCoMotion(mover.coMotion, {
    track,
    listener,
    traits,
    countsListenerMotion: isCounted,
    hasJumped,
  });
  let present: Float64Array | undefined;
  if (mover.coMotion.isTogether) {
    // The listener is heard from a little ahead of its last physics step, and so is what goes with it.
    const lead = subtract(scene.listener.position, scene.listener.reported);
    present = standing(add(seenFrom ? apply(seenFrom.fromWorld, track.position) : track.position, lead), 0);
  }
  const velocity = isCounted ? listener.velocity : ZERO;
  const past = present && !isCounted ? present : seenFrom ? pastSeenFrom(seenFrom, track.past) : track.past;
  return seenFrom
    ? {
        past,
        present,
        isAboard,
        forwards: turn(seenFrom.fromWorld, forwards),
        listenerVelocity: turn(seenFrom.fromWorld, velocity),
      }
    : { past, present, isAboard, forwards, listenerVelocity: velocity };
}

/** For a source and a listener that both stand still. */
export function courseAtRest({ position, forwards }: SourcePose): Course {
  return { past: standing(position, 0), forwards, listenerVelocity: ZERO, isAboard: false };
}
