import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dataDir } from "../../../support/paths.ts";
import { TUNING } from "../../../ts/acoustics/tuning.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
import { boxFaces, DEAD, db, energyDb, type Heard, material, Studio, type Triple, turnedAboutY } from "../fixture.ts";

const SAMPLE_SECONDS = 1 / 48000;
const folder = join(dataDir, "image-sources");

/** A shoebox has a size, and any other room an outline and a height. */
interface StoredRoom {
  energy_absorption: Record<string, number>;
  size_m?: Triple;
  floor_polygon_xy: [number, number][];
  height_m: number;
}

interface StoredCase {
  room: StoredRoom;
  source: Triple;
  receivers: { position: Triple; images: { delay_s: number; gain: number }[] }[];
}

describe("with room for every echo", () => {
  const usual = TUNING.reflectionTaps;
  beforeAll(() => void Object.assign(TUNING, { reflectionTaps: TapTable.maxTaps - 1 }));
  afterAll(() => void Object.assign(TUNING, { reflectionTaps: usual }));

  function buildRoom(studio: Studio, room: StoredRoom): void {
    const absorption = room.energy_absorption;
    if (room.size_m) {
      const names = ["west", "east", "south", "north", "floor", "ceiling"];
      for (const [i, face] of boxFaces([0, 0, 0], room.size_m).entries())
        studio.sheets([face], material(absorption[names[i]]));
      return;
    }
    const outline = room.floor_polygon_xy;
    const level = (z: number) => outline.map(([x, y]): Triple => [x, y, z]);
    const [floor, ceiling] = [level(0), level(room.height_m)];
    const walls = floor.map((corner, i) => [
      corner,
      floor[(i + 1) % floor.length],
      ceiling[(i + 1) % floor.length],
      ceiling[i],
    ]);
    studio.sheets([floor], material(absorption.floor));
    studio.sheets([ceiling], material(absorption.ceiling));
    studio.sheets(walls, material(absorption.walls));
  }

  const CASES = [
    ["shoebox-small", 0, 63],
    ["shoebox-large", 0, 63],
    ["l-room", 0, 53],
    ["l-room", 1, 21],
  ] as const;

  test.skipIf(!existsSync(folder)).for(CASES)(
    "%s, receiver %i, has the %i paths of pyroomacoustics",
    ([name, index, count]) => {
      const { room, source, receivers }: StoredCase = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
      const studio = new Studio({ diffraction: false });
      buildRoom(studio, room);
      studio.listener = receivers[index].position;
      const taps = studio
        .settled(source)
        .taps.toSorted((a, b) => a.delay - b.delay)
        .filter((tap) => tap.gain[1] > 1e-9);
      const images = receivers[index].images.toSorted((a, b) => a.delay_s - b.delay_s);
      expect(images).toHaveLength(count);
      expect(taps).toHaveLength(count);
      const worst = (miss: (i: number) => number) => Math.max(...taps.map((_, i) => Math.abs(miss(i))));
      const samples = worst((i) => (taps[i].delay - images[i].delay_s) / SAMPLE_SECONDS);
      const decibels = worst((i) => db(taps[i].gain[1] / images[i].gain));
      console.info(
        `${name} ${index}: ${count} paths, within ${samples.toFixed(4)} samples and ${decibels.toFixed(4)} dB`,
      );
      expect(samples).toBeLessThan(1);
      expect(decibels).toBeLessThan(0.1);
    },
  );

  const delaysOf = (heard: Heard) => heard.echoes.map((tap) => tap.delay).sort((a, b) => a - b);

  test.for([
    ["a source at the listener, whose paths go exactly into the corners", [1, 1, 1], [1, 1, 1]],
    ["a pair on the room's diagonal", [1, 1, 1], [2, 2, 2]],
  ] as [string, Triple, Triple][])("a shoebox gives each of its 62 images once for %s", ([, listener, source]) => {
    const studio = new Studio();
    studio.room([0, 0, 0], [5, 3, 4], material(0.2));
    studio.listener = listener;
    expect(studio.settled(source).echoes).toHaveLength(62);
  });

  test("slabs, doubled slabs and a shell give the same echoes, turned and 2 km from the origin too", () => {
    const builds: ((studio: Studio) => void)[] = [
      (studio) => studio.room([0, 0, 0], [5, 3, 4], material(0.2)),
      (studio) => [0.2, 0.3].forEach((wall) => void studio.room([0, 0, 0], [5, 3, 4], material(0.2), [], wall)),
      (studio) => studio.sheets(boxFaces([0, 0, 0], [5, 3, 4]), material(0.2)),
    ];
    const results = [turnedAboutY(0), turnedAboutY(37, [1500, 20, -1330])].flatMap((placement) =>
      builds.map((build) => {
        const studio = new Studio({}, placement);
        build(studio);
        studio.listener = [3.7, 1.2, 2.8];
        return delaysOf(studio.settled([1.2, 1.5, 1.6]));
      }),
    );
    for (const delays of results) {
      expect(delays).toHaveLength(62);
      for (const [i, delay] of delays.entries()) expect(Math.abs(delay - results[0][i])).toBeLessThan(SAMPLE_SECONDS);
    }
  });
});

