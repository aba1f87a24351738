// Solves one playing source, from its pose to its tap table.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { SourcePose, SourceTraits } from "./conditions.ts";
import type { PathRecorder } from "./debug/path-recorder.ts";
import { MID } from "./math/bands.ts";
import { distance, length, type Vector } from "./math/vector.ts";
import { type DopplerState, removeTravelTime, type Steering, steerDelays } from "./motion/doppler.ts";
import {
  advanceSourceMotion,
  countsListenerMotion,
  listenerOf,
  newSourceMotion,
  relativeMotionOf,
  type SourceMotion,
  teleportsOf,
} from "./motion/relative-motion.ts";
import { restSlew } from "./motion/slew.ts";
import type { Clock } from "./motion/trajectory.ts";
import { turnTableToWorld } from "./motion/vehicle.ts";
import type { MotionSinceSolve } from "./path.ts";
import type { ProbeReading } from "./probe/reading.ts";
import {
  newResponseState,
  probeResponse,
  type ResponseState,
  traceResponse,
  traceTail,
  writeTable,
} from "./response.ts";
import type { LateReverb } from "./reverb/envelope.ts";
import { forgetEchogram } from "./reverb/late-reverb.ts";
import type { GameState, SceneSnapshot } from "./scene-snapshot.ts";
import { SourceListenerPair } from "./source-listener-pair.ts";
import { markGeneration, tapsEndOf } from "./tap-table.ts";

/** Plain data: the main thread solves a sound's first table, then hands this to the simulation thread. */
export interface Source extends ResponseState, SourceMotion {
  traits: SourceTraits;
  /** What it is solved from while the probe is on. */
  reading?: ProbeReading;
  doppler?: DopplerState;
  /** Counts the times that its delays had to be reset. */
  resets: number;
  /** The teleports of the source and of the listener, when its reverb was last renewed. */
  teleports?: { own: number; listener: number };
  /** What the last table was solved for. */
  last?: {
    source: Vector;
    listener: Vector;
    motionMetres: number;
    revision: number;
    voxelEdits?: number;
    /** Counts the sudden changes of all that its delays depend on, and the same without the listener's teleports. */
    generation: number;
    ownGeneration: number;
    /** Where the listener was in the coordinates of `trajectory`, and whether the two travelled together. */
    listenerInSourceFrame: Vector;
    wasTogether: boolean;
    longestDelaySeconds: number;
    energy: number;
  };
  /** Since it was last solved. */
  hasDoorMoved?: boolean;
  wasStill: boolean;
  /** True once another solve would give the same table. */
  isAtRest: boolean;
}

/** What the scheduler says of one solve. */
export interface Turn extends Pick<MotionSinceSolve, "nextWaitSeconds" | "longestWaitSeconds"> {
  /** Otherwise it keeps its late reverb, which changes slowly and costs most. */
  renewsReverb: boolean;
}

export interface Solution {
  table: Float64Array;
  /** A factor on the voice's pitch. It is 1 unless travel time is off. */
  pitch: number;
}

/**
 * A longer jump of the listener is a teleport, and no swing of the camera. Chosen by hand: more keeps wrong delays
 * after a real cut.
 */
const LONGEST_SWING_METRES = 10;
/**
 * Its delays keep their rates for this many times its wait, or they would stall before each table. Chosen by hand, to
 * cover a wait that is longer than expected.
 */
const COAST_WAITS = 2;

export function newSource(
  traits: SourceTraits,
  pose: SourcePose,
  gameState: Pick<GameState, "clock" | "vehicle">,
): Source {
  return {
    ...newResponseState(),
    traits,
    ...newSourceMotion(pose, gameState),
    resets: 0,
    wasStill: false,
    isAtRest: false,
  };
}

/** For a tick in which it is at rest, and is not solved. */
export function restSource({ trajectory, doppler, early }: Source, clock: Clock): void {
  restSlew(early.slew, clock.seconds);
  trajectory.clock = clock;
  if (doppler) doppler.seconds = clock.seconds;
}

/** Its next table owes nothing to earlier solves, and is crossfaded to. */
export function restartSource(source: Source): void {
  const resets = source.resets + 1;
  const forgotten = { reverb: undefined, last: undefined, doppler: undefined, coMotion: undefined };
  Object.assign(source, newResponseState(), forgotten, { resets, wasStill: false, isAtRest: false });
}

/** The pose is in the world. */
export function moveSource(source: Source, pose: SourcePose, gameState: Pick<GameState, "clock" | "vehicle">): void {
  const { forwards } = source;
  advanceSourceMotion(source, pose, gameState, source.last?.longestDelaySeconds ?? 0);
  if (source.trajectory.state !== "still" || (source.traits.cone && distance(source.forwards, forwards) > 0))
    source.isAtRest = false;
}

/** Returns the factor on the voice's pitch. */
function applyDoppler(
  source: Source,
  { scene, traits, straight }: SourceListenerPair,
  table: Float64Array,
  followsRate: Steering["followsRate"],
): number {
  const strength = traits.overrides.dopplerStrength;
  const { travelTime } = scene.conditions;
  const pitch = travelTime ? 1 : removeTravelTime(table, straight, strength);
  const steering = { straight: travelTime ? straight : { delaySeconds: 0, delayRate: 0 }, strength, followsRate };
  const steered = steerDelays(scene.kernels, table, steering, source.doppler);
  if (!steered) source.resets++;
  source.doppler = steered ?? steerDelays(scene.kernels, table, steering);
  return pitch;
}

