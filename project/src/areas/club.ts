import { sound } from "../audio/sound.ts";
import { hashNoise, spaced, standing } from "../building/boxes.ts";
import { FINISH, neon, painted } from "../building/finishes.ts";
import { seat } from "../building/props.ts";
import { buildRoom } from "../building/room.ts";
import type { Site } from "../building/site.ts";
import type { Area } from "./area.ts";

const [PINK, CYAN, AMBER] = ["#ff3fa4", "#35d9ff", "#ffb347"];
const WALL = { ...FINISH.brick, color: "#4a3560", joint: 0.6 };
const OUTSIDE = { ...FINISH.brick, color: "#4d4773", joint: 0.7 };

function stage(site: Site): void {
  site.solid([33, 0, -4.5, 36, 0.4, 4.5], painted(FINISH.planks, "#3a3048"));
  site.solid([35.9, 0.4, -5, 35.95, 4.2, 5], painted(FINISH.curtain, "#6a1f52"));
  for (const z of [-3, 0, 3]) {
    site.solid(standing([35.1, 0.4, z], [0.8, z === 0 ? 2.2 : 1.6, 1.2]), painted(FINISH.wood, "#1c1b26"));
    for (const y of z === 0 ? [0.6, 1.6] : [0.8]) {
      site.decorate(standing([34.7, y, z], [0.04, 0.85, 0.85]), neon(z === 0 ? CYAN : PINK), "ball");
      site.decorate(standing([34.68, y + 0.06, z], [0.12, 0.73, 0.73]), FINISH.iron, "ball");
    }
  }
  site.write("EARSHOT", [35.8, 3.4, 0], "west", 0.9, "#ff8fd0");
  sound.loop("club", site.root, [34.4, 1.5, 0], { volume_db: 0, unit_size: 7, max_distance: 55, bus: "Music" });
}

function bar(site: Site): void {
  site.solid([25, 0, -7, 25.7, 1.2, -1.5], FINISH.planks);
  site.decorate([24.9, 1.2, -7, 25.8, 1.24, -1.4], FINISH.wood);
  site.decorate([25.7, 1.08, -7, 25.74, 1.13, -1.5], neon(AMBER));
  for (const z of spaced(-6.2, -2.2, 5)) {
    site.decorate(standing([26.3, 0, z], [0.07, 0.75, 0.07]), FINISH.brass, "column");
    site.decorate(standing([26.3, 0.75, z], [0.42, 0.1, 0.42]), FINISH.carpet, "column");
  }
  for (const y of [1.3, 1.9]) {
    site.decorate([22, y - 0.04, -6.6, 22.3, y, -2], neon(AMBER));
    for (const z of spaced(-6.4, -2.2, 14)) {
      const glass = { ...neon([PINK, CYAN, "#7dff8a"][Math.floor(3 * hashNoise(y, z))]), glow: 0.6 };
      site.decorate(standing([22.15, y, z], [0.1, 0.24, 0.1]), glass, "column");
      site.decorate(standing([22.15, y + 0.24, z], [0.04, 0.12, 0.04]), glass, "column");
    }
  }
  site.light([24, 2.6, -4.2], AMBER, 6, 2);
}

function danceFloor(site: Site): void {
  site.decorate([27, 0, -4, 32, 0.01, 4], { ...FINISH.stained, tile: [1, 1], stagger: 0, pulse: 2, glow: 0.9 });
  site.decorate(
    standing([29.5, 3.5, 0], [0.7, 0.7, 0.7]),
    { ...FINISH.stained, tile: [0.1, 0.1], rainbow: 0.3, joint: 0.7, pulse: 4 },
    "ball",
  );
  site.decorate(standing([29.5, 4.2, 0], [0.03, 0.3, 0.03]), FINISH.iron);
  for (const [z, hex] of [
    [-6.96, PINK],
    [6.96, CYAN],
  ] as const) {
    site.decorate(standing([29, 3.7, z], [14, 0.07, 0.07]), neon(hex));
    for (const x of spaced(28, 34, 4)) site.decorate(standing([x, 1.2, z], [0.07, 2.1, 0.07]), neon(hex));
    site.light([31, 3, z * 0.6], hex, 11, 3.5);
  }
  for (const x of [24.5, 28, 31.5])
    seat(site, standing([x, 0, 6.5], [2.6, 1, 0.9]), "south", painted(FINISH.cloth, "#b02a5b"), 0.25);
}

export const club: Area = {
  name: "club",
  title: "Club",
  hint: "Outside, only the bass gets through. Go in, then crouch behind the bar with C: the treble goes first.",
  bounds: [12, -1, -9, 38, 20, 9],
  arrival: { at: [12.5, 0, -1.5], facing: [18, 2.3, -0.5] },
  build(site) {
    buildRoom(site, {
      inside: [22, 0, -7, 36, 4.5, 7],
      thickness: 0.2,
      wall: WALL,
      floor: painted(FINISH.planks, "#43364f"),
      sides: { ceiling: { ...FINISH.concrete, preset: "acoustic_tile", color: "#2a2438" } },
      cladding: OUTSIDE,
      openings: { west: [{ at: 1, width: 1.4, top: 2.2, leaf: painted(FINISH.wood, "#a3275f") }] },
      reverb: "room",
    });
    buildRoom(site, {
      inside: [18, 0, -3, 21.8, 3, 3],
      thickness: 0.2,
      wall: WALL,
      floor: FINISH.carpet,
      sides: { east: null },
      cladding: OUTSIDE,
      openings: { west: [{ at: -1.5, width: 1.6, top: 2.2 }] },
      reverb: "room",
    });
    site.indoors(() => {
      stage(site);
      bar(site);
      danceFloor(site);
      site.light([20, 2.4, 0], PINK, 5, 3);
    });
    site.write("CLUB", [17.74, 1.9, 1.25], "west", 1.1, "#ff7cc6");
    site.decorate([17.7, 3.05, -3.25, 17.78, 3.13, 3.25], neon(CYAN));
    site.decorate([21.7, 4.5, -7.25, 21.78, 4.58, 7.25], neon(PINK));
    site.decorate([16.4, 2.4, -2.7, 17.78, 2.5, -0.3], painted(FINISH.curtain, "#c22f74"));
    site.pave([11, 0, -2.5, 17.8, 0, -0.5], FINISH.carpet);
  },
};
