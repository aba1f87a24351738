// Tells whether a source travels with the listener, as one's own engine does.
import type { SourceTraits } from "./conditions.ts";
import type { Listener } from "./scene.ts";
import type { Track } from "./track.ts";
import { add, distance, length, STILL_METRES, scale, subtract, type Vector, ZERO } from "./vector.ts";

export interface CoMotion {
  isTogether: boolean;
  /** How far apart they were when they last moved alike. */
  metres: number;
  /** As they were last seen. */
  source: Vector;
  listener: Vector;
  seconds: number;
  /** How far the source has gone of late, and how far against the listener. */
  travel: Vector;
  slip: Vector;
}

const MEMORY_SECONDS = 0.5;
/** They stay together while a camera swings or lags, until their distance has changed by this. */
const PARTING_METRES = 5;
/**
 * The most slip for the distance travelled. Where the listener's motion counts, it cancels the source's anyway, and
 * little is lost by being strict. Where it does not, a camera that trails a car must be recognised early.
 */
const MOST_SLIP = { counted: 0.1, uncounted: 0.5 };

export interface CoMotionSighting {
  track: Track;
  listener: Listener;
  traits: SourceTraits;
  countsListenerMotion: boolean;
  /** Either has teleported since the last sighting. */
  hasJumped: boolean;
}

/** Undefined while only one of the two moves. */
export function followCoMotion(last: CoMotion | undefined, sighting: CoMotionSighting): CoMotion | undefined {
  const { track, listener, traits, countsListenerMotion, hasJumped } = sighting;
  const isAlone = track.state === "still" || (!last?.isTogether && !hasJumped && length(listener.velocity) === 0);
  if (isAlone && !traits.isAttachedToListener) return undefined;
  const { seconds } = track.clock;
  const metres = distance(track.position, listener.reported);
  let [travel, slip] = [ZERO, ZERO];
  if (!last) {
    travel = scale(track.velocity, track.stepSeconds);
    slip = subtract(travel, scale(listener.velocity, track.stepSeconds));
  } else if (!hasJumped) {
    const kept = Math.exp((last.seconds - seconds) / MEMORY_SECONDS);
    const step = subtract(track.position, last.source);
    travel = add(scale(last.travel, kept), step);
    slip = add(scale(last.slip, kept), subtract(step, subtract(listener.reported, last.listener)));
  }
  const keepsDistance = !last || Math.abs(metres - distance(last.source, last.listener)) < STILL_METRES;
  const isAlike =
    (traits.isAttachedToListener && keepsDistance) ||
    length(slip) < (countsListenerMotion ? MOST_SLIP.counted : MOST_SLIP.uncounted) * length(travel);
  const alikeMetres = isAlike || !last ? metres : last.metres;
  return {
    isTogether: isAlike || (last?.isTogether === true && Math.abs(metres - alikeMetres) < PARTING_METRES),
    metres: alikeMetres,
    source: track.position,
    listener: listener.reported,
    seconds,
    travel,
    slip,
  };
}
