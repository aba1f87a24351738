// The checks that a scenario file can ask for. analysis/validation/checks has one file for each.
import { z } from "zod";
import { seconds } from "./motion-schema.ts";
import { keys, point } from "./schema-parts.ts";

const bound = z.number().positive();
const towards = point.optional().describe("A place that the sound must also come from, within the same bound.");
const tone = {
  hz: z.number().min(500).max(4000).default(1000).describe("The tone's frequency."),
  seconds: seconds.min(1.5).describe("How long the tone lasts."),
};

const roomBounds = keys({
  EDT_s: bound.optional(),
  T20_s: bound.optional(),
  T30_s: bound.optional(),
  C50_dB: bound.optional(),
  C80_dB: bound.optional(),
});

export const measuredCheck = keys({
  type: z.literal("measured"),
  within: roomBounds.default({}).describe("In percent for a time, and in dB for a clarity."),
  capture_within: roomBounds.default({}).describe("Where the capture's bounds differ from the reference's."),
  between_hz: z
    .tuple([bound, bound])
    .default([500, 2000])
    .describe("The bounds hold for the mean of the bands whose centres lie from the first to the second."),
  each_pair: z.boolean().default(false).describe("They hold for each pair, and not for the mean of all."),
  double_slope: z
    .array(z.string())
    .default([])
    .describe('Pairs, such as "stage seat", whose EDT must be under half of their T30.'),
  each_band: keys({
    from_hz: bound.default(500).describe("The centre of the lowest band that is held to them."),
    within: roomBounds.describe("Or else no further off than the reference, where that misses them too."),
  })
    .optional()
    .describe("Further bounds on the capture, in each band by itself, for the mean of all pairs."),
}).describe("The reference and the capture, against the measurements of the real room.");

export const check = z.discriminatedUnion("type", [
  keys({
    type: z.literal("direct"),
    within_db: bound,
    sums: z
      .array(keys({ receiver: z.string(), of: z.array(z.string()).min(1), plus_db: z.number().default(0) }))
      .default([])
      .describe("A receiver's measured loss must be the sum of these receivers' and plus_db."),
  }).describe("The loss of the direct sound, straight and diffracted, at 125, 800 and 5000 Hz, against the reference."),
  keys({
    type: z.literal("steps"),
    from: point,
    to: point,
    every_metres: z.number().min(0.001),
    within_db: bound,
  }).describe("The direct sound's largest step in level between receivers along a line."),
  keys({
    type: z.literal("leak"),
    under_db: z.number().describe("Against the direct sound in free field."),
  }).describe("All that is heard."),
  keys({ type: z.literal("arrival"), within_degrees: bound, within_ms: bound, towards }).describe(
    "The direction and the delay of the direct sound, against the reference's strongest path.",
  ),
  keys({ type: z.literal("tail_direction"), within_degrees: bound, towards }).describe(
    "Where the tail comes from, against the reference.",
  ),
  keys({ type: z.literal("walk"), rms_db: bound, worst_db: bound }).describe(
    "The reflected level of each shot, fired in motion, against the reference at its place. Doubled for the low band.",
  ),
  keys({
    type: z.literal("real_time"),
    tiers: z.array(z.enum(["low", "medium", "high", "auto"])).min(1),
    rms_db: bound,
    worst_db: bound,
  }).describe("As `walk`, at each of these tiers, with the time limits of a running game under a simulated clock."),
  keys({
    type: z.literal("pitch"),
    ...tone,
    within_cents: bound,
    beyond_metres: z.number().min(0).default(0).describe("Nearer than this only steps are checked."),
  }).describe("A moving tone's pitch against Doppler's formula, and its steps."),
  keys({
    type: z.literal("artefacts"),
    ...tone,
    under_db: z.number().describe("Against the tone."),
    phases: z
      .record(z.string(), seconds)
      .default({})
      .describe("Names and starting times of parts that are reported apart."),
  }).describe("Clicks in a steady tone."),
  keys({
    type: z.literal("isolation"),
    witness: z.string().describe("The source that fires at the first shot, while each other one sounds a tone."),
    within_db: bound,
  }).describe("The output stays finite, and the witness sounds as it does alone."),
  keys({
    type: z.literal("ambience"),
    from: seconds.min(0.5).describe("When the first receiver's walk begins."),
    until: seconds.describe("When it ends."),
    within_db: bound,
    step_db: bound.describe("The largest change in 0.25 m."),
    direction: keys({ at: z.array(seconds).min(1), within_degrees: bound, towards }).optional(),
    bass: keys({ at: seconds, over_mid_db: z.number() })
      .optional()
      .describe("How much less the low band loses than the mid, at a later time."),
  }).describe("The sky's level along a walk, against the reference. Doubled for the low band."),
  keys({
    type: z.literal("boxes"),
    at: seconds,
    within_percent: bound,
    within_db: bound,
  }).describe(
    "Decay and level at that time, against the same with its voxels made of boxes. Doubled for the low band.",
  ),
  keys({ type: z.literal("dig"), at: seconds.min(0.7).describe("When the edit is made."), within_ms: bound }).describe(
    "How soon the first pair's direct sound is within 3 dB of what an edit of voxels makes it.",
  ),
  keys({
    type: z.literal("firefight"),
    walkers: z.number().int().min(50).max(1000),
    loops: z.number().int().min(10).max(200),
    within_db: bound.describe("Of the sounds that must be heard, against how they are heard alone."),
    under_db: z.number().describe("Clicks, against the nearest steps."),
  }).describe(
    "The voice budget, in a crowd round the first receiver, with an explosion and a cry at the first source.",
  ),
  keys({ type: z.literal("versions"), plays: z.number().int().min(1000).max(100_000), within_percent: bound }).describe(
    "The offsets of layers, and the order and use of versions.",
  ),
  measuredCheck,
  keys({ type: z.literal("mix"), within_cents: bound }).describe("Slow motion, pause, and where music resumes."),
]);

export type CheckEntry = z.output<typeof check>;
export type CheckOf<Type extends CheckEntry["type"]> = Extract<CheckEntry, { type: Type }>;
