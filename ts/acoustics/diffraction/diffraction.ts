// Finds the strongest diffraction path round an obstacle, and works out the loss along it.

import { DiffractionEdge, DiffractionQuery, PackedDiffractionPath } from "../../shared/layouts.ts";
import { BAND_CENTRES_HZ, type BandValues } from "../../shared/materials.ts";
import { amplitudeOfDb, perBand } from "../math/bands.ts";
import { cross, distance, length, readVector, subtract, unit, type Vector } from "../math/vector.ts";
import type { DiffractionPath } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";

/** As in the reference tracer. More find longer ways round, and make the search slower. */
const MAX_DIFFRACTIONS = 3;
/**
 * Edges this near each other, such as the two of a thin wall's end, are one diffraction. Chosen by hand: with less, a
 * thin wall diffracts twice.
 */
const ONE_DIFFRACTION_METRES = 0.3;
/**
 * Another path needs this many times the energy to take over. Chosen by hand: less flips between equal paths, and more
 * holds on to a weaker one.
 */
const HYSTERESIS = 1.25;
/**
 * Shares of energy. A path this far below the transmitted sound (15 dB), or below free field (120 dB), is not worth a
 * tap. Chosen by hand: lower limits make the search longer.
 */
const WEAKEST_AGAINST_TRANSMITTED = 0.03;
const WEAKEST_ENERGY = 1e-12;
/**
 * A further diffraction's 5 dB come in over this depth of shadow. Chosen by hand: less is a step, and more is too loud
 * in the shadow.
 */
const PENUMBRA_METRES = 0.25;
/**
 * A followed path that falls to this share of its energy in one tick has been blocked, so a search starts at once.
 * Chosen by hand: more searches more often.
 */
const SUDDEN_LOSS = 0.5;
const EDGE_IDS_PER_PIECE = 2 ** 26;

/** The amplitude at the border of an edge's shadow: 5 dB down (Kurze and Anderson). */
export const GRAZING_GAIN = amplitudeOfDb(-5);

export interface DiffractionState {
  path: Float64Array;
  energy: number;
  ticksUntilSearch: number;
  /** The last gain that was found, and the geometry's motion at that time. */
  last?: { gain: BandValues; motionMetres: number };
}

export function newDiffractionState(): DiffractionState {
  return {
    path: new Float64Array(PackedDiffractionPath.edges + PackedDiffractionPath.maxEdges * DiffractionEdge.stride),
    energy: 0,
    ticksUntilSearch: 0,
  };
}

/** The amplitude behind an edge (Kurze and Anderson, 1971). */
export function kurzeAnderson(pathDifferenceMetres: number, speedOfSound: number): BandValues {
  return perBand((band) => {
    const fresnelNumber = (2 * Math.max(pathDifferenceMetres, 0) * BAND_CENTRES_HZ[band]) / speedOfSound;
    const root = Math.sqrt(2 * Math.PI * fresnelNumber);
    return GRAZING_GAIN * (root > 1e-6 ? Math.tanh(root) / root : 1);
  });
}

export function lengthOf(points: Vector[]): number {
  return points.reduce((metres, point, index) => (index ? metres + distance(points[index - 1], point) : 0), 0);
}

/** Each diffraction's loss comes from its own path difference, between the points before and after it. */
function diffractionGain(points: Vector[], diffractionOf: number[], speedOfSound: number): BandValues {
  const diffractions = Array.from({ length: diffractionOf[diffractionOf.length - 1] + 1 }, (_, index) => {
    const way = points.slice(diffractionOf.indexOf(index), diffractionOf.lastIndexOf(index) + 3);
    const chord = subtract(way[way.length - 1], way[0]);
    const depthMetres = length(cross(subtract(way[1], way[0]), unit(chord)));
    return { pathDifferenceMetres: lengthOf(way) - length(chord), depthMetres };
  }).sort((a, b) => b.pathDifferenceMetres - a.pathDifferenceMetres);
  const gains = diffractions.map(({ pathDifferenceMetres, depthMetres }, rank) => {
    // The direct sound's beam already fades the deepest one in. A path that doubles back is deep at any width.
    const share = rank === 0 ? 1 : Math.min(1, Math.max(depthMetres, pathDifferenceMetres) / PENUMBRA_METRES);
    return kurzeAnderson(pathDifferenceMetres, speedOfSound).map((gain) => gain ** share);
  });
  return perBand((band) => gains.reduce((product, gain) => product * gain[band], 1));
}

