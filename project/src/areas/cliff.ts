// A rock face beyond the east hedge, far enough off that its echo follows a silence.
import { Vector3 } from "godot";
import { hashNoise, spaced, standing } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { bush, seat, signpost } from "../building/props.ts";
import type { Site } from "../building/site.ts";
import { add } from "../nodes.ts";
import { Loudhailer } from "../objects/loudhailer.ts";
import type { Area } from "./area.ts";

const LOOKOUT = { x: 98, z: 10 };
/** Sound takes 0.4 s to get there and back. */
const FACE_X = LOOKOUT.x + 68;
const BUTTRESS_METRES = 11;
const STRATA = ["#b98a68", "#a5765c", "#c79c76"];

/** Three tiers, each set back from the one below. */
function buttress(site: Site, z: number): void {
  const away = Math.abs(z - LOOKOUT.z);
  let [x, y] = [FACE_X + 5 * hashNoise(z, 1) - 0.003 * away * away, 0];
  for (const [tier, color] of STRATA.entries()) {
    const height = (10 + 7 * hashNoise(z, tier, 2)) * (1 - away / 160);
    site.solid(standing([x + 12, y, z], [24, height, BUTTRESS_METRES]), painted(FINISH.rock, color));
    [x, y] = [x + 1 + 2 * hashNoise(z, tier, 3), y + height];
  }
  site.decorate(standing([x + 9, y - 2, z], [22, 4.5, 1.2 * BUTTRESS_METRES]), FINISH.grass, "ball");
  const boulder = 3 + 4 * hashNoise(z, 4);
  site.decorate(
    standing([FACE_X - 9, -1, z + 3], [boulder, boulder, 1.4 * boulder]),
    painted(FINISH.rock, STRATA[1]),
    "ball",
  );
}

export const cliff: Area = {
  name: "cliff",
  title: "Cliff",
  hint: "Press F to shout into the horn. After a silence the cliff answers, from its own side.",
  bounds: [84, -1, 2, 108, 20, 38],
  arrival: { at: [LOOKOUT.x, 0, LOOKOUT.z], facing: [FACE_X, 12, LOOKOUT.z] },
  build(site) {
    const { x, z } = LOOKOUT;
    for (const along of spaced(z - 5 * BUTTRESS_METRES, z + 5 * BUTTRESS_METRES, 11)) buttress(site, along);
    site.pave([x - 3, 0, z - 4, x + 7, 0, z + 4], FINISH.gravel);
    seat(site, standing([x + 5.5, 0, z + 2.6], [0.55, 0.9, 2]), "west", FINISH.planks);
    for (const side of [-1, 1]) bush(site, [x + 7.5, 0, z + 4.6 * side]);
    add(site.root, new Loudhailer(), {
      position: new Vector3(x + 6, 2.8, z + 1.2),
      rotation: new Vector3(0, -Math.PI / 2, 0),
    });
    signpost(site, "0  Cliff\nF  Shout", x + 6, z - 3, "west");
  },
};
