// The first sound to arrive, as two taps: what comes through the air, straight or bent, and what comes through cover.

import { Cover } from "../../shared/layouts.ts";
import { type BendState, findDetour, GRAZING_GAIN, lengthOf, newBendState } from "../diffraction/diffraction.ts";
import { perBand, readBands } from "../math/bands.ts";
import { distance, subtract, unit } from "../math/vector.ts";
import type { KeyedPath, Shelter } from "../path.ts";
import type { Encounter } from "../source-listener-pair.ts";

export interface DirectState {
  bends: BendState;
  /** The way through the air keeps its key for as long as it changes smoothly. */
  airKey: number;
  detourMetres: number;
  edges: number[];
}

const THROUGH_KEY = 1;
const FIRST_AIR_KEY = 2;
/** Keys from here on are free for other engines. */
export const AIR_KEY_LIMIT = 2 ** 20;
/** A detour that changes by more than this, beyond what motion explains, is another path. */
const SAME_PATH_METRES = 0.1;
/** Detours under this are all the straight line, whichever edge they touch. */
const GRAZING_METRES = 0.01;

/** A clear share of the beam under this, which is what a corner leaves, is a keyhole and passes less than an edge. */
const KEYHOLE_SHARE = 0.25;

export function newDirectState(): DirectState {
  return { bends: newBendState(), airKey: FIRST_AIR_KEY, detourMetres: 0, edges: [] };
}

/** The amplitude that cover leaves of the part of the beam that it meets. */
export function gainOfCover({ clearShare, through }: Shelter, band: number): number {
  return clearShare < 1 ? Math.min(through[band] / (1 - clearShare), 1) : 1;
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
    Object.assign(state.bends, { ticksUntilSearch: 0, last: undefined });
    return { clearShare, through };
  }
  return { clearShare, through, detour: findDetour(state.bends, encounter, through[1], mustSearch) };
}

function renewKey(state: DirectState, detourMetres: number, edges: number[], movedMetres: number): void {
  const hasLeftItsEdges =
    edges.length > 0 && state.edges.length > 0 && !edges.some((edge) => state.edges.includes(edge));
  if (
    (hasLeftItsEdges && detourMetres > GRAZING_METRES) ||
    Math.abs(detourMetres - state.detourMetres) > SAME_PATH_METRES + 2 * movedMetres
  ) {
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
  encounter.notes?.direct(state.airKey, THROUGH_KEY, shelter);

  // Near the border of a shadow the clear part of the beam rides on the bent tap: two taps a few centimetres
  // apart would cancel each other's treble.
  const ridesOnAir = detourMetres < traits.radiusMetres;
  // A portal is a detour even while diffraction is off.
  const isBending = scene.conditions.diffraction || detour !== undefined;
  // An edge across half the beam is the border of its shadow, and from there on Kurze-Anderson takes over.
  const shade = isBending ? Math.min(1, 2 * (1 - clearShare)) : 1 - clearShare;
  const airShare = [0, 0, 0];
  const straightShare = [0, 0, 0];
  for (let band = 0; band < 3; band++) {
    const passed = Math.max(gainOfCover(shelter, band) ** occlusionStrength, occlusionFloor);
    const bent = detour ? detour.gain[band] ** occlusionStrength : 0;
    const edge =
      detour && ridesOnAir ? bent : (GRAZING_GAIN * Math.min(1, clearShare / KEYHOLE_SHARE)) ** occlusionStrength;
    const pastEdge = isBending ? edge ** shade : 1 - shade;
    const round = (1 - passed) * pastEdge + passed * (1 - shade);
    straightShare[band] = shade * passed + (ridesOnAir ? 0 : round);
    airShare[band] = ridesOnAir ? round : (1 - straightShare[band]) * bent;
  }
  return [
    { ...air, key: state.airKey, gain: perBand((band) => air.gain[band] * airShare[band]) },
    { ...straight, key: THROUGH_KEY, gain: perBand((band) => straight.gain[band] * straightShare[band]) },
  ].filter((path) => path.gain[0] + path.gain[1] + path.gain[2] > 0);
}
