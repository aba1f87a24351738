// Furniture and planting that several areas use.
import { sound } from "../audio/sound.ts";
import type { Xyz } from "../nodes.ts";
import { type Box, grown, hashNoise, spanning, standing } from "./boxes.ts";
import { FINISH, type Finish, neon, painted } from "./finishes.ts";
import { FACING, type Side, type Site } from "./site.ts";

const CANOPY_COLORS = ["#4c8f45", "#6fa443", "#3c7d4e", "#e39a3b", "#ee9fb4"];
const BLOOMS = ["#ff6b81", "#ffd23f", "#f6f1ff", "#b983ff"];

const pick = (colors: string[], x: number, z: number) => colors[Math.floor(hashNoise(x, z, 1) * colors.length)];

export function tree(site: Site, x: number, z: number): void {
  const size = 3 + 1.6 * hashNoise(x, z);
  const canopy = painted(FINISH.leaves, pick(CANOPY_COLORS, x, z));
  site.solid(standing([x, 0, z], [0.36, 3, 0.36]), FINISH.wood, "column");
  site.decorate(standing([x, 2.6, z], [size, size * 0.85, size]), canopy, "ball");
  for (const turn of [0, 2.1, 4.2].map((angle) => angle + x)) {
    const at: Xyz = [x + size * 0.33 * Math.cos(turn), 2.2 + hashNoise(turn, z), z + size * 0.33 * Math.sin(turn)];
    site.decorate(standing(at, [size * 0.62, size * 0.52, size * 0.62]), canopy, "ball");
  }
}

export function bush(site: Site, [x, y, z]: Xyz, size = 1.1): void {
  site.decorate(standing([x, y - size * 0.15, z], [size, size * 0.8, size]), FINISH.leaves, "ball");
  const bloom = painted(FINISH.trim, pick(BLOOMS, x, z));
  for (let index = 0; index < 9; index++) {
    const [turn, tilt] = [index * 2.4, 0.25 + index * 0.13];
    const out = 0.49 * size * Math.sin(tilt);
    const at: Xyz = [x + out * Math.cos(turn), y + size * (0.2 + 0.39 * Math.cos(tilt)), z + out * Math.sin(turn)];
    site.decorate(standing(at, [size * 0.11, size * 0.1, size * 0.11]), bloom, "bead");
  }
}

export function pottedPlant(site: Site, [x, y, z]: Xyz): void {
  site.decorate(standing([x, y, z], [0.36, 0.36, 0.36]), painted(FINISH.generic, "#c4653d"), "column");
  bush(site, [x, y + 0.42, z], 0.62);
}

export function lampPost(site: Site, x: number, z: number): void {
  site.decorate(standing([x, 0, z], [0.24, 0.6, 0.24]), FINISH.iron, "column");
  site.decorate(standing([x, 0, z], [0.1, 3.4, 0.1]), FINISH.iron, "column");
  site.decorate(standing([x, 3.35, z], [0.42, 0.46, 0.42]), FINISH.lamp, "ball");
  site.decorate(standing([x, 3.7, z], [0.6, 0.25, 0.6]), FINISH.iron, "cone");
}

/** Hangs from a point of the ceiling. */
export function pendant(site: Site, [x, y, z]: Xyz, rangeMetres: number, drop = 0.45): void {
  site.decorate(standing([x, y - drop, z], [0.025, drop, 0.025]), FINISH.iron);
  site.decorate(
    standing([x, y - drop - 0.1, z], [0.18 + drop * 0.2, 0.16 + drop * 0.1, 0.18 + drop * 0.2]),
    FINISH.lamp,
    "ball",
  );
  site.light([x, y - drop - 0.5, z], "#ffbf78", rangeMetres, 1.5);
}

export function table(site: Site, box: Box, finish: Finish = FINISH.wood): void {
  site.solid(spanning(box, 1, box[4] - 0.05, box[4]), finish);
  const legs = grown(box, [-0.08, 0, -0.08]);
  for (const x of [legs[0], legs[3]])
    for (const z of [legs[2], legs[5]]) site.decorate(standing([x, 0, z], [0.07, box[4] - 0.05, 0.07]), finish);
}

/** A sofa, a pew or a bench: the box is its outline, and `back` the side that is leant on. */
export function seat(site: Site, box: Box, back: Side, finish: Finish, backMetres = 0.08): void {
  const axis = back === "west" || back === "east" ? 0 : 2;
  const from = back === "west" || back === "north" ? box[axis] : box[axis + 3] - backMetres;
  site.solid(spanning(box, 1, 0, 0.44), finish);
  site.solid(spanning(spanning(box, 1, 0.44, box[4]), axis, from, from + backMetres), finish);
}

/** A board on two posts. */
export function signpost(site: Site, text: string, x: number, z: number, facing: Side): void {
  const [outX, outZ] = [Math.sin(FACING[facing]), Math.cos(FACING[facing])];
  const size = (across: number, height: number, deep: number): Xyz =>
    Math.abs(outX) > 0.5 ? [deep, height, across] : [across, height, deep];
  const height = 0.2 + 0.3 * text.split("\n").length;
  site.decorate(standing([x, 1.2, z], size(1.9, height, 0.06)), painted(FINISH.wood, "#23424d"));
  for (const side of [-1, 1])
    site.decorate(standing([x + side * outZ, 0, z + side * outX], size(0.1, 1.28 + height, 0.1)), FINISH.wood);
  site.write(text, [x + outX * 0.04, 1.2 + height / 2, z + outZ * 0.04], facing, 0.21);
}

/** A playing radio, whose middle is at the point. */
export function radio(site: Site, [x, y, z]: Xyz, maxDistance = 30): void {
  site.decorate(standing([x, y - 0.13, z], [0.44, 0.26, 0.2]), painted(FINISH.wood, "#c8452f"));
  site.decorate(standing([x - 0.08, y - 0.09, z], [0.22, 0.18, 0.21]), { ...FINISH.curtain, tile: [0.03, 9] });
  site.decorate(standing([x + 0.13, y, z], [0.11, 0.07, 0.21]), neon("#9dffb0"));
  site.decorate(standing([x + 0.17, y, z], [0.01, 0.5, 0.01]), FINISH.iron);
  sound.loop("radio", site.root, [x, y, z], { volume_db: -4, unit_size: 2.5, max_distance: maxDistance, bus: "Music" });
}
