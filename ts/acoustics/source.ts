// One sounding source, from its pose to its tap table.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { SourcePose, SourceTraits } from "./conditions.ts";
import type { Notes } from "./debug/path-recorder.ts";
import { distance, length, type Vector } from "./math/vector.ts";
import { type DopplerState, removeTravelTime, type Steering, steerDelays } from "./motion/doppler.ts";
import {
  advanceMover,
  countsListenerMotion,
  courseOf,
  jumpsOf,
  listenerOf,
  type Mover,
  newMover,
} from "./motion/relative-motion.ts";
import type { Clock } from "./motion/trajectory.ts";
import { turnTableToWorld } from "./motion/vehicle.ts";
import type { Reading } from "./probe/reading.ts";
import { newResponseState, probeResponse, type ResponseState, traceResponse, writeTable } from "./response.ts";
import type { Moment, Scene } from "./scene-snapshot.ts";
import { Encounter } from "./source-listener-pair.ts";
import { markLife } from "./tap-table.ts";

/** Plain data: the main thread solves a sound's first table, then hands this to the simulation thread. */
export interface Source extends ResponseState, Mover {
  traits: SourceTraits;
  /** What it is solved from while the probe is on. */
  reading?: Reading;
  doppler?: DopplerState;
  /** Counts the times that its delays had to be reset. */
  resets: number;
  /** What the last table was solved for. */
  last?: {
    source: Vector;
    listener: Vector;
    stir: number;
    edition: number;
    /** Counts the jumps of all that its delays depend on, and the same without the listener's. */
    life: number;
    ownLife: number;
    /** Where the listener was in the coordinates of `track`, and whether the two travelled together. */
    listenerOnTrack: Vector;
    wasTogether: boolean;
    longestDelaySeconds: number;
    energy: number;
  };
  wasStill: boolean;
  /** True once another solve would give the same table. */
  isAtRest: boolean;
}

export interface Solution {
  table: Float64Array;
  /** A factor on the voice's pitch. It is 1 unless travel time is off. */
  pitch: number;
}

const LONGEST_SWING_METRES = 10;

export function newSource(traits: SourceTraits, pose: SourcePose, moment: Pick<Moment, "clock" | "vehicle">): Source {
  return {
    ...newResponseState(),
    traits,
    ...newMover(pose, moment),
    resets: 0,
    wasStill: false,
    isAtRest: false,
  };
}

/** For a tick in which it is at rest, and is not solved. */
export function restSource({ track, doppler }: Source, clock: Clock): void {
  track.clock = clock;
  if (doppler) doppler.seconds = clock.seconds;
}

/** Its next table owes nothing to earlier solves, and is crossfaded to. */
export function restartSource(source: Source): void {
  const resets = source.resets + 1;
  const forgotten = { tail: undefined, last: undefined, doppler: undefined, coMotion: undefined };
  Object.assign(source, newResponseState(), forgotten, { resets, wasStill: false, isAtRest: false });
}

/** The pose is in the world. */
export function moveSource(source: Source, pose: SourcePose, moment: Pick<Moment, "clock" | "vehicle">): void {
  const { forwards } = source;
  advanceMover(source, pose, moment, source.last?.longestDelaySeconds ?? 0);
  if (source.track.state !== "still" || (source.traits.cone && distance(source.forwards, forwards) > 0))
    source.isAtRest = false;
}

/** Returns the factor on the voice's pitch. */
function directDelays(
  source: Source,
  { scene, traits, straight }: Encounter,
  table: Float64Array,
  followsRate: Steering["followsRate"],
): number {
  const strength = traits.direction.dopplerStrength;
  const { travelTime } = scene.conditions;
  const pitch = travelTime ? 1 : removeTravelTime(table, straight, strength);
  const steering = { straight: travelTime ? straight : { delaySeconds: 0, delayRate: 0 }, strength, followsRate };
  const steered = steerDelays(scene.kernels, table, steering, source.doppler);
  if (!steered) source.resets++;
  source.doppler = steered ?? steerDelays(scene.kernels, table, steering);
  return pitch;
}

