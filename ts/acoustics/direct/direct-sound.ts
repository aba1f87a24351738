// The first sound to arrive: a tap for each way through the air, straight or diffracted, and one for what obstacles
// transmit.

import { PackedDiffraction, PackedOcclusion } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { DEFAULT_TRAITS } from "../conditions.ts";
import {
  type DiffractionState,
  forgetDiffraction,
  newDiffractionState,
  solveDiffraction,
} from "../diffraction/diffraction.ts";
import { readBands } from "../math/bands.ts";
import { distance, subtract, unit } from "../math/vector.ts";
import type { DiffractionPath, KeyedPath, MotionSinceSolve, Occlusion } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { type Arrival, assignKeys, FIRST_AIR_KEY, TRANSMITTED_KEY } from "./arrivals.ts";

export interface DirectState {
  diffraction: DiffractionState;
  /** A `PackedOcclusion`. */
  measured: Float64Array;
  /** Those of the last solve. The ways through the air come first, in their order. */
  arrivals: Arrival[];
  nextKey: number;
}

/** A transmitted sound under this share of a clear line's amplitude joins that line's tap. */
const OWN_TAP_SHARE = 0.02;
/**
 * Where no way round is found, the clear part of the beam is heard, less this share. Chosen by hand: a seam lets no more
 * than three of its rays through.
 */
const SEAM_SHARE = 3 / 48;

export function newDirectState(): DirectState {
  return {
    diffraction: newDiffractionState(),
    measured: new Float64Array(PackedOcclusion.size),
    arrivals: [],
    nextKey: FIRST_AIR_KEY,
  };
}

/** The amplitude that the obstacle transmits. */
export function transmittedGainOf({ clearShare, transmittedGain, rimGain }: Occlusion, band: number): number {
  return rimGain?.[band] ?? (clearShare < 1 ? Math.min(transmittedGain[band] / (1 - clearShare), 1) : 1);
}

/** Only the clear part of the beam comes through the air. */
export function withoutDiffraction({
  clearShare,
  transmittedGain,
}: Pick<Occlusion, "clearShare" | "transmittedGain">): Occlusion {
  return { clearShare, transmittedGain, openGain: [clearShare, clearShare, clearShare], diffractionPaths: [] };
}

export function findOcclusion(
  state: DirectState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  { diffracts, reflects }: { diffracts: boolean; reflects: boolean },
): Occlusion {
  const { kernels, geometry } = pair.scene;
  const { measured } = state;
  const isWide = pair.traits.radiusMetres > DEFAULT_TRAITS.radiusMetres;
  const isBeamWanted = isWide || !diffracts || pair.recorder !== undefined;
  kernels.measureOcclusion(geometry.world, pair.packedPair, measured, +isBeamWanted);
  const transmittedGain = readBands(measured, PackedOcclusion.transmittedGain);
  const occlusion = withoutDiffraction({ clearShare: measured[PackedOcclusion.clearShare], transmittedGain });
  if (!diffracts) {
    forgetDiffraction(state.diffraction);
    return occlusion;
  }
  const isBlocked = !measured[PackedOcclusion.centreIsClear];
  const request = { isBlocked, transmittedGain: transmittedGain[1], reflects };
  occlusion.diffractionPaths = solveDiffraction(state.diffraction, pair, motion, request);
  const { result } = state.diffraction;
  // A line that only grazes a face counts as clear.
  const isGrazing = result[PackedDiffraction.openGain] > 0;
  const throughHoles = Math.max(occlusion.clearShare - SEAM_SHARE, 0);
  occlusion.openGain =
    isBlocked && !isGrazing
      ? [throughHoles, throughHoles, throughHoles]
      : readBands(result, PackedDiffraction.openGain);
  if (!isBlocked) occlusion.rimGain = readBands(result, PackedDiffraction.rimGain);
  return occlusion;
}

function diffractedArrival({ scene, source, metres }: SourceListenerPair, path: DiffractionPath): Arrival {
  const { position } = scene.listener;
  const last = path.points[path.points.length - 1];
  const direction = unit(subtract(path.points[0], position));
  const line = unit(subtract(source, position));
  return {
    key: 0,
    path,
    pathDifferenceMetres: path.metres + distance(last, source) - metres,
    sensitivity: distance(direction, line) + distance(unit(subtract(source, last)), line),
    direction,
    gain: [path.gain[0], path.gain[1], path.gain[2]],
  };
}

