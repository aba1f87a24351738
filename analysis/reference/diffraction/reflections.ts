// A diffracted path's companions, which meet the ground or a wall before their first bend or after their last.
// Each has a bend, and rays have none, so no energy is counted twice.
import { Line3, Plane, Ray, Vector3 } from "three";
import { seededRandom } from "../../signal/random.ts";
import { spreadDirections } from "../ray-walk.ts";
import type { Surfaces } from "../surfaces.ts";
import { mirrorShare } from "./mirror-size.ts";
import { type Contact, directionTo, lengthOf, type Path, pointsOf, reversed, slid, turnAt, withTurns } from "./path.ts";
import type { MirroredPath } from "./path-amplitude.ts";
import { FLAT_SINE } from "./section.ts";
import { STAND_OFF_METRES, wayOver } from "./ways-round.ts";

const DOWN = new Vector3(0, -1, 0);
/** The ground under a segment is sampled at this many points. Chosen by hand: more find smaller terraces. */
const GROUND_SAMPLES = 48;
/** Cast from each end to find walls. Chosen by hand: these find a wall that fills a hundredth of the view. */
const WALL_RAYS = 256;
/** Planes that are nearer than this, in metres and in the sine of their angle, are one mirror. */
const SAME_PLANE = 0.02;
/** The ground may stray from its plane by this share of an end's height. Chosen by hand: more takes a drop for ground. */
const UNEVEN_SHARE = 0.25;
/** An edge within 25° of the ground's normal is upright. Chosen by hand. */
const UPRIGHT_COSINE = 0.9;
/** A reflected segment may have to bend again over a rounded obstacle, but by no more than this. Chosen by hand. */
const MAX_EXTRA_METRES = 0.5;

export interface Mirror {
  /** It faces the end that it mirrors. */
  plane: Plane;
  piece: number;
  /** The ground may be uneven, so its plane is a fit. A wall must lie where the path meets its plane. */
  isGround: boolean;
  /** For the ground: the amplitude that its shape leaves, by wavenumber. */
  share?(wavenumber: number): number;
}

export interface Bounce {
  piece: number;
  /** The amplitude that the mirror's size leaves, by wavenumber. */
  share(wavenumber: number): number;
}

export interface ReflectedPath extends MirroredPath {
  bounces: Bounce[];
  /** The point that the receiver hears it from. */
  last: Vector3;
}

/** Samples are closer together near a segment's two ends, where a low source or a low edge has its reflection. */
const groundSampleAt = (index: number) => Math.sin((Math.PI / 2) * (index / GROUND_SAMPLES)) ** 2;

const imageIn = (plane: Plane, point: Vector3) =>
  point.clone().addScaledVector(plane.normal, -2 * plane.distanceToPoint(point));

const isSamePlane = (a: Plane, b: Plane, near: Vector3) =>
  a.normal.distanceTo(b.normal) < SAME_PLANE &&
  Math.abs(a.distanceToPoint(near) - b.distanceToPoint(near)) < SAME_PLANE;

/** A bump spreads its reflection: the stretch of ground where the way stays near its least is shorter than on a plane. */
function groundShare(
  samples: ({ at: Vector3; metres: number } | undefined)[],
  least: number,
  plane: Plane,
  [end, contact]: Vector3[],
): (wavenumber: number) => number {
  const lengths = samples.map((sample) => sample?.metres ?? Infinity);
  let [first, last] = [least, least];
  while (lengths[first - 1] >= lengths[first]) first--;
  while (lengths[last + 1] >= lengths[last]) last++;
  const onPlane = samples.map((_, i) =>
    lengthOf([end, plane.projectPoint(end.clone().lerp(contact, groundSampleAt(i)), new Vector3()), contact]),
  );
  const spread = (row: number[], from: number, to: number, wavenumber: number) => {
    const leastMetres = Math.min(...row.slice(from, to + 1));
    let total = 0;
    for (let i = from; i <= to; i++)
      total += (groundSampleAt(i + 1) - groundSampleAt(i)) * Math.exp(-wavenumber * (row[i] - leastMetres));
    return total;
  };
  return (wavenumber) =>
    Math.min(1, spread(lengths, first, last, wavenumber) / spread(onPlane, 0, samples.length - 1, wavenumber));
}