test("an echo is refused where it lands in a hole, and where a leg is blocked", () => {
  const studio = new Studio();
  studio.wallWithDoor([5, -5, -10], [5.2, 5, 10], [-0.5, 0.5], 1, material(0.19));
  studio.listener = [0, 0, 1];
  expect(studio.settled([0, 0, -1]).echoes).toHaveLength(0);
  const beside = studio.settled([0, 0, 5]);
  expect(beside.echoes).toHaveLength(1);
  expect(beside.echoes[0].gain[1]).toBeCloseTo(0.9 / Math.hypot(10, 4), 5);
  studio.box([2, -1, 3.5], [3, 1, 4.5], DEAD);
  studio.tick(2);
  expect(beside.echoes).toHaveLength(0);
});

test("an echo keeps its key while it slides over seams and through a corner", () => {
  const studio = new Studio();
  for (let z = -6; z < 6; z++) studio.box([4, -1, z], [4.2, 6, z + 1], material(0.1));
  studio.box([-6, -1.2, -6], [4.2, -1, 6], material(0.1));
  studio.listener = [0, 1, -2];
  const heard = studio.settled([0, 0.2, -4]);
  const keys = heard.echoes.map((tap) => tap.key).sort();
  expect(keys).toHaveLength(3);
  for (let step = 0; step < 50; step++) {
    studio.move(heard, [0, 0.2 + step * 0.04, -4 + step * 0.16]);
    studio.tick();
    expect(heard.echoes.map((tap) => tap.key).sort()).toEqual(keys);
  }
});

test.for(["off", "traced"] as const)("energy is counted once with early = %s", (early) => {
  // With mirrors for walls, the images of a box are a lattice whose energy can be summed.
  const [size, source, listener, kept] = [[6, 3, 4], [1.5, 1.2, 1.1], [4.1, 1.7, 2.6], 0.7];
  let expected = 0;
  const cells = Array.from({ length: 61 }, (_, i) => i - 30);
  const offset = (axis: number, cell: number) =>
    cell * size[axis] + (cell % 2 ? size[axis] - source[axis] : source[axis]) - listener[axis];
  for (const x of cells) {
    for (const y of cells) {
      for (const z of cells) {
        const order = Math.abs(x) + Math.abs(y) + Math.abs(z);
        if (order > 0) expected += kept ** order / (offset(0, x) ** 2 + offset(1, y) ** 2 + offset(2, z) ** 2);
      }
    }
  }
  const studio = new Studio({ early });
  studio.room([0, 0, 0], size as Triple, material(1 - kept));
  studio.listener = listener as Triple;
  const heard = studio.settled(source as Triple);
  expect(heard.echoes).toHaveLength(early === "off" ? 0 : TUNING.reflectionTaps);
  expect(Math.abs(energyDb(heard.reflectedEnergy(1) / expected))).toBeLessThan(0.2);
});

test("the facets of a hollow in the ground reflect no more than flat ground", () => {
  const studio = new Studio();
  // An ellipsoid round the listener and the source, so that every facet near its bottom mirrors one onto the other.
  const [long, short] = [Math.hypot(6, 2.5), 2.5];
  const corner = (x: number, z: number): Triple => [x, -short * Math.sqrt(1 - (x / long) ** 2 - (z / short) ** 2), z];
  const facets = Array.from({ length: 8 }, (_, x) => x - 4).map((x) => [
    corner(x, -0.4),
    corner(x + 1, -0.4),
    corner(x + 1, 0.4),
    corner(x, 0.4),
  ]);
  studio.sheets(facets, material(0));
  studio.listener = [-6, 0, 0];
  const heard = studio.settled([6, 0, 0]);
  expect(heard.echoes.length).toBeGreaterThan(5);
  expect(heard.echoes.reduce((sum, tap) => sum + tap.gain[1], 0)).toBeLessThan(1.25 / (2 * long));
});
