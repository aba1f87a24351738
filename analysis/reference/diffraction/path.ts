// A taut path: straight segments between the points where it touches the geometry.
import { type Line3, MathUtils, Vector3 } from "three";
import { sum } from "../../signal/series.ts";

/** Sliding ends when a round gains less than this, or after this many rounds. Both are far below what is heard. */
const SETTLED_METRES = 1e-7;
const MAX_ROUNDS = 100;
/** Keeps the weight of a segment with no length finite. */
const SHORTEST_SEGMENT_METRES = 1e-6;
/** A turn of less than this, 11°, may be a zigzag between the triangles of a smooth surface. Chosen by hand. */
const SLIGHT_RADIANS = 0.2;

export interface Contact {
  at: Vector3;
  /** The side of a triangle that it lies on. Both stand a little off the surface. */
  edge: Line3;
  /** A unit vector away from the obstacle. */
  outwards: Vector3;
}

export interface Path {
  from: Vector3;
  contacts: Contact[];
  to: Vector3;
}

export function pointsOf({ from, contacts, to }: Path): Vector3[] {
  return [from, ...contacts.map(({ at }) => at), to];
}

export function lengthOf(points: Vector3[]): number {
  return sum(points.slice(1).map((point, i) => point.distanceTo(points[i])));
}

export function pathDifferenceMetres(points: Vector3[]): number {
  return Math.max(0, lengthOf(points) - points[0].distanceTo(points[points.length - 1]));
}

export function reversed({ from, contacts, to }: Path): Path {
  return { from: to, contacts: contacts.toReversed(), to: from };
}

export function directionTo(to: Vector3, from: Vector3): Vector3 {
  return to.clone().sub(from).normalize();
}

/** Points to the outside of the turn at `at`. Its length is twice the sine of half the turn. */
export function turnAt(before: Vector3, at: Vector3, after: Vector3): Vector3 {
  return directionTo(at, before).add(directionTo(at, after));
}

/** Points each contact's `outwards` the way that the path turns there, unless the turn is too slight to tell. */
export function withTurns(path: Path): Path {
  const points = pointsOf(path);
  const contacts = path.contacts.map((contact, i) => {
    const turn = turnAt(points[i], contact.at, points[i + 2]);
    return turn.length() < SLIGHT_RADIANS ? contact : { ...contact, outwards: turn.normalize() };
  });
  return { ...path, contacts };
}

/**
 * Where on their edges the contacts make the sum of the segments' squares least, each divided by its present length.
 * Repeating that shortens the path (Weiszfeld). The system is tridiagonal, so the two corners of a thin wall move together.
 */
function slidOnce(path: Path): Path {
  const { contacts } = path;
  const points = pointsOf(path);
  const pulls = points.slice(1).map((point, i) => point.clone().sub(points[i]));
  const weights = pulls.map((pull) => 1 / Math.max(pull.length(), SHORTEST_SEGMENT_METRES));
  for (const [i, pull] of pulls.entries()) pull.multiplyScalar(weights[i]);
  const shares = contacts.map(({ edge, at }) => edge.closestPointToPointParameter(at, true));
  const axes = contacts.map(({ edge }) => edge.delta(new Vector3()));
  const forces = axes.map((axis, i) => axis.dot(pulls[i + 1]) - axis.dot(pulls[i]));
  const isHeld = forces.map((force, i) => (force > 0 ? 1 - shares[i] : shares[i]) < SHORTEST_SEGMENT_METRES);
  const diagonal = axes.map((axis, i) => axis.lengthSq() * (weights[i] + weights[i + 1]));
  const moves = forces.map((force, i) => (isHeld[i] ? 0 : force));
  const links = axes.slice(1).map((axis, i) => (isHeld[i] || isHeld[i + 1] ? 0 : -weights[i + 1] * axis.dot(axes[i])));
  for (const [i, link] of links.entries()) {
    diagonal[i + 1] -= (link * link) / diagonal[i];
    moves[i + 1] -= (link * moves[i]) / diagonal[i];
  }
  for (let i = moves.length - 1; i >= 0; i--)
    moves[i] = (moves[i] - (links[i] ?? 0) * (moves[i + 1] ?? 0)) / diagonal[i];
  const movedBy = (scale: number) => ({
    ...path,
    contacts: contacts.map((contact, i) => ({
      ...contact,
      at: contact.edge.at(MathUtils.clamp(shares[i] + scale * moves[i], 0, 1), new Vector3()),
    })),
  });
  // A contact that stops at its edge's end holds the others back, so the full step may be too long.
  const metres = lengthOf(points);
  for (let scale = 1; scale > SHORTEST_SEGMENT_METRES; scale /= 2) {
    const moved = movedBy(scale);
    if (lengthOf(pointsOf(moved)) <= metres) return moved;
  }
  return path;
}

/** The shortest path over the same edges, or the last on the way there that `isAllowed`. */
export function slid(given: Path, isAllowed: (path: Path) => boolean = () => true): Path {
  let path = given;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = slidOnce(path);
    if (lengthOf(pointsOf(path)) - lengthOf(pointsOf(next)) < SETTLED_METRES || !isAllowed(next)) break;
    path = next;
  }
  return path;
}
