import { type Box, spaced, standing } from "../building/boxes.ts";
import { FINISH, painted } from "../building/finishes.ts";
import { bush, pendant, pottedPlant, signpost, table } from "../building/props.ts";
import { buildRoom } from "../building/room.ts";
import type { Site } from "../building/site.ts";
import type { Area } from "./area.ts";

const INSIDE: Box = [-44, 0, 5, -36, 2.9, 11];

function glazingBars(site: Site): void {
  const [west, , north, east, high, south] = INSIDE;
  for (const x of spaced(west, east, 7)) {
    for (const z of [north, south]) site.decorate(standing([x, 0, z], [0.07, high, 0.07]), FINISH.trim);
    site.decorate(standing([x, high - 0.04, 8], [0.08, 0.08, 6]), FINISH.trim);
  }
  for (const x of [west, east])
    for (const z of [6.2, 9.8]) site.decorate(standing([x, 0, z], [0.07, high, 0.07]), FINISH.trim);
  for (const z of [north, 8, south]) site.decorate(standing([-40, high - 0.05, z], [8.1, 0.1, 0.1]), FINISH.trim);
}

export const greenhouse: Area = {
  name: "greenhouse",
  title: "Greenhouse",
  hint: "R turns the rain on and off, anywhere. Step in and shut the door: the hiss fades, and drops tap on the glass.",
  bounds: [-47, -1, 3, -28, 20, 14],
  arrival: { at: [-31, 0, 8], facing: [-40, 1.5, 8] },
  isRainy: true,
  build(site) {
    buildRoom(site, {
      inside: INSIDE,
      thickness: 0.006,
      wall: FINISH.glass,
      floor: painted(FINISH.paving, "#c0826a"),
      openings: { east: [{ at: 8, width: 1.2, top: 2.2, leaf: FINISH.glass }] },
      reverb: "room",
    });
    site.indoors(() => {
      glazingBars(site);
      for (const z of [5.7, 10.3]) {
        table(site, standing([-40, 0, z], [6.4, 0.7, 0.9]), FINISH.planks);
        for (const x of spaced(-42.7, -37.3, 7)) pottedPlant(site, [x, 0.7, z]);
      }
      bush(site, [-43, 0, 8], 1.7);
      for (const x of [-42, -38]) pendant(site, [x, 2.9, 8], 6);
    });
    site.pave([-36, 0, 7, -11, 0, 9], FINISH.gravel);
    signpost(site, "8  Greenhouse", -34.5, 11, "east");
  },
};