function findPath(
  state: DiffractionState,
  pair: SourceListenerPair,
  transmittedGain: number,
  mustSearch: boolean,
): void {
  const { kernels, geometry, conditions } = pair.scene;
  const query = new Float64Array(DiffractionQuery.size);
  query[DiffractionQuery.maxDiffractions] = MAX_DIFFRACTIONS;
  query[DiffractionQuery.oneDiffractionMetres] = ONE_DIFFRACTION_METRES;
  query[DiffractionQuery.candidateEdges] = conditions.usesQuickDiffraction
    ? TUNING.quickDiffractionEdges
    : TUNING.diffractionEdges;
  query[DiffractionQuery.rayBudget] = conditions.usesQuickDiffraction
    ? TUNING.quickDiffractionRays
    : TUNING.diffractionRays;
  query[DiffractionQuery.weakestEnergy] = Math.max(WEAKEST_ENERGY, WEAKEST_AGAINST_TRANSMITTED * transmittedGain ** 2);
  query[DiffractionQuery.penumbraMetres] = PENUMBRA_METRES;
  query[DiffractionQuery.hysteresis] = HYSTERESIS;
  query[DiffractionQuery.midWavelengthMetres] = conditions.speedOfSound / BAND_CENTRES_HZ[1];
  if (!mustSearch && --state.ticksUntilSearch > 0) {
    const before = state.energy;
    state.energy = kernels.findDiffractionPath(geometry.world, pair.packedPair, query, state.path);
    if (state.energy >= before * SUDDEN_LOSS) return;
  }
  query[DiffractionQuery.search] = 1;
  state.energy = kernels.findDiffractionPath(geometry.world, pair.packedPair, query, state.path);
  state.ticksUntilSearch = TUNING.ticksPerDiffractionSearch;
}

/**
 * A door's corner brushes the path for a moment as it swings by. So while geometry moves, a loss counts only once it
 * has lasted two solves.
 */
function withoutDips(state: DiffractionState, gain: BandValues, motionMetres: number): BandValues {
  const { last } = state;
  state.last = { gain, motionMetres };
  return last && last.motionMetres !== motionMetres ? perBand((band) => Math.max(gain[band], last.gain[band])) : gain;
}

/** For a source whose centre is hidden. `transmittedGain` is the mid-band amplitude that gets through the obstacle. */
export function findDiffractionPath(
  state: DiffractionState,
  pair: SourceListenerPair,
  transmittedGain: number,
  mustSearch: boolean,
): DiffractionPath | undefined {
  findPath(state, pair, transmittedGain, mustSearch);
  const { path } = state;
  const rows = Array.from(
    { length: path[PackedDiffractionPath.edgeCount] },
    (_, index) => PackedDiffractionPath.edges + index * DiffractionEdge.stride,
  );
  if (rows.length === 0) return undefined;
  const { listener, conditions, geometry } = pair.scene;
  const points = rows.map((row) => readVector(path, row + DiffractionEdge.point));
  const diffractionOf = rows.map((row) => path[row + DiffractionEdge.diffraction]);
  const diffracted = diffractionGain(
    [listener.position, ...points, pair.source],
    diffractionOf,
    conditions.speedOfSound,
  );
  const gain = perBand((band) => diffracted[band] * path[PackedDiffractionPath.transmittedGain + band]);
  if (mustSearch) state.last = undefined;
  return {
    points,
    edges: rows.map((row) => path[row + DiffractionEdge.piece] * EDGE_IDS_PER_PIECE + path[row + DiffractionEdge.edge]),
    gain: withoutDips(state, gain, geometry.motionMetres),
  };
}