/** By Fermat's principle: where the way by the ground under a segment is shortest, unless that is at the contact itself. */
function groundUnder(surfaces: Surfaces, end: Vector3, contact: Vector3): Mirror | undefined {
  const samples = Array.from({ length: GROUND_SAMPLES }, (_, i) => {
    const ray = new Ray(end.clone().lerp(contact, groundSampleAt(i)), DOWN);
    const hit = surfaces.cast(ray);
    const at = hit && ray.at(hit.distanceMetres, new Vector3());
    return at && { hit, at, metres: lengthOf([end, at, contact]) };
  });
  for (const [i, sample] of samples.entries()) {
    const [before, after] = [i === 0 ? sample : samples[i - 1], samples[i + 1]];
    if (!sample || !before || !after || before.metres < sample.metres || after.metres <= sample.metres) continue;
    // On uneven ground one facet's tilt is chance, so the plane is the one that reflects there.
    const isFlat = [before, after].every(({ hit }) => hit.normal.distanceTo(sample.hit.normal) < FLAT_SINE);
    const normal = isFlat ? sample.hit.normal : turnAt(end, sample.at, contact).setLength(-1);
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, sample.at);
    const isLevel = -plane.normal.dot(DOWN) > Math.SQRT1_2;
    if (isLevel && Math.min(plane.distanceToPoint(end), plane.distanceToPoint(contact)) > SAME_PLANE)
      return { plane, piece: sample.hit.piece, isGround: true, share: groundShare(samples, i, plane, [end, contact]) };
  }
  return undefined;
}

/** The ground's plain reflection between two points that see each other. */
export function groundReflection(surfaces: Surfaces, from: Vector3, to: Vector3) {
  const ground = groundUnder(surfaces, from, to);
  if (!ground) return undefined;
  const images = [from, to].map((end) => imageIn(ground.plane, end));
  const point = ground.plane.intersectLine(new Line3(images[0], to), new Vector3());
  if (!point || !isClear(surfaces, [from, point.addScaledVector(ground.plane.normal, SAME_PLANE), to]))
    return undefined;
  if (!surfaces.cast(new Ray(point, DOWN), SAME_PLANE + UNEVEN_SHARE * ground.plane.distanceToPoint(from)))
    return undefined;
  const metres = images[0].distanceTo(to);
  /** How much longer the reflection is by way of an edge, on whichever side of it that lies. */
  const differenceVia = (edge: Vector3) =>
    Math.max(0, Math.min(lengthOf([images[0], edge, to]), lengthOf([from, edge, images[1]])) - metres);
  return { piece: ground.piece, point, metres, differenceVia };
}

/** The planes that a point sees. */
export function wallsAround(surfaces: Surfaces, point: Vector3): Mirror[] {
  const walls: Mirror[] = [];
  for (const direction of spreadDirections(WALL_RAYS, seededRandom(0))) {
    const ray = new Ray(point, direction);
    const hit = surfaces.cast(ray);
    if (!hit || -hit.normal.dot(DOWN) > Math.SQRT1_2) continue;
    const plane = new Plane().setFromNormalAndCoplanarPoint(hit.normal, ray.at(hit.distanceMetres, new Vector3()));
    if (!walls.some((wall) => isSamePlane(wall.plane, plane, point)))
      walls.push({ plane, piece: hit.piece, isGround: false });
  }
  return walls;
}

/** Drops the contacts that the path no longer turns round. Short edges would make it zigzag, so it stays put on those. */
function withoutSlack(given: Path): Path {
  const moved = slid(given);
  const isFree = moved.contacts.every(
    ({ at, edge }) => Math.min(at.distanceTo(edge.start), at.distanceTo(edge.end)) > STAND_OFF_METRES,
  );
  const path = isFree ? moved : given;
  const points = pointsOf(path);
  const turns = path.contacts.map(({ at }, i) => turnAt(points[i], at, points[i + 2]));
  const slack = path.contacts.findIndex(({ outwards }, i) => turns[i].dot(outwards) <= 0);
  if (slack >= 0) return withoutSlack({ ...given, contacts: given.contacts.toSpliced(slack, 1) });
  return withTurns(path);
}

/** Checks the first segment of a path that starts at the image of `end`, and bends it where it has to. */
function bounced(surfaces: Surfaces, path: Path, end: Vector3, mirror: Mirror) {
  const [{ at, outwards }] = path.contacts;
  if (mirror.plane.distanceToPoint(at) < SAME_PLANE) return undefined;
  const onPlane = mirror.plane.intersectLine(new Line3(path.from, at), new Vector3());
  if (!onPlane) return undefined;
  const ray = new Ray(end, directionTo(onPlane, end));
  const hit = surfaces.cast(ray);
  if (!hit) return undefined;
  const point = ray.at(hit.distanceMetres, new Vector3()).addScaledVector(hit.normal, STAND_OFF_METRES);
  const isOnMirror = mirror.isGround
    ? hit.normal.dot(mirror.plane.normal) > UPRIGHT_COSINE &&
      Math.abs(mirror.plane.distanceToPoint(point)) < UNEVEN_SHARE * mirror.plane.distanceToPoint(end)
    : Math.abs(mirror.plane.distanceToPoint(point)) < SAME_PLANE;
  const onward = isOnMirror ? wayOver(surfaces, [point, at], outwards, MAX_EXTRA_METRES) : undefined;
  if (!onward) return undefined;
  const share = mirror.share ?? mirrorShare(surfaces, [end, point, at], hit.normal);
  return {
    path: { ...path, contacts: [...onward.contacts, ...path.contacts] },
    bounce: { piece: hit.piece, share },
    point,
  };
}

