// Ways round edges. A search over points along all edges proposes lists of edges; each is then pulled taut.
import { MathUtils, Vector3 } from "three";
import { sum } from "../signal/series.ts";
import type { Edge } from "./edges.ts";

/** Three bends, each of which may take both corners of a thin wall's end. */
const MAX_CONTACTS = 6;
/** The search takes the square of their number. Of more, those with the shortest ways over them are kept. */
const MAX_EDGES = 160;
const STATIONS_PER_EDGE = 4;
/** The search weighs a decibel lost on a leg as this much way. */
const METRES_PER_DB = 1;
const MAX_PULLS = 200;
const SETTLED_METRES = 1e-5;

/** The point of an edge that makes the way from `from` to `to` shortest: unfold the two about it. */
function tautPoint({ line }: Edge, from: Vector3, to: Vector3): Vector3 {
  const [fromAlong, toAlong] = [from, to].map((point) => line.closestPointToPointParameter(point, false));
  const fromOff = line.at(fromAlong, new Vector3()).distanceTo(from);
  const toOff = line.at(toAlong, new Vector3()).distanceTo(to);
  const along = MathUtils.lerp(fromAlong, toAlong, fromOff / (fromOff + toOff) || 0);
  return line.at(MathUtils.clamp(along, 0, 1), new Vector3());
}

/** Whether the edge holds the path: seen along the edge, its wedge lies between the two legs. */
function holds({ line, inwards }: Edge, before: Vector3, at: Vector3, after: Vector3): boolean {
  const axis = line.delta(new Vector3());
  const [back, forth] = [before, after].map((point) => point.clone().sub(at));
  const turn = (from: Vector3, to: Vector3) => from.clone().cross(to).dot(axis);
  return turn(back, inwards) * turn(back, forth) > 0 && turn(inwards, forth) * turn(back, forth) > 0;
}

export function lengthOf(points: Vector3[]): number {
  return sum(points.slice(1).map((point, i) => point.distanceTo(points[i])));
}

/** Contacts on the two corners of a thin wall hold each other back when moved in turn, so they are also moved as one. */
function slidePairs(edges: Edge[], points: Vector3[]): void {
  for (let i = 0; i + 1 < edges.length; i++) {
    const [before, after] = [points[i], points[i + 3]];
    const first = tautPoint(edges[i], before, after);
    const slid = [before, first, tautPoint(edges[i + 1], first, after), after];
    if (lengthOf(slid) < lengthOf(points.slice(i, i + 4))) points.splice(i, 4, ...slid);
  }
}

/** The ends and the contacts between them. An edge that does not hold the path is let go. */
function pullTaut(edges: Edge[], source: Vector3, receiver: Vector3): Vector3[] {
  const points = [source, ...edges.map(({ line }) => line.getCenter(new Vector3())), receiver];
  for (let pull = 0, movedMetres = 1; pull < MAX_PULLS && movedMetres > SETTLED_METRES; pull++) {
    slidePairs(edges, points);
    movedMetres = 0;
    for (const [i, edge] of edges.entries()) {
      const point = tautPoint(edge, points[i], points[i + 2]);
      movedMetres += point.distanceTo(points[i + 1]);
      points[i + 1] = point;
    }
  }
  const slack = edges.findIndex((edge, i) => !holds(edge, points[i], points[i + 1], points[i + 2]));
  return slack < 0 ? points : pullTaut(edges.toSpliced(slack, 1), source, receiver);
}

/** For every station and count of contacts, the cheapest way there and on to the receiver, pulled taut. */
export function tautPaths(
  allEdges: Edge[],
  [source, receiver]: Vector3[],
  legLossDb: (from: Vector3, to: Vector3) => number,
): Vector3[][] {
  const wayOver = (edge: Edge) => lengthOf([source, tautPoint(edge, source, receiver), receiver]);
  const edges =
    allEdges.length > MAX_EDGES ? allEdges.toSorted((a, b) => wayOver(a) - wayOver(b)).slice(0, MAX_EDGES) : allEdges;
  const stations = edges.flatMap((edge, index) => {
    const spread = Array.from({ length: STATIONS_PER_EDGE }, (_, i) =>
      edge.line.at((i + 0.5) / STATIONS_PER_EDGE, new Vector3()),
    );
    return [tautPoint(edge, source, receiver), ...spread].map((point) => ({ index, point }));
  });
  const legCost = (from: Vector3, to: Vector3) => from.distanceTo(to) + METRES_PER_DB * legLossDb(from, to);
  const legs = new Map<number, number>();
  const costBetween = (a: number, b: number) => {
    const key = Math.min(a, b) * stations.length + Math.max(a, b);
    const cost = legs.get(key) ?? legCost(stations[a].point, stations[b].point);
    legs.set(key, cost);
    return cost;
  };
  let ways = stations.map(({ index, point }) => ({ cost: legCost(source, point), indices: [index] }));
  const lists = new Map(ways.map(({ indices }) => [indices.join(), indices]));
  for (let contacts = 2; contacts <= MAX_CONTACTS; contacts++) {
    const shorter = ways;
    const cheapestFirst = [...shorter.keys()].sort((a, b) => shorter[a].cost - shorter[b].cost);
    ways = stations.map(({ index, point }, to) => {
      let best = { cost: Number.POSITIVE_INFINITY, indices: [index] };
      for (const from of cheapestFirst) {
        const { cost, indices } = shorter[from];
        if (cost + stations[from].point.distanceTo(point) >= best.cost || indices.includes(index)) continue;
        const total = cost + costBetween(from, to);
        if (total < best.cost) best = { cost: total, indices: [...indices, index] };
      }
      return best;
    });
    for (const { indices } of ways) lists.set(indices.join(), indices);
  }
  const edgesAt = (indices: number[]) => indices.map((index) => edges[index]);
  return [...lists.values()]
    .map((indices) => pullTaut(edgesAt(indices), source, receiver))
    .filter((points) => points.length > 2);
}
