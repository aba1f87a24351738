import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dataDir } from "../../../support/paths.ts";
import { TUNING } from "../../../ts/acoustics/tuning.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
import {
  boxFaces,
  DEAD,
  db,
  energyDb,
  type HeardSource,
  material,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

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

describe("with room for every reflection", () => {
  const usual = TUNING.reflectionTaps;
  beforeAll(() => void Object.assign(TUNING, { reflectionTaps: TapTable.maxTaps - 1 }));
  afterAll(() => void Object.assign(TUNING, { reflectionTaps: usual }));

  function buildRoom(fixture: SimulationFixture, room: StoredRoom): void {
    const absorption = room.energy_absorption;
    if (room.size_m) {
      const names = ["west", "east", "south", "north", "floor", "ceiling"];
      for (const [i, face] of boxFaces([0, 0, 0], room.size_m).entries())
        fixture.sheets([face], material(absorption[names[i]]));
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
    fixture.sheets([floor], material(absorption.floor));
    fixture.sheets([ceiling], material(absorption.ceiling));
    fixture.sheets(walls, material(absorption.walls));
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
      const fixture = new SimulationFixture({ diffraction: false });
      buildRoom(fixture, room);
      fixture.listener = receivers[index].position;
      const taps = fixture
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

  const delaysOf = (heard: HeardSource) => heard.reflections.map((tap) => tap.delay).sort((a, b) => a - b);

  test.for([
    ["a source at the listener, whose paths go exactly into the corners", [1, 1, 1], [1, 1, 1]],
    ["a pair on the room's diagonal", [1, 1, 1], [2, 2, 2]],
  ] as [string, Triple, Triple][])("a shoebox gives each of its 62 images once for %s", ([, listener, source]) => {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [5, 3, 4], material(0.2));
    fixture.listener = listener;
    expect(fixture.settled(source).reflections).toHaveLength(62);
  });

  test("slabs, doubled slabs and a shell give the same reflections, turned and 2 km from the origin too", () => {
    const builds: ((fixture: SimulationFixture) => void)[] = [
      (fixture) => fixture.room([0, 0, 0], [5, 3, 4], material(0.2)),
      (fixture) => [0.2, 0.3].forEach((wall) => void fixture.room([0, 0, 0], [5, 3, 4], material(0.2), [], wall)),
      (fixture) => fixture.sheets(boxFaces([0, 0, 0], [5, 3, 4]), material(0.2)),
    ];
    const results = [turnedAboutY(0), turnedAboutY(37, [1500, 20, -1330])].flatMap((placement) =>
      builds.map((build) => {
        const fixture = new SimulationFixture({}, placement);
        build(fixture);
        fixture.listener = [3.7, 1.2, 2.8];
        return delaysOf(fixture.settled([1.2, 1.5, 1.6]));
      }),
    );
    for (const delays of results) {
      expect(delays).toHaveLength(62);
      for (const [i, delay] of delays.entries()) expect(Math.abs(delay - results[0][i])).toBeLessThan(SAMPLE_SECONDS);
    }
  });
});

test("a reflection is refused where it lands in a hole, and where a segment is blocked", () => {
  const fixture = new SimulationFixture();
  fixture.wallWithDoor([5, -5, -10], [5.2, 5, 10], [-0.5, 0.5], 1, material(0.19));
  fixture.listener = [0, 0, 1];
  expect(fixture.settled([0, 0, -1]).reflections).toHaveLength(0);
  const beside = fixture.settled([0, 0, 5]);
  expect(beside.reflections).toHaveLength(1);
  expect(beside.reflections[0].gain[1]).toBeCloseTo(0.9 / Math.hypot(10, 4), 5);
  fixture.box([2, -1, 3.5], [3, 1, 4.5], DEAD);
  fixture.tick(2);
  expect(beside.reflections).toHaveLength(0);
});

test("a reflection keeps its key while it slides over seams and through a corner", () => {
  const fixture = new SimulationFixture();
  for (let z = -6; z < 6; z++) fixture.box([4, -1, z], [4.2, 6, z + 1], material(0.1));
  fixture.box([-6, -1.2, -6], [4.2, -1, 6], material(0.1));
  fixture.listener = [0, 1, -2];
  const heard = fixture.settled([0, 0.2, -4]);
  const keys = heard.reflections.map((tap) => tap.key).sort();
  expect(keys).toHaveLength(3);
  for (let step = 0; step < 50; step++) {
    fixture.move(heard, [0, 0.2 + step * 0.04, -4 + step * 0.16]);
    fixture.tick();
    expect(heard.reflections.map((tap) => tap.key).sort()).toEqual(keys);
  }
});

test.for(["off", "traced"] as const)("energy is counted once with early = %s", (early) => {
  // With specular walls, the images of a box are a lattice whose energy can be summed.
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
  const fixture = new SimulationFixture({ early });
  fixture.room([0, 0, 0], size as Triple, material(1 - kept));
  fixture.listener = listener as Triple;
  const heard = fixture.settled(source as Triple);
  expect(heard.reflections).toHaveLength(early === "off" ? 0 : TUNING.reflectionTaps);
  expect(Math.abs(energyDb(heard.reflectedEnergy(1) / expected))).toBeLessThan(0.2);
});

test("the facets of a hollow in the ground reflect no more than flat ground", () => {
  const fixture = new SimulationFixture();
  // An ellipsoid round the listener and the source, so that every facet near its bottom reflects one onto the other.
  const [long, short] = [Math.hypot(6, 2.5), 2.5];
  const corner = (x: number, z: number): Triple => [x, -short * Math.sqrt(1 - (x / long) ** 2 - (z / short) ** 2), z];
  const facets = Array.from({ length: 8 }, (_, x) => x - 4).map((x) => [
    corner(x, -0.4),
    corner(x + 1, -0.4),
    corner(x + 1, 0.4),
    corner(x, 0.4),
  ]);
  fixture.sheets(facets, material(0));
  fixture.listener = [-6, 0, 0];
  const heard = fixture.settled([6, 0, 0]);
  expect(heard.reflections.length).toBeGreaterThan(5);
  expect(heard.reflections.reduce((sum, tap) => sum + tap.gain[1], 0)).toBeLessThan(1.25 / (2 * long));
});

describe("a post of 0.2 m, which mirrors little bass,", () => {
  function heardBeside(surround: (fixture: SimulationFixture) => void): HeardSource {
    const fixture = new SimulationFixture();
    surround(fixture);
    fixture.box([2.9, 0, 1], [3.1, 3, 1.2], material(0));
    fixture.listener = [2.5, 1.5, 3];
    return fixture.settled([3.5, 1.5, 3]);
  }
  const MIRRORED_METRES = Math.hypot(1, 2 * 1.8);
  const offPost = (heard: HeardSource) =>
    heard.reflections.find(({ delay }) => Math.abs(delay * 343 - MIRRORED_METRES) < 0.02)?.gain[0] ?? Number.NaN;

  test("leaves the rest in a room", () => {
    const heard = heardBeside((fixture) => fixture.room([0, 0, 0], [6, 3, 6], material(0.5)));
    expect(db(offPost(heard) * MIRRORED_METRES)).toBeLessThan(-15);
    // Every surface treats the bands alike, and the post mirrors all of the treble.
    expect(Math.abs(energyDb(heard.reflectedEnergy(0) / heard.reflectedEnergy(2)))).toBeLessThan(0.3);
  });

  test("makes no reverb in the open", () => {
    const heard = heardBeside((fixture) => fixture.box([-50, -1, -50], [50, 0, 50], material(0)));
    expect(heard.lateEnergy(0)).toBeLessThan(offPost(heard) ** 2);
  });
});
