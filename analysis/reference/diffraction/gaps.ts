// What a path loses where something stands close outside one of its bends, as the other side of a slit does.
import type { Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { scaledErfc } from "./erfc.ts";
import { directionTo, lengthOf, type Path, pathDifferenceMetres, pointsOf, turnAt } from "./path.ts";
import { cutsOf, nearestOn, outlinesOf } from "./section.ts";
import { effectiveWidthMetres } from "./slit.ts";
import { SHUT_METRES } from "./ways-round.ts";

/** Contacts within this of each other are one side of one gap. Chosen by hand: the end of a thick wall. */
const DEEPEST_METRES = 0.5;
/** A wider gap takes nothing. Chosen by hand: it is about the low band's wavelength. */
const WIDEST_METRES = 3;
/** The half-plane starts this far outside the contact, so that it misses the contact's own obstacle. */
const LIFT_METRES = 1e-3;

/** The standard deviation of a band's frequencies over its centre. Chosen by hand: about that of the mid band. */
const BAND_SPREAD = 0.6;

/** The mean over a band of the cosine of a phase difference, given at its centre. */
const coherence = (radians: number) => Math.cos(radians) * Math.exp(-((BAND_SPREAD * radians) ** 2) / 2);

export interface Gap {
  /** The middle of its contacts, between the points before and after them. */
  points: Vector3[];
  outwards: Vector3;
  /** Those of its contacts, among the path's. */
  indices: number[];
  widthMetres: number;
  /** To the far side of what stands outside. */
  farMetres: number;
  depthMetres: number;
  /** Whether the other side is a corner, which diffracts too, or a face. */
  facesCorner: boolean;
}

function widthAt(surfaces: Surfaces, [before, at, after]: Vector3[], outwards: Vector3) {
  const along = directionTo(after, before).projectOnPlane(outwards).normalize();
  const origin = at.clone().addScaledVector(outwards, LIFT_METRES);
  let nearest = { widthMetres: Infinity, farMetres: Infinity, facesCorner: false };
  const cuts = outlinesOf(cutsOf(surfaces, { origin, along, side: outwards }, at, WIDEST_METRES)).flatMap((outline) => {
    const farMetres = outline.vertices.reduce((most, { y }) => Math.max(most, y), 0);
    // A face alone is as near as it is far, yet nothing passes outside it.
    const isLoop = outline.cuts.length >= outline.vertices.length;
    return outline.cuts.map((cut) => ({ cut, farMetres: isLoop ? farMetres : Infinity }));
  });
  for (const { cut, farMetres } of cuts) {
    const { share, metres } = nearestOn(cut, { x: 0, y: -LIFT_METRES });
    const [x, y] = [cut.a.x + share * (cut.b.x - cut.a.x), cut.a.y + share * (cut.b.y - cut.a.y)];
    // What lies ahead of the path or behind it, and not beside it, is no side of a gap.
    if (metres >= nearest.widthMetres || Math.abs(x) > 4 * y) continue;
    const facesCorner = [cut.a, cut.b].some((end) => end.isCorner && Math.hypot(end.x - x, end.y - y) < DEEPEST_METRES);
    nearest = { widthMetres: metres, farMetres, facesCorner };
  }
  return nearest;
}

export function gapsAlong(surfaces: Surfaces, path: Path): Gap[] {
  const points = pointsOf(path);
  const gaps: Gap[] = [];
  for (let first = 1, last = 1; first < points.length - 1; first = ++last) {
    while (last < points.length - 2 && lengthOf(points.slice(first, last + 2)) < DEEPEST_METRES) last++;
    const indices = Array.from({ length: last - first + 1 }, (_, i) => first - 1 + i);
    const [nearest] = indices
      .map((i) => widthAt(surfaces, points.slice(i, i + 3), path.contacts[i].outwards))
      .sort((a, b) => a.widthMetres - b.widthMetres);
    if (nearest.widthMetres >= WIDEST_METRES) continue;
    const [before, middle, after] = [
      points[first - 1],
      points[first].clone().lerp(points[last], 0.5),
      points[last + 1],
    ];
    const outwards = turnAt(before, middle, after).normalize();
    const depthMetres = points[first].distanceTo(points[last]);
    gaps.push({ points: [before, middle, after], outwards, indices, depthMetres, ...nearest });
  }
  return gaps;
}

/** The amplitude through a gap over that past its inner side alone: the wave of one knife edge, less the other's. */
export function gapShare(gap: Gap, wavenumber: number): number {
  if (gap.widthMetres < SHUT_METRES) return 0;
  const [before, middle, after] = gap.points;
  const widthMetres = Math.max(gap.widthMetres, effectiveWidthMetres(gap.widthMetres, gap.depthMetres, wavenumber));
  const radiansVia = (metres: number) =>
    wavenumber * pathDifferenceMetres([before, middle.clone().addScaledVector(gap.outwards, metres), after]);
  const [inner, outer] = [0, widthMetres].map(radiansVia);
  const stopped =
    gap.farMetres === Infinity ? 1 : 1 - Math.exp(Math.min(0, radiansVia(gap.widthMetres) - radiansVia(gap.farMetres)));
  const ratio = scaledErfc(Math.sqrt(outer)) / scaledErfc(Math.sqrt(inner));
  const share = gap.facesCorner
    ? Math.sqrt(1 + ratio ** 2 - 2 * ratio * coherence(outer - inner))
    : 1 - ratio * Math.exp(inner - outer);
  return 1 - (1 - share) * stopped * (1 - (gap.widthMetres / WIDEST_METRES) ** 2);
}
