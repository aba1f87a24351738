// What game logic can ask: the same solve as a sound's, read as figures.
import { Survey, Tap, TapSums } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { DEFAULT_TRAITS, type SourcePose, type SourceTraits } from "../conditions.ts";
import { directPaths, findShelter, newDirectState } from "../direct/direct-sound.ts";
import { heardEnergy, loudnessOf } from "../loudness.ts";
import { perBand, readBands } from "../math/bands.ts";
import { readVector, type Vector, vector, writeVector } from "../math/vector.ts";
import { courseAtRest } from "../motion/relative-motion.ts";
import type { Reading } from "../probe/reading.ts";
import type { EarlySound } from "../reflections/early-reflections.ts";
import { levelsOf, newResponseState, probeResponse, traceResponse } from "../response.ts";
import { jointDecaySeconds } from "../reverb/decay-fit.ts";
import type { Scene } from "../scene-snapshot.ts";
import { Encounter } from "../source-listener-pair.ts";
import { energyOfRows, tapRows } from "../tap-table.ts";

/** What is played of a sound. Energies are per unit of its stream's. */
export interface PathHearing {
  /** Straight, bent, or through cover. */
  directEnergy: BandValues;
  /** Echoes and tail. */
  reverberantEnergy: BandValues;
  /** Both, where echoes that come with the direct sound interfere with it. */
  wholeEnergy: BandValues;
  /** What the direct sound would have with nothing in the way, but for one factor on all bands. */
  openEnergy: BandValues;
  /** The share that cover leaves of the direct sound's mid band. */
  unoccludedShare: number;
  /** Of the strongest direct path, or of the straight line where there is none. */
  delaySeconds: number;
  direction: Vector;
}

export interface Hearing extends PathHearing {
  /** The T30 of the tail. 0 where there is none. */
  decaySeconds: BandValues;
}

export interface PathQuery {
  pose: SourcePose;
  traits: SourceTraits;
  /** An amplitude. */
  volume: number;
  withReverb: boolean;
  /** While the probe is on. */
  reading?: Reading;
}

const PHYSICAL_TRAITS = { ...DEFAULT_TRAITS, falloff: { exponent: 1, unitMetres: 1, loudest: Infinity, maxMetres: 0 } };
const SKETCHED_TAPS = 8;
/** The first of those that a playing sound surveys its space with. The other two would take 4 % of a query's time. */
const SURVEY_BOUNCES = 3;

/** The share of a sound's direct energy that cover leaves, in the low and mid bands. Far cheaper than `hearPath`. */
export function shareHeard(scene: Scene, position: Vector, reading?: Reading): number {
  const encounter = new Encounter(scene, DEFAULT_TRAITS, courseAtRest({ position, forwards: vector(0, 0, -1) }));
  const state = newDirectState();
  const shelter = reading?.shelter ?? findShelter(state, encounter, scene.conditions.diffraction, true);
  const paths = directPaths(state, encounter, shelter, 0);
  const energyOf = ({ gain }: { gain: BandValues }) => gain[0] ** 2 + gain[1] ** 2;
  return paths.reduce((sum, path) => sum + energyOf(path), 0) / energyOf(encounter.straight) || 0;
}

/** Only a gain that differs from the physical one depends on the source's own space. */
function needsOwnEnergy({ falloff, direction, roomGainLimit }: SourceTraits): boolean {
  const isMixed = direction.directGain * direction.earlyGain * direction.lateGain * direction.decayScale !== 1;
  return isMixed || roomGainLimit !== undefined || falloff.exponent !== 1 || falloff.loudest < Infinity;
}

/** As much of a response as its level depends on. */
interface Energies {
  early: Pick<EarlySound, "direct" | "echoes">;
  tail: { energy: BandValues };
  ownEnergy: BandValues;
}

