// What game logic can ask: the same solve as a sound's, read as figures.
import { Survey, Tap, TapSums, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { perBand, readBands } from "./bands.ts";
import { DEFAULT_TRAITS, type SourcePose, type SourceTraits } from "./conditions.ts";
import { courseAtRest } from "./course.ts";
import { type DecayFit, jointDecaySeconds } from "./decay-fit.ts";
import { directPaths, findShelter, newDirectState } from "./direct.ts";
import { Encounter } from "./encounter.ts";
import type { Reading } from "./probe/reading.ts";
import { newResponseState, probeResponse, type ResponseState, traceResponse, writeTable } from "./response.ts";
import type { Scene } from "./scene.ts";
import { energyOfRows, tapRows } from "./tap-table.ts";
import { readVector, type Vector, vector, writeVector, ZERO } from "./vector.ts";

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
const SURVEY_BOUNCES = 5;
/** A level needs no decay, but a table must have one. */
const ANY_FIT: DecayFit = { onsetSeconds: 0, slopes: [{ share: 1, decaySeconds: 1 }] };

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

type Response = Parameters<typeof writeTable>[2];

function sketchResponse({ early }: ResponseState, encounter: Encounter, withReverb: boolean): Response {
  const { scene, pair, traits } = encounter;
  const { kernels, stage, conditions } = scene;
  // The way round tells the rays where the doorways are, even while it is not heard.
  const found = findShelter(early.direct, encounter, conditions.diffraction || withReverb, true);
  const shelter = conditions.diffraction ? found : { ...found, detour: undefined };
  const direct = tapRows(directPaths(early.direct, encounter, shelter, 0));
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
    tail: { energy: readBands(late, 0), fits: [ANY_FIT, ANY_FIT, ANY_FIT], onsetSeconds: 0, direction: ZERO },
    ownEnergy: readBands(survey, Survey.reverberantEnergy),
    isGathering: false,
  };
}

function hearingOf(
  table: Float64Array,
  { scene, straight }: Encounter,
  { early: { direct } }: Response,
  volume: number,
): PathHearing {
  const played = Math.min(volume, table[TapTable.volumeCeiling]) ** 2;
  const directRows = table.subarray(TapTable.taps, TapTable.taps + direct.length);
  const sums = new Float64Array(TapSums.size);
  scene.kernels.sumTaps(directRows, table.subarray(TapTable.taps + direct.length), sums);
  const directs = energyOfRows(directRows);
  const late = perBand((band) => table[TapTable.lateEnergy + band] + table[TapTable.lateEnergy + 3 + band]);
  const directEnergy = perBand((band) => played * directs[band]);
  const reverberantEnergy = perBand((band) => played * (sums[TapSums.echoEnergy + band] + late[band]));
  const mid = played * (sums[TapSums.midDirect] + sums[TapSums.midCross] + sums[TapSums.midEchoes] + late[1]);
  const strongest = direct[Tap.stride + Tap.gain + 1] > direct[Tap.gain + 1] ? Tap.stride : 0;
  return {
    directEnergy,
    reverberantEnergy,
    wholeEnergy: perBand((band) => (band === 1 ? mid : directEnergy[band] + reverberantEnergy[band])),
    openEnergy: perBand((band) => straight.gain[band] ** 2),
    unoccludedShare: energyOfRows(direct)[1] / straight.gain[1] ** 2 || 0,
    delaySeconds: direct[strongest + Tap.delaySeconds] ?? straight.delaySeconds,
    direction: direct.length > 0 ? readVector(direct, strongest + Tap.direction) : straight.arrival,
  };
}

/** Fast enough for game logic. The scene's listener stands still, and needs no rays. */
export function hearPath(scene: Scene, { pose, traits, volume, withReverb, reading }: PathQuery): PathHearing {
  const encounter = new Encounter(scene, traits, courseAtRest(pose));
  const state = newResponseState();
  const response = reading ? probeResponse(state, encounter, reading, 0) : sketchResponse(state, encounter, withReverb);
  return hearingOf(writeTable(state, encounter, response), encounter, response, volume);
}

/** From the scene's own rays, against the source at 1 m in the open. */
export function hear(scene: Scene, position: Vector): Hearing {
  const encounter = new Encounter(scene, PHYSICAL_TRAITS, courseAtRest({ position, forwards: vector(0, 0, -1) }));
  const state = newResponseState();
  const response = traceResponse(state, encounter, { metres: 0, isThorough: true }, true);
  return {
    ...hearingOf(writeTable(state, encounter, response), encounter, response, 1),
    decaySeconds: perBand((band) =>
      response.tail.energy[band] > 0 ? jointDecaySeconds(response.tail.fits[band].slopes) : 0,
    ),
  };
}