/** A fast swing of the camera looks like a teleport, and a crossfade to other delays would be heard. */
function holdsDelaysAcrossJump(
  { last, track, traits }: Source,
  scene: Scene,
  isTogether: boolean,
  listenerOnTrack: Vector,
): boolean {
  if (last?.ownLife !== track.jumps + scene.delayEdition) return false;
  const isUnheard = isTogether || !countsListenerMotion(traits, scene);
  return isUnheard && distance(last.listenerOnTrack, listenerOnTrack) < LONGEST_SWING_METRES;
}

function whatFollowsRate(
  { last, traits }: Source,
  scene: Scene,
  isTogether: boolean,
  listenerOnTrack: Vector,
): Steering["followsRate"] {
  if (last?.wasTogether !== isTogether) return "all";
  if (countsListenerMotion(traits, scene)) return isTogether ? "direct" : "none";
  return isTogether || distance(last.listenerOnTrack, listenerOnTrack) > 0 ? "all" : "none";
}

function longestDelay(table: Float64Array): number {
  let seconds = table[TapTable.lateOnsetSeconds];
  for (let at = TapTable.taps + Tap.delaySeconds; at < table.length; at += Tap.stride)
    if (table[at] > seconds) seconds = table[at];
  return seconds;
}

/** The mid band of its first tap and of its tail. */
function loudnessOf(table: Float64Array): number {
  return (
    (table[TapTable.taps + Tap.gain + 1] ?? 0) ** 2 + table[TapTable.lateEnergy + 1] + table[TapTable.lateEnergy + 4]
  );
}

export function solveSource(source: Source, scene: Scene, renewsTail = true, notes?: Notes): Solution {
  const { last, track } = source;
  const { listener, stage } = scene;
  const life = jumpsOf(source, scene) + scene.delayEdition;
  const hasJumped = last?.life !== life;
  const course = courseOf(source, source.traits, scene, hasJumped);
  const encounter = new Encounter(scene, source.traits, course, notes);
  if (notes) notes.encounter = encounter;
  const metres = last
    ? distance(last.source, encounter.source) +
      distance(last.listener, listener.position) +
      Math.abs(stage.stir - last.stir)
    : 0;
  const isStill = metres === 0 && track.state === "still" && length(listener.velocity) === 0;

  const reading = scene.conditions.late === "probe" && source.reading;
  const response = reading
    ? probeResponse(source, encounter, reading, metres)
    : traceResponse(
        source,
        encounter,
        { metres, isThorough: hasJumped || last?.edition !== stage.edition || (isStill && !source.wasStill) },
        renewsTail || hasJumped,
      );
  const table = writeTable(source, encounter, response);
  const longestDelaySeconds = longestDelay(table);
  const isTogether = course.present !== undefined;
  const { position: listenerOnTrack } = listenerOf(source, scene);
  if (last && hasJumped && !holdsDelaysAcrossJump(source, scene, isTogether, listenerOnTrack)) {
    source.doppler = undefined;
    source.resets++;
  }
  const pitch = directDelays(source, encounter, table, whatFollowsRate(source, scene, isTogether, listenerOnTrack));
  if (scene.vehicle) turnTableToWorld(scene.vehicle, table);
  markLife(table, source.resets);

  source.last = {
    source: encounter.source,
    listener: listener.position,
    stir: stage.stir,
    edition: stage.edition,
    life,
    ownLife: track.jumps + scene.delayEdition,
    listenerOnTrack,
    wasTogether: isTogether,
    longestDelaySeconds,
    energy: loudnessOf(table),
  };
  source.wasStill = isStill;
  source.isAtRest = isStill && !response.isGathering;
  return { table, pitch };
}
