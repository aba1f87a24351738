// Decides how fast motion may change the level of a source's taps. Paths are found and lost from one tick to the next,
// which makes steps that a real field has not.

import { PlayedTaps, SlewQuery, Tap, TapTable } from "../../shared/layouts.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import { joinPair } from "../math/arrays.ts";
import type { MotionSinceSolve } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";

/**
 * The most is `db` in this many metres, or seconds where that allows more. Chosen by hand, as the steepest that a walker
 * hears of a real shadow: more lets steps through, and less lags behind a corner.
 */
const SLEW = { db: 1.25, metres: 0.075, seconds: 0.05 };
/**
 * By themselves, reflections change the sum by only this share of a step. It is the rate at which the loudness of a
 * source in sight may change, so that the two limits do not add up.
 */
const REFLECTION_STEP_SHARE = 0.4;
/**
 * A fast body allows up to this many steps at once. Chosen by hand: less lets sound lag behind a door that slams, and
 * more lets steps through wherever something moves fast.
 */
const MOST_STEPS_FOR_BODIES = 4;
/**
 * The steps for a door in its opening, whose true sound is a jump. Chosen by hand, as about the most that keeps the
 * rendered level within 2 dB in 50 ms: less lets sound lag behind the door.
 */
const DOOR_STEPS = 1.25;
/**
 * A crossfade is not even in decibels in every band, so what is left of a ramp may be this many times its share. Chosen
 * by hand: less makes up the rest in a step, and more is later.
 */
const RAMP_UNEVENNESS = 1.5;
/**
 * In a crowd, ramps overlap and start unevenly, so they keep to this share of the pace. Chosen by hand: with all of it, a
 * walk down stairs on a busy machine has stepped by 2.4 dB. Less lags behind a corner.
 */
const CROWD_PACE_SHARE = 0.75;
/** Chosen by hand: after a longer stall, a longer ramp would only add to the lateness. */
const LONGEST_RAMP_SECONDS = 1;
/** No step needs to be larger, and its factor stays finite. */
const LARGEST_STEP_DB = 200;

export interface SlewState {
  query: Float64Array;
  /** A `PlayedTaps`. */
  played: Float64Array;
  /** Undefined after a solve that is no fair start for a slew. */
  solvedAtSeconds?: number;
  /** While a change is held back, the most steps that a usual tick has been allowed. It goes on at that pace. Otherwise 0. */
  heldSteps: number;
  /** Whether that change began with a door. */
  followsDoor: boolean;
  /** Whether a diffracted path sounds, if only while it fades out. */
  isDiffracted: boolean;
  /** How fast the level changed between the last two solves. */
  dbPerSecond: number;
  /** For the last solve's table. Both are 0 where the usual ramp will do. */
  rampSeconds: number;
  onsetShare: number;
  /** What the renderer has to make up on that ramp, and when it will have. */
  ramp: { db: number; seconds: number; endsAtSeconds: number };
}

/** Tap rows. */
interface Taps {
  direct: Float64Array;
  reflections: Float64Array;
}

export function newSlewState(): SlewState {
  const played = new Float64Array(PlayedTaps.taps + TapTable.maxTaps * Tap.stride);
  return {
    query: new Float64Array(SlewQuery.size),
    played,
    heldSteps: 0,
    isDiffracted: false,
    followsDoor: false,
    dbPerSecond: 0,
    rampSeconds: 0,
    onsetShare: 0,
    ramp: { db: 0, seconds: 0, endsAtSeconds: 0 },
  };
}

/** A source at rest is not solved, and that time must not go to its first step. */
export function restSlew(state: SlewState, seconds: number): void {
  if (state.solvedAtSeconds !== undefined) state.solvedAtSeconds = seconds;
}

function withLostTaps(played: Float64Array, taps: Taps): Taps {
  const first = PlayedTaps.taps + played[PlayedTaps.wantedCount] * Tap.stride;
  const end = PlayedTaps.taps + played[PlayedTaps.count] * Tap.stride;
  let border = first;
  while (border < end && played[border + Tap.key] < AIR_KEY_LIMIT) border += Tap.stride;
  return {
    direct: border > first ? joinPair(taps.direct, played.subarray(first, border)) : taps.direct,
    reflections: border < end ? joinPair(taps.reflections, played.subarray(border, end)) : taps.reflections,
  };
}

/** In steps for each usual tick. */
function paceOf(
  { heldSteps }: SlewState,
  { metres, endsMetres, hasDoorMoved }: MotionSinceSolve,
  seconds: number,
): number {
  const bodySteps = Math.min((metres - endsMetres) / SLEW.metres, MOST_STEPS_FOR_BODIES);
  // What a long wait has earned must not go to a short one.
  const ticks = Math.max(seconds / SLEW.seconds, 1);
  return Math.max(
    endsMetres / SLEW.metres / ticks,
    bodySteps / ticks,
    heldSteps,
    hasDoorMoved ? DOOR_STEPS : Number.MIN_VALUE,
  );
}

