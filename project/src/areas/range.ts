// The five spaces that Earshot is validated in, built from the scenario files themselves, with a door in each.
import bathroom from "../../../scenarios/bathroom.json";
import corridor from "../../../scenarios/corridor.json";
import hall from "../../../scenarios/hall.json";
import windowRoom from "../../../scenarios/window-room.json";
import yard from "../../../scenarios/yard.json";
import { sound } from "../audio/sound.ts";
import { type Box, centreOf, grown, sizeOf, spaced, spanning, standing } from "../building/boxes.ts";
import { FINISH, type Finish, painted } from "../building/finishes.ts";
import { lampPost, pendant, radio, signpost } from "../building/props.ts";
import { buildRoom, type Opening, type Room } from "../building/room.ts";
import type { Side, Site } from "../building/site.ts";
import type { Xyz } from "../nodes.ts";
import type { Area, Place } from "./area.ts";

interface Extent {
  min: number[];
  size: number[];
}

interface Piece extends Extent {
  type: string;
  material: string;
  wall_thickness?: number;
  faces?: Partial<Record<string, string>>;
  openings?: Extent[];
}

interface Space {
  title: string;
  hint: string;
  geometry: Piece[];
  origin: Xyz;
  /** In its first room, with `at` in the scenario's own coordinates. */
  door?: { side: Side; at: number };
  cladding?: string;
  source?: { plays: "radio" | "clock"; at: number[] };
  sign: [x: number, z: number, facing: Side];
}

/** The yard's ground is cut down to what the campus has room for. */
const YARD_GROUND: Box = [76, 0, -38, 104, 0, -15];

const SPACES: Space[] = [
  {
    title: "Bathroom",
    hint: "Two metres of tile. Shut the door and shoot: the ring is bright, dense and short.",
    geometry: bathroom.geometry,
    origin: [42, 0, -8],
    door: { side: "north", at: 1.4 },
    cladding: "#7fb8c4",
    source: { plays: "clock", at: bathroom.sources.basin },
    sign: [41, -8.8, "north"],
  },
  {
    title: "Window room",
    hint: "Walk past outside: the radio is heard from the window, not through the wall.",
    geometry: windowRoom.geometry,
    origin: [48, 0, -8],
    door: { side: "north", at: 4.3 },
    cladding: "#e5b567",
    source: { plays: "radio", at: windowRoom.sources.desk },
    sign: [48.4, -8.8, "north"],
  },
  {
    title: "Corridor",
    hint: "Sound carries down all 30 metres. Step into the side room, and it comes from the doorway.",
    geometry: corridor.geometry,
    origin: [58, 0, -8],
    door: { side: "north", at: 1.2 },
    cladding: "#cf8672",
    source: { plays: "radio", at: corridor.sources.east },
    sign: [61.5, -8.8, "north"],
  },
  {
    title: "Hall",
    hint: "Bare concrete. Walk away from the radio: the direct sound falls, and the reverb stays.",
    geometry: hall.geometry,
    origin: [42, 0, -38],
    door: { side: "south", at: 8 },
    cladding: "#6f9fb5",
    source: { plays: "radio", at: hall.sources.stage },
    sign: [47.6, -17, "south"],
  },
  {
    title: "Yard",
    hint: "Shoot, step back and shoot again: the wall's one echo comes later each time.",
    geometry: yard.geometry,
    origin: [90, 0, -38],
    sign: [82, -15.7, "south"],
  },
];

const FINISHES: Record<string, Finish> = { ...FINISH, wood: FINISH.planks, lining: FINISH.plaster };

function boxOf({ min, size }: Extent, [x, y, z]: Xyz): Box {
  return [x + min[0], y + min[1], z + min[2], x + min[0] + size[0], y + min[1] + size[1], z + min[2] + size[2]];
}

