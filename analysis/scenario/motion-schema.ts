// The keys of a scenario file that have to do with time.
import { z } from "zod";
import { extent, keys, point } from "./schema-parts.ts";

const MAX_SECONDS = 600;

export const seconds = z.number().min(0).max(MAX_SECONDS);
const at = seconds.describe("In seconds.");
const metres = z.number().positive();

export const grouping = {
  name: z.string().optional().describe("For motion. Pieces with one name come, go and move together."),
  body: z.enum(["static", "animatable"]).optional().describe("StaticBody3D, the default, or AnimatableBody3D."),
  hinge: point.optional().describe("A point on the upright axis that it turns about. By default, the origin."),
};

const key = keys({
  at,
  jump: z.boolean().default(false).describe("Gets here at once, not at a steady speed from the key before."),
  position: z
    .union([point, z.literal("nan")], 'expected [x, y, z] or "nan"')
    .optional()
    .describe("Of a source or a receiver."),
  move: point.optional().describe("Of a piece: how far it is from where the geometry puts it, in metres."),
  turn_degrees: z.number().optional().describe("Of a piece: about its hinge, anticlockwise from above."),
  present: z.boolean().optional().describe("Of a piece: whether it is in the scene tree from now on."),
});

export const motion = z
  .record(z.string(), z.array(key))
  .default({})
  .describe("Keys in order of time, by the name of a source, a receiver or a piece.");

export const shots = z
  .union([z.array(seconds), z.record(z.string(), seconds)], "expected a list of times, or names and times")
  .default([0.15])
  .describe("The times, in seconds, at which responses are measured.");

export const settings = z
  .array(keys({ at, set: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])) }))
  .default([])
  .describe("Earshot's project settings, by path, changed in play. The reference does not follow them.");

export const authored = z
  .array(
    z.discriminatedUnion("type", [
      keys({ type: z.literal("room"), ...extent, material: z.string().optional() }),
      keys({
        type: z.literal("portal"),
        centre: point,
        width: metres,
        height: metres,
        turn_degrees: z.number().default(0).describe("About the upright axis. At 0 it faces north and south."),
      }),
    ]),
  )
  .default([])
  .describe("EarshotRoom3D and EarshotPortal3D nodes, for the classic engine.");
