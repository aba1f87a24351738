// Diffracted paths. A search over points sampled along all edges proposes sequences of edges, and the shortest path
// over each sequence is then solved. The limits are chosen by hand: larger ones miss fewer paths, and take longer.
import { MathUtils, Vector3 } from "three";
import { sum } from "../signal/series.ts";
import type { Edge } from "./edges.ts";

/** Edges on one path: three diffractions, each of which may take both corners of a thin wall's end. */
const MAX_CONTACTS = 6;
/** The search's time goes with the square of this. Of more edges, those with the shortest paths over them are kept. */
const MAX_EDGES = 160;
const SAMPLES_PER_EDGE = 4;
/** The search counts a decibel of transmission loss on a segment as this much extra length. */
const METRES_PER_DB = 1;
const MAX_ITERATIONS = 200;
const SETTLED_METRES = 1e-5;

/** The point of an edge that makes the path from `from` to `to` shortest, found by unfolding the two about it. */
function diffractionPoint({ line }: Edge, from: Vector3, to: Vector3): Vector3 {
  const [fromAlong, toAlong] = [from, to].map((point) => line.closestPointToPointParameter(point, false));
  const fromOff = line.at(fromAlong, new Vector3()).distanceTo(from);
  const toOff = line.at(toAlong, new Vector3()).distanceTo(to);
  const along = MathUtils.lerp(fromAlong, toAlong, fromOff / (fromOff + toOff) || 0);
  return line.at(MathUtils.clamp(along, 0, 1), new Vector3());
}

/** Whether the path really turns round the edge: seen along the edge, its wedge lies between the two segments. */
function wrapsEdge({ line, inwards }: Edge, before: Vector3, at: Vector3, after: Vector3): boolean {
  const axis = line.delta(new Vector3());
  const [back, forth] = [before, after].map((point) => point.clone().sub(at));
  const turn = (from: Vector3, to: Vector3) => from.clone().cross(to).dot(axis);
  return turn(back, inwards) * turn(back, forth) > 0 && turn(inwards, forth) * turn(back, forth) > 0;
}

export function lengthOf(points: Vector3[]): number {
  return sum(points.slice(1).map((point, i) => point.distanceTo(points[i])));
}

/** Points on the two corners of a thin wall converge slowly when moved in turn, so they are also moved together. */
function slidePairs(edges: Edge[], points: Vector3[]): void {
  for (let i = 0; i + 1 < edges.length; i++) {
    const [before, after] = [points[i], points[i + 3]];
    const first = diffractionPoint(edges[i], before, after);
    const slid = [before, first, diffractionPoint(edges[i + 1], first, after), after];
    if (lengthOf(slid) < lengthOf(points.slice(i, i + 4))) points.splice(i, 4, ...slid);
  }
}

/** The ends and the diffraction points between them. An edge that the path does not wrap is dropped. */
function shortestPath(edges: Edge[], source: Vector3, receiver: Vector3): Vector3[] {
  const points = [source, ...edges.map(({ line }) => line.getCenter(new Vector3())), receiver];
  for (let iteration = 0, movedMetres = 1; iteration < MAX_ITERATIONS && movedMetres > SETTLED_METRES; iteration++) {
    slidePairs(edges, points);
    movedMetres = 0;
    for (const [i, edge] of edges.entries()) {
      const point = diffractionPoint(edge, points[i], points[i + 2]);
      movedMetres += point.distanceTo(points[i + 1]);
      points[i + 1] = point;
    }
  }
  const slack = edges.findIndex((edge, i) => !wrapsEdge(edge, points[i], points[i + 1], points[i + 2]));
  return slack < 0 ? points : shortestPath(edges.toSpliced(slack, 1), source, receiver);
}

/** One candidate for every sample point and number of edges: the cheapest path there, and on to the receiver. */
export function diffractedPaths(
  allEdges: Edge[],
  [source, receiver]: Vector3[],
  segmentLossDb: (from: Vector3, to: Vector3) => number,
): Vector3[][] {
  const metresVia = (edge: Edge) => lengthOf([source, diffractionPoint(edge, source, receiver), receiver]);
  const edges =
    allEdges.length > MAX_EDGES
      ? allEdges.toSorted((a, b) => metresVia(a) - metresVia(b)).slice(0, MAX_EDGES)
      : allEdges;
  const samples = edges.flatMap((edge, index) => {
    const spread = Array.from({ length: SAMPLES_PER_EDGE }, (_, i) =>
      edge.line.at((i + 0.5) / SAMPLES_PER_EDGE, new Vector3()),
    );
    return [diffractionPoint(edge, source, receiver), ...spread].map((point) => ({ index, point }));
  });
  const segmentCost = (from: Vector3, to: Vector3) => from.distanceTo(to) + METRES_PER_DB * segmentLossDb(from, to);
  const segmentCosts = new Map<number, number>();
  const costBetween = (a: number, b: number) => {
    const key = Math.min(a, b) * samples.length + Math.max(a, b);
    const cost = segmentCosts.get(key) ?? segmentCost(samples[a].point, samples[b].point);
    segmentCosts.set(key, cost);
    return cost;
  };
  let paths = samples.map(({ index, point }) => ({ cost: segmentCost(source, point), indices: [index] }));
  const lists = new Map(paths.map(({ indices }) => [indices.join(), indices]));
  for (let contacts = 2; contacts <= MAX_CONTACTS; contacts++) {
    const shorter = paths;
    const cheapestFirst = [...shorter.keys()].sort((a, b) => shorter[a].cost - shorter[b].cost);
    paths = samples.map(({ index, point }, to) => {
      let best = { cost: Number.POSITIVE_INFINITY, indices: [index] };
      for (const from of cheapestFirst) {
        const { cost, indices } = shorter[from];
        if (cost + samples[from].point.distanceTo(point) >= best.cost || indices.includes(index)) continue;
        const total = cost + costBetween(from, to);
        if (total < best.cost) best = { cost: total, indices: [...indices, index] };
      }
      return best;
    });
    for (const { indices } of paths) lists.set(indices.join(), indices);
  }
  const edgesAt = (indices: number[]) => indices.map((index) => edges[index]);
  return [...lists.values()]
    .map((indices) => shortestPath(edgesAt(indices), source, receiver))
    .filter((points) => points.length > 2);
}
