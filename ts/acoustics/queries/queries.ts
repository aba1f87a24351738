// Answers what game logic asks about a sound, with the same solvers as for one that plays.
import { SourceRoom, Tap, TapSums } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { DEFAULT_TRAITS, type SourcePose, type SourceTraits } from "../conditions.ts";
import { strongestCornersOf } from "../diffraction/diffraction.ts";
import { directPaths, findOcclusion, newDirectState, withoutDiffraction } from "../direct/direct-sound.ts";
import { heardEnergy, loudnessOf } from "../loudness.ts";
import { perBand, readBands } from "../math/bands.ts";
import { readVector, type Vector, vector } from "../math/vector.ts";
import { motionAtRest } from "../motion/relative-motion.ts";
import { FIRST_SOLVE } from "../path.ts";
import type { ProbeReading } from "../probe/reading.ts";
import { withDiffractedReflections } from "../reflections/diffracted-reflections.ts";
import type { EarlySound } from "../reflections/early-reflections.ts";
import { levelsOf, newResponseState, probeResponse, traceResponse } from "../response.ts";
import type { SceneSnapshot } from "../scene-snapshot.ts";
import { SourceListenerPair } from "../source-listener-pair.ts";
import { directEnergyOf, tapRows } from "../tap-table.ts";
import { TUNING } from "../tuning.ts";

/** What is played of a sound. Energies are per unit of its stream's. */
export interface PathHearing {
  /** Straight, diffracted or transmitted. */
  directEnergy: BandValues;
  /** Early reflections and late reverb. */
  reverberantEnergy: BandValues;
  /** Both together. Reflections that arrive with the direct sound interfere with it. */
  wholeEnergy: BandValues;
  /** What the direct sound would have with nothing in the way, but for one factor on all bands. */
  openEnergy: BandValues;
  /** The share that occlusion leaves of the direct sound's mid band. */
  unoccludedShare: number;
  /** Of the strongest direct path, or of the straight line where there is none. */
  delaySeconds: number;
  direction: Vector;
}

export interface Hearing extends PathHearing {
  /** The T30 of the late reverb. 0 where there is none. */
  decaySeconds: BandValues;
}

export interface PathQuery {
  pose: SourcePose;
  traits: SourceTraits;
  /** An amplitude. */
  volume: number;
  withReverb: boolean;
  /** While the probe is on. */
  reading?: ProbeReading;
}

const PHYSICAL_TRAITS = { ...DEFAULT_TRAITS, falloff: { exponent: 1, unitMetres: 1, loudest: Infinity, maxMetres: 0 } };
/**
 * Reflections that a query treats as taps, so that they can interfere. Chosen by hand: more cost time, and change the
 * level little.
 */
const SKETCHED_TAPS = 8;
/**
 * The first three of the five with which a playing sound estimates its room. The other two would take 4 % of a query's
 * time.
 */
const SOURCE_ROOM_BOUNCES = 3;

/**
 * The share of a sound's direct energy that occlusion leaves, in the low and mid bands. Far cheaper than `hearPath`.
 */
export function shareHeard(scene: SceneSnapshot, position: Vector, reading?: ProbeReading): number {
  const pair = new SourceListenerPair(scene, DEFAULT_TRAITS, motionAtRest({ position, forwards: vector(0, 0, -1) }));
  const state = newDirectState();
  const wanted = { diffracts: scene.conditions.diffraction, reflects: false };
  const occlusion = reading?.occlusion ?? findOcclusion(state, pair, FIRST_SOLVE, wanted);
  const [low, mid] = directEnergyOf(tapRows(directPaths(state, pair, occlusion, 0)));
  return (low + mid) / (pair.straight.gain[0] ** 2 + pair.straight.gain[1] ** 2) || 0;
}

/** Only a gain that differs from the physical one depends on the source's own space. */
function needsOwnEnergy({ falloff, overrides, roomGainLimit }: SourceTraits): boolean {
  const isMixed = overrides.directGain * overrides.earlyGain * overrides.lateGain * overrides.decayScale !== 1;
  return isMixed || roomGainLimit !== undefined || falloff.exponent !== 1 || falloff.loudest < Infinity;
}

