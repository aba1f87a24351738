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
 * A source's turn may come before its last ramp has ended. The next ramp is then longer by this share of what is left.
 * Chosen by hand: less makes up the rest in a step, and more keeps a source late for longer after one long wait.
 */
const CARRIED_RAMP_SHARE = 0.75;
/** The longest wait of one among 64 sources at the `low` tier is about this. After a longer stall, gains catch up. */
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
  /** Whether a diffracted path sounds, if only while it fades out. */
  isDiffracted: boolean;
  /** Where the last solve's step stands for more than a usual tick of motion, that time. Otherwise 0. */
  rampSeconds: number;
  /** When the renderer will have reached the last solve's gains, if it takes longer than usual. */
  rampEndsAtSeconds: number;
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
    rampSeconds: 0,
    rampEndsAtSeconds: 0,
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

/** It changes the gains of `taps`. Only what motion changes is slewed: not an edit, a teleport or a setting. */
export function slewTaps(
  state: SlewState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  taps: Taps & { isDiffracted: boolean },
): Taps {
  const { scene, straight } = pair;
  const { metres, endsMetres, change, isCarved } = motion;
  const { query, played, solvedAtSeconds, heldSteps } = state;
  for (let band = 0; band < 3; band++) query[SlewQuery.freeGain + band] = straight.gain[band];
  query[SlewQuery.step] = 0;
  const leftSeconds = state.rampEndsAtSeconds - scene.clock.seconds;
  const isContinuous = (change === "none" || change === "stop") && !isCarved;
  let rampSeconds = isContinuous ? CARRIED_RAMP_SHARE * Math.max(leftSeconds, 0) : 0;
  query[SlewQuery.delaySeconds] = straight.delaySeconds;
  query[SlewQuery.delayRate] = straight.delayRate;
  query[SlewQuery.firstReflectionKey] = AIR_KEY_LIMIT;
  const isMotion = isContinuous && (metres > 0 || heldSteps > 0);
  const bodySteps = Math.min((metres - endsMetres) / SLEW.metres, MOST_STEPS_FOR_BODIES);
  const seconds = scene.clock.seconds - (solvedAtSeconds ?? scene.clock.seconds);
  // What a long wait has earned must not go to a short one.
  const ticks = Math.max(seconds / SLEW.seconds, 1);
  const pace = Math.max(endsMetres / SLEW.metres / ticks, bodySteps / ticks, heldSteps, Number.MIN_VALUE);
  if (isMotion && scene.conditions.diffraction && solvedAtSeconds !== undefined) {
    rampSeconds += seconds;
    const stepDb = SLEW.db * Math.max(pace * ticks, seconds / SLEW.seconds);
    query[SlewQuery.step] = 10 ** (Math.min(stepDb, LARGEST_STEP_DB) / 10);
    query[SlewQuery.reflectionStep] = query[SlewQuery.step] ** REFLECTION_STEP_SHARE;
  }
  // Ticks fall on frames, so a usual one may be half as long again.
  state.rampSeconds = rampSeconds > 1.5 * SLEW.seconds ? Math.min(rampSeconds, LONGEST_RAMP_SECONDS) : 0;
  state.rampEndsAtSeconds = scene.clock.seconds + state.rampSeconds;
  // A specular path's delay is exact. That of a diffracted one is only good to centimetres, which is a period of treble.
  state.isDiffracted = taps.isDiffracted || (state.isDiffracted && heldSteps > 0);
  query[SlewQuery.limitsInterference] = +state.isDiffracted;
  state.heldSteps = scene.kernels.slewTaps(query, taps.direct, taps.reflections, played) ? pace : 0;
  // A quick start lacks its reflections, and they must not be slow to come.
  state.solvedAtSeconds = scene.conditions.usesQuickDiffraction ? undefined : scene.clock.seconds;
  return played[PlayedTaps.count] > played[PlayedTaps.wantedCount] ? withLostTaps(played, taps) : taps;
}
