// Turns bad values into one clear warning and a usable value.

import { isUsablePoint } from "../../acoustics/listener.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import type { Node } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { labelOf } from "./nodes.ts";

/** `range` begins "min,max". `owner` is asked only for a bad value. */
export function withinRange(value: number, range: string, fallback: number, owner: () => string): number {
  const [min, max] = range.split(",", 2).map(Number);
  if (value >= min && value <= max) return value;
  const used = Number.isNaN(value) ? fallback : Math.min(Math.max(value, min), max);
  warnOnce(`${owner()} is ${value}, which is not between ${min} and ${max}. Using ${used}.`);
  return used;
}

/** `refusal` says why the property cannot take the value. */
export function warnOfValue(node: Node, property: string, value: unknown, refusal: string): void {
  warnOnce(`${labelOf(node)}: ${property} cannot be ${value}. ${refusal} It stays as it was.`);
}

export function mayPlay(node: Node): boolean {
  const isInside = node.is_inside_tree();
  if (!isInside) warnOnce(`${labelOf(node)} cannot play outside the scene tree. Add it to the tree first.`);
  return isInside;
}

/** For the points that a game has given to one of the singleton's methods. */
export function areUsable(method: string, ...points: Vector[]): boolean {
  const isUsable = points.every(isUsablePoint);
  if (!isUsable) warnOnce(`Earshot.${method} was given a point that is not finite. Look for a division by zero.`);
  return isUsable;
}
