// Seeded levels of the kinds that a guard stands in, and how far a query there is from what is played.

import type { SourceTraits } from "../../../ts/acoustics/conditions.ts";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { IDENTITY } from "../../../ts/acoustics/math/vector.ts";
import { hearPath } from "../../../ts/acoustics/queries/queries.ts";
import { seededRandom } from "../../../ts/events/random.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
import { type Material, PRESETS } from "../../../ts/shared/materials.ts";
import { at, boxFaces, energyDb, kernels, SimulationFixture, type Triple, UNIT_GAIN_TRAITS } from "../fixture.ts";

type Between = (least: number, most: number) => number;
/** Returns a source and a listener. */
type LevelBuilder = (fixture: SimulationFixture, madeOf: Material, between: Between) => [Triple, Triple];

const HEAD = 1.6;

/** Rooms in a row along x, with the source in the first and the listener in the last. */
const rooms =
  (count: number, [least, most]: [number, number], way: "doorway" | "door" | "wall"): LevelBuilder =>
  (fixture, madeOf, between) => {
    const [width, depth] = [between(least, most), between(least, most)];
    const height = Math.max(3, width / 3);
    fixture.room([0, 0, 0], [count * width, height, depth], madeOf);
    for (let index = 1; index < count; index++) {
      const [x, z] = [index * width, between(0.5, depth - 1.5)];
      if (way === "wall") fixture.box([x - 0.1, 0, 0], [x + 0.1, height, depth], madeOf);
      else fixture.wallWithDoor([x - 0.1, 0, 0], [x + 0.1, height, depth], [z, z + 1], 2.1, madeOf);
      if (way === "door")
        fixture.box([x - 0.02, 0, z], [x + 0.02, 2.1, z + 1], PRESETS.wood, { movingRadiusMetres: 40 });
    }
    return [
      [between(0.2, width - 0.3), between(0.05, 2), between(0.2, depth - 0.2)],
      [count * width - between(0.3, width - 0.4), HEAD, between(0.3, depth - 0.3)],
    ];
  };

const oneRoom: LevelBuilder = (fixture, madeOf, between) => {
  const [width, depth] = [between(4, 25), between(4, 15)];
  fixture.room([0, 0, 0], [width, between(2.5, 6), depth], madeOf);
  const anywhere = (height: number): Triple => [between(0.3, width - 0.3), height, between(0.3, depth - 0.3)];
  return [anywhere(between(0.05, 2)), anywhere(HEAD)];
};

const corner: LevelBuilder = (fixture, madeOf, between) => {
  const [width, height] = [between(1.6, 3), between(2.4, 3.2)];
  fixture.room([0, 0, 0], [25, height, 25], madeOf);
  fixture.box([width, 0, width], [25, height, 25], madeOf);
  return [
    [between(3, 20), between(0.05, 2), between(0.2, width - 0.2)],
    [between(0.3, width - 0.3), HEAD, between(1, 20)],
  ];
};

const buildings: LevelBuilder = (fixture, madeOf, between) => {
  fixture.box([-200, -1, -200], [200, 0, 200], madeOf);
  for (let z = -30; z < 30; z += 12) {
    const x = between(-8, 2);
    fixture.box([x, 0, z], [x + 6, between(2, 8), z + between(4, 10)], madeOf);
  }
  return [
    [-between(9, 20), between(0.05, 2), between(-20, 20)],
    [between(9, 20) * Math.sign(between(-1, 2)), HEAD, between(-20, 20)],
  ];
};

const hut: LevelBuilder = (fixture, madeOf, between) => {
  fixture.box([-200, -1, -200], [200, -0.2, 200], madeOf);
  fixture.room([-6, 0, 0], [0, 3, 6], madeOf, ["x+"]);
  fixture.wallWithDoor([0, 0, -0.2], [0.2, 3, 6.2], [2, 3], 2.1, madeOf);
  const inside: Triple = [-between(0.3, 5.5), between(0.1, 2), between(0.3, 5.7)];
  const outside: Triple = [between(2, 15), HEAD, between(-8, 14)];
  return between(0, 1) < 0.5 ? [inside, outside] : [outside, inside];
};

/** Crates and shelves, with a source and a listener in the aisles. */
const warehouse: LevelBuilder = (fixture, madeOf, between) => {
  fixture.room([0, 0, 0], [24, between(3.5, 7), 16], madeOf);
  for (let x = 1; x < 24; x += 4) {
    for (let z = 1; z < 16; z += 4)
      fixture.box([x, 0, z], [x + between(0.6, 2.4), between(0.6, 3), z + between(0.6, 2.4)], PRESETS.wood);
  }
  const aisle = (height: number): Triple => [4 * Math.floor(between(0, 6)) + 0.4, height, between(0.3, 15.7)];
  return [aisle(between(0.05, 2)), aisle(HEAD)];
};

const storeys: LevelBuilder = (fixture, madeOf, between) => {
  const [width, depth] = [between(7, 12), between(5, 9)];
  fixture.room([0, 0, 0], [width, 6, depth], madeOf);
  fixture.box([0, 2.8, 1.4], [width, 3, depth], madeOf);
  fixture.box([4.5, 2.8, 0], [width, 3, 1.4], madeOf);
  for (let step = 1; step <= 14; step++) fixture.box([0.3 * step, 0, 0], [0.3 * step + 0.3, 0.2 * step, 1.4], madeOf);
  const floor = between(0, 1) < 0.5 ? 0 : 3;
  const anywhere = (height: number): Triple => [between(0.3, width - 0.3), height, between(1.7, depth - 0.3)];
  return [anywhere(floor + between(0.05, 2)), anywhere(3 - floor + HEAD)];
};

