// What is left of a clear straight path when obstacles stand in its Fresnel zone. In each half-plane the nearest one
// takes exp(−kδ), which is Kirchhoff's integral without its ripples: a half where an edge touches the line.
import type { Vector3 } from "three";
import { mean } from "../../signal/series.ts";
import type { Facet } from "../surfaces.ts";
import { scaledErfc } from "./erfc.ts";
import { inSpace, metresToFacet, type Point2, type Vertex } from "./section.ts";
import { effectiveWidthMetres } from "./slit.ts";
import { type Section, SHUT_METRES } from "./ways-round.ts";

/** Two edges make a slit only if they are this near to each other along the line. Chosen by hand: a thick wall. */
const SLIT_DEPTH_METRES = 0.5;

/** The corner that reaches farthest into the zone in one half-plane. The lengths are path differences. */
export interface Intruder {
  vertex: Vertex;
  at: Vector3;
  nearMetres: number;
  /** Over the corner's image in the floor or wall that it stands on. */
  imageMetres: number;
  /** Round the obstacle's far side. */
  farMetres: number;
  /** How far the obstacle runs along the line, close to the corner. */
  depthMetres: number;
}

/** How far to the side of a point on the line the first surface is. */
function clearanceAt({ outlines }: Section, x: number): number {
  let least = Infinity;
  for (const { cuts } of outlines) {
    for (const { a, b } of cuts) {
      if (a.x <= x !== b.x <= x) least = Math.min(least, a.y + ((b.y - a.y) * (x - a.x)) / (b.x - a.x));
    }
  }
  return least;
}

/** A surface that runs past both ends reflects, and hides nothing. So only what stands out from it counts. */
export function intruderIn(section: Section, outerWay?: Vertex[]): Intruder | undefined {
  const { metres } = section;
  const [first, last] = [clearanceAt(section, 0), clearanceAt(section, metres)];
  const floorAt = (x: number) => (first * (metres - x) + last * x) / metres;
  const corners = section.outlines
    .flatMap(({ vertices }) => vertices)
    .filter(({ x, y, isCorner }) => isCorner && x > 0 && x < metres && y < floorAt(x));
  if (corners.length === 0) return undefined;
  const differences = corners.map((corner) => section.differenceVia(corner));
  const nearMetres = differences.reduce((a, b) => Math.min(a, b));
  const vertex = corners[differences.indexOf(nearMetres)];
  const beside = corners.filter(
    ({ x, y }) => Math.abs(x - vertex.x) < SLIT_DEPTH_METRES && y < vertex.y + Math.abs(x - vertex.x),
  );
  const image: Point2 = { x: vertex.x, y: 2 * floorAt(vertex.x) - vertex.y };
  return {
    vertex,
    at: inSpace(section.plane, vertex),
    nearMetres,
    imageMetres: section.differenceVia(image),
    farMetres: outerWay ? Math.max(nearMetres, section.differenceVia(...outerWay)) : Infinity,
    depthMetres: beside.reduce((most, { x }) => Math.max(most, Math.abs(x - vertex.x)), 0),
  };
}

/** Near 0 for a thin thing well off the line: the waves from its two sides cancel, and it might as well not be there. */
export function opacity({ nearMetres, farMetres }: Intruder, wavenumber: number): number {
  return 1 - (1 - Math.exp(-wavenumber * nearMetres)) * Math.exp(-wavenumber * (farMetres - nearMetres));
}

/** Near 0 for a low step on a floor. */
export function prominence({ nearMetres, imageMetres }: Intruder, wavenumber: number): number {
  return 1 - Math.exp(-wavenumber * (imageMetres - nearMetres));
}

/** How many times wider than it looks the narrowest gap is, between the intruders of opposite half-planes. */
function wideningOf(intruders: (Intruder | undefined)[], wavenumber: number): number {
  let [narrowest, widening] = [Infinity, 1];
  for (const [i, one] of intruders.entries()) {
    const other = intruders[i + intruders.length / 2];
    if (!one || !other) continue;
    const [seenMetres, alongMetres] = [one.vertex.y + other.vertex.y, Math.abs(one.vertex.x - other.vertex.x)];
    if (alongMetres > SLIT_DEPTH_METRES || seenMetres >= narrowest) continue;
    narrowest = seenMetres;
    const widthMetres = Math.min(
      ...one.vertex.facets.map((facet) => metresToFacet(facet, other.at)),
      ...other.vertex.facets.map((facet) => metresToFacet(facet, one.at)),
    );
    const effectiveMetres = effectiveWidthMetres(widthMetres, Math.min(one.depthMetres, other.depthMetres), wavenumber);
    widening = widthMetres < SHUT_METRES ? 0 : Math.max(1, effectiveMetres / seenMetres);
  }
  return widening;
}

/** How much the intruders are like one endless, straight edge at the nearest of them: from 0 to 1. */
export function breadthOf(intruders: (Intruder | undefined)[], { nearMetres }: Intruder, wavenumber: number): number {
  const shares = intruders.map((one) =>
    one
      ? Math.exp(-wavenumber * (one.nearMetres - nearMetres)) * opacity(one, wavenumber) * prominence(one, wavenumber)
      : 0,
  );
  return Math.min(1, (2 * mean(shares)) / scaledErfc(Math.sqrt(wavenumber * nearMetres)));
}

/** The amplitude that passes, given evenly spread half-planes. `passes` is the amplitude that a facet transmits. */
export function clearShare(
  intruders: (Intruder | undefined)[],
  wavenumber: number,
  passes: (facet: Facet) => number,
): number {
  const widening = wideningOf(intruders, wavenumber);
  const shares = intruders.map((intruder) => {
    if (!intruder) return 1;
    const hidden = Math.exp(-wavenumber * intruder.nearMetres * widening ** 2);
    const stopped =
      opacity(intruder, wavenumber) * prominence(intruder, wavenumber) * (1 - passes(intruder.vertex.facets[0]));
    return 1 - hidden * stopped;
  });
  return mean(shares);
}
