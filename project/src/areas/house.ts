import { sound } from "../audio/sound.ts";
import { type Box, hashNoise, spaced, standing } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { bush, pendant, pottedPlant, radio, seat, table } from "../building/props.ts";
import { buildRoom, buildWall, type Opening } from "../building/room.ts";
import type { Site } from "../building/site.ts";
import type { Area } from "./area.ts";

const INSIDE: Box = [-30, 0, -6, -18, 2.8, 4];
const BOOKS = ["#b8453a", "#2f6f8f", "#e0b04f", "#4f8a5b", "#efe4cf"];

const door = (at: number, color: string): Opening => ({ at, width: 1.1, top: 2.1, leaf: painted(FINISH.wood, color) });
const casement = (at: number): Opening => ({ at, width: 1.2, sill: 0.9, top: 2.15, leaf: FINISH.glass });

function bookcase(site: Site): void {
  site.solid([-23.94, 0, -2.2, -23.7, 2.1, -0.2], FINISH.wood);
  for (const y of [0.15, 0.65, 1.15, 1.65])
    for (const z of spaced(-2.05, -0.35, 16)) {
      const cover = painted(FINISH.trim, BOOKS[Math.floor(hashNoise(y, z) * BOOKS.length)]);
      site.decorate(standing([-23.68, y, z], [0.1, 0.24 + 0.12 * hashNoise(z, y), 0.095]), cover);
    }
}

function livingRoom(site: Site): void {
  site.solid([-22.6, 0, -6, -20.2, 0.8, -5.45], FINISH.wood);
  radio(site, [-21.4, 0.94, -5.65]);
  site.decorate([-22.1, 1.45, -6, -20.7, 2.3, -5.96], FINISH.brass);
  site.decorate([-22.03, 1.52, -6, -20.77, 2.23, -5.95], { ...FINISH.stained, glow: 0.3, rainbow: 0.6, joint: 1 });
  site.solid([-22.8, 0, -4.6, -19.4, 0.012, -1.6], FINISH.carpet);
  seat(site, [-22.3, 0, -1.9, -20, 0.85, -1], "south", FINISH.cloth, 0.25);
  seat(site, [-19.5, 0, -5.3, -18.6, 0.85, -4.4], "east", painted(FINISH.cloth, "#d9a441"), 0.25);
  table(site, [-21.8, 0, -3.5, -20.5, 0.42, -2.8]);
  for (const z of [-3.95, -2.05]) site.solid(standing([-18.1, 0.3, z], [0.05, 2.1, 0.5]), FINISH.curtain);
  bookcase(site);
  pottedPlant(site, [-23.3, 0, -5.4]);
  pottedPlant(site, [-18.6, 0, 3.4]);
  pendant(site, [-21, 2.8, -3.2], 6);
  pendant(site, [-21, 2.8, 1.8], 5);
}

function kitchen(site: Site): void {
  site.solid([-30, 0, -6, -25.4, 0.86, -5.4], painted(FINISH.wood, "#6f9c8a"));
  site.solid([-30, 0.86, -6, -25.35, 0.9, -5.35], FINISH.marble);
  site.solid([-25.2, 0, -6, -24.4, 1.8, -5.3], painted(FINISH.iron, "#eef0f0"));
  table(site, [-28.6, 0, -3.3, -27, 0.75, -2.3], FINISH.planks);
  for (const x of [-29, -26.6])
    seat(site, standing([x, 0, -2.8], [0.45, 0.9, 0.45]), x < -28 ? "west" : "east", FINISH.wood);
  pottedPlant(site, [-29.4, 0.9, -5.65]);
  pendant(site, [-27.6, 2.8, -3.2], 5);
}

function bedroom(site: Site): void {
  site.solid([-29.9, 0, 0.6, -27.8, 0.55, 2.4], painted(FINISH.cloth, "#7d5ba6"));
  site.solid([-30, 0, 0.5, -29.9, 1.1, 2.5], FINISH.wood);
  for (const z of [1.05, 1.95]) site.decorate(standing([-29.55, 0.5, z], [0.5, 0.22, 0.75]), FINISH.trim, "ball");
  site.solid([-27.2, 0, -0.94, -25.4, 2.1, -0.35], FINISH.wood);
  site.solid([-27.7, 0, 0, -25, 0.012, 3.2], painted(FINISH.carpet, "#d8c7a4"));
  site.decorate(standing([-29.97, 1.7, 1.5], [0.08, 0.45, 0.45]), FINISH.trim, "ball");
  site.decorate([-29.93, 1.92, 1.49, -29.92, 2.1, 1.51], FINISH.iron);
  site.decorate([-29.93, 1.91, 1.5, -29.92, 1.93, 1.63], FINISH.iron);
  sound.loop("clock", site.root, [-29.8, 1.9, 1.5], { volume_db: -14, unit_size: 1.5, max_distance: 14 });
  pendant(site, [-27, 2.8, 1.5], 5);
}

export const house: Area = {
  name: "house",
  title: "House",
  hint: "Swing the doors and windows with E. The radio comes from the opening, and dulls when it shuts.",
  bounds: [-32, -1, -8, -12, 20, 5.5],
  arrival: { at: [-12.5, 0, 1], facing: [-18, 1.7, 0] },
  build(site) {
    buildRoom(site, {
      inside: INSIDE,
      thickness: 0.2,
      wall: FINISH.plaster,
      floor: FINISH.planks,
      cladding: { ...FINISH.planks, color: "#f2cf7e", tile: [6, 0.22] },
      openings: {
        east: [door(1, "#2c7f8c"), casement(-3)],
        south: [casement(-21), casement(-27)],
        west: [casement(-3.2)],
      },
      reverb: "room",
    });
    site.indoors(() => {
      const partition = { ...FINISH.plaster, preset: "drywall", color: "#b9cfb4" };
      buildWall(site, [-24.06, 0, -6, -23.94, 2.8, 4], partition, [
        door(1, "#efe4cf"),
        { at: -3.6, width: 1.2, top: 2.1 },
      ]);
      buildWall(site, [-30, 0, -1.06, -24.06, 2.8, -0.94], partition);
      livingRoom(site);
      kitchen(site);
      bedroom(site);
    });
    site.decorate([-30.9, 3.02, -6.6, -17.1, 6.2, 4.6], FINISH.roof, "gable");
    site.decorate([-30.9, 2.9, -6.6, -17.1, 3.03, 4.6], FINISH.trim);
    site.decorate(standing([-21.5, 4, -3.5], [0.8, 2.6, 0.8]), FINISH.brick);
    site.decorate(standing([-17.68, 1.9, 2], [0.2, 0.28, 0.2]), FINISH.lamp, "ball");
    for (const z of [-5.4, -4.2, -1.6, -0.5, 2.6, 3.7]) bush(site, [-17.1, 0, z]);
    site.pave([-17.8, 0, 0, -11, 0, 2], FINISH.gravel);
  },
};
