// Shapes and engines that the wave solutions do not cover.
import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { VoxelGrid } from "../../../ts/acoustics/geometry/voxel-grid.ts";
import { IDENTITY, scaling, vector } from "../../../ts/acoustics/math/vector.ts";
import { at, DEAD, db, kernels, material, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";

const lossDb = (fixture: SimulationFixture, source: Triple) => {
  fixture.frontEnd.cutListener();
  const heard = fixture.play(source);
  const freeDb = -db(Math.hypot(...source.map((value, axis) => value - fixture.listener[axis])));
  return [0, 1, 2].map((band) => freeDb - heard.directDb(band));
};

test.for([0.25, 0.5])(
  "a hill of %f m voxels takes what the same steps do as boxes, and about what a smooth one does",
  (cell) => {
    const heightAt = (x: number) => 1 + 3 * Math.exp(-((x - 20) ** 2) / 60);
    const [smooth, boxes, stepped] = [0, 1, 2].map(() => new SimulationFixture());
    const heights = Float32Array.from({ length: 41 * 41 }, (_, index) => heightAt(index % 41));
    const transform = { ...IDENTITY, origin: vector(20, 0, 20) };
    smooth.add({ solids: [{ shape: kernels.makeHeightShape(heights, 41), transform, material: DEAD }] });
    const voxels = new VoxelGrid(kernels, [{ values: [1], material: DEAD }]);
    voxels.upload(at([40 / cell, 6 / cell, 40 / cell]), 0);
    for (let x = 0; x < 40 / cell; x++) {
      const cells = Math.round(heightAt((x + 0.5) * cell) / cell);
      voxels.write(at([x, 0, 0]), at([1, cells, 40 / cell]), 1);
      boxes.box([x * cell, 0, 0], [(x + 1) * cell, cells * cell, 40], DEAD);
    }
    stepped.geometry.voxelPieces.place(voxels, scaling(vector(cell, cell, cell)));
    for (const x of [30, 34, 38]) {
      const [ofSmooth, ofBoxes, ofVoxels] = [smooth, boxes, stepped].map((fixture) => {
        fixture.listener = [x, heightAt(x) + 1.6, 21];
        return lossDb(fixture, [3, 2, 19]);
      });
      for (const band of [0, 1, 2]) expect(Math.abs(ofVoxels[band] - ofBoxes[band]), `at ${x}`).toBeLessThan(2);
      // The steps' corners stand above the smooth hill.
      for (const band of [0, 1]) expect(Math.abs(ofVoxels[band] - ofSmooth[band]), `at ${x}`).toBeLessThan(5);
    }
  },
);

const SEAMS = [0, 0.5, 1, 1.5].flatMap((millimetres) => [0.002, 0.2, 3].map((metres) => [millimetres, metres]));

test.for(SEAMS)("seams of %f mm in a wall of %f m let nothing out", ([millimetres, thickness]) => {
  const gap = millimetres / 1000;
  const fixture = new SimulationFixture({}, turnedAboutY(17, [300, 0, -200]));
  fixture.room([0, 0, 0], [4, 3, 4], DEAD, ["x+"]);
  for (const z of [0, 1, 2, 3]) fixture.box([4, gap, z + gap], [4 + thickness, 3 - gap, z + 1], DEAD);
  const random = seededRandom(1);
  const listeners = Array.from(
    { length: 40 },
    (): Triple => [4.5 + thickness + 5 * random(), 3 * random(), 4 * random()],
  );
  // The last looks straight through a seam.
  for (const listener of [...listeners, [9, 1.5, 2 + gap / 2] as Triple]) {
    fixture.listener = listener;
    expect(lossDb(fixture, [2, 1.4, 2 + gap / 2])[0], `${listener}`).toBeGreaterThan(100);
  }
});

test("a curtain takes no more beside its edge than behind it", () => {
  const fixture = new SimulationFixture();
  fixture.box([-0.01, -50, -50], [0.01, 0, 50], material(1, 0, 3, 0.02));
  for (const y of [-1, -0.1, 0.02, 0.1, 0.5]) {
    fixture.listener = [4, y, 0];
    const [, loss] = lossDb(fixture, [-4, y, 0]);
    expect(loss).toBeLessThan(3.1);
    expect(loss).toBeGreaterThan(-0.1);
  }
});

test("a wide source fades over a longer walk", () => {
  const metresOfFade = (radiusMetres: number) => {
    const fixture = new SimulationFixture();
    fixture.box([-0.1, -50, -50], [0.1, 0, 50], DEAD);
    const heights = Array.from({ length: 81 }, (_, index) => (index - 40) / 10);
    return heights.filter((y) => {
      fixture.listener = [4, y, 0];
      fixture.frontEnd.cutListener();
      const heard = fixture.play([-4, 0, 0], { radiusMetres });
      fixture.frontEnd.end(heard.id);
      const loss = -db(Math.hypot(8, y)) - heard.directDb(2);
      return loss > 1 && loss < 12;
    }).length;
  };
  expect(metresOfFade(3)).toBeGreaterThan(2 * metresOfFade(0.25));
});

test("with the probe, a corner is no switch", () => {
  const [probed, traced] = [new SimulationFixture({ late: "probe" }), new SimulationFixture()];
  const heard = [probed, traced].map((fixture) => {
    fixture.box([-30, -30, 0], [0, 30, 30], DEAD);
    fixture.listener = [2, 0, -3];
    return fixture.play([1, 0, 6]);
  });
  for (let x = 2; x > -4; x -= 0.075) {
    const before = heard[0].directDb(1);
    for (const fixture of [probed, traced]) {
      fixture.listener = [x, 0, -3];
      fixture.tick();
    }
    expect(Math.abs(heard[0].directDb(1) - before), `at ${x}`).toBeLessThan(2);
    expect(Math.abs(heard[0].directDb(1) - heard[1].directDb(1)), `at ${x}`).toBeLessThan(5);
  }
});

test("with the probe, a sealed room lets nothing out", () => {
  const fixture = new SimulationFixture({ late: "probe" });
  fixture.room([0, 0, 0], [3, 3, 3], DEAD);
  fixture.listener = [6, 1.5, 1];
  expect(lossDb(fixture, [1.5, 1.5, 1.5])[0]).toBeGreaterThan(200);
});

test("a wider gap under a door passes more, and no less bass than its area says", () => {
  const losses = [0.006, 0.008, 0.012, 0.02, 0.05].map((gap) => {
    const fixture = new SimulationFixture();
    fixture.room([-5, 0, -4], [5, 3, 4], DEAD);
    fixture.wallWithDoor([-0.1, 0, -4], [0.1, 3, 4], [-0.5, 0.5], 2.1, DEAD);
    fixture.box([-0.025, gap, -0.5], [0.025, 2.1, 0.5], DEAD);
    fixture.listener = [3, 1.6, 1];
    const [low] = lossDb(fixture, [-3, 1, -1]);
    // Kirchhoff's value for a small opening, 3.4 m from each end.
    expect(low).toBeLessThan(-db(gap / ((343 / 125) * 1.7)));
    return low;
  });
  for (const [index, loss] of losses.slice(1).entries()) {
    expect(loss).toBeLessThan(losses[index]);
    expect(loss).toBeGreaterThan(losses[index] - 5);
  }
});

test("a voxel grid that holds only air takes nothing", () => {
  const fixture = new SimulationFixture();
  const voxels = new VoxelGrid(kernels, [{ values: [1], material: DEAD }]);
  voxels.upload(at([8, 8, 8]), 0);
  fixture.geometry.voxelPieces.place(voxels, IDENTITY);
  fixture.listener = [1, 4, 4];
  for (const loss of lossDb(fixture, [7, 4, 4])) expect(loss).toBeCloseTo(0, 3);
});
