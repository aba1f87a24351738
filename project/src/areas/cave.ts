import { sound } from "../audio/sound.ts";
import { hashNoise, standing } from "../building/boxes.ts";
import { FINISH, neon } from "../building/finishes.ts";
import { bush, signpost } from "../building/props.ts";
import type { Site } from "../building/site.ts";
import { add, vector, type Xyz } from "../nodes.ts";
import { AIR, CELL_METRES, ROCK, TURF, VoxelRock } from "../objects/voxel-rock.ts";
import type { Area } from "./area.ts";

const CORNER: Xyz = [-44, 0, -38];
const CELLS: Xyz = [48, 14, 40];

/** Ellipsoids that rise from the floor. The last has no way in. */
const HOLLOWS = [
  { x: -22, z: -26, across: 7, high: 3.1, deep: 1.8 },
  { x: -31, z: -27, across: 5.5, high: 4.8, deep: 5 },
  { x: -30, z: -32, across: 2.6, high: 3.2, deep: 3.4 },
  { x: -39.5, z: -27, across: 2.1, high: 3.2, deep: 2.6 },
];

export const SEALED_CRYSTAL: Xyz = [-39.8, 1.2, -27];

const CRYSTALS: { hum: string; at: Xyz; color: string }[] = [
  { hum: "crystal_low", at: [-30, 1.2, -33.4], color: "#b06bff" },
  { hum: "crystal_mid", at: [-33.2, 1.2, -24.2], color: "#3fe3ff" },
  { hum: "crystal_high", at: SEALED_CRYSTAL, color: "#ff6fb0" },
];

function hillCells(): Uint8Array {
  const [width, height, depth] = CELLS;
  const cells = new Uint8Array(width * height * depth);
  for (let row = 0; row < depth; row++)
    for (let column = 0; column < width; column++) {
      const [x, z] = [CORNER[0] + (column + 0.5) * CELL_METRES, CORNER[2] + (row + 0.5) * CELL_METRES];
      const outwards = Math.abs((2 * column + 1) / width - 1) ** 3 + Math.abs((2 * row + 1) / depth - 1) ** 3;
      const lumps = Math.sin(x * 0.9) * Math.cos(z * 0.7);
      const top = Math.round((height - 1 + lumps) * Math.sqrt(Math.max(0, 1 - outwards)));
      let roof = 0;
      for (const hollow of HOLLOWS) {
        const within = 1 - ((x - hollow.x) / hollow.across) ** 2 - ((z - hollow.z) / hollow.deep) ** 2;
        if (within > 0) roof = Math.max(roof, (hollow.high * Math.sqrt(within)) / CELL_METRES + 0.4 * lumps);
      }
      for (let y = 0; y < top; y++)
        cells[column + width * (y + height * row)] = y + 0.5 < roof ? AIR : y === top - 1 ? TURF : ROCK;
    }
  return cells;
}

function crystal(site: Site, { hum, at: [x, y, z], color }: (typeof CRYSTALS)[number]): void {
  for (let shard = 0; shard < 7; shard++) {
    const out = shard === 0 ? 0 : 0.45;
    const tall = shard === 0 ? 1.4 : 0.3 + 0.6 * hashNoise(shard, x);
    const [atX, atZ, wide] = [x + out * Math.cos(shard), z + out * Math.sin(shard), 0.14 + tall * 0.18];
    site.decorate(standing([atX, 0, atZ], [wide, tall, wide]), { ...neon(color), glow: 0.8 }, "column");
    site.decorate(standing([atX, tall, atZ], [wide, wide * 1.3, wide]), neon(color), "cone");
  }
  site.light([x, y + 0.6, z], color, hum === "crystal_high" ? 3.6 : 8.5, 3.5);
  sound.loop(hum, site.root, [x, y, z], { volume_db: -11, unit_size: 2.5, max_distance: 28 });
}

export const cave: Area = {
  name: "cave",
  title: "Cave",
  hint: "Shots dig. A third crystal hums behind the far wall: dig it out, or open the roof to the wind.",
  bounds: [-45, -1, -39, -12, 20, -16],
  arrival: { at: [-14, 0, -26], facing: [-30, 2.2, -26.5] },
  build(site) {
    add(site.root, new VoxelRock(), { name: "Cave", position: vector(CORNER), size: CELLS, cells: hillCells() });
    site.markRoom([-42, 0, -35, -23, 4.8, -22], "hall");
    site.indoors(() => {
      site.pave([-42, 0, -32.5, -22, 0, -22], FINISH.rock);
      site.pave([-34, 0, -36, -26, 0, -32.5], FINISH.rock);
      for (const each of CRYSTALS) crystal(site, each);
    });
    site.pave([-22, 0, -27.5, -12, 0, -24.5], FINISH.gravel);
    site.pave([-15, 0, -24.5, -12, 0, -11], FINISH.gravel);
    site.pave([-12, 0, -14, -6.2, 0, -11], FINISH.gravel);
    for (const z of [-31, -29, -23, -21.3]) bush(site, [-19.6, 0, z], 1.4);
    signpost(site, "6  Cave", -18, -29.2, "east");
  },
};
