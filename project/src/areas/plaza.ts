import { CPUParticles3D, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import { standing } from "../building/boxes.ts";
import { FINISH, neon, painted } from "../building/finishes.ts";
import { materialOf } from "../building/materials.ts";
import { bush, lampPost, seat, signpost } from "../building/props.ts";
import { meshOf } from "../building/shapes.ts";
import type { Site } from "../building/site.ts";
import { add } from "../nodes.ts";
import type { Area } from "./area.ts";

function fountain(site: Site): void {
  const water = { ...neon("#49b9d6"), glow: 0.5, grain: 0.3 };
  site.solid(standing([0, 0, 0], [5, 0.5, 5]), FINISH.carved, "column");
  site.decorate(standing([0, 0.5, 0], [4.4, 0.01, 4.4]), water, "column");
  site.decorate(standing([0, 0.5, 0], [0.5, 1, 0.5]), FINISH.carved, "column");
  site.decorate(standing([0, 1.25, 0], [1.9, 0.4, 1.9]), FINISH.carved, "ball");
  site.decorate(standing([0, 1.5, 0], [0.4, 0.6, 0.4]), FINISH.brass, "cone");
  add(site.root, new CPUParticles3D(), {
    position: new Vector3(0, 2.05, 0),
    mesh: meshOf("box"),
    material_override: materialOf({ ...neon("#cdf1ff"), glow: 1 }),
    amount: 260,
    lifetime: 1.15,
    preprocess: 1.2,
    direction: Vector3.UP,
    spread: 20,
    initial_velocity_min: 3.8,
    initial_velocity_max: 4.5,
    scale_amount_min: 0.02,
    scale_amount_max: 0.05,
  });
  sound.loop("fountain", site.root, [0, 1, 0], { volume_db: -6, unit_size: 3, max_distance: 40 });
}

export const plaza: Area = {
  name: "plaza",
  title: "Plaza",
  hint: "Wear headphones. Turn your back on the fountain, then shoot and hear each building answer.",
  bounds: [-12, -1, -12, 12, 20, 14],
  arrival: { at: [3.5, 0, 11], facing: [0, 4.2, -12] },
  build(site) {
    site.pave([-4.5, 0, -4.5, 4.5, 0, 4.5], painted(FINISH.paving, "#c0826a"));
    site.pave([-11, 0, -11, 11, 0, 11], FINISH.paving);
    fountain(site);
    for (const side of [-1, 1]) {
      for (const z of [-9.5, 9.5]) lampPost(site, side * 9.5, z);
      for (const x of [4.5, 6, 7.5]) for (const z of [-10, 12]) bush(site, [side * x, 0, z]);
      seat(site, standing([side * 8.5, 0, -5], [0.55, 0.9, 2]), side < 0 ? "west" : "east", FINISH.planks);
    }
    signpost(site, "4  Cathedral\n< 6  Cave\n7  Pool >\n9  Test range >", -4.4, -7, "south");
    signpost(site, "2  House\n< 8  Greenhouse", -10.5, 4, "east");
    signpost(site, "3  Club\n5  Street >", 10.5, 3, "west");
  },
};
