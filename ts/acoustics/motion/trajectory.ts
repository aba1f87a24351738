// Where something has been, from which delays are solved at the time of emission.
import { Waypoint } from "../../shared/layouts.ts";
import { add, distance, length, readVector, scale, subtract, type Vector, writeVector, ZERO } from "../math/vector.ts";

export interface Clock {
  seconds: number;
  /** How long ago the last physics step ended. */
  sincePhysicsSeconds: number;
}

export interface Track {
  /** Waypoint rows, oldest first. */
  past: Float64Array;
  position: Vector;
  velocity: Vector;
  clock: Clock;
  /** How long the last step took. */
  stepSeconds: number;
  /** The last step over its time on the frame clock, and on the physics clock. */
  steps: [Vector, Vector];
  /** How unsteady the steps have been on each. What moves in physics steps is steady on that clock only. */
  jitter: [number, number];
  /** Counts teleports. */
  jumps: number;
  state: "new" | "jumped" | "moving" | "still";
}

/** Three seconds at 20 Hz, which sound from a kilometre away needs. */
const MAX_WAYPOINTS = 64;
/** A step this much longer than the last one leads us to expect is a teleport. */
const JUMP_METRES = 0.5;
/** A character reaches a run at once. Over a long step, as at a low tier, that takes it further. */
const SUDDEN_METRES_PER_SECOND = 10;
const LONGEST_RUN_UP_SECONDS = 0.5;
/** Nothing is known of a new thing's speed, so it may be anything under this. */
const FASTEST_NEW_METRES_PER_SECOND = 170;
const SHORTEST_STEP_SECONDS = 1e-3;
const JITTER_MEMORY = 0.8;

export function standing(position: Vector, seconds: number): Float64Array {
  const past = new Float64Array(Waypoint.stride);
  past[Waypoint.timeSeconds] = seconds;
  writeVector(past, Waypoint.position, position);
  return past;
}

export function startTrack(position: Vector, clock: Clock): Track {
  const past = standing(position, clock.seconds);
  return {
    past,
    position,
    velocity: ZERO,
    clock,
    stepSeconds: 0,
    steps: [ZERO, ZERO],
    jitter: [0, 0],
    jumps: 0,
    state: "new",
  };
}

export function copyOfTrack(track: Track): Track {
  return { ...track, past: track.past.slice(), jitter: [...track.jitter] };
}

function isJump(track: Track, step: Vector, seconds: number): boolean {
  // A second step like the one that looked like a jump shows that both were speed.
  if (track.state === "jumped" && distance(step, scale(track.steps[0], seconds)) < length(step) / 2) return false;
  const expected = track.state === "new" ? FASTEST_NEW_METRES_PER_SECOND : 1.5 * length(track.velocity);
  const sudden = SUDDEN_METRES_PER_SECOND * Math.min(seconds, LONGEST_RUN_UP_SECONDS);
  return length(step) > expected * seconds + Math.max(JUMP_METRES, sudden);
}

function append(track: Track, seconds: number): void {
  const { stride, timeSeconds, position, velocity } = Waypoint;
  const kept = track.past.subarray(track.past.length < MAX_WAYPOINTS * stride ? 0 : stride);
  const past = new Float64Array(kept.length + stride);
  past.set(kept);
  const last = kept.length - stride;
  // A new thing is taken to have come at its first speed. Any other has stood at its first waypoint.
  if (track.state === "new") writeVector(past, last + velocity, track.velocity);
  else if (last > 0)
    writeVector(past, last + velocity, scale(add(readVector(past, last + velocity), track.velocity), 0.5));
  past[kept.length + timeSeconds] = Math.max(seconds, past[last + timeSeconds] + SHORTEST_STEP_SECONDS);
  writeVector(past, kept.length + position, track.position);
  writeVector(past, kept.length + velocity, track.velocity);
  track.past = past;
}

function hasStoodThroughout({ past, position }: Track, sinceSeconds: number): boolean {
  for (let row = past.length - Waypoint.stride; row >= 0; row -= Waypoint.stride) {
    if (distance(readVector(past, row + Waypoint.position), position) > 0) return false;
    if (past[row + Waypoint.timeSeconds] < sinceSeconds) break;
  }
  return true;
}

/** `memorySeconds` is the longest delay that will be asked of it. */
export function advanceTrack(track: Track, position: Vector, clock: Clock, memorySeconds: number): void {
  const seconds = clock.seconds - track.clock.seconds;
  if (seconds < SHORTEST_STEP_SECONDS && distance(position, track.position) <= JUMP_METRES) return;
  const physicsSeconds = seconds - clock.sincePhysicsSeconds + track.clock.sincePhysicsSeconds;
  const step = subtract(position, track.position);
  const hasMoved = step.x !== 0 || step.y !== 0 || step.z !== 0;
  if (track.state === "still") track.past[Waypoint.timeSeconds] = track.clock.seconds;
  track.clock = clock;
  if (!hasMoved && track.state === "still") return;

  const steps: Track["steps"] = [
    scale(step, 1 / Math.max(seconds, SHORTEST_STEP_SECONDS)),
    scale(step, 1 / Math.max(physicsSeconds, SHORTEST_STEP_SECONDS)),
  ];
  track.position = position;
  if (isJump(track, step, seconds)) {
    Object.assign(track, { past: standing(position, clock.seconds), velocity: ZERO, steps, state: "jumped" });
    track.jumps++;
    return;
  }
  for (const which of [0, 1])
    track.jitter[which] = JITTER_MEMORY * track.jitter[which] + distance(steps[which], track.steps[which]);
  const followsPhysics = track.jitter[1] < track.jitter[0];
  track.steps = steps;
  track.stepSeconds = seconds;
  track.velocity = steps[Number(followsPhysics)];
  append(track, clock.seconds - (followsPhysics ? clock.sincePhysicsSeconds : 0));
  track.state = hasMoved || !hasStoodThroughout(track, clock.seconds - memorySeconds) ? "moving" : "still";
  if (track.state === "still") track.past = standing(position, clock.seconds);
}

/** Where it is at `seconds`, shortly after its last waypoint. */
export function positionAt(track: Track, seconds: number): Vector {
  const since = seconds - track.past[track.past.length - Waypoint.stride + Waypoint.timeSeconds];
  return add(track.position, scale(track.velocity, since));
}
