// Has the kernel work out how sound gets past and round things, and decides when a source searches for new paths.

import {
  DiffractionEdge,
  DiffractionQuery,
  DiffractionRow,
  PackedDiffraction,
  PackedEdgePath,
  PackedEdgePaths,
  SearchOutcome,
  Tap,
} from "../../shared/layouts.ts";
import { BAND_CENTRES_HZ } from "../../shared/materials.ts";
import { readBands } from "../math/bands.ts";
import { readVector, type Vector } from "../math/vector.ts";
import type { DiffractionPath, MotionSinceSolve } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";

/**
 * Shares of energy. A path this far below the transmitted sound (15 dB), or below free field (240 dB, which a dozen
 * bends take), is not worth a tap. Chosen by hand: lower limits make the search longer.
 */
const WEAKEST_AGAINST_TRANSMITTED = 0.03;
const WEAKEST_ENERGY = 1e-24;
/**
 * A source that has waited this many solves for a search may be one more than the tick's share. Chosen by hand: less
 * makes the slowest ticks slower, and more leaves the last sources of a crowd waiting.
 */
const SOLVES_PER_EXTRA_SEARCH = 4;
/**
 * A search that runs out of rays goes on for at most this many solves. Chosen by hand: more finds a way through a
 * larger level, and keeps a source awake for longer where there is none.
 */
const MAX_UNFINISHED_SEARCHES = 40;
/**
 * A search for a long way costs up to five near ones, so only a tick's first search may go on to one. A source moves up
 * by one place for each so many that it has left unfinished. Chosen by hand, like `SOLVES_PER_EXTRA_SEARCH`.
 */
const UNFINISHED_PER_EXTRA_GRAPH_SEARCH = 4;
const EDGE_PATH_SIZE = PackedEdgePath.edges + PackedEdgePath.maxEdges * DiffractionEdge.stride;
const ROW_COUNT = PackedDiffraction.maxPaths + PackedDiffraction.maxReflected;

export interface DiffractionState {
  query: Float64Array;
  /** A `PackedEdgePaths`. */
  edgePaths: Float64Array;
  /** What the last solve found: a `PackedDiffraction`, and the tap rows of the paths that also reflect. */
  result: Float64Array;
  taps: Float64Array;
  /** Infinite while a search is due. */
  metresSinceSearch: number;
  metresSinceGraphSearch: number;
  waitedSolves: number;
  unfinishedSearches: number;
}

export interface DiffractionRequest {
  isBlocked: boolean;
  /** The mid-band amplitude that gets through the obstacle. */
  transmittedGain: number;
  /** Whether to find the paths that also reflect. */
  reflects: boolean;
}

export function newDiffractionState(): DiffractionState {
  return {
    query: new Float64Array(DiffractionQuery.size),
    edgePaths: new Float64Array(PackedEdgePaths.paths + PackedEdgePaths.count * EDGE_PATH_SIZE),
    result: new Float64Array(PackedDiffraction.paths + ROW_COUNT * DiffractionRow.stride),
    taps: new Float64Array(PackedDiffraction.maxReflected * Tap.stride),
    metresSinceSearch: Infinity,
    metresSinceGraphSearch: Infinity,
    waitedSolves: 0,
    unfinishedSearches: 0,
  };
}

export function isWaitingForSearch({ waitedSolves, unfinishedSearches }: DiffractionState): boolean {
  return waitedSolves > 0 || unfinishedSearches > 0;
}

export function hasDiffractedPaths({ result }: DiffractionState): boolean {
  return result[PackedDiffraction.pathCount] + result[PackedDiffraction.reflectedCount] > 0;
}

/** `index` counts the rows of the result. */
export function pointsOfRow(result: Float64Array, index: number): Vector[] {
  const row = PackedDiffraction.paths + index * DiffractionRow.stride;
  const points: Vector[] = [];
  for (let point = 0; point < result[row + DiffractionRow.pointCount]; point++)
    points.push(readVector(result, row + DiffractionRow.points + 3 * point));
  return points;
}

/** The points of the strongest way round, from the listener's side, as xyz. */
export function strongestCornersOf({ result }: DiffractionState): Float64Array {
  const first = PackedDiffraction.paths + DiffractionRow.points;
  const count = result[PackedDiffraction.pathCount] && result[PackedDiffraction.paths + DiffractionRow.pointCount];
  return result.subarray(first, first + 3 * count);
}