/** As much of a response as its level depends on. */
interface ResponseEnergies {
  early: Pick<EarlySound, "direct" | "reflections">;
  reverb: { energy: BandValues };
  ownEnergy: BandValues;
}

function sketchResponse(pair: SourceListenerPair, withReverb: boolean): ResponseEnergies {
  const state = newDirectState();
  const { scene, packedPair, traits } = pair;
  const { kernels, geometry, conditions } = scene;
  // The diffraction path tells the rays where the doorways are, so it is needed even while it is not heard.
  const wanted = { diffracts: conditions.diffraction || withReverb, reflects: conditions.diffraction && withReverb };
  const found = findOcclusion(state, pair, FIRST_SOLVE, wanted);
  const corners = strongestCornersOf(state.diffraction);
  const occlusion = conditions.diffraction ? found : withoutDiffraction(found);
  const direct = tapRows(directPaths(state, pair, occlusion, 0));
  const [late, sourceRoom] = [new Float64Array(3), new Float64Array(SourceRoom.size)];
  let reflections: Float64Array = new Float64Array(0);
  if (withReverb) {
    const taps = new Float64Array(SKETCHED_TAPS * Tap.stride);
    const { graphRays } = TUNING.firstDiffractionSearch;
    const count = kernels.estimateReflectedLevel(geometry.world, packedPair, corners, graphRays, taps, late);
    reflections = withDiffractedReflections(state, pair, taps.subarray(0, count * Tap.stride));
    if (needsOwnEnergy(traits)) kernels.estimateSourceRoom(geometry.world, packedPair, SOURCE_ROOM_BOUNCES, sourceRoom);
  }
  return {
    early: { direct, reflections },
    reverb: { energy: readBands(late, 0) },
    ownEnergy: readBands(sourceRoom, SourceRoom.reverberantEnergy),
  };
}

function hearingOf(
  pair: SourceListenerPair,
  { early, reverb, ownEnergy }: ResponseEnergies,
  volume: number,
): PathHearing {
  const { traits, straight } = pair;
  const { direct } = early;
  const { directGain, earlyGain, lateGain, decayScale } = traits.overrides;
  const levels = levelsOf(pair, early, { late: reverb.energy, own: ownEnergy });
  const { gain, volumeCeiling } = loudnessOf(traits, levels);
  const played = (gain * Math.min(volume, volumeCeiling)) ** 2;
  const directs = directEnergyOf(direct);
  const directEnergy = perBand((band) => played * directGain ** 2 * directs[band]);
  const reverberantEnergy = perBand(
    (band) =>
      played *
      (earlyGain ** 2 * levels.taps[TapSums.reflectionEnergy + band] +
        lateGain ** 2 * decayScale * levels.lateEnergy[band]),
  );
  const mid = played * heardEnergy(levels, traits.overrides);
  let strongest = 0;
  for (let row = Tap.stride; row < direct.length; row += Tap.stride)
    if (direct[row + Tap.gain + 1] > direct[strongest + Tap.gain + 1]) strongest = row;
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
export function hearPath(scene: SceneSnapshot, { pose, traits, volume, withReverb, reading }: PathQuery): PathHearing {
  const pair = new SourceListenerPair(scene, traits, motionAtRest(pose));
  const response = reading ? probeResponse(newResponseState(), pair, reading, 0) : sketchResponse(pair, withReverb);
  return hearingOf(pair, response, volume);
}

/** From the scene's own rays, against the source at 1 m in the open. */
export function hear(scene: SceneSnapshot, position: Vector): Hearing {
  const pair = new SourceListenerPair(scene, PHYSICAL_TRAITS, motionAtRest({ position, forwards: vector(0, 0, -1) }));
  const response = traceResponse(newResponseState(), pair, FIRST_SOLVE, true);
  return { ...hearingOf(pair, response, 1), decaySeconds: response.reverb.decaySeconds };
}
