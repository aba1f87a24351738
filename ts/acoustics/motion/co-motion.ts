// Tells whether a source travels with the listener, as one's own engine does.
import type { SourceTraits } from "../conditions.ts";
import { add, distance, dot, length, STILL_METRES, scale, subtract, type Vector, ZERO } from "../math/vector.ts";
import type { Listener } from "../scene-snapshot.ts";
import type { Track } from "./trajectory.ts";

export interface CoMotion {
  isTogether: boolean;
  /** Undefined while only one of the two moves, or while a speed is unknown. */
  history?: History;
  /** For a source that stands, is new or has just set off: the listener's velocity before, and the time moved since. */
  outset?: { listenerVelocity: Vector; seconds: number; wasStanding: boolean };
}

interface History {
  /** How far apart they were when they last moved alike, and whether their distance is now far from that. */
  metres: number;
  hasStrayed: boolean;
  /** As they were last seen. */
  source: Vector;
  listener: Vector;
  seconds: number;
  /** How far the source has gone of late, and how far against the listener. */
  travel: Vector;
  slip: Vector;
  meanListenerVelocity: Vector;
}

const MEMORY_SECONDS = 0.5;
/** They stay together while a camera swings or lags, until their distance has changed by this. */
const PARTING_METRES = 5;
/**
 * The most slip for the distance travelled. Where the listener's motion counts, it cancels the source's anyway, and
 * little is lost by being strict. Where it does not, a camera that trails a car must be recognised early.
 */
const MOST_SLIP = { counted: 0.1, uncounted: 0.5 };
/** A chase camera is within this of its subject, and makes up at least this share of their relative velocity a second. */
const CHASE = { metres: 25, leastRate: 0.5 };
/** It answers its subject's start within this time. What is faster by then is passing, or has been fired. */
const OUTSET = { seconds: 0.25, mostMetresPerSecond: 15 };
/** A camera that is a physics step late has this share of its subject's speed at most, when that has just set off. */
const LATE_CAMERA_SHARE = 0.1;
/** A new sound that has gone further than a runner does in two physics steps was born moving. */
const LONGEST_FIRST_STEP_METRES = 0.3;
/** A smoothed camera never quite stops. */
const SETTLED_METRES_PER_SECOND = 1e-3;

export interface CoMotionSighting {
  track: Track;
  listener: Listener;
  traits: SourceTraits;
  countsListenerMotion: boolean;
  /** Either has teleported since the last sighting. */
  hasJumped: boolean;
}

/** Whether the listener's velocity has moved towards the source's, from what it was `seconds` ago. */
function isChasing({ track, listener }: CoMotionSighting, before: Vector, seconds: number): boolean {
  const relative = subtract(track.velocity, listener.velocity);
  return dot(subtract(listener.velocity, before), relative) > CHASE.leastRate * seconds * dot(relative, relative);
}

function setsOffBehind(sighting: CoMotionSighting, before: Vector): boolean {
  const { track, listener } = sighting;
  const speed = length(track.velocity);
  const isBehind = length(listener.velocity) < speed && dot(listener.velocity, track.velocity) > 0;
  return isBehind && speed < OUTSET.mostMetresPerSecond && isChasing(sighting, before, track.stepSeconds);
}

function followOutset(last: CoMotion | undefined, { track, listener }: CoMotionSighting): CoMotion["outset"] {
  if (track.state === "still" || track.state === "new")
    return { listenerVelocity: listener.velocity, seconds: 0, wasStanding: track.state === "still" };
  if (!last?.outset || last.outset.seconds >= OUTSET.seconds) return undefined;
  return { ...last.outset, seconds: last.outset.seconds + track.stepSeconds };
}

