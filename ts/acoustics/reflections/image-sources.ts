// The classic engine: image sources in authored boxes (Allen and Berkley, 1979), and portals between them.

import { MAX_ORDER } from "../../shared/constants.ts";
import { kurzeAnderson } from "../diffraction/kurze-anderson.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import { perBand } from "../math/bands.ts";
import { add, apply, distance, invertRigid, scale, subtract, turn, unit, type Vector, vector } from "../math/vector.ts";
import type { DiffractionPath, KeyedPath, Occlusion } from "../path.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import type { AuthoredRoom, Box, RoomLayout } from "./room-layout.ts";

/** Undefined is the outdoors. */
type RoomOrOutdoors = AuthoredRoom | undefined;
/** `portalId` is that of the last portal. */
type PortalPath = DiffractionPath & { portalId: number };
type Axis = "x" | "y" | "z";

const MAX_IDS = 2 ** 15;
/** A point this far outside a room is still in it. Chosen by hand: more reaches through thin walls. */
const ON_WALL_METRES = 0.05;
/** Chosen by hand. Each one more multiplies the routes to try. */
const MAX_PORTALS = 3;
/**
 * A portal joins the rooms this far to either side of it, and is blended in over the same distance. Chosen by hand:
 * less fails in thick walls, and makes the change more abrupt.
 */
const THRESHOLD_METRES = 0.5;
/**
 * A portal's loss is in full once the path difference is the source's radius over the square of this. Chosen by hand:
 * more makes a step at the border of the shadow.
 */
const SHADOW_STEEPNESS = 4;
const AXES = ["x", "y", "z"] as const;
const STEPS = Array.from({ length: 2 * MAX_ORDER + 1 }, (_, index) => index - MAX_ORDER);
const orderOf = (cell: Vector) => Math.abs(cell.x) + Math.abs(cell.y) + Math.abs(cell.z);
const CELLS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => vector(x, y, z)))).filter(
  (cell) => orderOf(cell) > 0 && orderOf(cell) <= MAX_ORDER,
);

const perAxis = (value: (axis: Axis) => number) => vector(value("x"), value("y"), value("z"));
const within = (box: Box, point: Vector) => apply(invertRigid(box.pose), point);
const clampTo = (box: Box, local: Vector) =>
  perAxis((axis) => Math.min(Math.max(local[axis], -box.size[axis] / 2), box.size[axis] / 2));
const metresFrom = (box: Box, point: Vector) => distance(within(box, point), clampTo(box, within(box, point)));

function lengthOf(points: Vector[]): number {
  return points.reduce((metres, point, index) => (index ? metres + distance(points[index - 1], point) : 0), 0);
}

/** The smallest room that holds the point. */
function roomAt({ rooms }: RoomLayout, point: Vector): RoomOrOutdoors {
  const volume = ({ size }: AuthoredRoom) => size.x * size.y * size.z;
  return rooms.filter((room) => metresFrom(room, point) < ON_WALL_METRES).sort((a, b) => volume(a) - volume(b))[0];
}

/** In front of it, then behind. */
function sidesOf(roomLayout: RoomLayout, portal: Box): RoomOrOutdoors[] {
  return [1, -1].map((side) => roomAt(roomLayout, apply(portal.pose, vector(0, 0, side * THRESHOLD_METRES))));
}

/** Where a point is, with shares of energy, the larger first. Near a portal it is partly on both sides. */
function roomsAt(roomLayout: RoomLayout, point: Vector): [RoomOrOutdoors, number][] {
  const portal = roomLayout.portals.find((candidate) => metresFrom(candidate, point) < THRESHOLD_METRES);
  const sides = portal ? sidesOf(roomLayout, portal) : [];
  if (!portal || sides[0] === sides[1]) return [[roomAt(roomLayout, point), 1]];
  if (within(portal, point).z < 0) sides.reverse();
  const beyond = (1 - metresFrom(portal, point) / THRESHOLD_METRES) / 2;
  return [
    [sides[0], 1 - beyond],
    [sides[1], beyond],
  ];
}

/** The shortest run of portals from one space to another, centre to centre. */
function routeBetween(
  roomLayout: RoomLayout,
  from: Vector,
  start: RoomOrOutdoors,
  to: Vector,
  goal: RoomOrOutdoors,
): Box[] | undefined {
  let best: { portals: Box[]; metres: number } | undefined;
  const visit = (room: RoomOrOutdoors, point: Vector, portals: Box[], metres: number) => {
    if (room === goal && metres + distance(point, to) < (best?.metres ?? Infinity))
      best = { portals, metres: metres + distance(point, to) };
    if (room === goal || portals.length === MAX_PORTALS) return;
    for (const portal of roomLayout.portals.filter((other) => !portals.includes(other))) {
      const sides = sidesOf(roomLayout, portal);
      const { origin } = portal.pose;
      if (sides.includes(room))
        visit(sides[1 - sides.indexOf(room)], origin, [...portals, portal], metres + distance(point, origin));
    }
  };
  visit(start, from, [], 0);
  return best?.portals;
}

/** The point of the opening nearest to where the line between two points crosses its plane. */
function crossingOf(portal: Box, from: Vector, to: Vector): Vector {
  const [a, b] = [within(portal, from), within(portal, to)];
  const share = Math.abs(a.z) / (Math.abs(a.z) + Math.abs(b.z) || 1);
  return apply(portal.pose, clampTo(portal, add(a, scale(subtract(b, a), share))));
}

