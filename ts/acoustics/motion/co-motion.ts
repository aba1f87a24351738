// Tells whether a source travels with the listener, as one's own engine does.
import type { SourceTraits } from "../conditions.ts";
import { add, distance, dot, length, STILL_METRES, scale, subtract, type Vector, ZERO } from "../math/vector.ts";
import type { Listener } from "../scene-snapshot.ts";
import type { Trajectory } from "./trajectory.ts";

export interface CoMotion {
  isTogether: boolean;
  /** Undefined while only one of the two moves, or while a speed is unknown. */
  history?: History;
  /** For a source that stands, is new or has just set off: the listener's velocity before, and the time moved since. */
  departure?: { listenerVelocity: Vector; seconds: number; wasStanding: boolean };
}

interface History {
  /** How far apart they were when they last moved alike, and whether their distance is now far from that. */
  metres: number;
  hasStrayed: boolean;
  /** As they were last seen. */
  source: Vector;
  listener: Vector;
  seconds: number;
  /** How far the source has gone recently, and how far relative to the listener. */
  travel: Vector;
  slip: Vector;
  meanListenerVelocity: Vector;
}

// The limits below are chosen by hand. Looser ones keep more chase cameras free of a wavering pitch, and take the
// Doppler effect from more sources that only pass by.

/** The time constant over which travel and slip are summed. */
const MEMORY_SECONDS = 0.5;
/** They stay together while a camera swings or lags, until their distance has changed by this. */
const PARTING_METRES = 5;
/**
 * The most slip for the distance travelled. Where the listener's motion counts, it cancels the source's anyway, and
 * little is lost by being strict. Where it does not, a camera that trails a car must be recognised early.
 */
const MAX_SLIP = { counted: 0.1, uncounted: 0.5 };
/** A chase camera is within this of its subject, and makes up at least this share of their relative velocity a second. */
const CHASE = { metres: 25, leastRate: 0.5 };
/**
 * A chase camera reacts to its subject's start within this time. A source that is faster by then is passing, or has
 * been fired.
 */
const DEPARTURE = { seconds: 0.25, mostMetresPerSecond: 15 };
/** A camera that is a physics step late has this share of its subject's speed at most, when that has just set off. */
const LATE_CAMERA_SHARE = 0.1;
/** A new sound that has gone further than a runner does in two physics steps was already moving when it started. */
const LONGEST_FIRST_STEP_METRES = 0.3;
/** A smoothed camera never quite stops. */
const SETTLED_METRES_PER_SECOND = 1e-3;

interface CoMotionSample {
  trajectory: Trajectory;
  listener: Listener;
  traits: SourceTraits;
  countsListenerMotion: boolean;
  /** Either has teleported since the last sample. */
  hasTeleported: boolean;
}

/** Whether the listener's velocity has moved towards the source's, from what it was `seconds` ago. */
function isChasing({ trajectory, listener }: CoMotionSample, before: Vector, seconds: number): boolean {
  const relative = subtract(trajectory.velocity, listener.velocity);
  return dot(subtract(listener.velocity, before), relative) > CHASE.leastRate * seconds * dot(relative, relative);
}

function setsOffBehind(sample: CoMotionSample, before: Vector): boolean {
  const { trajectory, listener } = sample;
  const speed = length(trajectory.velocity);
  const isBehind = length(listener.velocity) < speed && dot(listener.velocity, trajectory.velocity) > 0;
  return isBehind && speed < DEPARTURE.mostMetresPerSecond && isChasing(sample, before, trajectory.stepSeconds);
}

function followDeparture(last: CoMotion | undefined, { trajectory, listener }: CoMotionSample): CoMotion["departure"] {
  if (trajectory.state === "still" || trajectory.state === "new")
    return { listenerVelocity: listener.velocity, seconds: 0, wasStanding: trajectory.state === "still" };
  if (!last?.departure || last.departure.seconds >= DEPARTURE.seconds) return undefined;
  return { ...last.departure, seconds: last.departure.seconds + trajectory.stepSeconds };
}