const hills: LevelBuilder = (fixture, madeOf, between) => {
  const [side, rise, phase] = [81, between(0.5, 4), between(0, 6)];
  const heightAt = (x: number, z: number) => rise * Math.sin(x / 6 + phase) * Math.cos(z / 8 + 2 * phase);
  const heights = Float32Array.from({ length: side * side }, (_, index) =>
    heightAt((index % side) - 40, Math.floor(index / side) - 40),
  );
  fixture.add({ solids: [{ shape: kernels.makeHeightShape(heights, side), transform: IDENTITY, material: madeOf }] });
  const above = (height: number): Triple => {
    const [x, z] = [between(-20, 20), between(-20, 20)];
    return [x, heightAt(x, z) + height, z];
  };
  return [above(between(0.2, 2)), above(HEAD)];
};

/** Rooms off one corridor. */
const offices: LevelBuilder = (fixture, madeOf, between) => {
  const [width, depth] = [between(3, 6), between(3.5, 6)];
  fixture.room([0, 0, 0], [depth + 2.2, 2.8, 4 * width], madeOf);
  for (let index = 0; index < 4; index++) {
    const [from, door] = [index * width, index * width + between(0.4, width - 1.4)];
    fixture.wallWithDoor([depth, 0, from], [depth + 0.15, 2.8, from + width], [door, door + 0.9], 2.1, madeOf);
    if (index > 0) fixture.box([0, 0, from - 0.07], [depth, 2.8, from + 0.07], madeOf);
  }
  const anywhere = (height: number): Triple => {
    const z = width * Math.floor(between(0, 4)) + between(0.3, width - 0.3);
    return [between(0, 1) < 0.7 ? between(0.3, depth - 0.3) : depth + between(0.5, 1.9), height, z];
  };
  return [anywhere(between(0.05, 2)), anywhere(HEAD)];
};

/** Two rooms whose walls are one triangle mesh with no thickness. */
const sheetRooms: LevelBuilder = (fixture, madeOf, between) => {
  const [width, depth] = [between(4, 9), between(4, 9)];
  const door = between(0.5, depth - 1.7);
  const panel = (from: number, to: number, bottom: number): Triple[] => [
    [0, bottom, from],
    [0, bottom, to],
    [0, 3, to],
    [0, 3, from],
  ];
  const wall = [panel(0, door, 0), panel(door, door + 1.2, 2.1), panel(door + 1.2, depth, 0)];
  fixture.sheets([...boxFaces([-width, 0, 0], [width, 3, depth]), ...wall], madeOf);
  return [
    [-between(0.3, width - 0.2), between(0.05, 2), between(0.2, depth - 0.2)],
    [between(0.4, width - 0.3), HEAD, between(0.3, depth - 0.3)],
  ];
};

/** A crossing, with the source down one street and the listener down the other. */
const streets: LevelBuilder = (fixture, madeOf, between) => {
  const half = between(2, 6);
  fixture.box([-200, -1, -200], [200, 0, 200], PRESETS.asphalt);
  for (const x of [-40, half]) {
    for (const z of [-40, half]) fixture.box([x, 0, z], [x + 40 - half, between(5, 15), z + 40 - half], madeOf);
  }
  const across = () => between(0.3 - half, half - 0.3);
  return [
    [between(3, 25), between(0.05, 2), across()],
    [across(), HEAD, between(3, 25)],
  ];
};

export const LAYOUTS = {
  "in one room": oneRoom,
  "through a doorway": rooms(2, [4, 9], "doorway"),
  "through a wall": rooms(2, [4, 9], "wall"),
  "through a shut door": rooms(2, [4, 9], "door"),
  "through two doorways": rooms(3, [4, 7], "doorway"),
  "round a corridor's corner": corner,
  "among buildings": buildings,
  "between indoors and outdoors": hut,
  "between halls": rooms(2, [10, 20], "doorway"),
  "among crates": warehouse,
  "up or down stairs": storeys,
  "over hills": hills,
  "among offices": offices,
  "through a doorway in a sheet": sheetRooms,
  "round a street corner": streets,
  "through three doorways": rooms(4, [4, 7], "doorway"),
} satisfies Record<string, LevelBuilder>;

interface QueryCase {
  madeOf: Material;
  traits?: SourceTraits;
  volume?: number;
  /** How long the sound plays. Without it, until it has settled. */
  ticks?: number;
}

function placed(build: LevelBuilder, seed: number, madeOf: Material, placement = IDENTITY) {
  const random = seededRandom(seed);
  const fixture = new SimulationFixture(airAbsorption(20, 50), placement);
  const [source, listener] = build(fixture, madeOf, (least, most) => least + (most - least) * random());
  fixture.listener = listener;
  return { fixture, source, listener };
}

/** The mid band of a query in a fresh level, against that of the sound when it is played. */
export function missDb(
  build: LevelBuilder,
  seed: number,
  { madeOf, traits = UNIT_GAIN_TRAITS, volume = 1, ticks }: QueryCase,
): number {
  const { fixture, source, listener } = placed(build, seed, madeOf);
  const clock = { seconds: 0, sincePhysicsSeconds: 0 };
  const scene = fixture.frontEnd.sceneElsewhere({
    clock,
    geometry: fixture.geometry.snapshot(),
    listener: at(listener),
  });
  const pose = { position: at(source), forwards: at([0, 0, -1]) };
  const { directEnergy, reverberantEnergy } = hearPath(scene, { pose, traits, volume, withReverb: true });
  const heard = ticks ? fixture.play(source, traits) : fixture.settled(source, traits);
  fixture.tick(ticks ?? 0);
  const played = heard.totalEnergy(1) * Math.min(volume, heard.table[TapTable.volumeCeiling]) ** 2;
  return energyDb((directEnergy[1] + reverberantEnergy[1]) / played);
}
