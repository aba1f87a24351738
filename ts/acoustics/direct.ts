// The first sound to arrive, as two taps: what comes through the air, straight or bent, and what comes through cover.
import { Cover } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { perBand, readBands } from "./bands.ts";
import { type BendState, type Detour, findDetour, GRAZING_GAIN, lengthOf, newBendState } from "./diffraction.ts";
import type { Encounter, Path } from "./encounter.ts";
import { distance, subtract, unit } from "./vector.ts";

export interface KeyedPath extends Path {
  key: number;
}

export interface DirectState {
  bends: BendState;
  /** The way through the air keeps its key for as long as it changes smoothly. */
  airKey: number;
  detourMetres: number;
  edges: number[];
}

/** What stands between the source and the listener. */
export interface Shelter {
  /** The share of the beam that meets nothing. */
  clearShare: number;
  /** The amplitude that the rest of the beam brings. */
  through: BandValues;
  detour?: Detour;
}

const THROUGH_KEY = 1;
const FIRST_AIR_KEY = 2;
/** Keys from here on are free for other engines. */
export const AIR_KEY_LIMIT = 2 ** 20;
/** A detour that changes by more than this, beyond what motion explains, is another path. */
const SAME_PATH_METRES = 0.1;

export function newDirectState(): DirectState {
  return { bends: newBendState(), airKey: FIRST_AIR_KEY, detourMetres: 0, edges: [] };
}

export function findShelter(
  state: DirectState,
  encounter: Encounter,
  findsDetour: boolean,
  mustSearch: boolean,
): Shelter {
  const { kernels, stage } = encounter.scene;
  const cover = new Float64Array(Cover.size);
  kernels.measureCover(stage.world, encounter.pair, cover);
  const clearShare = cover[Cover.clearShare];
  const through = readBands(cover, Cover.throughGain);
  if (cover[Cover.centreIsClear] || !findsDetour) {
    state.bends.ticksUntilSearch = 0;
    return { clearShare, through };
  }
  return { clearShare, through, detour: findDetour(state.bends, encounter, through[1], mustSearch) };
}

function renewKey(state: DirectState, detourMetres: number, edges: number[], movedMetres: number): void {
  const hasLeftItsEdges =
    edges.length > 0 && state.edges.length > 0 && !edges.some((edge) => state.edges.includes(edge));
  if (hasLeftItsEdges || Math.abs(detourMetres - state.detourMetres) > SAME_PATH_METRES + 2 * movedMetres) {
    state.airKey = state.airKey + 1 < AIR_KEY_LIMIT ? state.airKey + 1 : FIRST_AIR_KEY;
  }
  state.detourMetres = detourMetres;
  state.edges = edges;
}

export function directPaths(
  state: DirectState,
  encounter: Encounter,
  shelter: Shelter,
  movedMetres: number,
): KeyedPath[] {
  const { straight, scene, traits } = encounter;
  const { occlusionStrength, occlusionFloor } = traits.direction;
  const { clearShare, detour } = shelter;
  let air = straight;
  let detourMetres = 0;
  if (detour) {
    const { points } = detour;
    const anchor = points[points.length - 1];
    const restMetres = lengthOf([scene.listener.position, ...points]);
    air = encounter.pathVia(anchor, restMetres, unit(subtract(points[0], scene.listener.position)));
    detourMetres = restMetres + distance(anchor, encounter.source) - encounter.metres;
  }
  renewKey(state, detourMetres, detour?.edges ?? [], movedMetres);

  // Near the border of a shadow the clear part of the beam rides on the bent tap: two taps a few centimetres
  // apart would cancel each other's treble.
  const ridesOnAir = detourMetres < traits.radiusMetres;
  // Cover that only grazes the beam is priced at no detour, and a keyhole for less than a half-plane.
  const grazing = scene.conditions.diffraction ? GRAZING_GAIN * Math.min(1, 2 * clearShare) : 0;
  const airShare = [0, 0, 0];
  const straightShare = [0, 0, 0];
  for (let band = 0; band < 3; band++) {
    const physical = clearShare + shelter.through[band];
    const direct = Math.max(Math.min(physical, 1) ** occlusionStrength, occlusionFloor);
    const clear = Math.min(clearShare, direct) + (detour && ridesOnAir ? 0 : (1 - direct) * grazing);
    const bent = detour ? (1 - direct) * detour.gain[band] ** Math.max(occlusionStrength, 1) : 0;
    airShare[band] = bent + (ridesOnAir ? clear : 0);
    straightShare[band] = direct - Math.min(clearShare, direct) + (ridesOnAir ? 0 : clear);
  }
  return [
    { ...air, key: state.airKey, gain: perBand((band) => air.gain[band] * airShare[band]) },
    { ...straight, key: THROUGH_KEY, gain: perBand((band) => straight.gain[band] * straightShare[band]) },
  ].filter((path) => path.gain[0] + path.gain[1] + path.gain[2] > 0);
}
