// What the areas are built with. Earshot needs nothing of it but colliders that name their material.
import { Label3D, type Node3D, OmniLight3D, StaticBody3D, Vector3 } from "godot";
import { addReverbZone, type Reverb } from "../audio/stock-mix.ts";
import { LIGHT_LAYER } from "../layers.ts";
import { add, color, vector, type Xyz } from "../nodes.ts";
import { type Box, spanning, without } from "./boxes.ts";
import type { Finish } from "./finishes.ts";
import { Scenery } from "./scenery.ts";
import { addCollider, type Shape } from "./shapes.ts";

const GROUND_METRES = 0.5;

export const FACING = { south: 0, east: Math.PI / 2, north: Math.PI, west: -Math.PI / 2 };
export type Side = keyof typeof FACING;

export class Site {
  readonly roofed: Box[] = [];
  readonly waters: Box[] = [];
  private readonly paved: Box[] = [];
  private readonly scenery = new Scenery();
  private layers = LIGHT_LAYER.outdoors;

  constructor(readonly root: Node3D) {}

  /** What `build` adds is lit by the lamps indoors, and its lamps light nothing outdoors. */
  indoors(build: () => void): void {
    const before = this.layers;
    this.layers = LIGHT_LAYER.indoors;
    build();
    this.layers = before;
  }

  /** Visible only: it has no collider, so it does not affect sound. */
  decorate(box: Box, finish: Finish, shape: Shape = "box"): void {
    this.scenery.add(box, finish, shape, this.layers);
  }

  solid(box: Box, finish: Finish, shape: "box" | "column" = "box"): void {
    this.decorate(box, finish, shape);
    this.addInvisibleSolid(box, finish, shape);
  }

  addInvisibleSolid(box: Box, finish: Finish, shape: "box" | "column" = "box"): StaticBody3D {
    const body = new StaticBody3D();
    addCollider(body, box, finish, shape);
    return add(this.root, body);
  }

  /** Lays ground wherever there is none yet. Without a finish, it keeps a hole open. */
  pave(plot: Box, finish?: Finish): void {
    const slab = spanning(plot, 1, -GROUND_METRES, 0);
    if (finish) for (const piece of without(slab, this.paved)) this.solid(piece, finish);
    this.paved.push(slab);
  }

  /** Only the drawn rain and the stock audio need to be told where the rooms are. */
  markRoom(inside: Box, reverb: Reverb): void {
    this.roofed.push(inside);
    addReverbZone(this.root, inside, reverb);
  }

  light(at: Xyz, hex: string, rangeMetres: number, energy = 1.5): void {
    add(this.root, new OmniLight3D(), {
      position: vector(at),
      light_color: color(hex),
      light_energy: energy,
      light_cull_mask: this.layers,
      omni_range: rangeMetres,
      omni_attenuation: 0.5,
      distance_fade_enabled: true,
      distance_fade_begin: rangeMetres + 16,
    });
  }

  write(text: string, at: Xyz, facing: Side, heightMetres: number, hex = "#fff3da"): void {
    add(this.root, new Label3D(), {
      text,
      position: vector(at),
      rotation: new Vector3(0, FACING[facing], 0),
      font_size: 64,
      outline_size: 0,
      pixel_size: heightMetres / 64,
      modulate: color(hex),
      double_sided: false,
    });
  }

  finish(): void {
    this.scenery.showUnder(this.root);
  }
}
