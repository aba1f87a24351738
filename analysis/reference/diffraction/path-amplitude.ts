// What a taut path keeps of its amplitude: its bends, the faces beside them and the gaps that it passes.
import { MathUtils, type Plane, type Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { depthUnderMiddle, faceUnder, grazedCorner, halfOf, type Leg, legTo, mirroringMetres } from "./faces.ts";
import { type Gap, gapShare, gapsAlong } from "./gaps.ts";
import { type Contact, directionTo, type Path, pointsOf, turnAt } from "./path.ts";
import { type Bend, pathIntegral, type Stretch } from "./path-integral.ts";

export interface MirroredPath extends Path {
  /** Per end: the surfaces whose reflections are paths of their own, and so must not count as a contact's face. */
  mirrors: Plane[][];
  /** Whether it goes out of its way to an edge beside a clear line. */
  isSlack?: boolean;
}

/** Only a turn round the obstacle counts, and not one along its surface. */
function turnRadiansAt(before: Vector3, { at, outwards }: Contact, after: Vector3): number {
  const across = outwards.clone().projectOnPlane(directionTo(after, at).add(directionTo(at, before)));
  return 2 * Math.asin(MathUtils.clamp(turnAt(before, at, after).dot(across.normalize()) / 2, -1, 1));
}

function legsOf(path: Path): Leg[][] {
  const points = pointsOf(path);
  return path.contacts.map(({ at, outwards }, i) => [points[i], points[i + 2]].map((to) => legTo(to, at, outwards)));
}

/** `grazed` holds the corner, if any, that the first and the last segment graze. */
function integralOver(
  surfaces: Surfaces,
  given: MirroredPath,
  grazed: (Contact | undefined)[],
  wavenumber: number,
): number {
  const [first, last] = given.isSlack ? [] : grazed;
  const path = { ...given, contacts: [first ?? [], given.contacts, last ?? []].flat() };
  const [points, legs] = [pointsOf(path), legsOf(path)];
  const stretches = stretchesOf(surfaces, path, wavenumber);
  const bends = path.contacts.map((contact, i): Bend => {
    const faces = legs[i].map((leg, side) => {
      const isEnd = i === side * (legs.length - 1);
      const { radians, share } = faceUnder(
        surfaces,
        isEnd ? leg : halfOf(leg),
        isEnd ? path.mirrors[side] : [],
        wavenumber,
      );
      // Beside a clear line, what a grazed corner takes is about what its face's image would add.
      if (path.isSlack && grazed[side]) return { radians, share: 0 };
      return { radians, share: share * (1 - stretches[i + side].mirrored) };
    });
    const radians = turnRadiansAt(points[i], contact, points[i + 2]);
    const mayBeSlack = path.isSlack || contact === first || contact === last;
    return { turnRadians: mayBeSlack ? radians : Math.max(0, radians), faces, isLit: path.isSlack };
  });
  return pathIntegral(bends, stretches, wavenumber);
}

/** With no regard to gaps. */
function openAmplitude(surfaces: Surfaces, path: MirroredPath, wavenumber: number): number {
  const legs = legsOf(path);
  const endLegs = [legs[0][0], legs[legs.length - 1][1]];
  const grazed = endLegs.map((leg, side) => grazedCorner(surfaces, leg, path.mirrors[side], wavenumber));
  const coarse = integralOver(surfaces, path, grazed, wavenumber);
  if (path.isSlack || grazed.every((corner) => !corner)) return coarse;
  // A facet that is short against the surface that mirrors the wave is just a part of that surface.
  const shares = grazed.map((corner, side) => {
    const face = faceUnder(surfaces, endLegs[side], path.mirrors[side], wavenumber);
    return corner ? corner.at.distanceTo(endLegs[side].at) / mirroringMetres(face, wavenumber) : 0;
  });
  const share = Math.min(1, Math.max(...shares));
  return coarse ** share * integralOver(surfaces, path, [], wavenumber) ** (1 - share);
}

function stretchesOf(surfaces: Surfaces, path: Path, wavenumber: number): Stretch[] {
  const [points, legs] = [pointsOf(path), legsOf(path)];
  return points.slice(1).map((point, i) => {
    const [before, after] = [legs[i - 1]?.[1], legs[i]?.[0]];
    const metres = point.distanceTo(points[i]);
    if (!before || !after) return { metres, alignment: 1, mirrored: 0 };
    const alignment = before.inwards.dot(after.inwards);
    const differenceMetres = (2 * depthUnderMiddle(surfaces, before) ** 2) / metres;
    return { metres, alignment, mirrored: Math.max(0, alignment) * Math.exp(-wavenumber * differenceMetres) };
  });
}

/** What a gap's side would pass as a bare knife edge, over what it passes as it is. */
function knifeEdgeRatio(surfaces: Surfaces, path: MirroredPath, gap: Gap, wavenumber: number): number {
  const [before, middle, after] = gap.points;
  const contacts = gap.indices.map((index) => path.contacts[index]);
  const knifeEdge = {
    turnRadians: Math.PI - directionTo(before, middle).angleTo(directionTo(after, middle)),
    faces: [],
  };
  const stretches = [before, after].map((end) => ({ metres: end.distanceTo(middle), alignment: 1, mirrored: 0 }));
  const alone = { from: before, contacts, to: after, mirrors: path.mirrors };
  return pathIntegral([knifeEdge], stretches, wavenumber) / openAmplitude(surfaces, alone, wavenumber);
}

/** As a function of the wavenumber, against a free path of the same length. */
export function amplitudeAlong(surfaces: Surfaces, path: MirroredPath): (wavenumber: number) => number {
  const gaps = gapsAlong(surfaces, path);
  return (wavenumber) =>
    gaps.reduce(
      (amplitude, gap) => {
        const share = gapShare(gap, wavenumber);
        if (path.isSlack) return amplitude * Math.min(1, share) ** 2;
        if (share >= 1) return amplitude * share;
        // A slit's effective width allows for its faces and its depth, so the narrower it is, the more it is a knife edge.
        return amplitude * share * knifeEdgeRatio(surfaces, path, gap, wavenumber) ** (1 - share);
      },
      openAmplitude(surfaces, path, wavenumber),
    );
}
