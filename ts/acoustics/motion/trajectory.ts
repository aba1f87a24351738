// Where something has been, from which delays are solved at the time of emission.
import { Waypoint } from "../../shared/layouts.ts";
import { add, distance, length, readVector, scale, subtract, type Vector, writeVector, ZERO } from "../math/vector.ts";

export interface Clock {
  seconds: number;
  /** How long ago the last physics step ended. */
  sincePhysicsSeconds: number;
}

export interface Trajectory {
  /** Waypoint rows, oldest first. */
  waypoints: Float64Array;
  position: Vector;
  velocity: Vector;
  clock: Clock;
  /** How long the last step took. */
  stepSeconds: number;
  /** The last step's velocity by the frame clock, and by the physics clock. */
  steps: [Vector, Vector];
  /** How unsteady the steps have been on each. What moves in physics steps is steady on that clock only. */
  jitter: [number, number];
  /** Counts teleports. */
  teleports: number;
  state: "new" | "teleported" | "moving" | "still";
}

/** Three seconds at 20 Hz, which sound from a kilometre away needs. More cost a longer copy in each tick. */
const MAX_WAYPOINTS = 64;
/**
 * A step that is this much longer than the last speed predicts is a teleport. This limit and the next four are chosen
 * by hand: lower ones crossfade real motion, and higher ones let a teleport glide in pitch.
 */
const TELEPORT_METRES = 0.5;
/** The prediction allows this many times the last speed. */
const SPEED_MARGIN = 1.5;
/** A character reaches a run at once. Over a long step, as at a low tier, that takes it further. */
const SUDDEN_METRES_PER_SECOND = 10;
const LONGEST_RUN_UP_SECONDS = 0.5;
/** Nothing is known of a new thing's speed, so it may be anything under this. */
const FASTEST_NEW_METRES_PER_SECOND = 170;
const SHORTEST_STEP_SECONDS = 1e-3;
/**
 * The share of the jitter that each step keeps. Chosen by hand: more switches between the two clocks less often, and
 * later.
 */
const JITTER_MEMORY = 0.8;

export function stationaryWaypoint(position: Vector, seconds: number): Float64Array {
  const waypoints = new Float64Array(Waypoint.stride);
  waypoints[Waypoint.timeSeconds] = seconds;
  writeVector(waypoints, Waypoint.position, position);
  return waypoints;
}

export function startTrajectory(position: Vector, clock: Clock): Trajectory {
  const waypoints = stationaryWaypoint(position, clock.seconds);
  return {
    waypoints,
    position,
    velocity: ZERO,
    clock,
    stepSeconds: 0,
    steps: [ZERO, ZERO],
    jitter: [0, 0],
    teleports: 0,
    state: "new",
  };
}

export function copyOfTrajectory(trajectory: Trajectory): Trajectory {
  return { ...trajectory, waypoints: trajectory.waypoints.slice(), jitter: [...trajectory.jitter] };
}

function isTeleport(trajectory: Trajectory, step: Vector, seconds: number): boolean {
  // A second step like the one that looked like a teleport shows that both were speed.
  if (trajectory.state === "teleported" && distance(step, scale(trajectory.steps[0], seconds)) < length(step) / 2)
    return false;
  const expected =
    trajectory.state === "new" ? FASTEST_NEW_METRES_PER_SECOND : SPEED_MARGIN * length(trajectory.velocity);
  const sudden = SUDDEN_METRES_PER_SECOND * Math.min(seconds, LONGEST_RUN_UP_SECONDS);
  return length(step) > expected * seconds + Math.max(TELEPORT_METRES, sudden);
}

function append(trajectory: Trajectory, seconds: number): void {
  const { stride, timeSeconds, position, velocity } = Waypoint;
  const kept = trajectory.waypoints.subarray(trajectory.waypoints.length < MAX_WAYPOINTS * stride ? 0 : stride);
  const waypoints = new Float64Array(kept.length + stride);
  waypoints.set(kept);
  const last = kept.length - stride;
  // A new thing is taken to have come at its first speed. Any other has stood at its first waypoint.
  if (trajectory.state === "new") writeVector(waypoints, last + velocity, trajectory.velocity);
  else if (last > 0)
    writeVector(
      waypoints,
      last + velocity,
      scale(add(readVector(waypoints, last + velocity), trajectory.velocity), 0.5),
    );
  waypoints[kept.length + timeSeconds] = Math.max(seconds, waypoints[last + timeSeconds] + SHORTEST_STEP_SECONDS);
  writeVector(waypoints, kept.length + position, trajectory.position);
  writeVector(waypoints, kept.length + velocity, trajectory.velocity);
  trajectory.waypoints = waypoints;
}

function hasStoodThroughout({ waypoints, position }: Trajectory, sinceSeconds: number): boolean {
  for (let row = waypoints.length - Waypoint.stride; row >= 0; row -= Waypoint.stride) {
    if (distance(readVector(waypoints, row + Waypoint.position), position) > 0) return false;
    if (waypoints[row + Waypoint.timeSeconds] < sinceSeconds) break;
  }
  return true;
}

/** `memorySeconds` is the longest delay that will be asked of it. */
export function advanceTrajectory(trajectory: Trajectory, position: Vector, clock: Clock, memorySeconds: number): void {
  const seconds = clock.seconds - trajectory.clock.seconds;
  if (seconds < SHORTEST_STEP_SECONDS && distance(position, trajectory.position) <= TELEPORT_METRES) return;
  const physicsSeconds = seconds - clock.sincePhysicsSeconds + trajectory.clock.sincePhysicsSeconds;
  const step = subtract(position, trajectory.position);
  const hasMoved = step.x !== 0 || step.y !== 0 || step.z !== 0;
  if (trajectory.state === "still") trajectory.waypoints[Waypoint.timeSeconds] = trajectory.clock.seconds;
  trajectory.clock = clock;
  if (!hasMoved && trajectory.state === "still") return;

  const steps: Trajectory["steps"] = [
    scale(step, 1 / Math.max(seconds, SHORTEST_STEP_SECONDS)),
    scale(step, 1 / Math.max(physicsSeconds, SHORTEST_STEP_SECONDS)),
  ];
  trajectory.position = position;
  if (isTeleport(trajectory, step, seconds)) {
    Object.assign(trajectory, {
      waypoints: stationaryWaypoint(position, clock.seconds),
      velocity: ZERO,
      steps,
      state: "teleported",
    });
    trajectory.teleports++;
    return;
  }
  for (const which of [0, 1])
    trajectory.jitter[which] =
      JITTER_MEMORY * trajectory.jitter[which] + distance(steps[which], trajectory.steps[which]);
  const followsPhysics = trajectory.jitter[1] < trajectory.jitter[0];
  trajectory.steps = steps;
  trajectory.stepSeconds = seconds;
  trajectory.velocity = steps[Number(followsPhysics)];
  append(trajectory, clock.seconds - (followsPhysics ? clock.sincePhysicsSeconds : 0));
  trajectory.state = hasMoved || !hasStoodThroughout(trajectory, clock.seconds - memorySeconds) ? "moving" : "still";
  if (trajectory.state === "still") trajectory.waypoints = stationaryWaypoint(position, clock.seconds);
}

/** Where it is at `seconds`, shortly after its last waypoint. */
export function positionAt(trajectory: Trajectory, seconds: number): Vector {
  const since = seconds - trajectory.waypoints[trajectory.waypoints.length - Waypoint.stride + Waypoint.timeSeconds];
  return add(trajectory.position, scale(trajectory.velocity, since));
}