/** True where the source has set off since the last tick, so that a camera may not have reacted yet. */
function mayBeFollowed(last: CoMotion | undefined, { trajectory, listener }: CoMotionSample): boolean {
  if (last?.departure?.seconds !== 0 || distance(trajectory.position, listener.reported) >= CHASE.metres) return false;
  const speed = length(trajectory.velocity);
  const isGentle = last.departure.wasStanding
    ? speed < DEPARTURE.mostMetresPerSecond
    : speed * trajectory.stepSeconds < LONGEST_FIRST_STEP_METRES;
  return isGentle && length(listener.velocity) < LATE_CAMERA_SHARE * speed;
}

function recentMotion(last: History | undefined, { trajectory, listener, hasTeleported }: CoMotionSample) {
  if (!last) {
    const travel = scale(trajectory.velocity, trajectory.stepSeconds);
    const slip = subtract(travel, scale(listener.velocity, trajectory.stepSeconds));
    return { travel, slip, meanListenerVelocity: listener.velocity };
  }
  if (hasTeleported) return { travel: ZERO, slip: ZERO, meanListenerVelocity: last.meanListenerVelocity };
  const kept = Math.exp((last.seconds - trajectory.clock.seconds) / MEMORY_SECONDS);
  const step = subtract(trajectory.position, last.source);
  return {
    travel: add(scale(last.travel, kept), step),
    slip: add(scale(last.slip, kept), subtract(step, subtract(listener.reported, last.listener))),
    meanListenerVelocity: add(scale(last.meanListenerVelocity, kept), scale(listener.velocity, 1 - kept)),
  };
}

function compareMotion(previous: CoMotion | undefined, sample: CoMotionSample): CoMotion {
  const { trajectory, listener, traits, countsListenerMotion, hasTeleported } = sample;
  const last = previous?.history;
  const wasTogether = last !== undefined && previous?.isTogether === true;
  const departure = followDeparture(previous, sample);
  const metres = distance(trajectory.position, listener.reported);
  const isNear = metres < CHASE.metres;
  const listenerSpeed = length(listener.velocity);
  if (!traits.isAttachedToListener) {
    if (trajectory.state === "still" && !(wasTogether && listenerSpeed > SETTLED_METRES_PER_SECOND))
      return { isTogether: false, departure };
    // A fast listener's first steps look like teleports, so a sound that starts then waits for its speed to be known.
    if (!wasTogether && listenerSpeed === 0)
      return {
        isTogether: hasTeleported && isNear && departure !== undefined && length(trajectory.velocity) > 0,
        departure,
      };
  }

  const { travel, slip, meanListenerVelocity } = recentMotion(last, sample);
  const keepsDistance = !last || Math.abs(metres - distance(last.source, last.listener)) < STILL_METRES;
  const isChased = wasTogether
    ? distance(trajectory.velocity, listener.velocity) < MAX_SLIP.counted * length(trajectory.velocity) ||
      (!hasTeleported && isChasing(sample, last.meanListenerVelocity, MEMORY_SECONDS))
    : departure !== undefined && setsOffBehind(sample, departure.listenerVelocity);
  const isAlike =
    (traits.isAttachedToListener && keepsDistance) ||
    (isNear && isChased) ||
    length(slip) < (countsListenerMotion ? MAX_SLIP.counted : MAX_SLIP.uncounted) * length(travel);
  const alikeMetres = isAlike || !last ? metres : last.metres;
  const hasStrayed = Math.abs(metres - alikeMetres) >= PARTING_METRES;
  // A switch of view changes their distance at once. The next step of known speed tells whether they have parted.
  const mayBeNewView = isNear && (hasTeleported || !last?.hasStrayed);
  return {
    isTogether: isAlike || (wasTogether && (!hasStrayed || mayBeNewView)),
    departure,
    history: {
      metres: alikeMetres,
      hasStrayed,
      source: trajectory.position,
      listener: listener.reported,
      seconds: trajectory.clock.seconds,
      travel,
      slip,
      meanListenerVelocity,
    },
  };
}

export function followCoMotion(previous: CoMotion | undefined, sample: CoMotionSample): CoMotion {
  const found = compareMotion(previous, sample);
  // With no history, the next tick decides afresh.
  return !found.isTogether && mayBeFollowed(previous, sample)
    ? { isTogether: true, departure: found.departure }
    : found;
}
