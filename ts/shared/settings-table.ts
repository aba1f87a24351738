// The one table of settings. Each is a project setting, and a property of the Earshot singleton by its key here.

import { MAX_PROBE_BOUNCES } from "./constants.ts";
import { DEFAULT_PRESET, PRESETS } from "./materials.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS } from "./sound-kinds.ts";

export interface Setting<Value> {
  path: string;
  type: "bool" | "int" | "float" | "String" | "Dictionary" | "PackedStringArray";
  doc: string;
  /** "min,max,step" and Godot's further range hints. */
  range?: string;
  hint?: { kind: "file" | "physics layers"; text?: string };
  default: Value;
  choices?: readonly string[];
}

function number(path: string, value: number, range: string, doc: string): Setting<number> {
  return { path: `earshot/${path}`, type: "float", default: value, range, doc };
}

function integer(path: string, value: number, range: string, doc: string): Setting<number> {
  return { ...number(path, value, range, doc), type: "int" };
}

function flag(path: string, value: boolean, doc: string): Setting<boolean> {
  return { path: `earshot/${path}`, type: "bool", default: value, doc };
}

/** The first choice is the default. */
function choice<const Choice extends string>(path: string, choices: readonly Choice[], doc: string): Setting<Choice> {
  return { path: `earshot/${path}`, type: "String", default: choices[0], choices, doc };
}

function byKind(path: string, part: "ceiling" | "rank", doc: string): Setting<Record<string, unknown>> {
  const values = Object.fromEntries(Object.entries(DEFAULT_KINDS).map(([kind, limits]) => [kind, limits[part]]));
  return { path: `earshot/${path}`, type: "Dictionary", default: values, doc };
}

export const GAIN_RANGE = "-80,24,0.1,suffix:dB";
export const DECAY_SCALE_RANGE = "0.1,4,0.01";
export const STRENGTH_RANGE = "0,4,0.01";
export const FLOOR_RANGE = "-80,0,0.1,suffix:dB";
/** A gain or a floor this low is silence. */
export const SILENT_DB = -80;

/** Hands a quality setting back to its governor. */
export const AUTOMATIC = -1;

function qualitySetting(path: string, most: number, doc: string): Setting<number> {
  return integer(`quality/${path}`, AUTOMATIC, `${AUTOMATIC},${most},1`, `${doc} -1 is automatic.`);
}

