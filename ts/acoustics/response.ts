// One source's response, from whichever engine is on, and the tap table that plays it.
import { Tap, TapSums, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import type { Chains } from "./kernels.ts";
import { type Levels, loudnessOf, type PlayedLevel } from "./loudness.ts";
import { amplitudeOfDb, MID } from "./math/bands.ts";
import { writeRamp } from "./motion/slew.ts";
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
import { EMPTY_ECHOGRAM, type LateReverb } from "./reverb/envelope.ts";
import { isVoid, type LateState, newLateState, tracedReverbOf, updateEchogram } from "./reverb/late-reverb.ts";
import { newRouteState, type RouteState, updateRoute, withRoute } from "./reverb/route-reverb.ts";
import { type SteadyReverb, steadyReverb } from "./reverb/steady-reverb.ts";
import { limitTail, type PastGain, pastGainOf, sentGainOf } from "./reverb/tail-limit.ts";
import type { SourceListenerPair } from "./source-listener-pair.ts";
import { assignHrirs, newTable, writeRows } from "./tap-table.ts";
import { TUNING } from "./tuning.ts";

/** What a source keeps of its last response. */
export interface ResponseState {
  early: EarlyState;
  late: LateState;
  route: RouteState;
  /** The last that was traced. */
  reverb?: LateReverb;
  /** Only aboard a vehicle. */
  steady?: SteadyReverb;
  /** The paths that its last taps carried. */
  tappedChains?: Chains;
  /** Picks the fine structure of its late reverb. */
  reverbSeed?: number;
  /** See `TapTable.reverbPlace`. */
  reverbPlace?: number;
  pastGain?: PastGain;
  /** True while its envelope is turned down for that. */
  isTailLimited?: boolean;
  /** The mid band's energy in its own space, for which its last gain was set. */
  energyOfGain?: number;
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
 * Rays go on finding reflections after motion has ended, so the level is slewed for this much longer. Chosen by hand:
 * less lets a late find step the level.
 */
const SETTLING_SECONDS = 1;

export function newResponseState(): ResponseState {
  return {
    early: newEarlyState(),
    late: newLateState(),
    route: newRouteState(),
    steady: undefined,
    hrirKeys: [],
    slewsUntilSeconds: 0,
  };
}

/** As in a real room, the same two places give the same tail, and any others a tail of their own. */
function seedOf({ source, scene }: SourceListenerPair): number {
  const { position } = scene.listener;
  let seed = 0;
  for (const metres of [source.x, source.y, source.z, position.x, position.y, position.z])
    seed = Math.imul(seed, 1000003) ^ Math.round(100 * metres);
  return seed >>> 0;
}

function tableWithReverb(source: ResponseState, pair: SourceListenerPair, tapCount: number, reverb: LateReverb) {
  const table = newTable(tapCount, pair.scene.clock.seconds, reverb.nodes);
  source.reverbSeed ??= seedOf(pair);
  table[TapTable.reverbSeed] = source.reverbSeed;
  table[TapTable.reverbPlace] = source.reverbPlace ?? 0;
  table[TapTable.reverbDelaySeconds] = pair.straight.delaySeconds;
  table[TapTable.reverbDelayRate] = pair.straight.delayRate;
  return table;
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

/**
 * A quick start lacks its reflections, and the next tick adds them to a direct sound that has already been heard. So it
 * keeps this far under its ceiling. Chosen by hand: more makes the start of a sound at its ceiling quieter.
 */
const QUICK_START_HEADROOM = amplitudeOfDb(2);

function traitsForLoudness({ traits, scene }: SourceListenerPair): SourceListenerPair["traits"] {
  if (!scene.conditions.usesQuickDiffraction || traits.roomGainLimit === undefined) return traits;
  return { ...traits, roomGainLimit: Math.max(traits.roomGainLimit / QUICK_START_HEADROOM, 1) };
}

export function writeTable(
  source: ResponseState,
  pair: SourceListenerPair,
  { early, reverb, ownEnergy }: Response,
): Float64Array {
  const { traits } = pair;
  const { overrides } = traits;
  const directCount = early.direct.length / Tap.stride;
  const reflections = early.reflections.subarray(0, (TapTable.maxTaps - directCount) * Tap.stride);
  const levels = levelsOf(pair, { direct: early.direct, reflections }, { late: reverb.energy, own: ownEnergy });
  const { gain, volumeCeiling, played } = loudnessOf(traitsForLoudness(pair), levels, source.played);
  source.played = played;

  const table = tableWithReverb(source, pair, directCount + reflections.length / Tap.stride, reverb);
  table[TapTable.volumeCeiling] = volumeCeiling;
  writeRamp(source.early.slew, table);
  writeRows(table, 0, early.direct, gain * overrides.directGain);
  writeRows(table, directCount, reflections, gain * overrides.earlyGain);
  source.hrirKeys = assignHrirs(table, directCount + TUNING.ownHrirTaps + 1, TUNING.ownHrirTaps, source.hrirKeys);
  table[TapTable.reverbGain] = gain * overrides.lateGain;
  source.pastGain = pastGainOf(source.pastGain, table, reverb);
  const sentGain = sentGainOf(table);
  source.isTailLimited = sentGain > 0 && limitTail(table, source.pastGain.squared / sentGain ** 2);
  source.energyOfGain = 1 / levels.metres ** 2 + Math.max(ownEnergy[MID], reverb.energy[MID]);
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

/** Returns false once there is nothing left to do. */
function updateLate({ late, route, early }: ResponseState, pair: SourceListenerPair, tappedChains: Chains): boolean {
  const isGathering = updateEchogram(late, pair, tappedChains);
  return updateRoute(route, late, pair, early.direct.diffraction) || isGathering;
}

function renewReverb(source: ResponseState, pair: SourceListenerPair, overflow: Float64Array): LateReverb {
  const traced = tracedReverbOf(withRoute(source.route, source.late, pair.scene.kernels), pair, overflow);
  source.steady = pair.isAboard ? steadyReverb(source.steady, traced, pair) : undefined;
  source.reverb = source.steady?.reverb ?? traced;
  return source.reverb;
}

export function traceResponse(
  source: ResponseState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  renewsReverb: boolean,
): Response {
  const kept = renewsReverb || isVoid(source.late, pair) ? undefined : source.reverb;
  const early = solveEarly(source.early, pair, motion, !kept);
  const isHeld = keepLevel(source, pair.scene.clock.seconds, motion);
  if (kept) return { early, reverb: kept, ownEnergy: source.late.ownEnergy, isGathering: true };
  source.tappedChains = early.tappedChains;
  const isGathering = updateLate(source, pair, early.tappedChains) || isHeld || early.isSettling;
  return { early, reverb: renewReverb(source, pair, early.overflow), ownEnergy: source.late.ownEnergy, isGathering };
}

/** For a sound that has only its tail left. Undefined where no rays were ever gathered for it. */
export function traceTail(
  source: ResponseState,
  pair: SourceListenerPair,
): { table: Float64Array; isGathering: boolean } | undefined {
  if (!source.tappedChains) return undefined;
  const isGathering = updateLate(source, pair, source.tappedChains);
  const reverb = renewReverb(source, pair, EMPTY_ECHOGRAM);
  const table = tableWithReverb(source, pair, 0, reverb);
  // Nothing is sent any more, but with no gain and no nodes the table would have no reverb, and end the tail.
  table[TapTable.reverbGain] = 1;
  limitTail(table, Math.max(source.late.ownEnergy[MID], reverb.energy[MID]) / (source.energyOfGain ?? Infinity));
  return { table, isGathering };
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
