import { describe, expect, test } from "vitest";
import type { Body } from "../../../ts/acoustics/geometry/body.ts";
import { VoxelGrid } from "../../../ts/acoustics/geometry/voxel-grid.ts";
import { IDENTITY, scaling, vector } from "../../../ts/acoustics/math/vector.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { seededRandom } from "../../../ts/events/random.ts";
import {
  boxFaces,
  boxSolid,
  db,
  hollowBox,
  kernels,
  material,
  primitives,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const HEAVY = material(1, 0, 50);
const MUFFLED_DB = 30;
const FEW_RAYS = { quality: { ...TIERS.low, rayShare: 1 / 128 } };
type Build = (fixture: SimulationFixture) => unknown;

/** What the direct sound loses against free field, in the mid band. */
function lossDb(build: Build, source: Triple, listener: Triple, traits = {}, placement = IDENTITY): number {
  const fixture = new SimulationFixture(FEW_RAYS, placement);
  build(fixture);
  fixture.listener = listener;
  const metres = Math.hypot(...source.map((value, axis) => value - listener[axis]));
  return -db(metres) - fixture.play(source, traits).directDb(1);
}

/** It faces up. */
const level = (y: number, half = 40): Triple[] => [
  [-half, y, -half],
  [half, y, -half],
  [half, y, half],
  [-half, y, half],
];
const inwards = (low: Triple, high: Triple) => boxFaces(low, high).map((face) => face.toReversed());

function terrain(fixture: SimulationFixture, height: (x: number, z: number) => number): void {
  const heights = Float32Array.from({ length: 41 * 41 }, (_, at) => height((at % 41) - 20, Math.floor(at / 41) - 20));
  fixture.add({ solids: [{ shape: kernels.makeHeightShape(heights, 41), transform: IDENTITY, material: HEAVY }] });
}

function tiles(fixture: SimulationFixture, depth: number): void {
  for (let x = -8; x < 8; x += 2) for (let z = -8; z < 8; z += 2) fixture.box([x, -depth, z], [x + 2, 0, z + 2], HEAVY);
}

/** Ground of half-metre cells, with a cube on it. */
function voxelGround(fixture: SimulationFixture, cubeMetres = 0): void {
  const voxels = new VoxelGrid(kernels, [{ values: [1], material: HEAVY }]);
  voxels.upload(vector(48, 20, 48), 0);
  voxels.write(vector(0, 0, 0), vector(48, 2, 48), 1);
  const cells = 2 * cubeMetres;
  if (cells > 0) voxels.write(vector(24 - cells / 2, 2, 24 - cells / 2), vector(cells, cells, cells), 1);
  fixture.geometry.voxelPieces.place(voxels, scaling(vector(0.5, 0.5, 0.5), vector(-12, -1, -12)));
}

const GROUNDS: [string, Build][] = [
  ["a thick box", (s) => s.box([-40, -30, -40], [40, 0, 40], HEAVY)],
  ["a thin box", (s) => s.box([-40, -0.1, -40], [40, 0, 40], HEAVY)],
  ["tiles", (s) => tiles(s, 0.2)],
  ["cubes", (s) => tiles(s, 2)],
  ["voxels", (s) => voxelGround(s)],
  ["a sheet", (s) => s.sheets([level(0)], HEAVY)],
  ["a sheet that faces down", (s) => s.sheets([level(0).reverse()], HEAVY)],
  ["a sheet on a box", (s) => [s.sheets([level(0)], HEAVY), s.box([-40, -1, -40], [40, -0.03, 40], HEAVY)]],
  ["a closed mesh", (s) => s.sheets(boxFaces([-40, -3, -40], [40, 0, 40]), HEAVY)],
  ["a height map", (s) => terrain(s, () => 0)],
  ["a height map with a house sunk in it", (s) => [terrain(s, () => 0), s.box([-5, -2, -9], [5, 3, -0.2], HEAVY)]],
  ["a height map over a safety floor", (s) => [terrain(s, () => 0), s.box([-90, -13, -90], [90, -12, 90], HEAVY)]],
  ["a height map in a level's bounds", (s) => [terrain(s, () => 0), s.room([-90, -20, -90], [90, 60, 90], HEAVY)]],
  ["the floor of a room that is one mesh", (s) => s.sheets(inwards([-7, 0, -7], [7, 3, 7]), HEAVY)],
];

describe("a source near a surface", () => {
  test.for(GROUNDS)("is heard from above %s", ([, build]) => {
    for (const y of [0, -0.005, -0.02, -0.09, -0.15, -0.24])
      for (const radiusMetres of [0.01, 0.25, 2])
        expect(lossDb(build, [0.3, y, 0.1], [0, 1.6, 5], { radiusMetres }), `${y} ${radiusMetres}`).toBeLessThan(1);
  });

  test("is muffled from further down", () => {
    for (const [name, build] of GROUNDS.filter(([name]) => /thick|closed|^a height map$/.test(name)))
      expect(lossDb(build, [0.3, -0.4, 0.1], [0, 1.6, 5]), name).toBeGreaterThan(MUFFLED_DB);
  });

  test("is heard from under any point of rough terrain, seed 7", () => {
    const random = seededRandom(7);
    const fixture = new SimulationFixture(FEW_RAYS);
    terrain(fixture, () => random());
    for (let index = 0; index < 200; index++) {
      const [x, z] = [30 * random() - 15, 30 * random() - 15];
      fixture.listener = [x, 30, z];
      const y = 30 - kernels.castRay(fixture.geometry.snapshot().world, Float64Array.of(x, 30, z, x, -9, z), 0);
      const depth = 0.24 * random();
      expect(-db(30 - y + depth) - fixture.play([x, y - depth, z]).directDb(1), `${index}`).toBeLessThan(1);
    }
  });

  test("comes out of the corner where a wall stands on a floor", () => {
    const boxes: Build = (s) => s.room([0, 0, 0], [8, 3, 8], HEAVY, [], 1);
    const mesh: Build = (s) => s.sheets(inwards([0, 0, 0], [8, 3, 8]), HEAVY);
    for (const build of [boxes, mesh])
      for (const source of [
        [-0.1, -0.1, 4],
        [-0.02, -0.2, 4],
        [-0.1, -0.1, -0.1],
        [-0.1, 1, 4],
        [4, 3.1, 4],
      ] as Triple[])
        expect(lossDb(build, source, [4, 1.5, 5]), `${source}`).toBeLessThan(1);
  });

  test("stays above the ground for a listener behind a hill, and under it for one who is there", () => {
    const hill: Build = (s) => terrain(s, (x) => Math.max(0, 4 - Math.abs(x)));
    const [sunk, raised] = [-0.02, 0.01].map((y) => lossDb(hill, [-8.3, y, 0.2], [8, 1.6, 0]));
    expect(sunk).toBeCloseTo(raised, 0);
    expect(lossDb(hill, [-8.3, -0.1, 0.2], [-8, -5, 3])).toBeLessThan(1);
  });

  test.for([
    ["boxes", (s, low, high) => s.room(low, high, HEAVY, [], 0.05)],
    ["one mesh", (s, low, high) => s.sheets(inwards(low, high), HEAVY)],
    ["sheets", (s, low, high) => boxFaces(low, high).map((face) => s.sheets([face], HEAVY))],
  ] as [string, (fixture: SimulationFixture, low: Triple, high: Triple) => unknown][])(
    "is muffled in a real room of %s",
    ([, room]) => {
      const build: Build = (s) => room(s, [0, 0, 0], [4, 2.5, 4]);
      expect(lossDb(build, [3.95, 1, 2], [7, 1, 2])).toBeGreaterThan(MUFFLED_DB);
      expect(lossDb(build, [2, 2.48, 2], [2, 4, 3])).toBeGreaterThan(MUFFLED_DB);
      expect(lossDb(build, [2, 0.02, 2], [2, -1.5, 3])).toBeGreaterThan(MUFFLED_DB);
    },
  );

  test("is heard from above a platform that it has barely missed, and muffled from the space beneath it", () => {
    const deck: Build = (s) => [s.sheets([level(0, 6)], HEAVY), s.box([-40, -4, -40], [40, -3, 40], HEAVY)];
    for (const y of [-0.005, -0.02]) expect(lossDb(deck, [0.3, y, 0.1], [0, 1.6, 2]), `${y}`).toBeLessThan(1);
    expect(lossDb(deck, [0.3, -0.1, 0.1], [0, 1.6, 2])).toBeGreaterThan(20);
  });

  test("stays under an open-sided floor for a listener who is there too, behind a pillar", () => {
    const pillar: Build = (s) => s.box([1.8, -3, -0.2], [2.2, 0, 0.2], HEAVY);
    const deck: Build = (s) => [s.sheets([level(0, 6)], HEAVY), s.box([-40, -4, -40], [40, -3, 40], HEAVY), pillar(s)];
    expect(lossDb(deck, [0, -0.02, 0], [4, -1.4, 0])).toBeLessThan(15);
  });

  test("keeps its side of a small wall or floor that it is sunk in", () => {
    const house: Build = (s) => {
      s.box([-40, -1, -40], [40, -0.2, 40], HEAVY);
      s.room([0, 0, 0], [4, 2.5, 4], HEAVY);
      s.room([0, 2.7, 0], [4, 5, 4], HEAVY, ["y-"]);
    };
    for (const [source, open, shut] of [
      [
        [2, 2.68, 2],
        [3, 4, 3],
        [3, 1, 3],
      ],
      [
        [4.18, 1, 2],
        [7, 1, 2],
        [1, 1, 2],
      ],
      [
        [4.02, 1, 2],
        [1, 1, 2],
        [7, 1, 2],
      ],
      [
        [2, 5.21, 2],
        [3, 7, 3],
        [3, 4, 3],
      ],
    ] as Triple[][]) {
      expect(lossDb(house, source, open), `${source}`).toBeLessThan(1);
      expect(lossDb(house, source, shut), `${source}`).toBeGreaterThan(MUFFLED_DB);
    }
  });
});

describe("a source inside props", () => {
  const ground: Build = (s) => s.box([-40, -1, -40], [40, 0, 40], HEAVY);
  const AROUND: Triple[] = [
    [9, 1.6, 0],
    [-9, 1.6, 1],
    [1, 1.6, 9],
    [0, 1.6, -9],
  ];
  const corners = (size: number): [Triple, Triple] => [
    [-size / 2, 0, -size / 2],
    [size / 2, size, size / 2],
  ];

  test.for([
    ["box", (s, size) => s.box(...corners(size), HEAVY)],
    ["moving box", (s, size) => s.box(...corners(size), HEAVY, { movingRadiusMetres: size })],
    ["closed mesh", (s, size) => s.sheets(boxFaces(...corners(size)), HEAVY)],
    [
      "box among a level's shapes",
      (s, size) => s.add({ solids: [boxSolid(...corners(size), HEAVY), boxSolid([20, 0, 0], [21, 3, 9], HEAVY)] }),
    ],
  ] as [string, (fixture: SimulationFixture, size: number) => Body][])(
    "is heard all round a %s of up to 5 m",
    ([, prop]) => {
      const turned = turnedAboutY(31, [500, 0, 300]);
      for (const listener of AROUND) {
        const lossIn = (size: number, x: number) =>
          lossDb((s) => [ground(s), prop(s, size)], [x, size / 2, 0], listener, {}, turned);
        for (const size of [0.4, 3, 5])
          for (const x of [0, size / 2 - 0.05]) expect(lossIn(size, x), `${size} ${x}`).toBeLessThan(1);
        expect(lossIn(5.5, 0)).toBeGreaterThan(MUFFLED_DB);
      }
    },
  );

  test.for(GROUNDS.filter(([name]) => /^a (thick box|sheet|closed mesh|height map)$/.test(name)))(
    "is heard from the base of a prop that stands on %s",
    ([, floor]) => {
      for (const isMesh of [false, true]) {
        for (const gap of [-0.02, 0, 0.003]) {
          const [low, high]: Triple[] = [
            [-1, gap, -1],
            [1, 2, 1],
          ];
          const build: Build = (s) => [
            floor(s),
            isMesh ? s.sheets(boxFaces(low, high), HEAVY) : s.box(low, high, HEAVY),
          ];
          for (const y of [gap, 0.0005, 0, -0.0005, -0.005, -0.05])
            expect.soft(lossDb(build, [0.1, y, 0.2], [0, 1.6, 6]), `${isMesh} ${gap} ${y}`).toBeLessThan(1);
        }
      }
    },
  );

  test("is heard outside all the shapes of a small body, but not through the walls of a hollow one", () => {
    const machine = [boxSolid([-1, 0, -1], [0, 2, 1], HEAVY), boxSolid([0, 0, -1], [2, 2, 1], HEAVY)];
    expect(lossDb((s) => s.add({ solids: machine }), [-0.5, 1, 0], [9, 1, 0])).toBeLessThan(1);
    const hut: Build = (s) =>
      s.add({
        solids: [boxSolid([-0.5, 0.5, -0.5], [0.5, 1.5, 0.5], HEAVY), ...hollowBox([-2, 0, -2], [2, 3, 2], HEAVY)],
      });
    expect(lossDb(hut, [0, 1, 0], [1.5, 1, 1])).toBeLessThan(1);
    expect(lossDb(hut, [0, 1, 0], [9, 1, 0])).toBeGreaterThan(MUFFLED_DB);
  });

  test.for([1, 2, 40])("is heard through %i pickups, which still occlude a source beyond them", (count) => {
    const { shape } = primitives.sphere(0.73);
    const pile: Build = (s) => {
      ground(s);
      for (let index = 0; index < count; index++) {
        const transform = scaling(vector(0.73, 0.73, 0.73), vector(0.002 * index, 0.69, 0));
        s.add({ solids: [{ shape, transform, material: HEAVY }], movingRadiusMetres: 1.5 });
      }
    };
    for (const y of [0.7, 0.01, 0, -0.02, -0.1]) expect(lossDb(pile, [0, y, 0], [0, 3, 3]), `${y}`).toBeLessThan(1);
    expect(lossDb(pile, [0, 0.7, -1], [0, 0.7, 3])).toBeGreaterThan(5);
  });

  test("is heard outside a prop that is one with the ground", () => {
    const merged =
      (size: number): Build =>
      (s) =>
        s.sheets([...boxFaces([-40, -1, -40], [40, -0.01, 40]), ...boxFaces(...corners(size))], HEAVY);
    for (const listener of AROUND) {
      expect(lossDb(merged(3), [0, 1, 0], listener)).toBeLessThan(1);
      expect(lossDb((s) => voxelGround(s, 3), [0, 1, 0], listener)).toBeLessThan(1);
      expect(lossDb((s) => voxelGround(s, 6), [0, 3, 0], listener)).toBeGreaterThan(MUFFLED_DB);
      expect(lossDb(merged(6), [0, 3, 0], listener)).toBeGreaterThan(MUFFLED_DB);
    }
  });
});
