// The classic engine: image sources in authored boxes (Allen and Berkley, 1979), and portals between them.
import type { Material } from "../shared/materials.ts";
import { perBand } from "./bands.ts";
import { kurzeAnderson } from "./diffraction.ts";
import { AIR_KEY_LIMIT, type KeyedPath, type Shelter } from "./direct.ts";
import type { Encounter } from "./encounter.ts";
import {
  add,
  apply,
  distance,
  invertRigid,
  scale,
  subtract,
  type Transform,
  turn,
  unit,
  type Vector,
  vector,
} from "./vector.ts";

/** Centred on a rigid pose. A portal lies in its own xy plane. */
interface Box {
  id: number;
  pose: Transform;
  size: Vector;
}
export type Room = Box & { material: Material };
export interface Layout {
  rooms: Room[];
  portals: Box[];
}

const MAX_ORDER = 3;
const MAX_PORTALS = 3;
/** A portal joins the spaces this far to either side of it, and is blended in over the same distance. */
const THRESHOLD_METRES = 0.5;
const AXES = ["x", "y", "z"] as const;
const STEPS = Array.from({ length: 2 * MAX_ORDER + 1 }, (_, index) => index - MAX_ORDER);
const orderOf = (cell: Vector) => Math.abs(cell.x) + Math.abs(cell.y) + Math.abs(cell.z);
const CELLS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => vector(x, y, z)))).filter(
  (cell) => orderOf(cell) > 0 && orderOf(cell) <= MAX_ORDER,
);

const perAxis = (value: (axis: (typeof AXES)[number]) => number) => vector(value("x"), value("y"), value("z"));
const within = (box: Box, point: Vector) => apply(invertRigid(box.pose), point);
const clampTo = (box: Box, local: Vector) =>
  perAxis((axis) => Math.min(Math.max(local[axis], -box.size[axis] / 2), box.size[axis] / 2));
const metresFrom = (box: Box, point: Vector) => distance(within(box, point), clampTo(box, within(box, point)));

/** The smallest room that holds the point. A doorway belongs to the nearer room; undefined is outdoors. */
function roomAt({ rooms }: Layout, point: Vector, reachMetres: number): Room | undefined {
  const volume = ({ size }: Room) => size.x * size.y * size.z;
  return rooms
    .filter((room) => metresFrom(room, point) <= reachMetres)
    .sort((a, b) => metresFrom(a, point) - metresFrom(b, point) || volume(a) - volume(b))[0];
}

/** The shortest run of portals from one space to another, centre to centre. */
function routeBetween(
  layout: Layout,
  from: Vector,
  start: Room | undefined,
  to: Vector,
  goal: Room | undefined,
): Box[] | undefined {
  let best: { portals: Box[]; metres: number } | undefined;
  const visit = (room: Room | undefined, point: Vector, portals: Box[], metres: number) => {
    if (room === goal && metres + distance(point, to) < (best?.metres ?? Infinity))
      best = { portals, metres: metres + distance(point, to) };
    if (room === goal || portals.length === MAX_PORTALS) return;
    for (const portal of layout.portals.filter((other) => !portals.includes(other))) {
      const sides = [1, -1].map((side) => roomAt(layout, apply(portal.pose, vector(0, 0, side * THRESHOLD_METRES)), 0));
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

/** The echoes in `room` of sound that enters it at `opening`, or else starts at the source. */
function echoesIn(
  room: Room,
  encounter: Encounter,
  gain: (band: number) => number,
  opening?: { point: Vector; anchor: Vector; metres: number },
): KeyedPath[] {
  const { absorption, scattering } = room.material;
  const listener = within(room, encounter.scene.listener.position);
  const emitter = opening ? clampTo(room, within(room, opening.point)) : within(room, encounter.source);
  return CELLS.flatMap((cell, index) => {
    const flip = (point: Vector) => perAxis((axis) => (cell[axis] % 2 ? -point[axis] : point[axis]));
    const shift = perAxis((axis) => cell[axis] * room.size[axis]);
    const image = add(shift, flip(emitter));
    const arrival = unit(turn(room.pose, subtract(image, listener)));
    // Sound in an opening does not reflect off the wall that it has just come through.
    const isOwnWall = (axis: (typeof AXES)[number]) =>
      opening && cell[axis] * emitter[axis] > 0 && room.size[axis] / 2 - Math.abs(emitter[axis]) < 1e-3;
    if (AXES.some(isOwnWall)) return [];
    const anchor = opening?.anchor ?? apply(room.pose, flip(subtract(listener, shift)));
    // Any rest of the way makes the kernel take our direction of arrival.
    const path = encounter.pathVia(
      anchor,
      opening ? opening.metres + distance(image, listener) : Number.MIN_VALUE,
      arrival,
    );
    const kept = (band: number) => ((1 - absorption[band]) * (1 - scattering[band])) ** (orderOf(cell) / 2);
    const key = AIR_KEY_LIMIT + 2 * (room.id * CELLS.length + index) + Number(opening !== undefined);
    return [{ ...path, key, gain: perBand((band) => path.gain[band] * kept(band) * gain(band)) }];
  });
}

/** Replaces the traced detour and echoes. `traced` is what the colliders do to the straight path. */
export function solveImageSources(
  layout: Layout,
  encounter: Encounter,
  traced: Shelter,
): { shelter: Shelter; echoes: KeyedPath[] } {
  const { source, scene } = encounter;
  const listener = scene.listener.position;
  const [here, there] = [listener, source].map((point) => roomAt(layout, point, THRESHOLD_METRES / 2));
  // Echoes fade out towards a doorway, and those of the next room fade in beyond it.
  const fromPortals = layout.portals.flatMap((portal) => [metresFrom(portal, listener), metresFrom(portal, source)]);
  const blend = Math.sqrt(Math.min(1, ...fromPortals.map((metres) => metres / THRESHOLD_METRES)));
  if (here === there) return { shelter: traced, echoes: here ? echoesIn(here, encounter, () => blend) : [] };

  const portals = routeBetween(layout, listener, here, source, there);
  if (!portals) return { shelter: { clearShare: 0, through: traced.through }, echoes: [] };
  const points = portals.map((portal) => portal.pose.origin);
  const around = (index: number): [Vector, Vector] => [points[index - 1] ?? listener, points[index + 1] ?? source];
  for (const index of [...portals.keys(), ...portals.keys()])
    points[index] = crossingOf(portals[index], ...around(index));
  const bends = points.map((point, index) => {
    const [before, after] = around(index);
    const detourMetres = distance(before, point) + distance(point, after) - distance(before, after);
    const depth = Math.min(1, Math.sqrt(Math.max(detourMetres, 0) / encounter.traits.radiusMetres) * 4);
    return kurzeAnderson(detourMetres, scene.conditions.speedOfSound).map((gain) => gain ** depth);
  });
  const product = (from: number) => (band: number) => bends.slice(from).reduce((gain, bend) => gain * bend[band], 1);
  const anchor = points[points.length - 1];
  const metres = points.reduce((sum, point, index) => sum + (index ? distance(points[index - 1], point) : 0), 0);
  const virtual = { point: points[0], anchor, metres };
  return {
    shelter: {
      clearShare: 0,
      through: traced.through,
      detour: { points, edges: portals.map((portal) => -portal.id), gain: perBand(product(0)) },
    },
    echoes: here ? echoesIn(here, encounter, (band) => blend * product(0)(band), virtual) : [],
  };
}