/** It has set off since the last tick, so that a camera may not have answered yet. */
function mayBeFollowed(last: CoMotion | undefined, { track, listener }: CoMotionSighting): boolean {
  if (last?.outset?.seconds !== 0 || distance(track.position, listener.reported) >= CHASE.metres) return false;
  const speed = length(track.velocity);
  const isGentle = last.outset.wasStanding
    ? speed < OUTSET.mostMetresPerSecond
    : speed * track.stepSeconds < LONGEST_FIRST_STEP_METRES;
  return isGentle && length(listener.velocity) < LATE_CAMERA_SHARE * speed;
}

function recentMotion(last: History | undefined, { track, listener, hasJumped }: CoMotionSighting) {
  if (!last) {
    const travel = scale(track.velocity, track.stepSeconds);
    const slip = subtract(travel, scale(listener.velocity, track.stepSeconds));
    return { travel, slip, meanListenerVelocity: listener.velocity };
  }
  if (hasJumped) return { travel: ZERO, slip: ZERO, meanListenerVelocity: last.meanListenerVelocity };
  const kept = Math.exp((last.seconds - track.clock.seconds) / MEMORY_SECONDS);
  const step = subtract(track.position, last.source);
  return {
    travel: add(scale(last.travel, kept), step),
    slip: add(scale(last.slip, kept), subtract(step, subtract(listener.reported, last.listener))),
    meanListenerVelocity: add(scale(last.meanListenerVelocity, kept), scale(listener.velocity, 1 - kept)),
  };
}

function compareMotion(previous: CoMotion | undefined, sighting: CoMotionSighting): CoMotion {
  const { track, listener, traits, countsListenerMotion, hasJumped } = sighting;
  const last = previous?.history;
  const wasTogether = last !== undefined && previous?.isTogether === true;
  const outset = followOutset(previous, sighting);
  const metres = distance(track.position, listener.reported);
  const isNear = metres < CHASE.metres;
  const listenerSpeed = length(listener.velocity);
  if (!traits.isAttachedToListener) {
    if (track.state === "still" && !(wasTogether && listenerSpeed > SETTLED_METRES_PER_SECOND))
      return { isTogether: false, outset };
    // A fast listener's first steps look like teleports, so a sound that starts then waits for its speed to be known.
    if (!wasTogether && listenerSpeed === 0)
      return { isTogether: hasJumped && isNear && outset !== undefined && length(track.velocity) > 0, outset };
  }

  const { travel, slip, meanListenerVelocity } = recentMotion(last, sighting);
  const keepsDistance = !last || Math.abs(metres - distance(last.source, last.listener)) < STILL_METRES;
  const isChased = wasTogether
    ? distance(track.velocity, listener.velocity) < MOST_SLIP.counted * length(track.velocity) ||
      (!hasJumped && isChasing(sighting, last.meanListenerVelocity, MEMORY_SECONDS))
    : outset !== undefined && setsOffBehind(sighting, outset.listenerVelocity);
  const isAlike =
    (traits.isAttachedToListener && keepsDistance) ||
    (isNear && isChased) ||
    length(slip) < (countsListenerMotion ? MOST_SLIP.counted : MOST_SLIP.uncounted) * length(travel);
  const alikeMetres = isAlike || !last ? metres : last.metres;
  const hasStrayed = Math.abs(metres - alikeMetres) >= PARTING_METRES;
  // A switch of view changes their distance at once. The next step of known speed tells whether they have parted.
  const mayBeNewView = isNear && (hasJumped || !last?.hasStrayed);
  return {
    isTogether: isAlike || (wasTogether && (!hasStrayed || mayBeNewView)),
    outset,
    history: {
      metres: alikeMetres,
      hasStrayed,
      source: track.position,
      listener: listener.reported,
      seconds: track.clock.seconds,
      travel,
      slip,
      meanListenerVelocity,
    },
  };
}

export function followCoMotion(previous: CoMotion | undefined, sighting: CoMotionSighting): CoMotion {
  const found = compareMotion(previous, sighting);
  // With no history, the next tick decides afresh.
  return !found.isTogether && mayBeFollowed(previous, sighting) ? { isTogether: true, outset: found.outset } : found;
}
