// One source's response, from whichever engine is on, and the tap table that plays it.
import { Tap, TapSums, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import type { Cone } from "./conditions.ts";
import { type Levels, loudnessOf, type Played } from "./loudness.ts";
import { perBand } from "./math/bands.ts";
import { type Reading, tailOf } from "./probe/reading.ts";
import {
  type EarlySound,
  type EarlyState,
  type Motion,
  newEarlyState,
  probeEarly,
  solveEarly,
} from "./reflections/early-reflections.ts";
import { fitTail, type LateState, newLateState, updateEchogram } from "./reverb/late-reverb.ts";
import type { Tail } from "./reverb/reverb-parameters.ts";
import { type SteadyTail, steadyTail } from "./reverb/steady-reverb.ts";
import type { Encounter } from "./source-listener-pair.ts";
import { grantHrirs, newTable, writeRows, writeTail } from "./tap-table.ts";
import { TUNING } from "./tuning.ts";

/** What a source keeps of its last response. */
export interface ResponseState {
  early: EarlyState;
  late: LateState;
  /** The last that was traced. */
  tail?: Tail;
  /** Only aboard a vehicle. */
  steady?: SteadyTail;
  /** The tail keeps its onset while that is near enough, since each change is a crossfade. */
  onset: { key: number; seconds: number; keptUntilSeconds: number };
  hrirKeys: number[];
  played?: Played;
  slewsUntilSeconds: number;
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
/** Rays go on finding reflections for this long after motion has ended. */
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

/** The share of its energy that a source with a cone gives to the room. */
function radiatedShare(cone: Cone | undefined, band: number): number {
  if (!cone) return 1;
  const inside = (1 - Math.cos(cone.halfAngleRadians)) / 2;
  return inside + (1 - inside) * cone.gain[band] ** 2;
}

function followOnset({ onset }: ResponseState, { scene, straight }: Encounter, seconds: number): void {
  const now = scene.clock.seconds;
  const isNear = Math.abs(seconds - onset.seconds) <= ONSET_SLACK_SECONDS + ONSET_SLACK_SHARE * onset.seconds;
  if (isNear || now < onset.keptUntilSeconds) return;
  if (onset.key === 0) onset.keptUntilSeconds = now + straight.delaySeconds + seconds + ATTACK_SECONDS;
  onset.key++;
  onset.seconds = seconds;
}

/** What the source's gain is set by. */
export function levelsOf(
  { traits, scene, straight }: Encounter,
  { direct, echoes }: Response["early"],
  energies: { late: BandValues; own: BandValues },
): Levels {
  const taps = new Float64Array(TapSums.size);
  scene.kernels.sumTaps(direct, echoes, taps);
  const radiated = (energy: BandValues) =>
    traits.cone ? perBand((band) => energy[band] * radiatedShare(traits.cone, band)) : energy;
  return {
    seconds: scene.clock.seconds,
    // From where the game put the source, as the stock player reckons, though it be heard from outside a solid.
    metres: Math.max(straight.delaySeconds * scene.conditions.speedOfSound, traits.radiusMetres),
    taps,
    lateEnergy: radiated(energies.late),
    ownEnergy: radiated(energies.own),
  };
}

export function writeTable(
  source: ResponseState,
  encounter: Encounter,
  { early, tail, ownEnergy }: Response,
): Float64Array {
  const { traits, scene, straight } = encounter;
  const { direction } = traits;
  const directCount = early.direct.length / Tap.stride;
  const echoes = early.echoes.subarray(0, (TapTable.maxTaps - directCount) * Tap.stride);
  const levels = levelsOf(encounter, { direct: early.direct, echoes }, { late: tail.energy, own: ownEnergy });
  const { gain, volumeCeiling, played } = loudnessOf(traits, levels, source.played);
  source.played = played;

  const table = newTable(directCount + echoes.length / Tap.stride, scene.clock.seconds);
  table[TapTable.volumeCeiling] = volumeCeiling;
  writeRows(table, 0, early.direct, gain * direction.directGain);
  writeRows(table, directCount, echoes, gain * direction.earlyGain);
  source.hrirKeys = grantHrirs(table, directCount + TUNING.ownHrirTaps + 1, TUNING.ownHrirTaps, source.hrirKeys);

  followOnset(source, encounter, tail.onsetSeconds);
  table[TapTable.lateKey] = source.onset.key;
  table[TapTable.lateOnsetSeconds] = straight.delaySeconds + source.onset.seconds;
  table[TapTable.lateOnsetRate] = straight.delayRate;
  const lateScale: BandValues = perBand((band) => radiatedShare(traits.cone, band) * (gain * direction.lateGain) ** 2);
  writeTail(table, tail, lateScale, direction.decayScale);
  return table;
}

/** Only what motion changes is slewed: not an edit, a jump or a setting. Returns whether the last table was held back. */
function keepLevel(source: ResponseState, seconds: number, { metres, isThorough }: Motion): boolean {
  const isHeld = source.played?.isHeld ?? false;
  if (metres > 0) source.slewsUntilSeconds = isThorough ? 0 : seconds + SETTLING_SECONDS;
  if (seconds >= source.slewsUntilSeconds && (metres > 0 || !isHeld)) source.played = undefined;
  return isHeld;
}

export function traceResponse(
  source: ResponseState,
  encounter: Encounter,
  motion: Motion,
  renewsTail: boolean,
): Response {
  const early = solveEarly(source.early, encounter, motion);
  const isHeld = keepLevel(source, encounter.scene.clock.seconds, motion);
  if (source.tail && !renewsTail)
    return { early, tail: source.tail, ownEnergy: source.late.ownEnergy, isGathering: true };
  const isGathering = updateEchogram(source.late, encounter, early.carried) || isHeld;
  const traced = fitTail(source.late, encounter, early.folded);
  source.steady = encounter.isAboard ? steadyTail(source.steady, traced, encounter) : undefined;
  source.tail = source.steady?.tail ?? traced;
  return { early, tail: source.tail, ownEnergy: source.late.ownEnergy, isGathering };
}

export function probeResponse(
  source: ResponseState,
  encounter: Encounter,
  reading: Reading,
  movedMetres: number,
): Response {
  const early = probeEarly(source.early, encounter, reading, movedMetres);
  // Should the tracing come back, it starts afresh.
  source.late.last = undefined;
  source.tail = undefined;
  source.steady = undefined;
  source.played = undefined;
  return {
    early,
    tail: tailOf(reading, encounter, early.untapped),
    ownEnergy: reading.room.reverberantEnergy,
    isGathering: false,
  };
}