/** The path through a run of portals. Each diffracts like an edge once the line of sight leaves its opening. */
function pathThroughPortals(
  roomLayout: RoomLayout,
  pair: SourceListenerPair,
  here: RoomOrOutdoors,
  there: RoomOrOutdoors,
): PortalPath | undefined {
  const { source, scene, traits } = pair;
  const listener = scene.listener.position;
  const portals = routeBetween(roomLayout, listener, here, source, there);
  if (!portals) return undefined;
  const points = portals.map((portal) => portal.pose.origin);
  const around = (index: number): [Vector, Vector] => [points[index - 1] ?? listener, points[index + 1] ?? source];
  for (const index of [...portals.keys(), ...portals.keys()])
    points[index] = crossingOf(portals[index], ...around(index));
  const corners = points.map((point, index) => {
    const [before, after] = around(index);
    const pathDifferenceMetres = Math.max(0, lengthOf([before, point, after]) - distance(before, after));
    // A portal has no lit side to fade this loss in.
    const depth = Math.min(1, SHADOW_STEEPNESS * Math.sqrt(pathDifferenceMetres / traits.radiusMetres));
    return kurzeAnderson(pathDifferenceMetres, scene.conditions.speedOfSound).map((gain) => gain ** depth);
  });
  const gain = perBand((band) => corners.reduce((product, corner) => product * corner[band], 1));
  return { points, metres: lengthOf([listener, ...points]), gain, portalId: portals.at(-1)?.id ?? 0 };
}

/** Where the line from the listener to an image crosses the walls of the mirrored rooms, folded back into the real one. */
function bouncesTowards(room: AuthoredRoom, listener: Vector, image: Vector): Vector[] {
  const cellOf = (point: Vector, axis: Axis) => Math.round(point[axis] / room.size[axis]);
  const shares = AXES.flatMap((axis) => {
    const cells = cellOf(image, axis);
    const wallAt = (index: number) => Math.sign(cells) * (index + 0.5) * room.size[axis];
    return Array.from(
      { length: Math.abs(cells) },
      (_, index) => (wallAt(index) - listener[axis]) / (image[axis] - listener[axis]) || 0,
    );
  });
  return shares
    .sort((a, b) => a - b)
    .map((share) => {
      const point = add(listener, scale(subtract(image, listener), share));
      const foldBack = (axis: Axis) =>
        (point[axis] - cellOf(point, axis) * room.size[axis]) * (cellOf(point, axis) % 2 ? -1 : 1);
      return apply(room.pose, perAxis(foldBack));
    });
}

/** The reflections in `room` of the source, or of a virtual source in the opening by which `portalPath` enters it. */
function reflectionsIn(
  room: AuthoredRoom,
  pair: SourceListenerPair,
  share: number,
  portalPath?: PortalPath,
): KeyedPath[] {
  const { absorption, scattering } = room.material;
  const listener = clampTo(room, within(room, pair.scene.listener.position));
  const emitter = clampTo(room, within(room, portalPath?.points[0] ?? pair.source));
  const isOwnWall = (cell: Vector, axis: Axis) =>
    cell[axis] * emitter[axis] > 0 && Math.abs(emitter[axis]) >= room.size[axis] / 2;
  return CELLS.flatMap((cell, index) => {
    // Sound in an opening does not reflect off the wall that it has just come through.
    if (portalPath && AXES.some((axis) => isOwnWall(cell, axis))) return [];
    const flip = (point: Vector) => perAxis((axis) => (cell[axis] % 2 ? -point[axis] : point[axis]));
    const shift = perAxis((axis) => cell[axis] * room.size[axis]);
    const image = add(shift, flip(emitter));
    const arrival = unit(turn(room.pose, subtract(image, listener)));
    // Any remaining length above zero makes the path keep this direction of arrival.
    const path = portalPath
      ? pair.pathVia(
          portalPath.points[portalPath.points.length - 1],
          lengthOf(portalPath.points) + distance(image, listener),
          arrival,
        )
      : pair.pathVia(apply(room.pose, flip(subtract(listener, shift))), Number.MIN_VALUE, arrival);
    const kept = (band: number) => ((1 - absorption[band]) * (1 - scattering[band])) ** orderOf(cell) * share;
    const key = AIR_KEY_LIMIT + (room.id * MAX_IDS + (portalPath?.portalId ?? 0)) * CELLS.length + index;
    pair.recorder?.reflection(key, bouncesTowards(room, listener, image), portalPath?.points);
    return [
      {
        ...path,
        key,
        gain: perBand((band) => path.gain[band] * Math.sqrt(kept(band)) * (portalPath?.gain[band] ?? 1)),
      },
    ];
  });
}

/** Replaces the traced diffraction path and reflections. `traced` is what the colliders do to the straight path. */
export function solveImageSources(
  roomLayout: RoomLayout,
  pair: SourceListenerPair,
  traced: Occlusion,
): { occlusion: Occlusion; reflections: KeyedPath[] } {
  const [listenerRooms, sourceRooms] = [pair.scene.listener.position, pair.source].map((point) =>
    roomsAt(roomLayout, point),
  );
  const reflections = listenerRooms.flatMap(([here, hereShare]) =>
    sourceRooms.flatMap(([there, thereShare]) => {
      const portalPath = here === there ? undefined : pathThroughPortals(roomLayout, pair, here, there);
      return here && (portalPath || here === there)
        ? reflectionsIn(here, pair, hereShare * thereShare, portalPath)
        : [];
    }),
  );
  const [here, there] = [listenerRooms[0][0], sourceRooms[0][0]];
  if (here === there) return { occlusion: traced, reflections };
  const portalPath = pathThroughPortals(roomLayout, pair, here, there);
  const diffractionPaths = portalPath ? [portalPath] : [];
  const { transmittedGain } = traced;
  return { occlusion: { clearShare: 0, transmittedGain, openGain: [0, 0, 0], diffractionPaths }, reflections };
}
