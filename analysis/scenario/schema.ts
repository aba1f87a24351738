// The scenario file format. scenarios/scenario.schema.json is generated from it.
import { z } from "zod";
import { OCTAVE_COUNT } from "../../ts/shared/constants.ts";
import { check } from "./check-schema.ts";
import { authored, grouping, motion, seconds, settings, shots } from "./motion-schema.ts";
import { TAKES } from "./scenario.ts";
import { extent, keys, point, triple } from "./schema-parts.ts";

const SCENARIO_VERSION = 1;
const MAX_POINTS = 64;
const MAX_EDITS = 250;

function perBand(value: z.ZodNumber, description: string) {
  return z
    .union([value, z.array(value)], "expected a number or a list of numbers")
    .optional()
    .describe(`${description} One number, [low, mid, high], or one number for each of bands_hz.`);
}

function bounds(description: string) {
  return triple(z.number().positive().nullable(), "[low, mid, high]")
    .nullable()
    .optional()
    .describe(`${description} [low, mid, high]; null sets no bound.`);
}

const materialName = z.string().optional().describe("A name from materials, or a preset.");
const faceMaterial = z.string().optional().describe('A material, or "none" to leave this side out.');

const box = keys({ type: z.literal("box"), ...extent, material: materialName, ...grouping }).describe("A solid box.");

const room = keys({
  type: z.literal("room"),
  ...extent,
  material: materialName,
  ...grouping,
  wall_thickness: z.number().positive().max(100).default(0.2).describe("In metres, outwards."),
  faces: keys({
    west: faceMaterial,
    east: faceMaterial,
    floor: faceMaterial,
    ceiling: faceMaterial,
    north: faceMaterial,
    south: faceMaterial,
  })
    .default({})
    .describe("Sides that differ. East is +x; north is -z where y is up, and +y where z is up."),
  openings: z.array(keys(extent)).default([]).describe("Boxes that are cut out of this room's sides."),
}).describe("Six solid sides around the air that min and size give.");

const mesh = keys({
  type: z.literal("mesh"),
  file: z.string().describe("An OBJ or glTF file, relative to the scenario. Its materials are found by name."),
  up: z.enum(["y", "z"]).optional().describe("The mesh's upward axis, where it is not the scenario's."),
  material: materialName.describe("For faces whose own material is missing or unknown."),
  ...grouping,
});

const voxels = keys({
  type: z.literal("voxels"),
  ...extent,
  cell: z.number().min(0.01).describe("The side of a cell, in metres."),
  material: materialName.describe("Of all cells, before the edits."),
  edits: z
    .array(
      keys({
        shape: z.enum(["box", "ellipsoid"]).default("box"),
        ...extent,
        material: z.string().default("none").describe('A material, or "none" to carve.'),
        at: seconds.default(0).describe("When it is made, in seconds."),
      }),
    )
    .max(MAX_EDITS)
    .default([])
    .describe("In order. Each fills the cells whose centres it holds."),
  ...grouping,
}).describe("An EarshotVoxels3D.");

const level = keys({
  project: z.string().describe("The folder of a Godot project, relative to the scenario."),
  scene: z.string().optional().describe("Such as res://level.tscn. By default, the project's main scene."),
}).describe("A game's own scene, as Earshot hears it.");

const share = z.number().min(0).max(1);

const material = keys({
  preset: z.string().optional().describe("Gives the values that are left out. By default, generic."),
  absorption: perBand(share, "The share of energy that a bounce does not return."),
  scattering: perBand(share, "The share of the returned energy that leaves diffusely."),
  transmission_loss_db: perBand(z.number().min(0), "The loss through the material at its thickness."),
  thickness: z.number().positive().optional().describe("The metres at which the loss holds."),
});

const points = z
  .record(
    z.string(),
    z.union([point, z.string()], "expected [x, y, z]"),
    'expected names and positions, such as {"a": [1, 1.5, 2]}',
  )
  .refine((named) => Object.keys(named).length > 0, "give at least one")
  .refine((named) => Object.keys(named).length <= MAX_POINTS, `give at most ${MAX_POINTS}`);