function straightArrival({ straight }: SourceListenerPair, key: number, gain: BandValues): Arrival {
  return {
    key,
    pathDifferenceMetres: 0,
    sensitivity: 0,
    direction: straight.arrival,
    gain: [gain[0], gain[1], gain[2]],
  };
}

/**
 * Scales the ways through the air, and returns the transmitted sound. A field behind an obstacle is what it transmits,
 * plus the rest of what would go round an opaque one.
 */
function mix(air: Arrival[], pair: SourceListenerPair, occlusion: Occlusion): Arrival {
  const { overrides, radiusMetres } = pair.traits;
  const { occlusionStrength, occlusionFloor } = overrides;
  const { clearShare } = occlusion;
  // A wide source is heard by the part of it that is in sight, while an edge crosses it.
  const wideness = Math.max(1 - DEFAULT_TRAITS.radiusMetres / radiusMetres, 0);
  const beamShare = wideness * Math.min(1, 4 * clearShare, 4 * (1 - clearShare));
  // An edge takes half at the border of its shadow, and by then the transmitted sound has its own tap.
  const isDiffracting = pair.scene.conditions.diffraction || air[0].path !== undefined;
  const transmitted = straightArrival(pair, TRANSMITTED_KEY, [0, 0, 0]);
  for (let band = 0; band < 3; band++) {
    let sum = 0;
    for (let index = 0; index < air.length; index++) sum += air[index].gain[band];
    const towardsBeam = beamShare * (clearShare - Math.min(sum, 1));
    // What flows round a post from its hidden part still arrives.
    const open = Math.min(sum, 1) + (air[0].path ? Math.max(towardsBeam, 0) : towardsBeam);
    const through = Math.max(transmittedGainOf(occlusion, band) ** occlusionStrength, occlusionFloor);
    const round = sum > 0 ? open ** occlusionStrength : 0;
    transmitted.gain[band] = through * Math.min((isDiffracting ? 2 : 1) * (1 - open), 1);
    const scale = sum > 0 ? Math.max(round + (1 - round) * through - transmitted.gain[band], 0) / sum : 0;
    for (let index = 0; index < air.length; index++) air[index].gain[band] *= scale;
  }
  const first = air[0];
  if (!first.path && transmitted.gain.every((gain, band) => gain < OWN_TAP_SHARE * first.gain[band])) {
    for (let band = 0; band < 3; band++) first.gain[band] += transmitted.gain[band];
    transmitted.gain = [0, 0, 0];
  }
  return transmitted;
}

export function directPaths(
  state: DirectState,
  pair: SourceListenerPair,
  occlusion: Occlusion,
  movedMetres: number,
): KeyedPath[] {
  const { straight, recorder } = pair;
  const { diffractionPaths, openGain } = occlusion;
  const arrivals = diffractionPaths.length
    ? diffractionPaths.map((path) => diffractedArrival(pair, path))
    : [straightArrival(pair, 0, openGain)];
  state.nextKey = assignKeys(arrivals, state.arrivals, movedMetres, state.nextKey);
  if (arrivals[0].path || openGain[0] + openGain[1] + openGain[2] < 3) arrivals.push(mix(arrivals, pair, occlusion));
  state.arrivals = arrivals;

  recorder?.direct(TRANSMITTED_KEY, occlusion);
  const paths: KeyedPath[] = [];
  for (const { key, path, direction, gain } of arrivals) {
    if (!(gain[0] + gain[1] + gain[2] > 0)) continue;
    if (key !== TRANSMITTED_KEY) recorder?.throughAir(key, path?.points ?? []);
    const free = path ? pair.pathVia(path.points[path.points.length - 1], path.metres, direction) : straight;
    const { delaySeconds, delayRate, arrival } = free;
    paths.push({
      key,
      delaySeconds,
      delayRate,
      arrival,
      gain: [free.gain[0] * gain[0], free.gain[1] * gain[1], free.gain[2] * gain[2]],
    });
  }
  return paths;
}