/**
 * It changes the gains of `taps`. Only what motion changes is slewed: not an edit, a teleport or a setting. The step is
 * for the time until the next table, and the renderer takes that long over it.
 */
export function slewTaps(
  state: SlewState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  taps: Taps & { isDiffracted: boolean },
): Taps {
  const { scene, straight } = pair;
  const { metres, change, isCarved, hasDoorMoved = false } = motion;
  const { query, played, solvedAtSeconds, heldSteps, ramp } = state;
  const now = scene.clock.seconds;
  const isContinuous = (change === "none" || change === "stop") && !isCarved;
  const isSlewed =
    isContinuous && (metres > 0 || heldSteps > 0) && scene.conditions.diffraction && solvedAtSeconds !== undefined;
  const seconds = now - (solvedAtSeconds ?? now);
  const pace = paceOf(state, motion, seconds);
  // A turn may come before the last ramp has ended.
  const leftSeconds =
    isContinuous && ramp.seconds > 0 ? Math.min(Math.max(ramp.endsAtSeconds - now, 0), ramp.seconds) : 0;
  const leftDb = leftSeconds && (ramp.db * leftSeconds) / ramp.seconds;
  state.followsDoor = hasDoorMoved || (state.followsDoor && heldSteps > 0);
  const paceShare = motion.nextWaitSeconds === undefined || state.followsDoor ? 1 : CROWD_PACE_SHARE;
  const dbPerSecond = (paceShare * SLEW.db * Math.max(pace, 1)) / SLEW.seconds;
  const takenSeconds = Math.min((RAMP_UNEVENNESS * leftDb) / dbPerSecond, leftSeconds);
  // What a door has begun goes on in one direction, so its step can be for the longest wait, and never stalls.
  const waitSeconds = state.followsDoor ? motion.longestWaitSeconds : motion.nextWaitSeconds;
  const mostSeconds = Math.min(waitSeconds ?? seconds, LONGEST_RAMP_SECONDS);
  query[SlewQuery.step] = 0;
  if (isSlewed) {
    const stepDb = Math.max(paceShare * SLEW.db * pace, dbPerSecond * mostSeconds) - dbPerSecond * takenSeconds;
    query[SlewQuery.step] = 10 ** (Math.min(Math.max(stepDb, 0), LARGEST_STEP_DB) / 10);
    query[SlewQuery.reflectionStep] = query[SlewQuery.step] ** REFLECTION_STEP_SHARE;
  }
  query.set(straight.gain, SlewQuery.freeGain);
  query[SlewQuery.delaySeconds] = straight.delaySeconds;
  query[SlewQuery.delayRate] = straight.delayRate;
  query[SlewQuery.firstReflectionKey] = AIR_KEY_LIMIT;
  query[SlewQuery.isOpening] = +hasDoorMoved;
  // A specular path's delay is exact. That of a diffracted one is only good to centimetres, which is a period of treble.
  state.isDiffracted = taps.isDiffracted || (state.isDiffracted && heldSteps > 0);
  query[SlewQuery.limitsInterference] = +state.isDiffracted;
  state.heldSteps = scene.kernels.slewTaps(query, taps.direct, taps.reflections, played) ? pace : 0;

  const changeDb = 10 * Math.log10(query[SlewQuery.change]);
  state.dbPerSecond = changeDb / Math.max(seconds, SLEW.seconds);
  const neededSeconds = takenSeconds + changeDb / dbPerSecond;
  const rampSeconds = isSlewed ? Math.max(neededSeconds, motion.nextWaitSeconds ?? seconds) : leftSeconds;
  // Ticks fall on frames, so a usual one may be half as long again.
  const isLong = rampSeconds > (leftDb > 0 ? 1 : 1.5) * SLEW.seconds;
  state.rampSeconds = isLong ? Math.min(rampSeconds, LONGEST_RAMP_SECONDS) : 0;
  state.onsetShare = state.rampSeconds > 0 && leftDb < SLEW.db ? query[SlewQuery.onsetShare] : 0;
  state.ramp = { db: leftDb + changeDb, seconds: state.rampSeconds, endsAtSeconds: now + state.rampSeconds };
  // A quick start lacks its reflections, and they must not be slow to come.
  state.solvedAtSeconds = scene.conditions.usesQuickDiffraction ? undefined : now;
  return played[PlayedTaps.count] > played[PlayedTaps.wantedCount] ? withLostTaps(played, taps) : taps;
}

/** A later table that is not slewed gets the usual ramp. */
export function writeRamp(state: SlewState, table: Float64Array): void {
  table[TapTable.rampSeconds] = state.rampSeconds;
  table[TapTable.onsetShare] = state.onsetShare;
  state.rampSeconds = state.onsetShare = 0;
}
