import { seededRandom } from "../../analysis/signal/random.ts";
import { DEFAULT_CONDITIONS } from "../../ts/acoustics/conditions.ts";
import { NO_AIR } from "../../ts/acoustics/direct/air-absorption.ts";
import { SimulationFrontEnd } from "../../ts/acoustics/front-end.ts";
import { Primitives } from "../../ts/acoustics/geometry/shapes.ts";
import { WorldBuilder } from "../../ts/acoustics/geometry/world-builder.ts";
import { IDENTITY, scaling, type Vector, vector } from "../../ts/acoustics/math/vector.ts";
import { type Hearing, hear } from "../../ts/acoustics/queries/queries.ts";
import type { Material } from "../../ts/shared/materials.ts";
import { check, decibels, expectWithin, native } from "./harness.ts";

type Box = { size: number[]; centre: number[] };

const ROOM = [8, 4, 6];
const WALL_METRES = 0.2;
const ABSORPTION = 0.15;
const MATERIAL: Material = {
  absorption: [ABSORPTION, ABSORPTION, ABSORPTION],
  scattering: [0.9, 0.9, 0.9],
  transmissionLossDb: [20, 30, 40],
  thicknessMetres: WALL_METRES,
};

const WALLS = [0, 1, 2].flatMap((axis) =>
  [-1, 1].map((side) => ({
    size: ROOM.map((metres, i) => (i === axis ? WALL_METRES : metres + 2 * WALL_METRES)),
    centre: ROOM.map((metres, i) => (i === axis ? (side * (metres + WALL_METRES)) / 2 : 0)),
  })),
);

const vectorOf = ([x, y, z]: number[]) => vector(x, y, z);

function snapshotOf(boxes: Box[]) {
  const geometry = new WorldBuilder(native);
  const { shape } = new Primitives(native).box(vector(1, 1, 1));
  for (const [index, { size, centre }] of boxes.entries()) {
    const solid = { shape, transform: scaling(vectorOf(size), vectorOf(centre)), material: MATERIAL };
    geometry.add({ solids: [solid], transform: IDENTITY, group: index + 1 });
  }
  return geometry.snapshot();
}

function listen(boxes: Box[], source: Vector, listener: Vector): Hearing {
  const frontEnd = new SimulationFrontEnd(native);
  frontEnd.setConditions({ ...DEFAULT_CONDITIONS, ...NO_AIR });
  const clock = { seconds: 0, sincePhysicsSeconds: 0 };
  return hear(frontEnd.sceneAtListener({ clock, geometry: snapshotOf(boxes), listener }), source);
}

/** The slab method, for a ray that starts outside the box. */
function metresTo({ size, centre }: Box, from: number[], heading: number[]): number {
  const sides = heading.map((step, i) => [-1, 1].map((side) => (centre[i] + (side * size[i]) / 2 - from[i]) / step));
  const entry = Math.max(...sides.map((pair) => Math.min(...pair)));
  return entry >= 0 && entry <= Math.min(...sides.map((pair) => Math.max(...pair))) ? entry : Infinity;
}

export function checkRays(): void {
  check("500 rays among 125 boxes meet what brute force does", () => {
    const random = seededRandom(1);
    const boxes = Array.from({ length: 125 }, (_, i) => ({
      size: [0, 1, 2].map(() => 0.5 + random()),
      centre: [1, 5, 25].map((stride) => 2 * (Math.floor(i / stride) % 5) - 3),
    }));
    const { world } = snapshotOf(boxes);
    let hits = 0;
    for (let ray = 0; ray < 500; ray++) {
      const from = [0, 1, 2].map(() => 2 * Math.floor(5 * random()) - 4);
      const way = from.map(() => random() - 0.5);
      const heading = way.map((step) => step / Math.hypot(...way));
      const expected = Math.min(...boxes.map((box) => metresTo(box, from, heading)));
      const ends = Float64Array.of(...from, ...from.map((start, i) => start + 30 * heading[i]));
      expectWithin(native.castRay(world, ends, 0), expected === Infinity ? -1 : expected, 1e-4, `ray ${ray}`);
      hits += Number(expected < Infinity);
    }
    expectWithin(hits, 250, 100, "the number of hits");
  });

  check("a room decays as Eyring says, at the level that Sabine's theory gives", () => {
    const [x, y, z] = ROOM;
    const [volume, area] = [x * y * z, 2 * (x * y + y * z + z * x)];
    const heard = listen(WALLS, vector(-1.715, 0.3, 0.5), vector(1.715, 0.3, 0.5));
    expectWithin(heard.delaySeconds, 0.01, 1e-6, "the direct sound's delay");
    expectWithin(decibels(heard.directEnergy[1]), decibels(3.43 ** -2), 0.01, "the direct level");
    const eyringSeconds = (0.161 * volume) / (-area * Math.log(1 - ABSORPTION));
    expectWithin(heard.decaySeconds[1] / eyringSeconds, 1, 0.08, "the decay against Eyring's");
    const diffuse = (16 * Math.PI * (1 - ABSORPTION)) / (area * ABSORPTION);
    expectWithin(decibels(heard.reverberantEnergy[1]), decibels(diffuse), 1, "the reverberant level");
  });

  check("a wall takes its transmission loss", () => {
    const heard = listen([{ size: [WALL_METRES, 400, 400], centre: [0, 0, 0] }], vector(-2, 0, 0), vector(2, 0, 0));
    for (const [band, lossDb] of MATERIAL.transmissionLossDb.entries())
      expectWithin(decibels(heard.openEnergy[band] / heard.directEnergy[band]), lossDb, 0.5, `band ${band}'s loss`);
  });
}
