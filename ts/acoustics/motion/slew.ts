// Decides how fast motion may change the level of a source's taps. Paths are found and lost from one tick to the next,
// which makes steps that a real field has not.

import { PlayedTaps, SlewQuery, Tap, TapTable } from "../../shared/layouts.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import { joinArrays } from "../math/arrays.ts";
import type { MotionSinceSolve } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";

/**
 * The most is `db` in this many metres, or seconds where that allows more. Chosen by hand, as the steepest that a walker
 * hears of a real shadow: more lets steps through, and less lags behind a corner.
 */
const SLEW = { db: 1.25, metres: 0.075, seconds: 0.05 };
/**
 * After the first few solves that are held back, the step grows by this factor with each. It does so where all motion is
 * less than this, where a body has shut the way, and up to `mostForBodies` where a fast one opens it. Chosen by hand:
 * less lets sound lag behind a door that slams, and more lets a door's corner be heard as it swings through the path.
 */
const CATCH_UP = { metres: 0.02, growth: 1.6, afterSolves: 2, mostForBodies: 3 };
/** No step needs to be larger, and its factor stays finite. */
const LARGEST_STEP_DB = 200;

export interface SlewState {
  /** A `PlayedTaps`. */
  played: Float64Array;
  /** Undefined after a solve that is no fair start for a slew. */
  solvedAtSeconds?: number;
  /** How many solves in a row have been held back, and whether a body has moved during them. */
  heldSolves: number;
  hasBodyMoved: boolean;
}

/** Tap rows. */
interface Taps {
  direct: Float64Array;
  reflections: Float64Array;
}

export function newSlewState(): SlewState {
  const played = new Float64Array(PlayedTaps.taps + TapTable.maxTaps * Tap.stride);
  return { played, heldSolves: 0, hasBodyMoved: false };
}

const energyOfStep = (decibels: number) => 10 ** (Math.min(decibels, LARGEST_STEP_DB) / 10);

function withLostTaps(played: Float64Array, taps: Taps): Taps {
  const [direct, reflections] = [[taps.direct], [taps.reflections]];
  for (let index = played[PlayedTaps.wantedCount]; index < played[PlayedTaps.count]; index++) {
    const row = played.subarray(PlayedTaps.taps + index * Tap.stride, PlayedTaps.taps + (index + 1) * Tap.stride);
    (row[Tap.key] < AIR_KEY_LIMIT ? direct : reflections).push(row);
  }
  return { direct: joinArrays(direct), reflections: joinArrays(reflections) };
}

/** It changes the gains of `taps`. Only what motion changes is slewed: not an edit, a teleport or a setting. */
export function slewTaps(state: SlewState, pair: SourceListenerPair, motion: MotionSinceSolve, taps: Taps): Taps {
  const { scene, straight } = pair;
  const { metres, endsMetres, change, isCarved } = motion;
  const { played, solvedAtSeconds, heldSolves } = state;
  const query = new Float64Array(SlewQuery.size);
  query.set(straight.gain, SlewQuery.freeGain);
  query[SlewQuery.delaySeconds] = straight.delaySeconds;
  query[SlewQuery.delayRate] = straight.delayRate;
  query[SlewQuery.firstReflectionKey] = AIR_KEY_LIMIT;
  const isMotion = (change === "none" || change === "stop") && !isCarved && (metres > 0 || heldSolves > 0);
  if (isMotion && solvedAtSeconds !== undefined) {
    state.hasBodyMoved = metres > endsMetres || (heldSolves > 0 && state.hasBodyMoved);
    const stepDb = SLEW.db * Math.max(endsMetres / SLEW.metres, (scene.clock.seconds - solvedAtSeconds) / SLEW.seconds);
    const caughtUpDb = stepDb * CATCH_UP.growth ** Math.max(heldSolves - CATCH_UP.afterSolves, 0);
    const bodyFactor = Math.min(Math.max((metres - endsMetres) / SLEW.metres, 1), CATCH_UP.mostForBodies);
    const isStill = metres === endsMetres && metres < CATCH_UP.metres;
    const riseDb = isStill ? caughtUpDb : Math.min(caughtUpDb, stepDb * bodyFactor);
    query[SlewQuery.rise] = energyOfStep(riseDb);
    query[SlewQuery.fall] = energyOfStep(isStill || state.hasBodyMoved ? caughtUpDb : stepDb);
  }
  const isHeld = scene.kernels.slewTaps(query, taps.direct, taps.reflections, played);
  state.heldSolves = isHeld ? heldSolves + 1 : 0;
  // A quick start lacks its reflections, and they must not be slow to come.
  state.solvedAtSeconds = scene.conditions.usesQuickDiffraction ? undefined : scene.clock.seconds;
  return played[PlayedTaps.count] > played[PlayedTaps.wantedCount] ? withLostTaps(played, taps) : taps;
}
