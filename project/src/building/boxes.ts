import type { Xyz } from "../nodes.ts";

/** Two opposite corners, in metres. x is east, y is up and z is south. */
export type Box = readonly [west: number, low: number, north: number, east: number, high: number, south: number];

const AXES = [0, 1, 2];
const SLIVER = 1e-4;

export const sizeOf = (box: Box): Xyz => [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
export const centreOf = (box: Box): Xyz => [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2];

/** A box whose underside has its middle at a point. */
export function standing([x, y, z]: Xyz, [width, height, depth]: Xyz): Box {
  return [x - width / 2, y, z - depth / 2, x + width / 2, y + height, z + depth / 2];
}

export function grown(box: Box, [x, y, z]: Xyz): Box {
  return [box[0] - x, box[1] - y, box[2] - z, box[3] + x, box[4] + y, box[5] + z];
}

/** The same box with other limits along one axis. */
export function spanning(box: Box, axis: number, from: number, to: number): Box {
  return box.with(axis, from).with(axis + 3, to) as unknown as Box;
}

export function contains(box: Box, point: Xyz): boolean {
  return AXES.every((axis) => point[axis] >= box[axis] && point[axis] <= box[axis + 3]);
}

export function overlaps(one: Box, other: Box): boolean {
  return AXES.every((axis) => one[axis] < other[axis + 3] - SLIVER && other[axis] < one[axis + 3] - SLIVER);
}

function around(box: Box, hole: Box): Box[] {
  if (!overlaps(box, hole)) return [box];
  const pieces: Box[] = [];
  let rest = box;
  for (const axis of [0, 2, 1]) {
    const from = Math.max(rest[axis], hole[axis]);
    const to = Math.min(rest[axis + 3], hole[axis + 3]);
    if (from - rest[axis] > SLIVER) pieces.push(spanning(rest, axis, rest[axis], from));
    if (rest[axis + 3] - to > SLIVER) pieces.push(spanning(rest, axis, to, rest[axis + 3]));
    rest = spanning(rest, axis, from, to);
  }
  return pieces;
}

/** What the holes leave of a box, as boxes that touch and do not overlap. */
export function without(box: Box, holes: readonly Box[]): Box[] {
  return holes.reduce((pieces, hole) => pieces.flatMap((piece) => around(piece, hole)), [box]);
}

/** Evenly spaced values, both ends included. */
export function spaced(from: number, to: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => from + ((to - from) * index) / (count - 1));
}

/** From 0 to 1, and the same for the same numbers, so that the campus is the same on every run. */
export function hashNoise(a: number, b: number, c = 0): number {
  const value = Math.sin(a * 12.9898 + b * 78.233 + c * 37.719) * 43758.5453;
  return value - Math.floor(value);
}
