// Draws the acoustic geometry, coloured by material. Meshes are made over several frames, and the old ones stay until
// then.

import { type Body, type Solid, solidsInWorld } from "../../../acoustics/geometry/body.ts";
import { type Faces, listFaces } from "../../../acoustics/geometry/triangle-list.ts";
import { joinInto, totalLength } from "../../../acoustics/math/arrays.ts";
import { compose, IDENTITY, type Transform, type Vector, vector } from "../../../acoustics/math/vector.ts";
import { ArrayMesh, Mesh, type ShaderMaterial } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { levelSpace } from "../../common/level-space.ts";
import { frameBudget } from "../../runtime/frame-budget.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type Task, TaskQueue } from "../../scene/task-queue.ts";
import { colourOfMaterial } from "../palette.ts";
import { type DrawContext, Drawing } from "./drawing.ts";
import { nameOfMaterial } from "./material-names.ts";
import { FACE_PASSES } from "./shaders.ts";
import { channelsOf } from "./strokes.ts";

/** All bodies that stand still, all voxels, or one body that moves. */
type Subject = "fixed" | "voxels" | Body;

interface DrawnGeometry {
  drawings: Drawing[];
  materials: string[];
  triangles: number;
  /** What a mover was drawn from, and where. */
  solids?: Solid[];
  transform?: Transform;
}

/** For building meshes. Chosen by hand: more shows a level sooner, and lengthens frames. */
const MAX_MS_PER_FRAME = 2;
const PRIORITY = 100;
const FLOATS_PER_TRIANGLE = 9;

export function meshOf(pieces: Float32Array[]): { mesh: ArrayMesh; triangles: number } {
  const corners = joinInto(new Float32Array(totalLength(pieces)), pieces);
  const arrays: unknown[] = Array(Mesh.ARRAY_MAX).fill(null);
  arrays[Mesh.ARRAY_VERTEX] = native.packFloats(corners, "to_vector3_array");
  const mesh = ArrayMesh.make();
  mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays);
  return { mesh, triangles: corners.length / FLOATS_PER_TRIANGLE };
}

export class GeometryView {
  /** The names of those that are drawn. */
  materials: string[] = [];
  private readonly drawn = new Map<Subject, DrawnGeometry>();
  private readonly tints = new Map<string, ShaderMaterial>();
  private depthPass?: ShaderMaterial;
  private tasks = this.newTasks();
  private seen: {
    fixed?: number;
    voxels?: number;
    pieces?: number;
    units?: number;
    offset?: Vector;
    opacity?: number;
  } = {};

  constructor(
    private readonly context: DrawContext,
    private readonly running: Runtime,
  ) {}

  get triangles(): number {
    return [...this.drawn.values()].reduce((sum, { triangles }) => sum + triangles, 0);
  }

  follow(isShown: boolean, opacity: number): void {
    if (!isShown) {
      this.close();
      return;
    }
    const { level, settings } = this.running;
    const before = this.seen;
    // The probe keeps no copy of the level, and one from before it is not kept up.
    const fixed = settings.late === "probe" ? undefined : level.lastSnapshot?.revision;
    const { pieces } = level.geometry.counts();
    this.seen = {
      fixed,
      pieces,
      voxels: level.geometry.voxelPieces.revision,
      units: settings.units_per_metre,
      offset: levelSpace.offset,
      opacity,
    };
    if (fixed !== before.fixed) this.tasks.add("fixed");
    if (this.seen.voxels !== before.voxels) this.tasks.add("voxels");
    if (fixed !== before.fixed || pieces !== before.pieces || this.hasLostMover()) this.findMovers();
    if (opacity !== before.opacity)
      for (const tint of this.tints.values()) tint.set_shader_parameter("opacity", opacity);
    if (this.tasks.size > 0) this.tasks.run(frameBudget.timer(MAX_MS_PER_FRAME));
    const isElsewhere = this.seen.units !== before.units || this.seen.offset !== before.offset;
    for (const [subject, drawn] of this.drawn) {
      const transform = typeof subject === "string" ? IDENTITY : subject.transform;
      if (transform !== drawn.transform || isElsewhere) this.place(drawn, transform);
      if (typeof subject !== "string" && subject.solids !== drawn.solids) this.tasks.add(subject);
    }
  }

