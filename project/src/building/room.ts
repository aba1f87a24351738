import type { Reverb } from "../audio/stock-mix.ts";
import { hangDoor } from "../objects/door.ts";
import { type Box, centreOf, grown, sizeOf, spanning, without } from "./boxes.ts";
import { FINISH, type Finish } from "./finishes.ts";
import type { Side, Site } from "./site.ts";

export interface Opening {
  /** The x or z of its middle, along the wall. */
  at: number;
  width: number;
  sill?: number;
  top: number;
  /** A leaf swings and a pane is fixed. With neither, it is a hole. */
  leaf?: Finish;
  pane?: Finish;
}

export interface Room {
  /** The air in it. */
  inside: Box;
  thickness: number;
  wall: Finish;
  floor: Finish;
  /** Sides that differ from `wall`. Null leaves one out. */
  sides?: Partial<Record<Side | "ceiling", Finish | null>>;
  /** Only for the eye. */
  cladding?: Finish;
  openings?: Partial<Record<Side, Opening[]>>;
  reverb: Reverb;
}

const CLADDING_METRES = 0.02;
const FRAME_METRES = 0.09;
const PANE_METRES = 0.006;

const thinAxisOf = (wall: Box) => (sizeOf(wall)[0] < sizeOf(wall)[2] ? 0 : 2);

function holeOf(wall: Box, { at, width, sill = 0, top }: Opening): Box {
  return spanning(spanning(wall, 1, sill, top), 2 - thinAxisOf(wall), at - width / 2, at + width / 2);
}

function fill(site: Site, wall: Box, opening: Opening): void {
  const axis = thinAxisOf(wall);
  const hole = holeOf(wall, opening);
  const middle = centreOf(hole)[axis];
  const sheet = (metres: number) => spanning(hole, axis, middle - metres / 2, middle + metres / 2);
  if (opening.pane) site.solid(sheet(PANE_METRES), opening.pane);
  if (opening.leaf) hangDoor(site.root, sheet(opening.leaf.isClear ? PANE_METRES : 0.04), axis, opening.leaf);
  const frame = spanning(
    grown(hole, [FRAME_METRES, FRAME_METRES, FRAME_METRES]),
    axis,
    hole[axis] - 0.04,
    hole[axis + 3] + 0.04,
  );
  const clear = spanning(grown(hole, [-0.01, -0.01, -0.01]), axis, -Infinity, Infinity);
  for (const piece of without(frame, [clear])) site.decorate(piece, FINISH.trim);
}

export function buildWall(site: Site, wall: Box, finish: Finish, openings: Opening[] = []): void {
  const holes = openings.map((opening) => holeOf(wall, opening));
  for (const piece of without(wall, holes)) site.solid(piece, finish);
  for (const opening of openings) fill(site, wall, opening);
}

export function buildRoom(site: Site, room: Room): void {
  const { inside, thickness, sides = {}, openings = {}, cladding } = room;
  const [west, , north, east, high, south] = inside;
  const reach = (side: Side) => (sides[side] === null ? 0 : thickness);
  const plot: Box = [
    west - reach("west"),
    0,
    north - reach("north"),
    east + reach("east"),
    high,
    south + reach("south"),
  ];
  const between = spanning(plot, 2, north, south);
  const walls: Record<Side, Box> = {
    north: spanning(plot, 2, plot[2], north),
    south: spanning(plot, 2, south, plot[5]),
    west: spanning(between, 0, plot[0], west),
    east: spanning(between, 0, east, plot[3]),
  };
  const holes: Box[] = [];
  site.markRoom(inside, room.reverb);
  site.indoors(() => {
    site.pave(plot, room.floor);
    site.solid(spanning(plot, 1, high, high + thickness), sides.ceiling ?? room.wall);
    for (const [side, wall] of Object.entries(walls) as [Side, Box][]) {
      if (sides[side] === null) holes.push(grown(wall, [0.05, 0, 0.05]));
      else buildWall(site, wall, sides[side] ?? room.wall, openings[side]);
      for (const opening of openings[side] ?? []) holes.push(grown(holeOf(wall, opening), [0.05, 0, 0.05]));
    }
  });
  if (!cladding) return;
  const shell = spanning(plot, 1, 0, high + thickness);
  const skin = spanning(grown(shell, [CLADDING_METRES, 0, CLADDING_METRES]), 1, 0, shell[4] + CLADDING_METRES);
  for (const piece of without(skin, [shell, ...holes])) site.decorate(piece, cladding);
}
