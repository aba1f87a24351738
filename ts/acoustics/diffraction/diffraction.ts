// Prices the dominant way round what hides a source.

import { BendQuery, BentEdge, BentPath } from "../../shared/layouts.ts";
import { BAND_CENTRES_HZ, type BandValues } from "../../shared/materials.ts";
import { perBand } from "../math/bands.ts";
import { cross, distance, length, readVector, subtract, unit, type Vector } from "../math/vector.ts";
import type { Detour } from "../path.ts";
import type { Encounter } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";

const MAX_BENDS = 3;
const ONE_BEND_METRES = 0.3;
/** A rival must bring this many times the energy to take over. */
const LOYALTY = 1.25;
/** A bent path this far below the sound through the wall, or below free field, is not worth a tap. */
const WEAKEST_AGAINST_THROUGH = 0.03;
const WEAKEST_ENERGY = 1e-12;
/** A further bend's 5 dB come in over this depth of shadow, so that it appears without a step. */
const PENUMBRA_METRES = 0.25;
/** A followed path that has lost this much in a tick has met something, and a better one is looked for at once. */
const SUDDEN_LOSS = 0.5;

/** What an edge leaves of the sound at the border of its shadow: 5 dB less. */
export const GRAZING_GAIN = 10 ** (-5 / 20);

export interface BendState {
  path: Float64Array;
  energy: number;
  ticksUntilSearch: number;
  /** The last gain that was found, and the stir of the world then. */
  last?: { gain: BandValues; stir: number };
}

export function newBendState(): BendState {
  return {
    path: new Float64Array(BentPath.edges + BentPath.maxEdges * BentEdge.stride),
    energy: 0,
    ticksUntilSearch: 0,
  };
}

/** The amplitude behind an edge (Kurze and Anderson, 1971). */
export function kurzeAnderson(detourMetres: number, speedOfSound: number): BandValues {
  return perBand((band) => {
    const fresnelNumber = (2 * Math.max(detourMetres, 0) * BAND_CENTRES_HZ[band]) / speedOfSound;
    const root = Math.sqrt(2 * Math.PI * fresnelNumber);
    return GRAZING_GAIN * (root > 1e-6 ? Math.tanh(root) / root : 1);
  });
}

export function lengthOf(points: Vector[]): number {
  return points.reduce((metres, point, index) => (index ? metres + distance(points[index - 1], point) : 0), 0);
}

/** Each bend is priced on its own detour, between the points before and after it. */
function priceBends(points: Vector[], bendOf: number[], speedOfSound: number): BandValues {
  const bends = Array.from({ length: bendOf[bendOf.length - 1] + 1 }, (_, bend) => {
    const way = points.slice(bendOf.indexOf(bend), bendOf.lastIndexOf(bend) + 3);
    const chord = subtract(way[way.length - 1], way[0]);
    const depthMetres = length(cross(subtract(way[1], way[0]), unit(chord)));
    return { detourMetres: lengthOf(way) - length(chord), depthMetres };
  }).sort((a, b) => b.detourMetres - a.detourMetres);
  const gains = bends.map(({ detourMetres, depthMetres }, rank) => {
    // The beam of the direct path eases the deepest bend in. One that doubles back is deep at any width.
    const share = rank === 0 ? 1 : Math.min(1, Math.max(depthMetres, detourMetres) / PENUMBRA_METRES);
    return kurzeAnderson(detourMetres, speedOfSound).map((gain) => gain ** share);
  });
  return perBand((band) => gains.reduce((product, gain) => product * gain[band], 1));
}

function findPath(state: BendState, encounter: Encounter, throughGain: number, mustSearch: boolean): void {
  const { kernels, stage, conditions } = encounter.scene;
  const query = new Float64Array(BendQuery.size);
  query[BendQuery.maxBends] = MAX_BENDS;
  query[BendQuery.oneBendMetres] = ONE_BEND_METRES;
  query[BendQuery.candidateEdges] = conditions.hurriesBends ? TUNING.hurriedBendCandidates : TUNING.bendCandidates;
  query[BendQuery.rayBudget] = conditions.hurriesBends ? TUNING.hurriedBendRays : TUNING.bendRays;
  query[BendQuery.weakestEnergy] = Math.max(WEAKEST_ENERGY, WEAKEST_AGAINST_THROUGH * throughGain ** 2);
  query[BendQuery.penumbraMetres] = PENUMBRA_METRES;
  query[BendQuery.loyalty] = LOYALTY;
  query[BendQuery.midWavelengthMetres] = conditions.speedOfSound / BAND_CENTRES_HZ[1];
  if (!mustSearch && --state.ticksUntilSearch > 0) {
    const before = state.energy;
    state.energy = kernels.findBentPath(stage.world, encounter.pair, query, state.path);
    if (state.energy >= before * SUDDEN_LOSS) return;
  }
  query[BendQuery.search] = 1;
  state.energy = kernels.findBentPath(stage.world, encounter.pair, query, state.path);
  state.ticksUntilSearch = TUNING.ticksPerBendSearch;
}

/** A door's corner brushes the path for a moment as it swings by, so a loss to a mover counts once it has lasted. */
function withoutDips(state: BendState, gain: BandValues, stir: number): BandValues {
  const { last } = state;
  state.last = { gain, stir };
  return last && last.stir !== stir ? perBand((band) => Math.max(gain[band], last.gain[band])) : gain;
}

/** For a source whose centre is hidden. `throughGain` is the mid-band amplitude that gets through the cover. */
export function findDetour(
  state: BendState,
  encounter: Encounter,
  throughGain: number,
  mustSearch: boolean,
): Detour | undefined {
  findPath(state, encounter, throughGain, mustSearch);
  const { path } = state;
  const rows = Array.from({ length: path[BentPath.edgeCount] }, (_, index) => BentPath.edges + index * BentEdge.stride);
  if (rows.length === 0) return undefined;
  const { listener, conditions, stage } = encounter.scene;
  const points = rows.map((row) => readVector(path, row + BentEdge.point));
  const bendOf = rows.map((row) => path[row + BentEdge.bend]);
  const bent = priceBends([listener.position, ...points, encounter.source], bendOf, conditions.speedOfSound);
  const gain = perBand((band) => bent[band] * path[BentPath.legGain + band]);
  if (mustSearch) state.last = undefined;
  return {
    points,
    edges: rows.map((row) => path[row + BentEdge.piece] * 2 ** 26 + path[row + BentEdge.edge]),
    gain: withoutDips(state, gain, stage.stir),
  };
}