export const scenarioSchema = keys({
  $schema: z.string().optional(),
  version: z.literal(SCENARIO_VERSION, `this Earshot reads version ${SCENARIO_VERSION} only`).optional(),
  name: z.string().optional().describe("By default, the file's name."),
  description: z.string().default(""),
  up: z.enum(["y", "z"]).default("y").describe("The upward axis of every coordinate in this file and its meshes."),
  geometry: z
    .union(
      [z.string(), z.array(z.discriminatedUnion("type", [box, room, mesh, voxels])), level],
      "expected a file name, a list, or a project and its scene",
    )
    .describe("A mesh file; a list of boxes, rooms, meshes and voxel grids; or a Godot scene."),
  turn_degrees: point.default([0, 0, 0]).describe("Turns everything about the x, then the y, then the z axis."),
  offset: point.default([0, 0, 0]).describe("Moves everything, after the turn, in metres."),
  bands_hz: z
    .array(z.number().positive())
    .min(1)
    .refine((bands) => bands.every((hz, i) => i === 0 || hz > bands[i - 1]), "the frequencies must rise")
    .optional()
    .describe("The centre frequencies of the materials' values, where these are not low, mid and high."),
  materials: z.record(z.string(), material).default({}),
  air: keys({
    temperature_c: z.number().min(-50).max(60).default(20),
    humidity_percent: z.number().min(0).max(100).default(50),
    speed_of_sound: z.number().min(50).max(2000).default(343).describe("In metres per second."),
  }).prefault({}),
  sources: points.describe(
    "Positions by name: in a Godot scene, also the paths of nodes. Every source is paired with every receiver.",
  ),
  receivers: points.describe("Positions by name."),
  tolerances: keys({
    late_decay_percent: bounds("How far the capture's late decay may lie from the reference's."),
    reflected_db: bounds("The same for reflected against direct energy, in omni mode."),
    headphones_reflected_db: bounds("The same for reflected against direct energy, on headphones."),
    envelope: keys({
      window_db: bounds("How far the energy in each window of time may lie from the reference's."),
      clarity_db: bounds("The same for C50 and C80."),
      edt_percent: bounds("The same for EDT, where the decay is continuous."),
      t30_percent: z
        .array(z.number().positive().nullable())
        .length(OCTAVE_COUNT, `expected ${OCTAVE_COUNT} octaves`)
        .nullable()
        .optional()
        .describe("The same for T30, in each octave from 125 to 8000 Hz; null sets no bound."),
      repeats: z
        .int()
        .min(1)
        .max(16)
        .optional()
        .describe("Each pair is captured at least this often, where chance alone would miss a bound."),
    })
      .optional()
      .describe(
        "Bounds on the shape of the response, in omni mode. {} sets the usual ones. Without it there are none.",
      ),
  })
    .optional()
    .describe("Bounds on decay and level at each shot. A file with checks is held to them only if it has this key."),
  takes: z
    .array(z.enum(TAKES))
    .min(1)
    .default([...TAKES])
    .describe("What is recorded for those bounds: Earshot's output modes, and the stock player."),
  motion,
  shots,
  settings,
  authored,
  checks: z.array(check).default([]).describe("Further measurements, each with its bound."),
  measured: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      'Of the real room. Under "SOURCE RECEIVER", any of EDT_s, T20_s, T30_s, C50_dB and C80_dB, each by bands_hz.',
    ),
}).meta({ title: "Earshot scenario" });

export type ScenarioFile = z.output<typeof scenarioSchema>;
export type ScenarioInput = z.input<typeof scenarioSchema>;
export type RoomEntry = z.output<typeof room>;
export type VoxelsEntry = z.output<typeof voxels>;
export type MaterialEntry = z.output<typeof material>;
