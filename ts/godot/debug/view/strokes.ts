// Lines and dots of a steady width on the screen. Points are in metres.

import { joinInto, totalLength } from "../../../acoustics/math/arrays.ts";
import type { Vector } from "../../../acoustics/math/vector.ts";
import { MultiMesh, QuadMesh, type ShaderMaterial } from "../../../bindings/generated/godot.ts";
import { levelSpace } from "../../common/level-space.ts";
import { type DrawContext, Drawing } from "./drawing.ts";
import { strokePasses } from "./shaders.ts";

export interface Pen {
  colour: string;
  /** At full strength, in a picture 720 high. */
  pixels: number;
  /** It never fades below this. */
  minStrength?: number;
  dashPixels?: number;
  /** For a ray that goes on for ever. */
  fadesOut?: boolean;
}

/** A MultiMesh's row: a 3 × 4 matrix and a colour. */
const STRIDE = 16;
const MIN_CAPACITY = 64;
const PRIORITY = 110;

const channels = new Map<string, number[]>();

export function channelsOf(colour: string): number[] {
  const known = channels.get(colour) ?? [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
  channels.set(colour, known);
  return known;
}

export class StrokeList {
  private readonly values: number[] = [];

  get count(): number {
    return this.values.length / STRIDE;
  }

  line(pen: Pen, from: Vector, to: Vector, levelDb: number, startsAtListener = false): void {
    const [red, green, blue] = channelsOf(pen.colour);
    this.values.push(to.x - from.x, pen.pixels, startsAtListener ? 1 : 0, from.x);
    this.values.push(to.y - from.y, levelDb, pen.dashPixels ?? 0, from.y);
    this.values.push(to.z - from.z, pen.minStrength ?? 0, pen.fadesOut ? 1 : 0, from.z, red, green, blue, 1);
  }

  dot(pen: Pen, at: Vector, levelDb: number, isListener = false): void {
    this.line(pen, at, at, levelDb, isListener);
  }

  rows(): Float32Array {
    return new Float32Array(this.values);
  }
}

export class StrokeDrawing {
  private readonly multimesh = MultiMesh.make();
  private readonly passes: ShaderMaterial[];
  private readonly drawing: Drawing;
  private scale = "";

  /** `hiddenOpacity` is what is left of a stroke behind a wall. */
  constructor(context: DrawContext, hiddenOpacity: number) {
    this.multimesh.set_transform_format(MultiMesh.TRANSFORM_3D);
    this.multimesh.set_use_colors(true);
    this.multimesh.set_mesh(QuadMesh.make());
    this.passes = strokePasses(hiddenOpacity).map((code, index) => context.material(code, PRIORITY + index));
    this.passes[0].set_next_pass(this.passes[1]);
    this.drawing = new Drawing(context, this.multimesh, this.passes[0]).neverCull();
  }

  /** Later ones are drawn over earlier ones. */
  show(lists: Float32Array[]): void {
    const count = totalLength(lists) / STRIDE;
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(count, MIN_CAPACITY)));
    const buffer = joinInto(new Float32Array(capacity * STRIDE), lists);
    if (capacity !== this.multimesh.get_instance_count()) {
      this.multimesh.set_visible_instance_count(0);
      this.multimesh.set_instance_count(capacity);
    }
    this.multimesh.set_buffer(buffer);
    this.multimesh.set_visible_instance_count(count);
  }

  setScale(scale: { units: number; loudest_db: number; range_db: number }): void {
    const parameters = { ...scale, level_offset: levelSpace.offset };
    const text = JSON.stringify(parameters);
    if (text === this.scale) return;
    this.scale = text;
    for (const pass of this.passes)
      for (const [name, value] of Object.entries(parameters)) pass.set_shader_parameter(name, value);
  }

  close(): void {
    this.drawing.close();
  }
}
