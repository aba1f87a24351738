// One source's response, from whichever engine is on, and the tap table that plays it.
import { Tap, TapSums, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { type Levels, loudnessOf, type PlayedLevel } from "./loudness.ts";
import { perBand } from "./math/bands.ts";
import type { MotionSinceSolve } from "./path.ts";
import { lateReverbOf, type ProbeReading } from "./probe/reading.ts";
import {
  type EarlySound,
  type EarlyState,
  newEarlyState,
  probeEarly,
  solveEarly,
} from "./reflections/early-reflections.ts";
import { afterMeanCone } from "./reverb/cone-share.ts";
import { fitLateReverb, isVoid, type LateState, newLateState, updateEchogram } from "./reverb/late-reverb.ts";
import type { LateReverb } from "./reverb/reverb-parameters.ts";
import { type SteadyReverb, steadyReverb } from "./reverb/steady-reverb.ts";
import type { SourceListenerPair } from "./source-listener-pair.ts";
import { assignHrirs, newTable, writeLateReverb, writeRows } from "./tap-table.ts";
import { TUNING } from "./tuning.ts";

/** What a source keeps of its last response. */
export interface ResponseState {
  early: EarlyState;
  late: LateState;
  /** The last that was traced. */
  reverb?: LateReverb;
  /** Only aboard a vehicle. */
  steady?: SteadyReverb;
  /** The late reverb keeps its onset while that is near enough, since each change is a crossfade. */
  onset: { key: number; seconds: number; keptUntilSeconds: number };
  hrirKeys: number[];
  played?: PlayedLevel;
  slewsUntilSeconds: number;
}

/** What either engine finds. */
interface Response {
  early: Pick<EarlySound, "direct" | "reflections">;
  reverb: LateReverb;
  /** The reverberant energy of the source's own space. */
  ownEnergy: BandValues;
  isGathering: boolean;
}

/**
 * The onset stays until it is off by this much, and by `ONSET_SLACK_SHARE` of itself. Chosen by hand: less crossfades
 * more often.
 */
const ONSET_SLACK_SECONDS = 0.008;
const ONSET_SLACK_SHARE = 0.25;
/**
 * A sound keeps its first onset for this long. What lies between an old onset and a new one misses the reverb, and that
 * may be all of a short sound. Chosen by hand: longer keeps a rough first onset for longer.
 */
const ATTACK_SECONDS = 0.4;
/**
 * Rays go on finding reflections after motion has ended, so the level is slewed for this much longer. Chosen by hand:
 * less lets a late find step the level.
 */
const SETTLING_SECONDS = 1;

export function newResponseState(): ResponseState {
  return {
    early: newEarlyState(),
    late: newLateState(),
    steady: undefined,
    onset: { key: 0, seconds: -1, keptUntilSeconds: 0 },
    hrirKeys: [],
    slewsUntilSeconds: 0,
  };
}

function followOnset({ onset }: ResponseState, { scene, straight }: SourceListenerPair, seconds: number): void {
  const now = scene.clock.seconds;
  const isNear = Math.abs(seconds - onset.seconds) <= ONSET_SLACK_SECONDS + ONSET_SLACK_SHARE * onset.seconds;
  if (isNear || now < onset.keptUntilSeconds) return;
  if (onset.key === 0) onset.keptUntilSeconds = now + straight.delaySeconds + seconds + ATTACK_SECONDS;
  onset.key++;
  onset.seconds = seconds;
}

/** What the source's gain is set by. */
export function levelsOf(
  { traits, scene, straight }: SourceListenerPair,
  { direct, reflections }: Response["early"],
  energies: { late: BandValues; own: BandValues },
): Levels {
  const taps = new Float64Array(TapSums.size);
  scene.kernels.sumTaps(direct, reflections, taps);
  return {
    seconds: scene.clock.seconds,
    // Measured from where the game put the source, as the stock player does, even if it has been moved out of a solid.
    metres: Math.max(straight.delaySeconds * scene.conditions.speedOfSound, traits.radiusMetres),
    taps,
    lateEnergy: energies.late,
    ownEnergy: afterMeanCone(energies.own, traits.cone),
  };
}

export function writeTable(
  source: ResponseState,
  pair: SourceListenerPair,
  { early, reverb, ownEnergy }: Response,
): Float64Array {
  const { traits, scene, straight } = pair;
  const { overrides } = traits;
  const directCount = early.direct.length / Tap.stride;
  const reflections = early.reflections.subarray(0, (TapTable.maxTaps - directCount) * Tap.stride);
  const levels = levelsOf(pair, { direct: early.direct, reflections }, { late: reverb.energy, own: ownEnergy });
  const { gain, volumeCeiling, played } = loudnessOf(traits, levels, source.played);
  source.played = played;

  const table = newTable(directCount + reflections.length / Tap.stride, scene.clock.seconds);
  table[TapTable.volumeCeiling] = volumeCeiling;
  writeRows(table, 0, early.direct, gain * overrides.directGain);
  writeRows(table, directCount, reflections, gain * overrides.earlyGain);
  source.hrirKeys = assignHrirs(table, directCount + TUNING.ownHrirTaps + 1, TUNING.ownHrirTaps, source.hrirKeys);

  followOnset(source, pair, reverb.onsetSeconds);
  table[TapTable.reverbKey] = source.onset.key;
  table[TapTable.reverbOnsetSeconds] = straight.delaySeconds + source.onset.seconds;
  table[TapTable.reverbOnsetRate] = straight.delayRate;
  const lateScale: BandValues = perBand(() => (gain * overrides.lateGain) ** 2);
  writeLateReverb(table, reverb, lateScale, overrides.decayScale);
  return table;
}

/**
 * Only what motion changes is slewed: not an edit, a teleport or a setting. Returns whether the last table was held
 * back.
 */
function keepLevel(source: ResponseState, seconds: number, { metres, change }: MotionSinceSolve): boolean {
  const isHeld = source.played?.isHeld ?? false;
  if (metres > 0) source.slewsUntilSeconds = change === "none" ? seconds + SETTLING_SECONDS : 0;
  if (seconds >= source.slewsUntilSeconds && (metres > 0 || !isHeld)) source.played = undefined;
  // The sum of diffracted taps is slewed in full, and a second slew would add its steps to theirs.
  if (source.early.slew.isDiffracted && !isHeld) source.played = undefined;
  return isHeld;
}

export function traceResponse(
  source: ResponseState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  renewsReverb: boolean,
): Response {
  const early = solveEarly(source.early, pair, motion);
  const isHeld = keepLevel(source, pair.scene.clock.seconds, motion);
  if (source.reverb && !renewsReverb && !isVoid(source.late, pair))
    return { early, reverb: source.reverb, ownEnergy: source.late.ownEnergy, isGathering: true };
  const isGathering = updateEchogram(source.late, pair, early.tappedChains) || isHeld || early.isSettling;
  const traced = fitLateReverb(source.late, pair, early.overflow);
  source.steady = pair.isAboard ? steadyReverb(source.steady, traced, pair) : undefined;
  source.reverb = source.steady?.reverb ?? traced;
  return { early, reverb: source.reverb, ownEnergy: source.late.ownEnergy, isGathering };
}

export function probeResponse(
  source: ResponseState,
  pair: SourceListenerPair,
  reading: ProbeReading,
  movedMetres: number,
): Response {
  const early = probeEarly(source.early, pair, reading, movedMetres);
  // Should the tracing come back, it starts afresh.
  source.late.last = undefined;
  source.reverb = undefined;
  source.steady = undefined;
  source.played = undefined;
  return {
    early,
    reverb: lateReverbOf(reading, pair, early.untapped),
    ownEnergy: reading.room.reverberantEnergy,
    isGathering: false,
  };
}