/** For a solve that does without. */
export function forgetDiffraction(state: DiffractionState): void {
  state.result.fill(0, 0, PackedDiffraction.paths);
  state.metresSinceSearch = state.metresSinceGraphSearch = Infinity;
  state.waitedSolves = state.unfinishedSearches = 0;
}

function noteOutcome(state: DiffractionState, { scene }: SourceListenerPair, isDue: boolean, usedGraph: boolean): void {
  const outcome = state.edgePaths[PackedEdgePaths.outcome];
  if (outcome === SearchOutcome.followed) {
    if (isDue) state.waitedSolves++;
    return;
  }
  if (outcome !== SearchOutcome.notNeeded) scene.diffractionSearches++;
  const goesOn = outcome === SearchOutcome.unfinished && state.unfinishedSearches < MAX_UNFINISHED_SEARCHES;
  state.unfinishedSearches = goesOn ? state.unfinishedSearches + 1 : 0;
  state.metresSinceSearch = goesOn || outcome === SearchOutcome.notNeeded ? Infinity : 0;
  if (state.metresSinceSearch > 0 || usedGraph) state.metresSinceGraphSearch = state.metresSinceSearch;
  state.waitedSolves = 0;
}

/** Fills `state.result` and `state.taps`, and returns the ways round a blocked line. */
export function solveDiffraction(
  state: DiffractionState,
  pair: SourceListenerPair,
  { metres, change, isCarved }: MotionSinceSolve,
  { isBlocked, transmittedGain, reflects }: DiffractionRequest,
): DiffractionPath[] {
  const { scene } = pair;
  const { kernels, geometry, conditions } = scene;
  const { query } = state;
  query[DiffractionQuery.isBlocked] = +isBlocked;
  query[DiffractionQuery.reflects] = +reflects;
  for (let band = 0; band < 3; band++)
    query[DiffractionQuery.wavenumbers + band] = (2 * Math.PI * BAND_CENTRES_HZ[band]) / conditions.speedOfSound;

  const movedMetres = change === "none" && !isCarved ? metres : Infinity;
  state.metresSinceSearch += movedMetres;
  state.metresSinceGraphSearch += movedMetres;
  const usesGraph = state.metresSinceGraphSearch >= TUNING.metresPerGraphSearch;
  const isDue = state.metresSinceSearch >= TUNING.metresPerDiffractionSearch;
  if (isBlocked) {
    const isFirst = change === "teleport";
    const allowed = TUNING.diffractionSearchesPerTick + state.waitedSolves / SOLVES_PER_EXTRA_SEARCH;
    const usual = isFirst ? TUNING.firstDiffractionSearch : TUNING.diffractionSearch;
    const limits = conditions.usesQuickDiffraction ? TUNING.quickDiffractionSearch : usual;
    query[DiffractionQuery.search] = +(isFirst || (isDue && scene.diffractionSearches < allowed));
    query[DiffractionQuery.candidateEdges] = limits.edges;
    query[DiffractionQuery.rayBudget] = limits.rays;
    const isGraphFree =
      isFirst || scene.diffractionSearches <= state.unfinishedSearches / UNFINISHED_PER_EXTRA_GRAPH_SEARCH;
    query[DiffractionQuery.graphRayBudget] = isGraphFree ? (usesGraph ? limits.graphRays : 0) : -1;
    query[DiffractionQuery.weakestEnergy] = Math.max(
      WEAKEST_ENERGY,
      WEAKEST_AGAINST_TRANSMITTED * transmittedGain ** 2,
    );
  }
  const { edgePaths, result, taps } = state;
  kernels.solveDiffraction(geometry.world, pair.packedPair, query, pair.waypoints, edgePaths, result, taps);
  noteOutcome(state, pair, isDue, usesGraph);

  const paths: DiffractionPath[] = [];
  for (let index = 0; index < result[PackedDiffraction.pathCount]; index++) {
    const row = PackedDiffraction.paths + index * DiffractionRow.stride;
    const gain = readBands(result, row + DiffractionRow.gain);
    paths.push({ points: pointsOfRow(result, index), metres: result[row + DiffractionRow.metres], gain });
  }
  return paths;
}
