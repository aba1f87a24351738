import { hashNoise, spaced, standing } from "../building/boxes.ts";
import { FINISH, neon, painted } from "../building/finishes.ts";
import { lampPost } from "../building/props.ts";
import { buildRoom } from "../building/room.ts";
import type { Site } from "../building/site.ts";
import { add } from "../nodes.ts";
import { Car } from "../objects/car.ts";
import type { Area } from "./area.ts";

const ROAD_Z = 22;
const FRONT_Z = 29;
const FRONTS = ["#c9694f", "#e8c07a", "#7fa8a3", "#d98f8a", "#a8594a", "#8f9cc4"];

function terrace(site: Site, x: number, index: number): void {
  const storeys = 3 + (index % 2);
  const height = storeys * 3 + 0.6;
  site.solid(standing([x, 0, FRONT_Z + 4], [10, height, 8]), {
    ...FINISH.brick,
    color: FRONTS[index % FRONTS.length],
    joint: 0.8,
  });
  site.decorate(standing([x, height, FRONT_Z + 4], [10.3, 2.6, 8.5]), painted(FINISH.roof, "#5b5670"), "gable");
  site.decorate(
    standing([x, 2.6, FRONT_Z - 0.5], [7.6, 0.3, 1]),
    painted(FINISH.curtain, FRONTS[(index + 2) % FRONTS.length]),
  );
  for (let storey = 0; storey < storeys; storey++)
    for (const across of spaced(x - 3, x + 3, 3)) {
      const isDoor = storey === 0 && across === x;
      const [y, tall] = isDoor ? [0, 2.3] : [storey * 3 + 0.9, 1.5];
      const pane =
        hashNoise(across, storey) > 0.4 ? { ...neon("#ffc978"), glow: 1.1 } : painted(FINISH.iron, "#40547a");
      site.decorate(standing([across, y - 0.1, FRONT_Z], [1.5, tall + 0.2, 0.08]), FINISH.trim);
      site.decorate(standing([across, y, FRONT_Z], [1.3, tall, 0.12]), isDoor ? FINISH.wood : pane);
      site.decorate(standing([across, y, FRONT_Z], [0.06, tall, 0.16]), FINISH.trim);
    }
}

function underpass(site: Site): void {
  buildRoom(site, {
    inside: [20, 0, 16, 36, 4.5, 28],
    thickness: 0.5,
    wall: FINISH.concrete,
    floor: FINISH.asphalt,
    sides: { west: null, east: null },
    reverb: "hall",
  });
  site.indoors(() => {
    for (const x of [24, 32]) {
      site.decorate(standing([x, 4.42, ROAD_Z], [2.4, 0.08, 0.3]), FINISH.lamp);
      site.light([x, 3.4, ROAD_Z], "#ffb259", 10);
    }
  });
}

export const street: Area = {
  name: "street",
  title: "Street",
  hint: "The car's pitch falls as it passes. Hear it off the house fronts, and boom in the underpass.",
  bounds: [-54, -1, 14, 54, 20, 30],
  arrival: { at: [-2, 0, 16.5], facing: [-16, 2.5, 26] },
  build(site) {
    underpass(site);
    site.pave([-52, 0, ROAD_Z - 4, 52, 0, ROAD_Z + 4], FINISH.asphalt);
    site.pave([-54, 0, 15, 54, 0, FRONT_Z], painted(FINISH.paving, "#b3aca8"));
    site.pave([-4, 0, 11, 4, 0, 15], FINISH.paving);
    for (const x of spaced(-42, 42, 15))
      if (x !== 0) site.decorate(standing([x, 0, ROAD_Z], [2.4, 0.01, 0.16]), FINISH.trim);
    for (const z of spaced(18.7, 25.3, 7)) site.decorate(standing([0, 0, z], [3, 0.01, 0.55]), FINISH.trim);
    for (const [index, x] of spaced(-45, 45, 10).entries()) terrace(site, x, index);
    for (const x of [-40, -25, -10, 10, 45]) lampPost(site, x, 26.6);
    add(site.root, new Car(), { name: "Car", roadZ: ROAD_Z });
  },
  welcome(world) {
    (world.get_node("Car") as Car).drivenMetres = 0;
  },
};
