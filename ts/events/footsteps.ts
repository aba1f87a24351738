// Chooses which footsteps are heard, and the bank's row for each.
import type { Row } from "./bank.ts";
import type { Circumstances, Rows } from "./rows.ts";

export interface Ground {
  object?: string;
  surface?: string;
}

export function nearest<Step>(steps: Step[], count: number, distanceOf: (step: Step) => number): Step[] {
  if (steps.length <= count) return steps;
  const ranked = steps.map((step) => ({ step, distance: distanceOf(step) })).sort((a, b) => a.distance - b.distance);
  return ranked.slice(0, count).map(({ step }) => step);
}

/**
 * The first row that matches the body, else the object underfoot, else the surface, else anything. `findGround` casts
 * the ray.
 */
export function rowOfStep<Stream>(
  rows: Rows<Stream>,
  event: string,
  walker: Circumstances,
  world: { findGround(): Ground | undefined; openness(): number },
): Row<Stream> | undefined {
  const own = rows.find(event, walker, world.openness, "body");
  if (own) return own;
  const all = { ...world.findGround(), ...walker };
  const find = (needed?: string) => rows.find(event, all, world.openness, needed);
  return find("body") ?? find("object") ?? find("surface") ?? find();
}