/** A fast swing of the camera looks like a teleport, and a crossfade to other delays would be heard. */
function holdsDelaysAcrossTeleport(
  { last, trajectory, traits }: Source,
  scene: SceneSnapshot,
  isTogether: boolean,
  listenerInSourceFrame: Vector,
): boolean {
  if (last?.ownGeneration !== trajectory.teleports + scene.delayRevision) return false;
  const isUnheard = isTogether || !countsListenerMotion(traits, scene);
  return isUnheard && distance(last.listenerInSourceFrame, listenerInSourceFrame) < LONGEST_SWING_METRES;
}

function whatFollowsRate(
  { last, traits }: Source,
  scene: SceneSnapshot,
  isTogether: boolean,
  listenerInSourceFrame: Vector,
): Steering["followsRate"] {
  if (last?.wasTogether !== isTogether) return "all";
  if (countsListenerMotion(traits, scene)) return isTogether ? "direct" : "none";
  return isTogether || distance(last.listenerInSourceFrame, listenerInSourceFrame) > 0 ? "all" : "none";
}

function longestDelay(table: Float64Array): number {
  let seconds = table[TapTable.reverbDelaySeconds];
  for (let at = TapTable.taps + Tap.delaySeconds, end = tapsEndOf(table); at < end; at += Tap.stride)
    if (table[at] > seconds) seconds = table[at];
  return seconds;
}

/** The mid band of its first tap and of its late reverb. */
function roughEnergyOf(table: Float64Array, reverb: LateReverb): number {
  const tapGain = table[TapTable.tapCount] > 0 ? table[TapTable.taps + Tap.gain + MID] : 0;
  return tapGain ** 2 + table[TapTable.reverbGain] ** 2 * reverb.energy[MID];
}

/** What a source sent before a jump stays where it was. If the listener jumps too, as with a sound of its own, it goes along. */
function followTeleports(source: Source, scene: SceneSnapshot): void {
  const own = source.trajectory.teleports;
  const listener = teleportsOf(source, scene) - own;
  const before = source.teleports;
  if (before?.own === own && before.listener === listener) return;
  source.teleports = { own, listener };
  if (!before) return;
  source.reverbPlace = before.listener === listener ? own : 0;
  if (source.reverbPlace === 0) return;
  source.pastGain = undefined;
  forgetEchogram(source.late);
}

/** For a sound that has only its tail left: a table with the envelope alone, or undefined to keep the last. */
export function solveTail(source: Source, scene: SceneSnapshot): Float64Array | undefined {
  const pair = new SourceListenerPair(scene, source.traits, relativeMotionOf(source, source.traits, scene, false));
  followTeleports(source, scene);
  const tail = traceTail(source, pair);
  if (tail && scene.vehicle) turnTableToWorld(scene.vehicle, tail.table);
  source.isAtRest = !tail?.isGathering;
  return tail?.table;
}

export function solveSource(
  source: Source,
  scene: SceneSnapshot,
  { renewsReverb, nextWaitSeconds, longestWaitSeconds }: Turn = { renewsReverb: true },
  recorder?: PathRecorder,
): Solution {
  const { last, trajectory, hasDoorMoved } = source;
  const { listener, geometry } = scene;
  const generation = teleportsOf(source, scene) + scene.delayRevision;
  const hasTeleported = last?.generation !== generation;
  const relativeMotion = relativeMotionOf(source, source.traits, scene, hasTeleported);
  const pair = new SourceListenerPair(scene, source.traits, relativeMotion, recorder);
  if (recorder) recorder.pair = pair;
  const endsMetres = last ? distance(last.source, pair.source) + distance(last.listener, listener.position) : 0;
  const metres = last ? endsMetres + Math.abs(geometry.motionMetres - last.motionMetres) : 0;
  const isStill = metres === 0 && trajectory.state === "still" && length(listener.velocity) === 0;

  followTeleports(source, scene);
  const reading = scene.conditions.late === "probe" && source.reading;
  const isEdited = last?.revision !== geometry.revision;
  const change = hasTeleported ? "teleport" : isEdited ? "edit" : isStill && !source.wasStill ? "stop" : "none";
  const isCarved = last?.voxelEdits !== geometry.voxelEdits;
  const motion = { metres, endsMetres, change, isCarved, hasDoorMoved, nextWaitSeconds, longestWaitSeconds } as const;
  const response = reading
    ? probeResponse(source, pair, reading, metres)
    : traceResponse(source, pair, motion, renewsReverb || hasTeleported);
  const table = writeTable(source, pair, response);
  const waitedSeconds = source.doppler ? scene.clock.seconds - source.doppler.seconds : 0;
  table[TapTable.coastSeconds] = COAST_WAITS * Math.max(waitedSeconds, longestWaitSeconds ?? 0);
  const longestDelaySeconds = longestDelay(table);
  const isTogether = relativeMotion.currentWaypoint !== undefined;
  const { position: listenerInSourceFrame } = listenerOf(source, scene);
  if (last && hasTeleported && !holdsDelaysAcrossTeleport(source, scene, isTogether, listenerInSourceFrame)) {
    source.doppler = undefined;
    source.resets++;
  }
  const pitch = applyDoppler(source, pair, table, whatFollowsRate(source, scene, isTogether, listenerInSourceFrame));
  if (scene.vehicle) turnTableToWorld(scene.vehicle, table);
  markGeneration(table, source.resets);

  source.last = {
    source: pair.source,
    listener: listener.position,
    motionMetres: geometry.motionMetres,
    revision: geometry.revision,
    voxelEdits: geometry.voxelEdits,
    generation,
    ownGeneration: trajectory.teleports + scene.delayRevision,
    listenerInSourceFrame,
    wasTogether: isTogether,
    longestDelaySeconds,
    energy: roughEnergyOf(table, response.reverb),
  };
  source.hasDoorMoved = false;
  source.wasStill = isStill;
  source.isAtRest = isStill && !response.isGathering && !source.isTailLimited;
  return { table, pitch };
}
