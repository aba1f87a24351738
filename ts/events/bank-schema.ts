// The stored form of a bank. The published JSON schema and the inspector's help are made from it.
import * as z from "zod/mini";
import { KINDS } from "../shared/sound-kinds.ts";

export const BANK_VERSION = 1;

function field<Schema extends z.ZodMiniType>(schema: Schema, description: string) {
  z.globalRegistry.add(schema, { description });
  return schema;
}

function withDefault<Schema extends z.ZodMiniType>(schema: Schema, value: z.output<Schema>, description: string) {
  return field(z._default(schema, value as never), description);
}

const between = (min: number, max: number) => z.number().check(z.gte(min), z.lte(max));
const text = () => z.string().check(z.minLength(1));
const flag = (description: string, value = false) => withDefault(z.boolean(), value, description);
const decibels = (description: string, value = 0) => withDefault(between(-80, 80), value, description);
const answer = z.union([z.string(), z.number(), z.boolean()]);

const recording = "A recording: a path, which may be relative to the bank.";
const bus = withDefault(text(), "Master", "The audio bus that it plays on.");

export const layerSchema = z.strictObject({
  stream: field(z.optional(text()), recording),
  sound: field(z.optional(text()), "Another sound, to play instead of a recording."),
  at: withDefault(between(0, 600), 0, "Seconds after the start, exact to a sample."),
  after_previous: flag("If on, `at` counts from the end of the previous layer, so that they play one after the other."),
  volume_db: decibels("Its level among the layers."),
  pitch_scale: withDefault(between(0.05, 4), 1, "Scales its pitch and tempo."),
  silent_at_openness: withDefault(
    between(0, 1),
    0,
    "The layer is silent at this openness, which is 0 indoors and 1 on open ground.",
  ),
  full_at_openness: withDefault(
    between(0, 1),
    0,
    "The layer is at full volume at this openness. If it equals `silent_at_openness`, the layer is never faded.",
  ),
});

export const versionSchema = z.strictObject({
  layers: field(z.array(layerSchema).check(z.minLength(1)), "What plays together."),
});

export const soundSchema = z.strictObject({
  recordings: withDefault(z.array(text()), [], "Versions that are one recording each."),
  versions: withDefault(z.array(versionSchema), [], "Versions that have layers."),
  pitch_nudge: withDefault(between(0, 12), 0.5, "Each play is up to this many semitones higher or lower."),
  volume_nudge_db: withDefault(between(0, 24), 1, "Each play is up to this much louder or softer."),
});

export const rowSchema = z.strictObject({
  name: withDefault(z.string(), "", "The row's name, for messages and `Earshot.lookup`."),
  event: field(text(), "The name of the event that this row is for."),
  when: withDefault(
    z.record(z.string(), z.union([answer, z.array(answer)])),
    {},
    "The circumstances that it needs: each a value, or a list of values of which one must hold. `openness` is a range, such as [0.5, 1].",
  ),
  sound: field(z.optional(text()), "The sound to play. With none, the event is silent."),
  kind: withDefault(
    z.enum(KINDS),
    "other",
    "Its category in the voice budget. A `menu` sound is played flat, and is not affected by pause, slow motion or water.",
  ),
  volume_db: decibels("The volume at a distance of `unit_size`, with no walls nearby."),
  unit_size: withDefault(between(0.001, 1e6), 10, "The distance at which it is heard at `volume_db`."),
  max_db: decibels(
    "The highest level that it can reach, counting the direct sound, reflections and reverb together.",
    3,
  ),
  max_distance: withDefault(between(0, 1e6), 0, "The sound fades to silence at this distance. 0 means no limit."),
  bus,
  loop: flag("Its recordings repeat until it is stopped."),
  excites_room: flag(
    "The listener's own sounds are played flat. If this is on, they also get the room's reflections and reverb.",
    true,
  ),
  ignores_pause: flag("It plays on while the tree is paused."),
  ignores_time_scale: flag("If on, it keeps its normal speed in slow motion."),
  ignores_volume: flag("If on, `Earshot.sound_volume` does not affect it."),
  data: field(
    z.optional(z.unknown()),
    "Any data that the game wants back from `Earshot.lookup`, such as a particle effect or a decal.",
  ),
});

export const stemSchema = z.strictObject({
  name: withDefault(z.string(), "", "What `set_music_layer` calls it."),
  stream: field(text(), recording),
  volume_db: decibels("Its level among the layers."),
  starts_silent: flag("It is not heard until `set_music_layer` raises it."),
});

export const trackSchema = z.strictObject({
  name: field(text(), "What `play_music` calls it."),
  layers: field(z.array(stemSchema).check(z.minLength(1), z.maxLength(64)), "Recordings that play in step."),
  fade_seconds: withDefault(between(0, 60), 1, "How long it takes to fade in, and to fade out."),
  loop: flag("It repeats.", true),
  bus,
});

export const bankSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: field(z.literal(BANK_VERSION), "The version of this format."),
  sounds: withDefault(z.record(text(), soundSchema), {}, "Sounds by name."),
  rows: withDefault(z.array(rowSchema), [], "The rules. Each says which sound an event makes in some circumstances."),
  music: withDefault(z.array(trackSchema), [], "The tracks."),
});

export type BankDocument = z.output<typeof bankSchema>;
export type LayerDocument = z.output<typeof layerSchema>;
export type SoundDocument = z.output<typeof soundSchema>;
export type RowDocument = z.output<typeof rowSchema>;
export type TrackDocument = z.output<typeof trackSchema>;