  close(): void {
    if (this.seen.units === undefined) return;
    for (const subject of this.drawn.keys()) this.replace(subject, undefined);
    this.tasks = this.newTasks();
    this.seen = {};
  }

  private newTasks(): TaskQueue<Subject> {
    return new TaskQueue((subject) => this.draw(subject));
  }

  private bodies(): Body[] {
    return this.seen.fixed === undefined ? [] : this.running.level.geometry.bodies();
  }

  private hasLostMover(): boolean {
    const { geometry } = this.running.level;
    return [...this.drawn.keys()].some(
      (subject) => typeof subject !== "string" && (this.seen.fixed === undefined || !geometry.has(subject)),
    );
  }

  private findMovers(): void {
    const movers = new Set(this.bodies().filter((body) => body.movingRadiusMetres !== undefined));
    for (const subject of this.drawn.keys())
      if (typeof subject !== "string" && !movers.delete(subject)) this.replace(subject, undefined);
    for (const body of movers) this.tasks.add(body);
  }

  /** In pieces small enough for a step. */
  private *facesOf(subject: Subject): Generator<Pick<Faces, "corners" | "material">[]> {
    if (subject === "voxels") yield* this.running.level.geometry.voxelPieces.exposedFaces();
    else if (subject !== "fixed") for (const solid of subject.solids) yield listFaces(native, [solid]);
    else
      for (const body of this.bodies().filter(({ movingRadiusMetres }) => movingRadiusMetres === undefined))
        for (const solid of solidsInWorld(body)) yield listFaces(native, [solid]);
  }

  private *draw(subject: Subject): Task {
    const solids = typeof subject === "string" ? undefined : subject.solids;
    const byMaterial = new Map<string, Float32Array[]>();
    for (const faces of this.facesOf(subject)) {
      for (const { material, corners } of faces) {
        const name = nameOfMaterial(material);
        if (!byMaterial.get(name)?.push(corners)) byMaterial.set(name, [corners]);
      }
      yield;
    }
    const meshes: ReturnType<typeof meshOf>[] = [];
    for (const pieces of byMaterial.values()) {
      meshes.push(meshOf(pieces));
      yield;
    }
    const materials = [...byMaterial.keys()];
    const drawings = meshes.flatMap(({ mesh }, index) =>
      this.passesOf(materials[index]).map((pass) => new Drawing(this.context, mesh, pass)),
    );
    this.replace(subject, {
      drawings,
      materials,
      solids,
      triangles: meshes.reduce((sum, it) => sum + it.triangles, 0),
    });
  }

  private passesOf(name: string): ShaderMaterial[] {
    this.depthPass ??= this.context.material(FACE_PASSES[0], PRIORITY);
    let tint = this.tints.get(name);
    if (!tint) {
      tint = this.context.material(FACE_PASSES[1], PRIORITY + 1);
      const [red, green, blue] = channelsOf(colourOfMaterial(name));
      tint.set_shader_parameter("tint", vector(red, green, blue));
      tint.set_shader_parameter("opacity", this.seen.opacity);
      this.tints.set(name, tint);
    }
    return [this.depthPass, tint];
  }

  private place(drawn: DrawnGeometry, transform: Transform): void {
    const units = this.running.settings.units_per_metre;
    const inUnits = compose(levelSpace.intoGame(units), transform);
    for (const drawing of drawn.drawings) drawing.place(inUnits);
    drawn.transform = transform;
  }

  private replace(subject: Subject, drawn: DrawnGeometry | undefined): void {
    for (const drawing of this.drawn.get(subject)?.drawings ?? []) drawing.close();
    if (drawn) this.drawn.set(subject, drawn);
    else this.drawn.delete(subject);
    this.materials = [...new Set([...this.drawn.values()].flatMap(({ materials }) => materials))].sort();
  }
}
