// Walls that touch only along an edge, as the cells of a diagonal wall do.
import { expect, test } from "vitest";
import { VoxelGrid } from "../../../ts/acoustics/geometry/voxel-grid.ts";
import { IDENTITY } from "../../../ts/acoustics/math/vector.ts";
import { at, db, kernels, material, SimulationFixture } from "../fixture.ts";

const SIDE = 12;
const WALL_DB = 60;
const WALL = material(1, 0, WALL_DB, 0.2);
const CELLS = Array.from({ length: SIDE }, (_, x) => [x, SIDE - 1 - x]);

const WALLS: Record<string, (fixture: SimulationFixture) => void> = {
  boxes(fixture) {
    for (const [x, z] of CELLS) fixture.box([x, 0, z], [x + 1, SIDE, z + 1], WALL);
  },
  voxels(fixture) {
    const voxels = new VoxelGrid(kernels, [{ values: [1], material: WALL }]);
    voxels.upload(at([SIDE, SIDE, SIDE]), 0);
    for (const [x, z] of CELLS) voxels.write(at([x, 0, z]), at([1, SIDE, 1]), 1);
    fixture.geometry.voxelPieces.place(voxels, IDENTITY);
  },
};

const CASES = Object.keys(WALLS).flatMap((kind) => [0, 1e-4, 1e-3, 0.01].map((metres) => [kind, metres] as const));

test.for(CASES)("a diagonal wall of %s stops a reflection that passes %f m from a joint", ([kind, metres]) => {
  const fixture = new SimulationFixture();
  fixture.box([-20, -1, -20], [30, 0, 30], material(0));
  WALLS[kind](fixture);
  fixture.listener = [3.5 + metres, 1, 3.5];
  const heard = fixture.settled([10.5 + metres, 2, 10.5]);
  const reflected = heard.reflections.filter(({ delay }) => Math.abs(delay * 343 - Math.hypot(7, 3, 7)) < 0.01);
  const amplitude = reflected.reduce((sum, { gain }) => sum + gain[1], 0);
  expect(db(amplitude * Math.hypot(7, 3, 7))).toBeLessThan(1 - WALL_DB);
});
