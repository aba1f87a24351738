// What the parts of the scenario format are made of.
import { z } from "zod";
import { suggestion } from "../../ts/shared/suggestion.ts";
import { LIMITS } from "./limits.ts";

const MAX_METRES = LIMITS.metres;

export function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `unknown key. ${suggestion(issue.keys[0], Object.keys(shape))}` : undefined,
  });
}

export function triple<Item extends z.ZodType>(item: Item, what: string) {
  return z.array(item, `expected ${what}`).length(3, `expected ${what}`);
}

export const point = triple(z.number().min(-MAX_METRES).max(MAX_METRES), "[x, y, z]");
export const extent = {
  min: point.describe("The corner with the least coordinates, in metres."),
  size: triple(z.number().positive().max(MAX_METRES), "[x, y, z]").describe("In metres."),
};
