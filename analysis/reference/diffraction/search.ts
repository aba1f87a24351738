// Winding paths, which lie in no one plane: A* over points along edges, and then the path is pulled taut.
// The limits are chosen by hand: larger ones miss fewer paths, and take longer.
import { MathUtils, Vector3 } from "three";
import { creasesOf, type Edge, exposedEdges } from "../edges.ts";
import type { Facet, Surfaces } from "../surfaces.ts";
import { type Contact, lengthOf, type Path, pathDifferenceMetres, pointsOf, slid, withTurns } from "./path.ts";
import { wayOver } from "./ways-round.ts";

/** Of more facets, the largest for their detour are kept. */
const MAX_FACETS = 20_000;
/** Of more sharp edges, those with the shortest paths over them are kept. */
const MAX_SHARP_EDGES = 600;
/** Of more creases in smooth surfaces, an evenly spread choice is kept. */
const MAX_SMOOTH_EDGES = 600;
const MAX_SAMPLES_PER_EDGE = 4;
const SAMPLE_METRES = 0.6;
/** A bend counts as this much extra length. */
const METRES_PER_BEND = 1;
const TIGHTENING_ROUNDS = 6;

/** What a segment costs besides its length, in metres. It is infinite where the segment is not allowed. */
export type Toll = (from: Vector3, to: Vector3) => number;

/** The point of an edge that makes the path from `from` to `to` shortest, found by unfolding the two about it. */
function diffractionPoint({ line }: Edge, from: Vector3, to: Vector3): Vector3 {
  const [fromAlong, toAlong] = [from, to].map((point) => line.closestPointToPointParameter(point, false));
  const fromOff = line.at(fromAlong, new Vector3()).distanceTo(from);
  const toOff = line.at(toAlong, new Vector3()).distanceTo(to);
  const along = MathUtils.lerp(fromAlong, toAlong, fromOff / (fromOff + toOff) || 0);
  return line.at(MathUtils.clamp(along, 0, 1), new Vector3());
}

function lowest<Item>(items: Item[], count: number, rank: (item: Item) => number): Item[] {
  if (items.length <= count) return items;
  const ranked = items.map((item) => ({ item, rank: rank(item) })).sort((a, b) => a.rank - b.rank);
  return ranked.slice(0, count).map(({ item }) => item);
}

/** One edge in each cell of a grid, which is as fine as the limit allows. */
function thinned(edges: Edge[], cellMetres = SAMPLE_METRES / 4): Edge[] {
  if (edges.length <= MAX_SMOOTH_EDGES) return edges;
  const cellOf = ({ line }: Edge) => line.getCenter(new Vector3()).divideScalar(cellMetres).floor().toArray().join();
  return thinned([...new Map(edges.map((edge) => [cellOf(edge), edge])).values()], cellMetres * Math.SQRT2);
}

/** The places where a path of up to `maxMetres` could bend. */
export function contactsBetween(surfaces: Surfaces, [from, to]: Vector3[], maxMetres: number): Contact[] {
  const near = surfaces.facetsIn(
    (centre, halfSize) => centre.distanceTo(from) + centre.distanceTo(to) - 2 * halfSize.length() < maxMetres,
  );
  const unimportance = ({ triangle }: Facet) => (1 + pathDifferenceMetres([from, triangle.a, to])) / triangle.getArea();
  const metresVia = (edge: Edge) => lengthOf([from, diffractionPoint(edge, from, to), to]);
  const creases = creasesOf(lowest(near, MAX_FACETS, unimportance)).filter((edge) => metresVia(edge) < maxMetres);
  const exposed = (edges: Edge[]) => edges.flatMap((edge) => exposedEdges(surfaces, edge));
  const edges = [
    ...lowest(exposed(creases.filter(({ isSharp }) => isSharp)), MAX_SHARP_EDGES, metresVia),
    ...exposed(thinned(creases.filter(({ isSharp }) => !isSharp))),
  ];
  return edges.flatMap((edge) => {
    const count = Math.min(MAX_SAMPLES_PER_EDGE, Math.floor(edge.line.distance() / SAMPLE_METRES));
    const spread = Array.from({ length: count }, (_, i) => edge.line.at((i + 0.5) / count, new Vector3()));
    const outwards = edge.inwards.clone().negate();
    return [diffractionPoint(edge, from, to), ...spread].map((at) => ({ at, edge: edge.line, outwards }));
  });
}

function cheapest(contacts: Contact[], [from, to]: Vector3[], toll: Toll, maxMetres: number): Contact[] {
  const rest = contacts.map(({ at }) => at.distanceTo(to));
  const costs = contacts.map(({ at }, i) =>
    from.distanceTo(at) + rest[i] < maxMetres ? from.distanceTo(at) + toll(from, at) : Infinity,
  );
  const parents = contacts.map(() => -1);
  const open = new Set(contacts.keys());
  let [last, least] = [-1, maxMetres];
  for (;;) {
    let [next, bound] = [-1, least];
    for (const i of open) if (costs[i] + rest[i] < bound) [next, bound] = [i, costs[i] + rest[i]];
    if (next < 0) break;
    open.delete(next);
    const { at } = contacts[next];
    const whole = bound + toll(at, to);
    if (whole < least) [last, least] = [next, whole];
    for (const i of open) {
      const free = costs[next] + METRES_PER_BEND + at.distanceTo(contacts[i].at);
      if (free >= costs[i] || free + rest[i] >= least) continue;
      const cost = free + toll(at, contacts[i].at);
      if (cost < costs[i]) [costs[i], parents[i]] = [cost, next];
    }
  }
  const found: Contact[] = [];
  for (let i = last; i >= 0; i = parents[i]) found.unshift(contacts[i]);
  return found;
}

/** Replaces each contact by what the path touches once that one lets go, which on a smooth surface is many. */
function tightened(surfaces: Surfaces, path: Path, toll: Toll): Path {
  const contacts: Contact[] = [];
  for (const [i, contact] of path.contacts.entries()) {
    const [before, after] = [contacts.at(-1)?.at ?? path.from, path.contacts[i + 1]?.at ?? path.to];
    if (toll(before, after) <= toll(before, contact.at) + toll(contact.at, after)) continue;
    const limitMetres = pathDifferenceMetres([before, contact.at, after]) - SAMPLE_METRES / 100;
    const way = limitMetres > 0 && wayOver(surfaces, [before, after], contact.at.clone().sub(before), limitMetres);
    contacts.push(...(way ? way.contacts : [contact]));
  }
  return { ...path, contacts };
}

/** The path whose length and tolls are least, if they are under `maxMetres` and it has a bend. */
export function windingPath(
  surfaces: Surfaces,
  candidates: Contact[],
  [from, to]: Vector3[],
  { toll, maxMetres }: { toll: Toll; maxMetres: number },
): Path | undefined {
  const tollOf = (path: Path) =>
    pointsOf(path).reduce((total, point, i, all) => total + (i > 0 ? toll(all[i - 1], point) : 0), 0);
  let path: Path = { from, contacts: cheapest(candidates, [from, to], toll, maxMetres), to };
  for (let round = 0; round < TIGHTENING_ROUNDS && path.contacts.length > 0; round++) {
    const limit = tollOf(path) + METRES_PER_BEND;
    path = tightened(
      surfaces,
      slid(path, (moved) => tollOf(moved) <= limit),
      toll,
    );
  }
  return path.contacts.length > 0 ? withTurns(path) : undefined;
}
