// One sounding source, from its pose to its tap table.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { perBand } from "./bands.ts";
import type { Cone, SourcePose, SourceTraits } from "./conditions.ts";
import { type DopplerState, newDopplerState, removeTravelTime, scaleDoppler } from "./doppler.ts";
import { type EarlySound, type EarlyState, type Motion, newEarlyState, probeEarly, solveEarly } from "./early.ts";
import { Encounter } from "./encounter.ts";
import type { Notes } from "./inspection/notes.ts";
import { fitTail, type LateState, newLateState, type Tail, updateEchogram } from "./late.ts";
import { loudnessAt } from "./loudness.ts";
import { type Reading, tailOf } from "./probe/reading.ts";
import type { Scene } from "./scene.ts";
import { energyOfRows, grantHrirs, markLife, newTable, writeRows, writeTail } from "./tap-table.ts";
import { advanceTrack, type Clock, startTrack, type Track } from "./track.ts";
import { TUNING } from "./tuning.ts";
import { distance, length, type Vector } from "./vector.ts";

/** Plain data: the main thread solves a sound's first table, then hands this to the simulation thread. */
export interface Source {
  traits: SourceTraits;
  forwards: Vector;
  track: Track;
  early: EarlyState;
  late: LateState;
  /** What it is solved from while the probe is on. */
  reading?: Reading;
  /** The last that was traced. */
  tail?: Tail;
  doppler?: DopplerState;
  /** The tail keeps its onset while that is near enough, since each change is a crossfade. */
  onset: { key: number; seconds: number; keptUntilSeconds: number };
  hrirKeys: number[];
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

/** What either engine finds. */
interface Response {
  early: Pick<EarlySound, "direct" | "echoes">;
  tail: Tail;
  /** The reverberant energy of the source's own space. */
  ownEnergy: BandValues;
  isGathering: boolean;
}

const ONSET_SLACK_SECONDS = 0.008;
const ONSET_SLACK_SHARE = 0.25;
/** What lies between the old onset and the new one misses the reverb, and that may be all of a short sound. */
const ATTACK_SECONDS = 0.4;

export function newSource(traits: SourceTraits, pose: SourcePose, clock: Clock): Source {
  return {
    traits,
    forwards: pose.forwards,
    track: startTrack(pose.position, clock),
    early: newEarlyState(),
    late: newLateState(),
    onset: { key: 0, seconds: -1, keptUntilSeconds: 0 },
    hrirKeys: [],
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

/** The share of its energy that a source with a cone gives to the room. */
function radiatedShare(cone: Cone | undefined, band: number): number {
  if (!cone) return 1;
  const inside = (1 - Math.cos(cone.halfAngleRadians)) / 2;
  return inside + (1 - inside) * cone.gain[band] ** 2;
}

function followOnset({ onset }: Source, { scene, straight }: Encounter, seconds: number): void {
  const now = scene.clock.seconds;
  const isNear = Math.abs(seconds - onset.seconds) <= ONSET_SLACK_SECONDS + ONSET_SLACK_SHARE * onset.seconds;
  if (isNear || now < onset.keptUntilSeconds) return;
  if (onset.key === 0) onset.keptUntilSeconds = now + straight.delaySeconds + seconds + ATTACK_SECONDS;
  onset.key++;
  onset.seconds = seconds;
}

function writeTable(source: Source, encounter: Encounter, { early, tail, ownEnergy }: Response): Float64Array {
  const { traits, scene, straight } = encounter;
  const { direction } = traits;
  const echoEnergy = energyOfRows(early.echoes);
  const radiated = perBand((band) => radiatedShare(traits.cone, band));
  // What a wall keeps from the listener still counts: the source's own space is the least that is reckoned with.
  const reverberant = perBand((band) =>
    Math.max(ownEnergy[band] * radiated[band], tail.energy[band] * radiated[band] + echoEnergy[band]),
  );
  const { gain, volumeCeiling } = loudnessAt(
    traits.falloff,
    Math.max(encounter.metres, traits.radiusMetres),
    Math.max(...reverberant),
  );

  const directCount = early.direct.length / Tap.stride;
  const echoes = early.echoes.subarray(0, (TapTable.maxTaps - directCount) * Tap.stride);
  const table = newTable(directCount + echoes.length / Tap.stride, scene.clock.seconds);
  table[TapTable.volumeCeiling] = volumeCeiling;
  writeRows(table, 0, early.direct, gain * direction.directGain);
  writeRows(table, directCount, echoes, gain * direction.earlyGain);
  source.hrirKeys = grantHrirs(table, directCount + TUNING.ownHrirTaps + 1, TUNING.ownHrirTaps, source.hrirKeys);

  followOnset(source, encounter, tail.onsetSeconds);
  table[TapTable.lateKey] = source.onset.key;
  table[TapTable.lateOnsetSeconds] = straight.delaySeconds + source.onset.seconds;
  table[TapTable.lateOnsetRate] = straight.delayRate;
  const lateScale: BandValues = perBand((band) => radiated[band] * (gain * direction.lateGain) ** 2);
  writeTail(table, tail, lateScale, direction.decayScale);
  return table;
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

function traceResponse(source: Source, encounter: Encounter, motion: Motion, renewsTail: boolean): Response {
  const early = solveEarly(source.early, encounter, motion);
  if (source.tail && !renewsTail)
    return { early, tail: source.tail, ownEnergy: source.late.ownEnergy, isGathering: true };
  const isGathering = updateEchogram(source.late, encounter, early.carried);
  source.tail = fitTail(source.late, encounter, early.folded);
  return { early, tail: source.tail, ownEnergy: source.late.ownEnergy, isGathering };
}

function probeResponse(source: Source, encounter: Encounter, reading: Reading, movedMetres: number): Response {
  const early = probeEarly(source.early, encounter, reading, movedMetres);
  // Should the tracing come back, it starts afresh.
  source.late.last = undefined;
  source.tail = undefined;
  return {
    early,
    tail: tailOf(reading, encounter, early.untapped),
    ownEnergy: reading.room.reverberantEnergy,
    isGathering: false,
  };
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