function roomOf(piece: Piece, { origin, door, cladding, geometry }: Space): Room {
  const inside = boxOf(piece, origin);
  const { floor = piece.material, ...faces } = piece.faces ?? {};
  const openings: Record<Side, Opening[]> = { north: [], south: [], west: [], east: [] };
  for (const hole of (piece.openings ?? []).map((opening) => boxOf(opening, origin)))
    openings[hole[2] < inside[2] ? "north" : "south"].push({
      at: centreOf(hole)[0],
      width: sizeOf(hole)[0],
      sill: hole[1],
      top: hole[4],
    });
  // Of the wall's own material, so that the shut room rings as the measured one does.
  const leaf = painted(FINISHES[piece.material], "#d8553f");
  if (door && piece === geometry[0]) openings[door.side].push({ at: origin[0] + door.at, width: 0.95, top: 2.1, leaf });
  return {
    inside,
    thickness: piece.wall_thickness ?? 0.2,
    wall: FINISHES[piece.material],
    floor: FINISHES[floor],
    sides: Object.fromEntries(Object.entries(faces).map(([side, name = "none"]) => [side, FINISHES[name] ?? null])),
    cladding: cladding ? painted(FINISH.concrete, cladding) : undefined,
    openings,
    reverb: sizeOf(inside)[0] > 10 ? "hall" : "room",
  };
}

function lightRoom(site: Site, inside: Box): void {
  const [length, height] = sizeOf(inside);
  const [x, , z] = centreOf(inside);
  for (const along of length > 10 ? spaced(x - 11, x + 11, 4) : [x])
    pendant(site, [along, height, z], height * 2.4, height * 0.14);
}

function buildSpace(site: Site, space: Space): void {
  for (const piece of space.geometry) {
    const box = boxOf(piece, space.origin);
    if (piece.type === "room") {
      buildRoom(site, roomOf(piece, space));
      site.indoors(() => lightRoom(site, box));
    } else if (box[4] > 0) site.solid(box, FINISHES[piece.material]);
    else site.pave(YARD_GROUND, FINISHES[piece.material]);
  }
  signpost(site, space.title, ...space.sign);
  const { source } = space;
  if (!source) return;
  const [x, y, z] = boxOf({ min: source.at, size: [0, 0, 0] }, space.origin);
  site.indoors(() => {
    site.decorate(standing([x, 0, z], [0.05, y - 0.1, 0.05]), FINISH.iron, "column");
    site.decorate(standing([x, 0, z], [0.4, 0.03, 0.4]), FINISH.iron, "column");
    if (source.plays === "radio") return radio(site, [x, y, z], 34);
    site.decorate(standing([x, y - 0.1, z], [0.22, 0.22, 0.1]), FINISH.brass, "ball");
    sound.loop("clock", site.root, [x, y, z], { volume_db: -14, unit_size: 1.5, max_distance: 12 });
  });
}

function placeOf({ title, hint, geometry, origin, door }: Space): Place {
  const plot = door ? grown(boxOf(geometry[0], origin), [1.5, 0, 4]) : YARD_GROUND;
  return { title: `Test range: ${title.toLowerCase()}`, hint, bounds: spanning(plot, 1, -1, 20) };
}

export const range: Area = {
  name: "range",
  title: "Test range",
  hint: "The five spaces that Earshot is measured in. Shoot in each, and compare their decays.",
  bounds: [37, -1, -40, 106, 20, 2],
  arrival: { at: [38.5, 0, -13.5], facing: [52, 1.8, -11] },
  parts: SPACES.map(placeOf),
  build(site) {
    for (const space of SPACES) buildSpace(site, space);
    site.pave([6.2, 0, -15, 104, 0, -11], FINISH.paving);
    for (const x of [43.4, 52.3, 59.2]) site.pave([x - 0.7, 0, -11, x + 0.7, 0, -8.2], FINISH.gravel);
    site.pave([49.3, 0, -17.7, 50.7, 0, -15], FINISH.gravel);
    for (const x of [14, 38, 56, 72]) lampPost(site, x, -15.4);
    site.write("9  TEST RANGE", [41.64, 5.4, -26], "west", 1.6);
  },
};
