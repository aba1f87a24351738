import { describe, expect, test } from "vitest";
import { VoxelGrid } from "../../../ts/acoustics/geometry/voxel-grid.ts";
import { apply, compose, IDENTITY, scaling, type Transform } from "../../../ts/acoustics/math/vector.ts";
import { seededRandom } from "../../../ts/events/random.ts";
import { type Material, PRESETS } from "../../../ts/shared/materials.ts";
import {
  at,
  degreesBetween,
  energyDb,
  kernels,
  material,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const CELL = 0.25;
const CELLS = scaling(at([CELL, CELL, CELL]));
const THIN = { radiusMetres: 0.01 };

/** Cell values count the materials from 1. */
function gridOf(size: Triple, materials: (Material | null)[], value = 0): VoxelGrid {
  const voxels = new VoxelGrid(
    kernels,
    materials.map((madeOf, index) => ({ values: [index + 1], material: madeOf })),
  );
  voxels.upload(at(size), value);
  return voxels;
}

function fixtureWith(voxels: VoxelGrid, placed: Transform = CELLS, conditions = {}): SimulationFixture {
  const fixture = new SimulationFixture(conditions);
  fixture.geometry.voxelPieces.place(voxels, placed);
  return fixture;
}

const fill = (voxels: VoxelGrid, from: Triple, size: Triple, value: number) => voxels.write(at(from), at(size), value);
const edgesOf = (voxels: VoxelGrid) => kernels.edgeCount(voxels.snapshot(CELLS, 1).mesh);

describe("what a line of cells takes", () => {
  // Masses of 100 and 100 / 3 a cell.
  const stone = material(1, 0, energyDb(1 + 100 ** 2), CELL);
  const glass = material(1, 0, energyDb(1 + (100 / 3) ** 2), CELL);
  const lossDb = (cells: number[], placed = CELLS) => {
    const voxels = gridOf([40, 8, 8], [stone, glass, null]);
    for (const [index, value] of cells.entries()) fill(voxels, [14 + index, 0, 0], [1, 8, 8], value);
    const fixture = fixtureWith(voxels, placed, { diffraction: false });
    const [near, far] = [2.5, 37.5].map((x) => Object.values(apply(placed, at([x, 4.2, 4.1]))) as Triple);
    fixture.listener = near;
    return (
      -fixture.play(far, THIN).directDb(1) -
      20 * Math.log10(Math.hypot(...far.map((value, axis) => value - near[axis])))
    );
  };

  test.for([
    ["one of stone", [1], 40],
    ["three of glass", [2, 2, 2], 40],
    ["two of stone, across a chunk's border", [0, 1, 1], 46.02],
    ["stone and three of glass", [1, 2, 2, 2], 46.02],
    ["two walls", [1, 0, 1], 80],
    ["a value with no entry", [77], 40],
    ["an entry with no material", [3, 3], 0],
  ] as [string, number[], number][])("%s", ([, cells, expectedDb]) => {
    expect(lossDb(cells)).toBeCloseTo(expectedDb, 1);
  });

  test("turned, stretched, mirrored and far off", () => {
    expect(lossDb([1], compose(turnedAboutY(37, [2000, 5, -900]), scaling(at([2 * CELL, -CELL, 0.7]))))).toBeCloseTo(
      46.02,
      1,
    );
  });
});

test.for([1, 2, 3])("random rays meet what they meet among the same cells as boxes, seed %i", (seed) => {
  const random = seededRandom(seed);
  const placed = compose(turnedAboutY(360 * random(), [3, -2, 1]), scaling(at([0.3, 0.5, 0.2])));
  const voxels = gridOf([37, 18, 33], [PRESETS.rock]);
  const boxes = new SimulationFixture({}, placed);
  const triple = (most: number[], least = 0) => most.map((end) => least + Math.floor(end * random())) as Triple;
  for (const [from, size] of [
    [
      [16, 0, 16],
      [16, 16, 16],
    ],
    ...Array.from({ length: 40 }, () => [triple([33, 14, 29]), triple([4, 4, 4], 1)]),
  ] as Triple[][]) {
    fill(voxels, from, size, 1);
    boxes.box(from, from.map((value, axis) => value + size[axis]) as Triple, PRESETS.rock);
  }
  const worlds = [fixtureWith(voxels, placed), boxes].map(({ geometry }) => geometry.snapshot().world);
  let [hits, disagreements] = [0, 0];
  for (let ray = 0; ray < 3000; ray++) {
    const [from, to] = [0, 1].map(() => at([50, 30, 45].map((span) => span * random() - 6) as Triple));
    if (voxels.valueAt(at(Object.values(from).map(Math.floor) as Triple))) continue;
    const ends = Float64Array.from([from, to].flatMap((point) => Object.values(apply(placed, point))));
    const [found, expected] = worlds.map((world) => kernels.castRay(world, ends, 0));
    hits += Number(expected >= 0);
    disagreements += Number(Math.abs(found - expected) > 1e-3);
  }
  expect(hits).toBeGreaterThan(500);
  // Boxes are sealed by being 0.3 mm too large, which a few rays graze.
  expect(disagreements).toBeLessThan(0.01 * hits);
});

function chamber(madeOf: Material): SimulationFixture {
  const voxels = gridOf([32, 20, 28], [madeOf], 1);
  fill(voxels, [4, 4, 4], [24, 12, 20], 0);
  const fixture = fixtureWith(voxels);
  fixture.listener = [2.3, 2.6, 2.1];
  return fixture;
}

test("a room across several chunks has the reflections and the late reverb of the same room of boxes", () => {
  const boxes = new SimulationFixture();
  boxes.room([1, 1, 1], [7, 4, 6], PRESETS.stone, [], 1);
  boxes.listener = [2.3, 2.6, 2.1];
  const [found, expected] = [chamber(PRESETS.stone), boxes].map((fixture) => fixture.settled([5.4, 1.9, 4.7]));
  expect(found.reflections).toHaveLength(24);
  for (const [index, reflection] of found.reflections.entries()) {
    expect(reflection.delay).toBeCloseTo(expected.reflections[index].delay, 7);
    expect(reflection.gain[1]).toBeCloseTo(expected.reflections[index].gain[1], 5);
  }
  expect(Math.abs(energyDb(found.lateEnergy(1) / expected.lateEnergy(1)))).toBeLessThan(0.2);
  expect(Math.abs(found.decay(1) / expected.decay(1) - 1)).toBeLessThan(0.02);
});

test("a glass chamber rings brighter than a stone one", () => {
  const [glass, stone] = [PRESETS.glass, PRESETS.stone].map((madeOf) => chamber(madeOf).settled([5.4, 1.9, 4.7]));
  expect(glass.decay(2) / glass.decay(0)).toBeGreaterThan(1.7);
  expect(stone.decay(2) / stone.decay(0)).toBeLessThan(0.8);
});

describe("a wall with a doorway off the line", () => {
  const build = () => {
    const voxels = gridOf([64, 24, 64], [{ ...PRESETS.rock, absorption: [1, 1, 1] }], 1);
    fill(voxels, [1, 1, 1], [62, 22, 62], 0);
    fill(voxels, [32, 0, 0], [1, 24, 64], 1);
    const fixture = fixtureWith(voxels);
    fixture.listener = [4, 1.5, 4];
    return { voxels, fixture };
  };

  test("leaks as one of boxes does, as soon as it is dug", () => {
    const { voxels, fixture } = build();
    const heard = fixture.settled([12, 1.5, 4]);
    expect(heard.directDb(1)).toBeLessThan(-70);
    fill(voxels, [32, 1, 28], [1, 8, 4], 0);
    fixture.geometry.voxelPieces.place(voxels, CELLS);
    fixture.tick();

    const boxes = new SimulationFixture();
    boxes.room([0.25, 0.25, 0.25], [15.75, 5.75, 15.75], material(1));
    boxes.wallWithDoor([8, 0, 0], [8.25, 6, 16], [7, 8], 2.25, { ...PRESETS.rock, absorption: [1, 1, 1] });
    boxes.listener = fixture.listener;
    expect(heard.directDb(1)).toBeCloseTo(boxes.settled([12, 1.5, 4]).directDb(1), 1);
    expect(heard.directDb(1)).toBeGreaterThan(-50);
    expect(degreesBetween(heard.direct[0].direction, [4, 0, 3])).toBeLessThan(1);
  });

  test("a small hole is found too, though it leaves the traced rays in use", () => {
    const { voxels, fixture } = build();
    const heard = fixture.settled([12, 1.5, 4]);
    const { revision } = fixture.geometry.snapshot();
    expect(voxels.fillBall(CELLS, at([8.1, 1.5, 4]), 0.45, 0)).toBe(12);
    fixture.geometry.voxelPieces.place(voxels, CELLS);
    fixture.tick();
    expect(fixture.geometry.snapshot().revision).toBe(revision);
    // The hole is wider than the high band's Fresnel zone, and narrower than the low band's.
    expect(heard.directDb(2)).toBeCloseTo(-20 * Math.log10(8), 0);
    expect(heard.directDb(0)).toBeLessThan(-20 * Math.log10(8) - 10);
  });
});

test("a carve replaces only the chunks that it changes, and leaves an earlier world as it was", () => {
  const voxels = gridOf([256, 256, 256], [PRESETS.rock], 1);
  const { world } = fixtureWith(voxels, IDENTITY).geometry.snapshot();
  const before = voxels.replacedChunks;
  fill(voxels, [0, 2, 2], [10, 3, 3], 0);
  expect(voxels.replacedChunks - before).toBe(1);
  voxels.fillBall(IDENTITY, at([32, 32, 40]), 3, 0);
  expect(voxels.replacedChunks - before).toBe(5);
  expect(fill(voxels, [0, 2, 2], [10, 3, 3], 0)).toBe(0);
  expect(voxels.replacedChunks - before).toBe(5);
  expect(kernels.castRay(world, Float64Array.of(-1, 3.5, 3.5, 20, 3.5, 3.5), 0)).toBe(1);
});

describe("a stair-stepped wall", () => {
  const stairs = (run: number, height: number) => {
    const voxels = gridOf([64, height, 64], [material(0.1)]);
    for (let x = 0; x < 64; x++) fill(voxels, [x, 0, 0], [1, height, 1 + Math.floor(x / run)], 1);
    return voxels;
  };

  test.for([1, 2, 5])("that rises by 1 in %i has upright edges only at its three corners", (run) => {
    // A further layer of chunks repeats the upright edges, and not the rims. Its thin tip has a few.
    expect(edgesOf(stairs(run, 32)) - edgesOf(stairs(run, 16))).toBeLessThan(8);
  });

  test("gives no specular reflections, and its energy is in the late reverb", () => {
    const fixture = fixtureWith(stairs(1, 16));
    fixture.listener = [5, 2, 9];
    const heard = fixture.settled([6, 2, 11]);
    expect(heard.reflections).toEqual([]);
    expect(heard.lateEnergy(1)).toBeGreaterThan(0);
  });
});

test("a block has its twelve edges, cut at the borders of chunks", () => {
  expect(edgesOf(gridOf([64, 16, 64], [material(0.1)], 1))).toBe(8 * 4 + 4);
});

test.for(["traced", "probe"] as const)("a listener buried in rock hears no room (%s)", (late) => {
  const voxels = gridOf([12, 12, 12], [PRESETS.rock], 1);
  const fixture = fixtureWith(voxels, CELLS, { late });
  fixture.listener = [1.5, 1.5, 1.5];
  expect(fixture.play([1.7, 1.4, 1.6]).reflectedEnergy(1)).toBeLessThan(1e-6);
});

test("nor does one who is buried in a box", () => {
  const fixture = new SimulationFixture();
  fixture.box([0, 0, 0], [3, 3, 3], PRESETS.rock);
  fixture.listener = [1.5, 1.5, 1.5];
  expect(fixture.play([1.7, 1.4, 1.6]).reflectedEnergy(1)).toBeLessThan(1e-6);
});

test("a listener pressed into a voxel wall hears the room", () => {
  const fixture = chamber(PRESETS.stone);
  const inAir = fixture.play([5.4, 1.9, 4.7]).reflectedEnergy(1);
  const pressed = chamber(PRESETS.stone);
  pressed.listener = [0.9, 2.6, 2.1];
  expect(Math.abs(energyDb(pressed.play([5.4, 1.9, 4.7]).reflectedEnergy(1) / inAir))).toBeLessThan(1);
});

test.for([
  ["too large", (voxels) => voxels.upload(at([1024, 1024, 1024]), 1), /1024 × 1024 × 1024 is too large/],
  ["too long", (voxels) => voxels.upload(at([5000, 1, 1]), 1), /too large/],
  ["empty", (voxels) => voxels.upload(at([4, 0, 4]), 1), /at least 1/],
  [
    "of the wrong length",
    (voxels) => voxels.upload(at([2, 2, 2]), new Uint8Array(7)),
    /2 × 2 × 2 is 8, and there are 7/,
  ],
  [
    "of too many values",
    (voxels) =>
      voxels.write(
        at([0, 0, 0]),
        at([64, 64, 20]),
        Int32Array.from({ length: 81920 }, (_, i) => i),
      ),
    /65535 different values/,
  ],
  ["carved at NaN", (voxels) => voxels.fillBall(IDENTITY, at([Number.NaN, 0, 0]), 1, 0), /must be finite/],
] as [string, (voxels: VoxelGrid) => void, RegExp][])(
  "a grid that is %s is refused, and the old one stays",
  ([, edit, cause]) => {
    const voxels = gridOf([64, 64, 20], [PRESETS.rock], 9);
    expect(() => edit(voxels)).toThrow(cause);
    expect([voxels.size, voxels.valueAt(at([3, 3, 3]))]).toEqual([at([64, 64, 20]), 9]);
    expect(fill(voxels, [0, 0, 0], [2, 1, 1], 5)).toBe(2);
  },
);
