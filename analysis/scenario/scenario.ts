// A scenario once it is read: metres, y up, three bands. Both Godot and the reference are fed from this.
import { UserError } from "../../support/user-error.ts";
import type { Material } from "../../ts/shared/materials.ts";
import { suggestion } from "../../ts/shared/suggestion.ts";
import type { RoomFigure } from "../metrics/room-figures.ts";
import type { CheckEntry } from "./check-schema.ts";

export type Point = [x: number, y: number, z: number];

export interface Extent {
  min: Point;
  max: Point;
}

/** Pieces with one name, which come, go and move together. */
export interface PieceGroup {
  name: string;
  isAnimatable: boolean;
  /** On the upright axis that it turns about. */
  hinge: Point;
}

export type MaterialProperty = "absorption" | "scattering" | "transmissionLossDb";

/** `given` holds what the file gave for each of its own bands. */
export type ScenarioMaterial = Material & { given?: Partial<Record<MaterialProperty, number[]>> };

interface PieceBase {
  material: ScenarioMaterial;
  group?: PieceGroup;
  /** Where motion has taken it. */
  pose?: Pose;
}

export interface BoxPiece extends Extent, PieceBase {
  kind: "box";
}

export interface MeshPiece extends PieceBase {
  kind: "mesh";
  /** xyz of three corners per triangle. */
  corners: number[];
  /** By default its faces are sheets. A closed mesh's faces are anticlockwise from outside. */
  fill?: "convex" | "closed";
  /** The pieces of one closed mesh, one for each of its materials, have the same number. */
  solid?: number;
}

/** It fills the cells whose centres lie in its extent, or in the ellipsoid that fits that. */
export interface VoxelEdit extends Extent {
  shape: "box" | "ellipsoid";
  /** 0 for air, else one more than an index into the grid's materials. */
  id: number;
  atSeconds: number;
}

/** Its cells start as its own material, which is the first of `materials`. */
export interface VoxelPiece extends PieceBase {
  kind: "voxels";
  min: Point;
  cellMetres: number;
  counts: Point;
  materials: Material[];
  edits: VoxelEdit[];
}

/** One part of a scenario's geometry. */
export type Piece = BoxPiece | MeshPiece | VoxelPiece;

export interface Air {
  temperatureCelsius: number;
  humidityPercent: number;
  speedMetresPerSecond: number;
}

export interface NamedPoint {
  name: string;
  position: Point;
}

export interface Pair {
  source: NamedPoint;
  receiver: NamedPoint;
}

export interface MeasuredPair {
  source: string;
  receiver: string;
  figures: Partial<Record<RoomFigure, (number | null)[]>>;
}

export interface GameLevel {
  /** A scratch copy of the project, with the addon in it. */
  project: string;
  scene: string;
  unitsPerMetre: number;
}

/** A game's scene, as analysis/capture/export-level.ts reads it from Godot. */
export interface ExportedScene {
  level: GameLevel;
  pieces: MeshPiece[];
  air: Air;
  /** In metres, by the path of their node. */
  places: Map<string, Point>;
}

/** Per band; `null` sets no bound. */
export type Bounds = readonly (number | null)[];

/** On the shape of the response, in omni mode. */
export interface EnvelopeBounds {
  /** Each pair is captured at least this often. */
  repeats?: number;
  windowDb: Bounds;
  clarityDb: Bounds;
  edtPercent: Bounds;
  /** Per octave, from 125 to 8000 Hz. */
  t30Percent: Bounds;
}

export const DEFAULT_ENVELOPE_BOUNDS: EnvelopeBounds = {
  windowDb: [4, 2, 2],
  clarityDb: [2, 1, 1],
  edtPercent: [20, 10, 10],
  t30Percent: [null, 8, 5, 5, 5, 5, 5],
};

export interface Tolerances {
  lateDecayPercent: Bounds;
  reflectedDb: Bounds;
  headphonesReflectedDb: Bounds;
  /** Without them, those figures are only shown. */
  envelope?: EnvelopeBounds;
}

export const DEFAULT_TOLERANCES: Tolerances = {
  lateDecayPercent: [10, 5, 5],
  reflectedDb: [2, 1, 1],
  headphonesReflectedDb: [null, 2, null],
};

/** A rotation and then a translation. */
export interface Pose {
  /** A quaternion. */
  rotation: [x: number, y: number, z: number, w: number];
  offset: Point;
}

/**
 * A point in the trajectory of a source, a receiver or a group. Each value is interpolated between the keys that have
 * it.
 */
export interface Keyframe {
  atSeconds: number;
  /** The values hold until this key, and then change at once. */
  jumps: boolean;
  /** Of a source or a receiver. It may be NaN. */
  position?: Point;
  move?: Point;
  turnDegrees?: number;
  isPresent?: boolean;
}

export type Settings = Record<string, string | number | boolean>;

/** A node of the classic engine: a room, or a portal whose size is its width and height. */
export interface AuthoredNode {
  kind: "room" | "portal";
  centre: Point;
  size: number[];
  turnDegrees: number;
  material?: Material;
}

/** What can be captured: Earshot in two output modes, and the stock player as a baseline that is held to no bound. */
export const TAKES = ["omni", "headphones", "stock"] as const;
export type TakeName = (typeof TAKES)[number];

export interface Scenario {
  name: string;
  description: string;
  pieces: Piece[];
  authored: AuthoredNode[];
  /** Where the scenario's own frame lies in Godot's world. */
  placement: Pose;
  air: Air;
  sources: NamedPoint[];
  receivers: NamedPoint[];
  /** By the name of what moves. */
  motion: Map<string, Keyframe[]>;
  settings: { atSeconds: number; values: Settings }[];
  /** At least one, in order of time. */
  shots: { name: string; atSeconds: number }[];
  tolerances: Tolerances;
  /** False where only the checks apply, and decay and level are not compared. */
  comparesResponses: boolean;
  takes: readonly TakeName[];
  checks: CheckEntry[];
  /** The file's own bands, where it has any. */
  bandsHz?: number[];
  /** Of the real room, in those bands. */
  measured: MeasuredPair[];
  /** Where the pieces are a scene's. It is then captured in their place. */
  level?: GameLevel;
}

export function pairsOf({ sources, receivers }: Scenario): Pair[] {
  return sources.flatMap((source) => receivers.map((receiver) => ({ source, receiver })));
}

export function pairName({ source, receiver }: Pair): string {
  return `${source.name} → ${receiver.name}`;
}

export function distanceMetres({ source, receiver }: Pair): number {
  return Math.hypot(...source.position.map((value, axis) => value - receiver.position[axis]));
}

/** Keeps only the named source or receiver, where one is named. */
export function selectPairs(scenario: Scenario, names: { source?: string; receiver?: string }): Scenario {
  const select = (kind: "source" | "receiver", points: NamedPoint[]) => {
    const name = names[kind];
    if (name === undefined) return points;
    const known = points.map((point) => point.name);
    if (known.includes(name)) return [points[known.indexOf(name)]];
    throw new UserError(`${scenario.name} has no ${kind} "${name}". ${suggestion(name, known)}`);
  };
  return {
    ...scenario,
    sources: select("source", scenario.sources),
    receivers: select("receiver", scenario.receivers),
  };
}
