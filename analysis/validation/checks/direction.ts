// Where a sound comes from, by how it is panned on speakers with the listener's right ear along each of three axes.
import { MathUtils, Vector3 } from "three";
import type { Run } from "../../capture/plan.ts";
import type { Point } from "../../scenario/scenario.ts";
import { type Audio, frameEnergy } from "../../signal/audio.ts";
import { sum } from "../../signal/series.ts";
import { atMost, type Finding } from "./check-result.ts";

/** One axis is the expected direction, so that the curve of the pan law cannot bias the result near it. */
function axesRound(expected: Point): Vector3[] {
  const along = new Vector3(...expected).normalize();
  if (along.lengthSq() === 0) along.set(1, 0, 0);
  const across = new Vector3(...(Math.abs(along.y) < 0.9 ? [0, 1, 0] : [1, 0, 0])).cross(along).normalize();
  return [along, across, along.clone().cross(across)];
}

/** Three copies of a run, to be recorded in the output mode `speakers`. */
export function turnedRuns(run: Run, expected: Point): Run[] {
  const axes = axesRound(expected);
  return axes.map((_, i) => ({ ...run, forwards: axes[(i + 1) % 3].toArray(), up: axes[(i + 2) % 3].toArray() }));
}

/** The rightward part of the direction. The pan keeps its power, and right less left is proportional to that part. */
function rightwards({ channels }: Audio): number {
  const [left, right] = channels.map((channel) => sum(frameEnergy([channel])));
  return Math.SQRT2 * Math.sin(Math.asin((right - left) / (right + left)) / 2);
}

/** From what `turnedRuns` recorded. NaN where that was silence. */
export function directionOf(responses: Audio[], expected: Point): Point {
  const parts = axesRound(expected).map((axis, i) => axis.multiplyScalar(rightwards(responses[i])));
  return parts.reduce((total, part) => total.add(part)).toArray();
}

/** NaN where either has no length. */
export function degreesBetween(a: Point, b: Point): number {
  const [first, second] = [new Vector3(...a), new Vector3(...b)];
  return MathUtils.radToDeg(Math.acos(MathUtils.clamp(first.dot(second) / first.length() / second.length(), -1, 1)));
}

export function directionFindings(
  name: string,
  { found, expected, receiver }: Record<"found" | "expected" | "receiver", Point>,
  { within_degrees, towards }: { within_degrees: number; towards?: number[] },
): Finding[] {
  const off = (what: string, direction: Point) =>
    atMost(`${name}: off ${what}`, "°", degreesBetween(found, direction), within_degrees);
  const place = towards?.map((value, axis) => value - receiver[axis]) as Point | undefined;
  return [off("the reference", expected), ...(place ? [off("the given place", place)] : [])];
}
