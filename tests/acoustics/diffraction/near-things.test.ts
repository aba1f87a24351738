// What a way round an obstacle loses to the things that it only passes near.
import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { strip } from "../../../tools/diffraction/exact-families.ts";
import { DEAD, db, energyDb, SimulationFixture, type Triple } from "../fixture.ts";

const BANDS = [0, 1, 2];
const WALL_TOP = 0;

function lossDb(fixture: SimulationFixture, listener: Triple, source: Triple): number[] {
  fixture.listener = listener;
  fixture.frontEnd.cutListener();
  const heard = fixture.play(source);
  fixture.frontEnd.end(heard.id);
  const freeDb = -db(Math.hypot(...source.map((value, axis) => value - listener[axis])));
  return BANDS.map((band) => freeDb - heard.directDb(band));
}

function withWall(build: (fixture: SimulationFixture) => void = () => {}): SimulationFixture {
  const fixture = new SimulationFixture();
  fixture.box([-0.01, -60, -60], [0.01, WALL_TOP, 60], DEAD);
  build(fixture);
  return fixture;
}

const trunk = (fixture: SimulationFixture, x: number, z: number) =>
  fixture.box([x - 0.25, -30, z - 0.25], [x + 0.25, 30, z + 0.25], DEAD);

test.for([0.3, 0.45, 0.8, 3])("a post %f m beside the way over a wall takes what the exact strip does", (z) => {
  const post = withWall((fixture) => fixture.box([-8.01, -30, z - 0.25], [-7.99, 30, z + 0.25], DEAD));
  const [bare, beside] = [withWall(), post].map((fixture) => lossDb(fixture, [-16, -3, 0], [10, -3, 0]));
  // The same way, unfolded into a straight line.
  const [before, after] = [Math.hypot(8, 1.5), Math.hypot(8, 1.5) + Math.hypot(10, 3)];
  const [energies] = strip(0.25, [-after, 0, z]).trueEnergies([[before, 0, z]]);
  for (const band of BANDS) expect(Math.abs(beside[band] - bare[band] + energyDb(energies[band]))).toBeLessThan(2);
});

test("a second wall whose end the way grazes takes half of its amplitude", () => {
  const grazed = withWall((fixture) => fixture.box([-8.01, -60, 0.01], [-7.99, 60, 60], DEAD));
  const [bare, beside] = [withWall(), grazed].map((fixture) => lossDb(fixture, [-16, -3, 0], [10, -3, 0]));
  for (const band of [1, 2]) expect(Math.abs(beside[band] - bare[band] - 6)).toBeLessThan(1);
});

test("a wood takes as much in the shadow of a wall as in sight over it", () => {
  const random = seededRandom(1);
  const trunks = Array.from({ length: 160 }, () => [
    (2 + 17 * random()) * Math.sign(random() - 0.5),
    80 * random() - 40,
  ]);
  const [bare, wood] = [withWall(), withWall((fixture) => trunks.map(([x, z]) => trunk(fixture, x, z)))];
  // Only lanes that no trunk blocks, so that both heights pass the same trunks.
  const lanes = Array.from({ length: 100 }, (_, index) => 0.75 * index - 37.5).filter((lane) =>
    trunks.every(([, z]) => Math.abs(z - lane) > 0.27),
  );
  const takenDb = (y: number) => {
    const taken = lanes.map((z) => {
      const [without, within] = [bare, wood].map((fixture) => lossDb(fixture, [-20, y, z], [20, y, z]));
      return BANDS.map((band) => within[band] - without[band]);
    });
    return BANDS.map((band) => taken.reduce((sum, each) => sum + each[band], 0) / lanes.length);
  };
  const [inSight, inShadow] = [takenDb(4), takenDb(-2)];
  expect(inSight[1]).toBeGreaterThan(4);
  for (const band of BANDS) expect(Math.abs(inShadow[band] - inSight[band])).toBeLessThan(2);
});