export const SETTINGS = {
  output_mode: choice(
    "output/mode",
    ["auto", "headphones", "speakers", "omni"],
    "`auto` is headphones on a stereo device, else speakers. `omni` is the pressure at the listener on both channels, for measuring.",
  ),
  protection: flag(
    "output/protection",
    true,
    "A slow gain control and a limiter guard the ears. Turn it off for measuring.",
  ),
  speakers: choice(
    "output/speakers",
    ["device", "stereo", "3.1", "5.1", "7.1"],
    "The layout that the mode `speakers` plays to. It is never more than the device has.",
  ),
  hrtf: {
    path: "earshot/output/hrtf",
    type: "String",
    default: "",
    hint: { kind: "file", text: "*.tres,*.res" },
    doc: "The file of an `EarshotHrtf` for headphones. Empty for the built-in KEMAR set.",
  } as Setting<string>,
  adopt_players: flag(
    "adopt_players",
    false,
    "Every `AudioStreamPlayer3D` is heard through Earshot, unless it or an ancestor has the metadata `earshot_adopt` set to false.",
  ),
  opentrack: flag(
    "head/opentrack",
    false,
    "Takes the head's rotation from OpenTrack's UDP output, on this computer only.",
  ),
  opentrack_port: integer(
    "head/opentrack_port",
    4242,
    "1024,65535,1",
    "The port on 127.0.0.1 that OpenTrack sends to.",
  ),
  layer_mask: {
    ...integer("geometry/layer_mask", 2 ** 32 - 1, "0,4294967295", "Only colliders on these layers are heard."),
    hint: { kind: "physics layers" },
  } as Setting<number>,
  skip_invisible_walls: flag(
    "geometry/skip_invisible_walls",
    true,
    "Leaves out level boundaries and clips: static, upright colliders with no material and no mesh near them, in a level where most others have a mesh.",
  ),
  visual_meshes: flag(
    "geometry/visual_meshes",
    false,
    "For levels without colliders: every visible mesh that belongs to no physics body or camera is heard.",
  ),
  smallest_mesh_m: number(
    "geometry/smallest_mesh_m",
    0.5,
    "0,10,0.01,suffix:m",
    "Smaller visual meshes are left out, unless tagged.",
  ),
  max_triangles: integer(
    "geometry/max_triangles",
    4_000_000,
    "1000,60000000,1",
    "Geometry past this is refused with a warning. The instances of a large shape count once.",
  ),
  material_map: {
    path: "earshot/materials/map",
    type: "Dictionary",
    default: {},
    doc: "Gives materials without tags. A key is a pattern with `*` and `?` for the name of a node, a visual material or a GridMap item, or is `group:NAME`. A value is a preset, `none`, or the path of an `EarshotMaterial`.",
  } as Setting<Record<string, unknown>>,
  default_material: choice(
    "materials/default",
    [...new Set([DEFAULT_PRESET, ...Object.keys(PRESETS)])],
    "The preset of geometry that has no `earshot_material`.",
  ),
  temperature_c: number(
    "air/temperature_c",
    20,
    "-50,60,0.1,suffix:°C",
    "With humidity, sets how much treble the air takes.",
  ),
  humidity_percent: number("air/humidity_percent", 50, "0,100,0.1,suffix:%", "Relative humidity."),
  speed_of_sound: number(
    "air/speed_of_sound",
    343,
    "30,6000,0.1,suffix:m/s",
    "Sets every delay, and so the Doppler effect and the decay.",
  ),
  travel_time: flag(
    "air/travel_time",
    true,
    "Off, direct sound arrives at once. Reflections keep their delays after it.",
  ),
  units_per_metre: number("world/units_per_metre", 1, "0.001,1000,0.001", "Godot units in one metre."),
  early: choice(
    "simulation/early",
    ["traced", "ism", "off"],
    "Where early reflections come from: the colliders, authored `EarshotRoom3D` boxes, or nowhere. With `off` their energy joins the late reverb.",
  ),
  late: choice(
    "simulation/late",
    ["traced", "probe"],
    "`probe` is the tier for weak machines: a few hundred of the physics engine's ray casts a sound, and no copy of the level.",
  ),
  probe_rays: integer(
    "simulation/probe_rays",
    128,
    "16,4096,1",
    "Of one probe. More scatter less, and cost the main thread more.",
  ),
  probe_bounces: integer(
    "simulation/probe_bounces",
    4,
    `2,${MAX_PROBE_BOUNCES},1`,
    "Of each of its rays. More reach further round corners.",
  ),
  diffraction: flag("simulation/diffraction", true, "Sound bends round corners, hills and props."),
  furniture: flag("simulation/furniture", true, "Furniture takes part."),
  tier: choice(
    "quality/tier",
    ["auto", "low", "medium", "high"],
    "Sets the next three settings. `auto` leaves it to the governor.",
  ),
  ray_percent: qualitySetting(
    "ray_percent",
    400,
    "Of the usual rays in a batch, which is the most that a tick traces. Fewer make the late reverb noisier while things move.",
  ),
  tick_hz: qualitySetting("tick_hz", 60, "Ticks of the simulation a second. Fewer are staler."),
  sources_per_tick: qualitySetting(
    "sources_per_tick",
    1024,
    "More sources than this take turns, the louder more often.",
  ),
  taps: qualitySetting(
    "taps",
    65536,
    "Direct paths and reflections in the whole mix. The faintest reflections beyond that join the late reverb.",
  ),
  hrirs: qualitySetting(
    "hrirs",
    2048,
    "Taps in the whole mix that have an HRIR of their own. The rest are blurred by ambisonics.",
  ),
  audio_budget_percent: number(
    "quality/audio_budget_percent",
    60,
    "1,100,1,suffix:%",
    "Of the audio thread's time. From 80 % of this, its governor sheds taps and HRIRs.",
  ),
  backend: choice(
    "quality/backend",
    ["auto", "cpu", "gpu"],
    "Where rays are traced. `auto` is the CPU, until the shaders have been measured on a GPU. Where `gpu` cannot be used, the CPU is, and the statistics say why.",
  ),
  warn_if_empty: flag(
    "simulation/warn_if_empty",
    true,
    "Warns once when the game has no geometry or no sources for Earshot.",
  ),
  doppler_strength: number(
    "doppler/strength",
    1,
    STRENGTH_RANGE,
    "Scales the Doppler effect of every sound. 0 is off.",
  ),
  doppler_one_shots: number("doppler/one_shots", 1, STRENGTH_RANGE, "Scales it again for streams that end."),
  doppler_loops: number("doppler/loops", 1, STRENGTH_RANGE, "Scales it again for streams that loop or have no length."),
  room_gain_limit_db: number(
    "mix/room_gain_limit_db",
    10,
    "0,100,0.1,suffix:dB",
    "The most that a room may lift an adopted player over its level in stock Godot.",
  ),
  direct_gain_db: number("direction/direct_gain_db", 0, GAIN_RANGE, "Added to the direct and diffracted sound."),
  early_gain_db: number("direction/early_gain_db", 0, GAIN_RANGE, "Added to the early reflections."),
  late_gain_db: number("direction/late_gain_db", 0, GAIN_RANGE, "Added to the late reverb."),
  decay_scale: number(
    "direction/decay_scale",
    1,
    DECAY_SCALE_RANGE,
    "Stretches the late reverb, which starts at the same level.",
  ),
  occlusion_strength: number(
    "direction/occlusion_strength",
    1,
    STRENGTH_RANGE,
    "Multiplies the decibels that occlusion takes from the direct sound. 0 hears through everything.",
  ),
  occlusion_floor_db: number(
    "direction/occlusion_floor_db",
    SILENT_DB,
    FLOOR_RANGE,
    "Occlusion takes the direct sound no lower than this. −80 sets no floor.",
  ),
  banks: {
    path: "earshot/events/banks",
    type: "PackedStringArray",
    default: [],
    doc: "The files of the banks to load: `EarshotBank` resources or JSON.",
  } as Setting<string[]>,
  footsteps_per_tick: integer(
    "events/footsteps_per_tick",
    4,
    "0,64,1",
    "Of the steps taken in 50 ms, only this many of the nearest are heard.",
  ),
  voice_pool: integer("voices/pool", DEFAULT_LIMITS.pool, "1,512,1", "How many sounds of the world play at once."),
  menu_pool: integer(
    "voices/menu_pool",
    DEFAULT_LIMITS.kinds.menu.ceiling,
    "1,64,1",
    "How many menu sounds play at once, besides those.",
  ),
  voice_ceilings: byKind(
    "voices/ceilings",
    "ceiling",
    "The most of each kind that play at once. A kind that is not named keeps its default.",
  ),
  voice_ranks: byKind(
    "voices/ranks",
    "rank",
    "When the pool is full, a sound takes the voice of one of the lowest rank below its own.",
  ),
  slowest_speed: number(
    "mix/slowest_speed",
    0.25,
    "0.05,1,0.01",
    "Sounds slow down and fall in pitch with `Engine.time_scale`, but no further than this. 1 turns slow motion off.",
  ),
  underwater_cutoff_hz: number(
    "mix/underwater_cutoff_hz",
    500,
    "50,10000,1,suffix:Hz",
    "Of the low-pass that `underwater` turns on.",
  ),
  volume_file: {
    path: "earshot/mix/volume_file",
    type: "String",
    default: "user://earshot_volumes.json",
    doc: "Where `save_volumes` and `EarshotVolumeOptions` remember the volumes. Empty for nowhere.",
  } as Setting<string>,
  script_bundle: {
    path: "earshot/scripts/bundle",
    type: "String",
    default: "",
    hint: { kind: "file", text: "*.js" },
    doc: "The game's own TypeScript, as `earshot bundle` compiled it. Empty for none. It is read as Godot starts.",
  } as Setting<string>,
  script_memory_mb: integer(
    "scripts/memory_mb",
    256,
    "8,16384,1,suffix:MB",
    "The most that the game's TypeScript may hold. It is read as Godot starts.",
  ),
  script_watchdog_seconds: number(
    "scripts/watchdog_seconds",
    20,
    "0.2,3600,0.1,suffix:s",
    "A call into the game's TypeScript that runs for longer is broken off. It is read as Godot starts.",
  ),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]["default"] };