function sketchResponse(encounter: Encounter, withReverb: boolean): Energies {
  const state = newDirectState();
  const { scene, pair, traits } = encounter;
  const { kernels, stage, conditions } = scene;
  // The way round tells the rays where the doorways are, even while it is not heard.
  const found = findShelter(state, encounter, conditions.diffraction || withReverb, true);
  const shelter = conditions.diffraction ? found : { ...found, detour: undefined };
  const direct = tapRows(directPaths(state, encounter, shelter, 0));
  const [late, survey] = [new Float64Array(3), new Float64Array(Survey.size)];
  let echoes = new Float64Array(0);
  if (withReverb) {
    const points = found.detour?.points ?? [];
    const bends = new Float64Array(3 * points.length);
    for (const [index, point] of points.entries()) writeVector(bends, 3 * index, point);
    const taps = new Float64Array(SKETCHED_TAPS * Tap.stride);
    echoes = taps.subarray(0, kernels.sketchReflections(stage.world, pair, bends, taps, late) * Tap.stride);
    if (needsOwnEnergy(traits)) kernels.surveySource(stage.world, pair, SURVEY_BOUNCES, survey);
  }
  return {
    early: { direct, echoes },
    tail: { energy: readBands(late, 0) },
    ownEnergy: readBands(survey, Survey.reverberantEnergy),
  };
}

function hearingOf(encounter: Encounter, { early, tail, ownEnergy }: Energies, volume: number): PathHearing {
  const { traits, straight } = encounter;
  const { direct } = early;
  const { directGain, earlyGain, lateGain, decayScale } = traits.direction;
  const levels = levelsOf(encounter, early, { late: tail.energy, own: ownEnergy });
  const { gain, volumeCeiling } = loudnessOf(traits, levels);
  const played = (gain * Math.min(volume, volumeCeiling)) ** 2;
  const directs = energyOfRows(direct);
  const directEnergy = perBand((band) => played * directGain ** 2 * directs[band]);
  const reverberantEnergy = perBand(
    (band) =>
      played *
      (earlyGain ** 2 * levels.taps[TapSums.echoEnergy + band] + lateGain ** 2 * decayScale * levels.lateEnergy[band]),
  );
  const mid = played * heardEnergy(levels, traits.direction);
  const strongest = direct[Tap.stride + Tap.gain + 1] > direct[Tap.gain + 1] ? Tap.stride : 0;
  return {
    directEnergy,
    reverberantEnergy,
    wholeEnergy: perBand((band) => (band === 1 ? mid : directEnergy[band] + reverberantEnergy[band])),
    openEnergy: perBand((band) => straight.gain[band] ** 2),
    unoccludedShare: directs[1] / straight.gain[1] ** 2 || 0,
    delaySeconds: direct[strongest + Tap.delaySeconds] ?? straight.delaySeconds,
    direction: direct.length > 0 ? readVector(direct, strongest + Tap.direction) : straight.arrival,
  };
}

/** Fast enough for game logic. The scene's listener stands still, and needs no rays. */
export function hearPath(scene: Scene, { pose, traits, volume, withReverb, reading }: PathQuery): PathHearing {
  const encounter = new Encounter(scene, traits, courseAtRest(pose));
  const response = reading
    ? probeResponse(newResponseState(), encounter, reading, 0)
    : sketchResponse(encounter, withReverb);
  return hearingOf(encounter, response, volume);
}

/** From the scene's own rays, against the source at 1 m in the open. */
export function hear(scene: Scene, position: Vector): Hearing {
  const encounter = new Encounter(scene, PHYSICAL_TRAITS, courseAtRest({ position, forwards: vector(0, 0, -1) }));
  const response = traceResponse(newResponseState(), encounter, { metres: 0, isThorough: true }, true);
  return {
    ...hearingOf(encounter, response, 1),
    decaySeconds: perBand((band) =>
      response.tail.energy[band] > 0 ? jointDecaySeconds(response.tail.fits[band].slopes) : 0,
    ),
  };
}
