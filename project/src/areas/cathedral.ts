import { sound } from "../audio/sound.ts";
import { spaced, standing } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { seat } from "../building/props.ts";
import { buildRoom, type Opening } from "../building/room.ts";
import { addCollider, addMesh } from "../building/shapes.ts";
import type { Site } from "../building/site.ts";
import { add, vector } from "../nodes.ts";
import { Usable } from "../objects/usable.ts";
import type { Area } from "./area.ts";

const HEIGHT = 15;
const BAYS = spaced(-52, -27, 6);
const SLATE = painted(FINISH.roof, "#4f8c88");

const lancet = (at: number, sill = 4, top = 11.5): Opening => ({ at, width: 1.7, sill, top, pane: FINISH.stained });

function chandelier(site: Site, z: number): void {
  site.decorate(standing([0, 8.5, z], [0.04, HEIGHT - 8.5, 0.04]), FINISH.iron);
  site.decorate(standing([0, 8.4, z], [2.2, 0.1, 2.2]), painted(FINISH.brass, "#a9772f"), "column");
  for (const turn of spaced(0, 1.8 * Math.PI, 10))
    site.decorate(
      standing([1.15 * Math.cos(turn), 8.4, z + 1.15 * Math.sin(turn)], [0.18, 0.34, 0.18]),
      FINISH.lamp,
      "bead",
    );
  site.light([0, 7, z], "#ffb45e", 14, 2);
}

function nave(site: Site): void {
  for (const z of BAYS) {
    for (const x of [-4.8, 4.8]) {
      site.solid(standing([x, 0, z], [1.3, HEIGHT, 1.3]), FINISH.carved, "column");
      for (const y of [0, 11.6]) site.decorate(standing([x, y, z], [1.6, 0.5, 1.6]), FINISH.carved, "column");
      // Corbels that step in towards the crown of the arch.
      for (const step of [1, 2, 3, 4])
        site.decorate(standing([x, 11.5 + step * 0.6, z], [1.2 + 0.42 * step ** 2, 0.6, 0.8]), FINISH.carved);
    }
    site.decorate(standing([0, 14.5, z], [18, 0.5, 0.8]), FINISH.carved);
  }
  for (const z of spaced(-44, -30, 7))
    for (const x of [-2.55, 2.55]) seat(site, standing([x, 0, z], [2.7, 0.95, 0.5]), "south", FINISH.wood);
  site.decorate([-0.9, 0, -52, 0.9, 0.01, -22], FINISH.carpet);
  for (const z of [-29.5, -39.5, -49.5]) chandelier(site, z);
}

function chancel(site: Site): void {
  site.solid([-1.4, 0, -53.5, 1.4, 1.05, -52.5], FINISH.marble);
  for (const x of spaced(-1.1, 1.1, 5)) {
    site.decorate(standing([x, 1.05, -53], [0.06, 0.35, 0.06]), FINISH.trim, "column");
    site.decorate(standing([x, 1.4, -53], [0.07, 0.14, 0.07]), FINISH.lamp, "ball");
  }
  site.solid([-4, 0, -58, 4, 2.4, -56.6], FINISH.wood);
  for (const x of spaced(-3.6, 3.6, 19))
    site.decorate(standing([x, 2.4, -57.1], [0.3, 2.6 + 0.32 * x * x, 0.3]), FINISH.brass, "column");
  site.light([0, 3, -54], "#ffb865", 10, 2);
  sound.loop("organ", site.root, [0, 4, -56], { volume_db: -1, unit_size: 9, max_distance: 75, bus: "Music" });
}

function westFront(site: Site): void {
  for (const x of [-8.2, 8.2]) {
    site.solid(standing([x, 0, -19.2], [4, 20, 4]), FINISH.stone);
    for (const y of [7, 14, 19.8]) site.decorate(standing([x, y, -19.2], [4.4, 0.35, 4.4]), FINISH.carved);
    for (const y of [9, 15.5]) site.decorate(standing([x, y, -17.2], [0.8, 3, 0.06]), FINISH.lamp);
    site.decorate(standing([x, 20.1, -19.2], [5, 8, 5]), SLATE, "cone");
    site.decorate(standing([x / 3.6, 0, -20.8], [0.6, 5.8, 0.6]), FINISH.carved, "column");
  }
  site.decorate([-3, 5.8, -21.2, 3, 7.6, -20.3], FINISH.carved, "gable");
  site.decorate(standing([0, 8.3, -21.15], [5.6, 5.6, 0.2]), FINISH.carved, "ball");
  site.decorate(standing([0, 8.7, -21.1], [4.8, 4.8, 0.4]), FINISH.stained, "ball");
  site.decorate([-10.3, 15.8, -59, 10.3, 22, -21.3], SLATE, "gable");
}

function bell(site: Site): void {
  site.decorate(standing([3.8, 15.2, -20.6], [0.25, 0.25, 1.4]), FINISH.wood);
  site.decorate(standing([3.8, 14, -20.4], [1.2, 1.3, 1.2]), FINISH.brass, "cone");
  const rope = new Usable();
  addCollider(rope, standing([3.8, 0.8, -20.4], [0.4, 1.6, 0.4]), { ...FINISH.curtain, preset: "none" });
  addMesh(rope, standing([3.8, 1, -20.4], [0.04, 13, 0.04]), FINISH.trim, "column");
  addMesh(rope, standing([3.8, 1.1, -20.4], [0.12, 0.8, 0.12]), FINISH.carpet, "column");
  add(site.root, rope, { prompt: "Ring the bell", use: () => sound.emit("bell", vector([3.8, 14.3, -20.2])) });
}

export const cathedral: Area = {
  name: "cathedral",
  title: "Cathedral",
  hint: "Shoot once and count the seconds. Put a pillar between you and the organ. The bell's rope is by the portal.",
  bounds: [-11, -1, -60, 11, 30, -12],
  arrival: { at: [0, 0, -17], facing: [0, 4, -56] },
  build(site) {
    const aisle = BAYS.slice(1).map((z) => lancet(z - 2.5));
    buildRoom(site, {
      inside: [-9, 0, -58, 9, HEIGHT, -22],
      thickness: 0.8,
      wall: painted(FINISH.stone, "#a8937c"),
      floor: painted(FINISH.marble, "#a9a09c"),
      sides: { ceiling: painted(FINISH.carved, "#34508f") },
      cladding: FINISH.stone,
      openings: {
        south: [{ at: 0, width: 3.4, top: 5.5 }],
        north: [lancet(-2.2, 7.5, 12.5), lancet(0, 6.5, 13.5), lancet(2.2, 7.5, 12.5)],
        west: aisle,
        east: aisle,
      },
      reverb: "hall",
    });
    site.indoors(() => {
      nave(site);
      chancel(site);
    });
    westFront(site);
    bell(site);
    site.pave([-6.2, 0, -21.2, 6.2, 0, -11], FINISH.paving);
  },
};