function isClear(surfaces: Surfaces, points: Vector3[]): boolean {
  return points.slice(1).every((point, i) => surfaces.sees(points[i], point));
}

function reflectedBy(surfaces: Surfaces, given: Path, [first, last]: (Mirror | undefined)[]) {
  const from = first ? imageIn(first.plane, given.from) : given.from;
  const to = last ? imageIn(last.plane, given.to) : given.to;
  let path = withoutSlack({ from, contacts: given.contacts, to });
  if (path.contacts.length === 0) return undefined;
  const bounces: Bounce[] = [];
  let heardFrom: Vector3 | undefined;
  for (const [side, mirror] of [first, last].entries()) {
    const end = side === 0 ? given.from : given.to;
    if (mirror) {
      const found = bounced(surfaces, path, end, mirror);
      if (!found) return undefined;
      path = found.path;
      bounces.push(found.bounce);
      if (side === 1) heardFrom = found.point;
    } else {
      const [{ at, outwards }] = path.contacts;
      const lead = wayOver(surfaces, [end, at], outwards, MAX_EXTRA_METRES);
      if (!lead) return undefined;
      path = { ...path, contacts: [...lead.contacts, ...path.contacts] };
    }
    path = reversed(path);
  }
  const points = pointsOf(path);
  return isClear(surfaces, points.slice(1, -1))
    ? { ...path, bounces, last: heardFrom ?? points[points.length - 2] }
    : undefined;
}

/** Round upright edges on one floor there is one reflection, which may fall anywhere, even between two of them. */
function roundUprightEdges(surfaces: Surfaces, path: Path, { plane, piece }: Mirror) {
  const points = pointsOf(path);
  const plan = points.map((point) => plane.projectPoint(point, new Vector3()));
  const [start, end] = [-plane.distanceToPoint(path.from), plane.distanceToPoint(path.to)];
  const heights = plan.map((_, i) => start + ((end - start) * lengthOf(plan.slice(0, i + 1))) / lengthOf(plan));
  const raised = (point: Vector3, metres: number) => point.clone().addScaledVector(plane.normal, metres);
  const folded = plan.map((point, i) => raised(point, Math.max(SAME_PLANE, Math.abs(heights[i]))));
  const after = heights.findIndex((height) => height > 0);
  const share = heights[after - 1] / (heights[after - 1] - heights[after]);
  const bounce = raised(plan[after - 1].clone().lerp(plan[after], share), SAME_PLANE);
  const route = folded.toSpliced(after, 0, bounce);
  if (!isClear(surfaces, route) || !surfaces.cast(new Ray(bounce, DOWN), 2 * SAME_PLANE)) return undefined;
  return {
    bounces: [{ piece, share: () => 1 }],
    last: route[route.length - 2],
    metres: Math.hypot(lengthOf(plan), end - start),
  };
}

export interface Companions {
  /** Per end. */
  grounds: Plane[][];
  paths: ReflectedPath[];
  /** A reflection that bends as the path itself does, and is only longer. */
  alike?: { bounces: Bounce[]; last: Vector3; metres: number };
}

/** `walls` are those round each end. */
export function companionsOf(surfaces: Surfaces, path: Path, walls: Mirror[][]): Companions {
  const points = pointsOf(path);
  const [first, last] = [
    groundUnder(surfaces, path.from, points[1]),
    groundUnder(surfaces, path.to, points[points.length - 2]),
  ];
  const grounds = [first, last].map((ground) => (ground ? [ground.plane] : []));
  const isUpright = ({ edge }: Contact) => Math.abs(directionTo(edge.end, edge.start).dot(DOWN)) > UPRIGHT_COSINE;
  const floor =
    first && last && isSamePlane(first.plane, last.plane, path.to) && path.contacts.every(isUpright) && first;
  const pairs: (Mirror | undefined)[][] = [
    ...walls[0].map((wall) => [wall, undefined]),
    ...walls[1].map((wall) => [undefined, wall]),
  ];
  if (!floor && first) pairs.push([first, undefined]);
  if (!floor && last) pairs.push([undefined, last]);
  if (!floor && first && last) pairs.push([first, last]);
  const paths = pairs.flatMap((pair) => {
    const reflected = reflectedBy(surfaces, path, pair);
    const mirrors = pair.map((mirror, side) =>
      mirror && !mirror.isGround ? [mirror.plane, ...grounds[side]] : grounds[side],
    );
    return reflected ? [{ ...reflected, mirrors }] : [];
  });
  return { grounds, paths, alike: floor ? roundUprightEdges(surfaces, path, floor) : undefined };
}
