// One sounding source, from its pose to its tap table.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { SourcePose, SourceTraits } from "./conditions.ts";
import { type DopplerState, newDopplerState, removeTravelTime, scaleDoppler } from "./doppler.ts";
import { Encounter } from "./encounter.ts";
import type { Notes } from "./inspection/notes.ts";
import type { Reading } from "./probe/reading.ts";
import { newResponseState, probeResponse, type ResponseState, traceResponse, writeTable } from "./response.ts";
import type { Scene } from "./scene.ts";
import { markLife } from "./tap-table.ts";
import { advanceTrack, type Clock, startTrack, type Track } from "./track.ts";
import { distance, length, type Vector } from "./vector.ts";

/** Plain data: the main thread solves a sound's first table, then hands this to the simulation thread. */
export interface Source extends ResponseState {
  traits: SourceTraits;
  forwards: Vector;
  track: Track;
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
    life: number;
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

export function newSource(traits: SourceTraits, pose: SourcePose, clock: Clock): Source {
  return {
    ...newResponseState(),
    traits,
    forwards: pose.forwards,
    track: startTrack(pose.position, clock),
    resets: 0,
    wasStill: false,
    isAtRest: false,
  };
}

export function moveSource(source: Source, pose: SourcePose, clock: Clock): void {
  advanceTrack(source.track, pose.position, clock, source.last?.longestDelaySeconds ?? 0);
  if (source.track.state !== "still" || (source.traits.cone && distance(source.forwards, pose.forwards) > 0))
    source.isAtRest = false;
  source.forwards = pose.forwards;
}

/** Returns the factor on the voice's pitch. */
function directDelays(
  source: Source,
  { scene, traits, straight }: Encounter,
  table: Float64Array,
  hasJumped: boolean,
): number {
  const strength = traits.direction.dopplerStrength;
  const { travelTime } = scene.conditions;
  const pitch = travelTime ? 1 : removeTravelTime(table, straight, strength);
  if (strength === 1 && !source.doppler) return pitch;
  const straightSeconds = travelTime ? straight.delaySeconds : 0;
  if (hasJumped || !source.doppler) source.doppler = newDopplerState();
  if (!scaleDoppler(source.doppler, table, straightSeconds, strength)) {
    source.resets++;
    source.doppler = newDopplerState();
    scaleDoppler(source.doppler, table, straightSeconds, strength);
  }
  return pitch;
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
  const encounter = new Encounter(scene, source.traits, track.past, source.forwards, notes);
  if (notes) notes.encounter = encounter;
  const life = track.jumps + listener.jumps + scene.delayEdition;
  const hasJumped = last?.life !== life;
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
  const pitch = directDelays(source, encounter, table, hasJumped);
  markLife(table, life + source.resets);

  source.last = {
    source: encounter.source,
    listener: listener.position,
    stir: stage.stir,
    edition: stage.edition,
    life,
    longestDelaySeconds,
    energy: loudnessOf(table),
  };
  source.wasStill = isStill;
  source.isAtRest = isStill && !response.isGathering;
  return { table, pitch };
}
