// Draws all that stands still, with one MultiMesh for each shape and finish in a neighbourhood.
import { GeometryInstance3D, MultiMesh, MultiMeshInstance3D, type Node } from "godot";
import { add, make } from "../nodes.ts";
import { type Box, centreOf, sizeOf } from "./boxes.ts";
import type { Finish } from "./finishes.ts";
import { materialOf } from "./materials.ts";
import { meshOf, type Shape } from "./shapes.ts";

/** The Mobile renderer lights one instance by eight lamps at most, so a batch must not reach many. */
const NEIGHBOURHOOD_METRES = 24;
const SMALLEST_SHADOW_METRES = 1;
const FLOATS_PER_TRANSFORM = 12;

interface Batch {
  shape: Shape;
  finish: Finish;
  layers: number;
  castsShadow: boolean;
  transforms: number[];
}

export class Scenery {
  private readonly batches = new Map<string, Batch>();

  add(box: Box, finish: Finish, shape: Shape, layers: number): void {
    const [x, y, z] = centreOf(box);
    const [width, height, depth] = sizeOf(box);
    const cell = [x, z].map((metres) => Math.round(metres / NEIGHBOURHOOD_METRES));
    const castsShadow = !finish.isClear && !finish.glow && Math.max(width, height, depth) > SMALLEST_SHADOW_METRES;
    const key = JSON.stringify([shape, finish, layers, castsShadow, cell]);
    const batch = this.batches.get(key) ?? { shape, finish, layers, castsShadow, transforms: [] };
    batch.transforms.push(width, 0, 0, x, 0, height, 0, y, 0, 0, depth, z);
    this.batches.set(key, batch);
  }

  showUnder(parent: Node): void {
    for (const { shape, finish, layers, castsShadow, transforms } of this.batches.values())
      add(parent, new MultiMeshInstance3D(), {
        layers,
        material_override: materialOf(finish),
        cast_shadow: castsShadow
          ? GeometryInstance3D.SHADOW_CASTING_SETTING_ON
          : GeometryInstance3D.SHADOW_CASTING_SETTING_OFF,
        multimesh: make(new MultiMesh(), {
          transform_format: MultiMesh.TRANSFORM_3D,
          mesh: meshOf(shape),
          instance_count: transforms.length / FLOATS_PER_TRANSFORM,
          buffer: Float32Array.from(transforms),
        }),
      });
  }
}
