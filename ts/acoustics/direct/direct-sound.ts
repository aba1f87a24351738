// The first sound to arrive, as two taps: one through the air, straight or diffracted, and one transmitted through
// obstacles.

import { PackedOcclusion } from "../../shared/layouts.ts";
import {
  type DiffractionState,
  findDiffractionPath,
  GRAZING_GAIN,
  lengthOf,
  newDiffractionState,
} from "../diffraction/diffraction.ts";
import { perBand, readBands } from "../math/bands.ts";
import { distance, subtract, unit } from "../math/vector.ts";
import type { KeyedPath, Occlusion } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";

export interface DirectState {
  diffraction: DiffractionState;
  /** The path through the air keeps its key for as long as it changes smoothly. */
  airKey: number;
  pathDifferenceMetres: number;
  edges: number[];
}

const TRANSMITTED_KEY = 1;
const FIRST_AIR_KEY = 2;
/** Keys from here on belong to reflections. */
export const AIR_KEY_LIMIT = 2 ** 20;
/**
 * A path whose length changes by more than this, beyond what motion explains, gets a new key. Chosen by hand: less
 * crossfades needlessly, and more lets a switch of path glide in pitch.
 */
const SAME_PATH_METRES = 0.1;
/**
 * A smaller path difference counts as the straight line, whichever edge it touches. Chosen by hand: less changes the
 * key as the line grazes one edge after another.
 */
const GRAZING_METRES = 0.01;

/**
 * The share of the beam that the corner of an opening leaves clear. A smaller gap passes less than an edge does, in
 * proportion. It is a quarter by geometry: two edges at right angles each hide half.
 */
const KEYHOLE_SHARE = 0.25;

export function newDirectState(): DirectState {
  return { diffraction: newDiffractionState(), airKey: FIRST_AIR_KEY, pathDifferenceMetres: 0, edges: [] };
}

/** The amplitude that is left of the blocked part of the beam. */
export function transmittedGainOf({ clearShare, transmittedGain }: Occlusion, band: number): number {
  return clearShare < 1 ? Math.min(transmittedGain[band] / (1 - clearShare), 1) : 1;
}

export function findOcclusion(
  state: DirectState,
  pair: SourceListenerPair,
  findsDiffraction: boolean,
  mustSearch: boolean,
): Occlusion {
  const { kernels, geometry } = pair.scene;
  const measured = new Float64Array(PackedOcclusion.size);
  kernels.measureOcclusion(geometry.world, pair.packedPair, measured);
  const clearShare = measured[PackedOcclusion.clearShare];
  const transmittedGain = readBands(measured, PackedOcclusion.transmittedGain);
  if (measured[PackedOcclusion.centreIsClear] || !findsDiffraction) {
    Object.assign(state.diffraction, { ticksUntilSearch: 0, last: undefined });
    return { clearShare, transmittedGain };
  }
  return {
    clearShare,
    transmittedGain,
    diffractionPath: findDiffractionPath(state.diffraction, pair, transmittedGain[1], mustSearch),
  };
}

function renewKey(state: DirectState, pathDifferenceMetres: number, edges: number[], movedMetres: number): void {
  const hasLeftItsEdges =
    edges.length > 0 && state.edges.length > 0 && !edges.some((edge) => state.edges.includes(edge));
  if (
    (hasLeftItsEdges && pathDifferenceMetres > GRAZING_METRES) ||
    Math.abs(pathDifferenceMetres - state.pathDifferenceMetres) > SAME_PATH_METRES + 2 * movedMetres
  ) {
    state.airKey = state.airKey + 1 < AIR_KEY_LIMIT ? state.airKey + 1 : FIRST_AIR_KEY;
  }
  state.pathDifferenceMetres = pathDifferenceMetres;
  state.edges = edges;
}

export function directPaths(
  state: DirectState,
  pair: SourceListenerPair,
  occlusion: Occlusion,
  movedMetres: number,
): KeyedPath[] {
  const { straight, scene, traits } = pair;
  const { occlusionStrength, occlusionFloor } = traits.overrides;
  const { clearShare, diffractionPath } = occlusion;
  let air = straight;
  let pathDifferenceMetres = 0;
  if (diffractionPath) {
    const { points } = diffractionPath;
    const anchor = points[points.length - 1];
    const remainingMetres = lengthOf([scene.listener.position, ...points]);
    air = pair.pathVia(anchor, remainingMetres, unit(subtract(points[0], scene.listener.position)));
    pathDifferenceMetres = remainingMetres + distance(anchor, pair.source) - pair.metres;
  }
  renewKey(state, pathDifferenceMetres, diffractionPath?.edges ?? [], movedMetres);
  pair.recorder?.direct(state.airKey, TRANSMITTED_KEY, occlusion);

  // Near the border of a shadow, the clear part of the beam shares the diffracted tap. Two taps a few centimetres apart
  // would cancel each other's treble.
  const sharesAirTap = pathDifferenceMetres < traits.radiusMetres;
  // A path through a portal is diffracted even while diffraction is off.
  const isDiffracting = scene.conditions.diffraction || diffractionPath !== undefined;
  // An edge across half the beam is the border of its shadow, and from there on Kurze-Anderson takes over.
  const shadowShare = isDiffracting ? Math.min(1, 2 * (1 - clearShare)) : 1 - clearShare;
  const airShare = [0, 0, 0];
  const straightShare = [0, 0, 0];
  for (let band = 0; band < 3; band++) {
    const transmitted = Math.max(transmittedGainOf(occlusion, band) ** occlusionStrength, occlusionFloor);
    const diffracted = diffractionPath ? diffractionPath.gain[band] ** occlusionStrength : 0;
    const edge =
      diffractionPath && sharesAirTap
        ? diffracted
        : (GRAZING_GAIN * Math.min(1, clearShare / KEYHOLE_SHARE)) ** occlusionStrength;
    const pastEdge = isDiffracting ? edge ** shadowShare : 1 - shadowShare;
    const aroundShare = (1 - transmitted) * pastEdge + transmitted * (1 - shadowShare);
    straightShare[band] = shadowShare * transmitted + (sharesAirTap ? 0 : aroundShare);
    airShare[band] = sharesAirTap ? aroundShare : (1 - straightShare[band]) * diffracted;
  }
  return [
    { ...air, key: state.airKey, gain: perBand((band) => air.gain[band] * airShare[band]) },
    { ...straight, key: TRANSMITTED_KEY, gain: perBand((band) => straight.gain[band] * straightShare[band]) },
  ].filter((path) => path.gain[0] + path.gain[1] + path.gain[2] > 0);
}
