import { MeshInstance3D, PlaneMesh, StaticBody3D, Vector2, Vector3 } from "godot";
import { type Box, centreOf, grown, sizeOf, spanning, standing, without } from "../building/boxes.ts";
import { FINISH, neon, painted } from "../building/finishes.ts";
import { shaderMaterial } from "../building/materials.ts";
import { pottedPlant, radio, seat, signpost, table } from "../building/props.ts";
import { addCollider, addMesh } from "../building/shapes.ts";
import type { Site } from "../building/site.ts";
import { LAYER } from "../layers.ts";
import { add, make } from "../nodes.ts";
import type { Area } from "./area.ts";

const WATER: Box = [20, -3, -28, 32, -0.25, -20];

function basin(site: Site): void {
  const shell = spanning(grown(WATER, [0.4, 0, 0.4]), 1, WATER[1] - 0.4, 0);
  site.pave(shell);
  for (const piece of without(shell, [spanning(WATER, 1, WATER[1], 0)])) site.solid(piece, FINISH.tile);
  for (const z of [-22, -24])
    site.decorate(standing([26, WATER[1], z], [10, 0.01, 0.25]), painted(FINISH.tile, "#1f4f8f"));
  for (const x of [23, 26, 29]) site.decorate(standing([x, -1.5, WATER[5]], [0.4, 0.4, 0.1]), neon("#d6fbff"), "ball");

  const ramp = new StaticBody3D();
  const slope: Box = [0, -0.3, 0, 8.6, 0, 1.8];
  addCollider(ramp, slope, FINISH.tile);
  addMesh(ramp, slope, painted(FINISH.tile, "#d7eef0"));
  add(site.root, ramp, { position: new Vector3(WATER[0], 0, WATER[2]), rotation: new Vector3(0, 0, -0.36) });
}

function water(site: Site): void {
  const [width, , depth] = sizeOf(WATER);
  const [x, , z] = centreOf(WATER);
  site.waters.push(WATER);
  add(site.root, new MeshInstance3D(), {
    mesh: make(new PlaneMesh(), { size: new Vector2(width, depth) }),
    material_override: shaderMaterial("water"),
    position: new Vector3(x, WATER[4], z),
  });
  // A skin that stops shots and mirrors sound, on a layer that bodies pass through.
  site.addInvisibleSolid(spanning(WATER, 1, WATER[4] - 0.08, WATER[4]), {
    ...FINISH.glass,
    preset: "water",
  }).collision_layer = LAYER.water;
}

export const pool: Area = {
  name: "pool",
  title: "Pool",
  hint: "Jump in, and hold C to dive: the world goes dull. Space swims up, and climbs out at the side.",
  bounds: [14, -4, -34, 37, 20, -15],
  arrival: { at: [26, 0, -15.5], facing: [26, 0, -26] },
  build(site) {
    basin(site);
    water(site);
    site.pave([16.5, 0, -32.5, 35.5, 0, -15], painted(FINISH.planks, "#cf9f6b"));
    site.solid([25.6, -0.08, -22, 26.4, 0.01, -20], FINISH.trim);
    for (const [x, hex] of [
      [20, "#ff7a66"],
      [26, "#ffd166"],
      [32, "#58c7c0"],
    ] as const) {
      site.decorate(standing([x, 0, -31], [0.06, 2.4, 0.06]), FINISH.trim, "column");
      site.decorate(standing([x, 2.2, -31], [3.2, 0.7, 3.2]), painted(FINISH.cloth, hex), "cone");
      for (const side of [-1.2, 1.2])
        seat(site, standing([x + side, 0, -30.6], [0.7, 0.9, 1.7]), "north", painted(FINISH.cloth, "#f4eee2"), 0.2);
    }
    for (const x of [17.2, 34.8]) for (const z of [-31.8, -24, -16]) pottedPlant(site, [x, 0, z]);
    table(site, standing([29.5, 0, -18.6], [0.8, 0.7, 0.6]), FINISH.trim);
    radio(site, [29.5, 0.84, -18.6], 24);
    signpost(site, "7  Pool", 19.5, -15.5, "south");
  },
};
