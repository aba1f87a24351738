// Draws the colliders that are left out as invisible walls, and says why.

import { extentOf } from "../../../acoustics/geometry/extent.ts";
import { listFaces } from "../../../acoustics/geometry/triangle-list.ts";
import {
  add,
  compose,
  distance,
  dot,
  IDENTITY,
  scale,
  subtract,
  unit,
  type Vector,
  vector,
} from "../../../acoustics/math/vector.ts";
import type { Camera3D, ShaderMaterial } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { DEFAULT_PRESET, PRESETS } from "../../../shared/materials.ts";
import { levelSpace } from "../../common/level-space.ts";
import { isInTree, labelOf } from "../../common/nodes.ts";
import { frameBudget } from "../../runtime/frame-budget.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { labelOfEntry } from "../../scene/collider-entry.ts";
import { MESH_REACH_METRES } from "../../scene/invisible-walls/invisible-walls.ts";
import { type Task, TaskQueue } from "../../scene/task-queue.ts";
import { LEFT_OUT_COLOUR } from "../palette.ts";
import { type Caption, REFRESH_SECONDS } from "./captions.ts";
import { type DrawContext, Drawing } from "./drawing.ts";
import { meshOf } from "./geometry-view.ts";
import { LEFT_OUT_PASS } from "./shaders.ts";
import { channelsOf } from "./strokes.ts";

/** For drawing, and for choosing labels. Chosen by hand: more shows a change sooner, and lengthens frames. */
const MAX_MS_PER_FRAME = 0.5;
/** Chosen by hand: more labels cover the picture. */
const MAX_LABELS = 4;
/** Over the geometry, and under the paths. */
const PRIORITY = 105;
const REASON = `left out: untagged, and no mesh within ${MESH_REACH_METRES} m of most of it`;

interface Wall {
  name: string;
  centre: Vector;
  halfAxes: Vector[];
}

function nearestPointOf({ centre, halfAxes }: Wall, point: Vector): Vector {
  const offset = subtract(point, centre);
  const along = (axis: Vector) => Math.max(-1, Math.min(1, dot(offset, axis) / dot(axis, axis) || 0));
  return halfAxes.reduce((sum, axis) => add(sum, scale(axis, along(axis))), centre);
}

export class LeftOutView {
  triangles = 0;
  private drawing?: Drawing;
  /** Held, since a drawing does not hold it. */
  private material?: ShaderMaterial;
  private walls: Wall[] = [];
  private labels: Caption[] = [];
  private labelledAtSeconds = -Infinity;
  private shown = "";
  private readonly tasks = new TaskQueue<"walls" | Camera3D>((it) => (it === "walls" ? this.draw() : this.label(it)));

  constructor(
    private readonly context: DrawContext,
    private readonly running: Runtime,
  ) {}

  follow(isShown: boolean): void {
    if (!isShown) {
      this.close();
      return;
    }
    const shown = `${this.running.level.invisibleWalls.leftOut.revision} ${this.running.settings.units_per_metre}`;
    if (shown !== this.shown) this.tasks.add("walls");
    this.shown = shown;
    if (this.tasks.size > 0) this.tasks.run(frameBudget.timer(MAX_MS_PER_FRAME));
    this.drawing?.place(levelSpace.intoGame(this.running.settings.units_per_metre));
  }

  /** For the nearest that are in view. */
  captions(camera: Camera3D | null): Caption[] {
    if (!camera || this.walls.length === 0) return [];
    const { seconds } = this.running.clock.now();
    if (seconds - this.labelledAtSeconds < REFRESH_SECONDS) return this.labels;
    this.labelledAtSeconds = seconds;
    this.tasks.add(camera);
    return this.labels;
  }

  /** For the legend. It also says why colliders with no mesh are kept. */
  note(): string {
    const { leftOut, summary } = this.running.level.invisibleWalls;
    const { total, withMesh, bare, unplacedNode } = summary;
    if (bare === 0) return "";
    const census = `${withMesh} of ${total} colliders have a mesh`;
    if (leftOut.size > 0) return `Invisible walls left out: ${leftOut.size}\n${census}`;
    const reason = unplacedNode ? `${labelOf(unplacedNode)}\ndoes not say where it draws` : `Only ${census}`;
    return `Walls with no mesh kept: ${bare}\n${reason}`;
  }

  close(): void {
    this.tasks.cancel("walls");
    this.drawing?.close();
    this.drawing = undefined;
    this.walls = [];
    this.triangles = 0;
    this.shown = "";
  }

  private *draw(): Task {
    const walls: Wall[] = [];
    const pieces: Float32Array[] = [];
    for (const { entry, section, index, transform: placed } of this.running.level.invisibleWalls.leftOut) {
      const { shape, transform: own } = section.colliders[index];
      const transform = compose(placed, own);
      for (const { corners } of listFaces(native, [{ shape, transform, material: PRESETS[DEFAULT_PRESET] }]))
        pieces.push(corners);
      const extent = extentOf(native, { solids: [{ shape, transform: IDENTITY }], transform });
      walls.push({ name: labelOfEntry(entry), ...extent });
      yield;
    }
    this.drawing?.close();
    this.drawing = undefined;
    this.walls = walls;
    this.triangles = 0;
    if (pieces.length === 0) return;
    const { mesh, triangles } = meshOf(pieces);
    this.material ??= this.context.material(LEFT_OUT_PASS, PRIORITY);
    const [red, green, blue] = channelsOf(LEFT_OUT_COLOUR);
    this.material.set_shader_parameter("tint", vector(red, green, blue));
    this.drawing = new Drawing(this.context, mesh, this.material);
    this.triangles = triangles;
  }

  private *label(camera: Camera3D): Task {
    const units = this.running.settings.units_per_metre;
    const found: (Caption & { metres: number })[] = [];
    for (const wall of this.walls) {
      if (!isInTree(camera)) return;
      const { origin, basis } = levelSpace.transformOf(camera.get_global_transform(), units);
      // The point that is nearest to the line of sight, since a long wall's own middle may be far out of view.
      const metres = distance(origin, nearestPointOf(wall, origin));
      const at = nearestPointOf(wall, add(origin, scale(unit(basis.z), -2 * metres)));
      if (camera.is_position_in_frustum(levelSpace.pointInGame(at, units)))
        found.push({ at, metres, text: `${wall.name}\n${REASON}`, colour: LEFT_OUT_COLOUR });
      yield;
    }
    this.labels = found.sort((a, b) => a.metres - b.metres).slice(0, MAX_LABELS);
  }
}
