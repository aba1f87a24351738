import { describe, expect, test } from "vitest";
import { type AcousticOverrides, NO_OVERRIDES } from "../../../ts/acoustics/conditions.ts";
import { IDENTITY } from "../../../ts/acoustics/math/vector.ts";
import { boxFaces, DEAD, energyDb, material, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";

const PLASTER = material(1, 0, [20, 30, 40], 0.1);
const pane = (x: number): Triple[] => [
  [x, -50, -50],
  [x, 50, -50],
  [x, 50, 50],
  [x, -50, 50],
];
const slab = (fixture: SimulationFixture, from: number, to: number, madeOf = PLASTER) =>
  fixture.box([from, -50, -50], [to, 50, 50], madeOf);

function lossesDb(build: (fixture: SimulationFixture) => unknown, traits = {}): number[] {
  const fixture = new SimulationFixture({ diffraction: false });
  build(fixture);
  const heard = fixture.play([10, 0, 0], traits);
  return [0, 1, 2].map((band) => -20 - heard.directDb(band));
}

test.for([
  ["one wall", [20, 30, 40], (s) => slab(s, 4, 4.1)],
  ["a wall twice as thick", [26, 36, 46], (s) => slab(s, 4, 4.2)],
  ["two slabs face to face", [26, 36, 46], (s) => [slab(s, 4, 4.1), slab(s, 4.1, 4.2)]],
  ["two walls apart", [40, 60, 80], (s) => [slab(s, 4, 4.1), slab(s, 6, 6.1)]],
  ["a wall built twice", [20, 30, 40], (s) => [slab(s, 4, 4.1), slab(s, 4, 4.1)]],
  ["a light slab within a heavy one", [26, 36, 46], (s) => [slab(s, 4, 4.2), slab(s, 4.05, 4.1, material(1, 0, 3))]],
  ["a bare sheet", [20, 30, 40], (s) => s.sheets([pane(4)], PLASTER)],
  ["a sheet built twice, facing both ways", [20, 30, 40], (s) => s.sheets([pane(4), pane(4).reverse()], PLASTER)],
  ["a closed triangle mesh", [32, 42, 52], (s) => s.sheets(boxFaces([4, -50, -50], [4.4, 50, 50]), PLASTER)],
  [
    "that mesh with a face missing",
    [40, 60, 80],
    (s) => s.sheets(boxFaces([4, -50, -50], [4.4, 50, 50]).slice(0, 5), PLASTER),
  ],
  ["a room that is one closed mesh", [20, 30, 40], (s) => s.sheets(boxFaces([4, -5, -5], [14, 5, 5]), PLASTER)],
] as [string, number[], (fixture: SimulationFixture) => unknown][])("%s takes %j dB", ([, expected, build]) => {
  for (const [band, loss] of lossesDb(build).entries()) expect(Math.abs(loss - expected[band])).toBeLessThan(0.1);
});

test("occlusion strength scales the decibels, and the floor holds", () => {
  const overridden = (overrides: Partial<AcousticOverrides>) =>
    lossesDb((fixture) => slab(fixture, 4, 4.1), { overrides: { ...NO_OVERRIDES, ...overrides } });
  expect(overridden({ occlusionStrength: 0.5 }).map(Math.round)).toEqual([10, 15, 20]);
  expect(overridden({ occlusionStrength: 0 })[1]).toBeCloseTo(0, 6);
  expect(overridden({ occlusionFloor: 10 ** (-25 / 20) }).map(Math.round)).toEqual([20, 25, 25]);
});

test("a reflection loses what a pane in its way takes", () => {
  const fixture = new SimulationFixture();
  fixture.box([-20, -2.2, -20], [20, -2, 20], material(0));
  fixture.sheets(
    [
      [
        [1, -2, -9],
        [1, -0.5, -9],
        [1, -0.5, 9],
        [1, -2, 9],
      ],
    ],
    material(1, 0, 20),
  );
  // Others go over the pane.
  const { reflections } = fixture.settled([3, 0, 0]);
  const [reflection] = reflections.filter(({ delay }) => Math.abs(delay * 343 - 5) < 1e-3);
  expect(reflection.gain[1]).toBeCloseTo(0.1 / 5, 5);
});

describe("an opaque sealed room lets nothing out", () => {
  const opaque = material(0.1, 0.3);
  const oversized = ([a, b, c, d]: Triple[]) =>
    [a, b, c, d].map(
      (corner, i) => corner.map((value, axis) => value + 0.2 * (value - [c, d, a, b][i][axis])) as Triple,
    );
  test.for([
    ["slabs", (s) => s.room([0, 0, 0], [5, 3, 4], opaque)],
    ["doubled slabs", (s) => [0.2, 0.2].map((wall) => s.room([0, 0, 0], [5, 3, 4], opaque, [], wall))],
    [
      "a shell",
      (s) =>
        s.sheets(
          boxFaces([0, 0, 0], [5, 3, 4]).map((face) => face.reverse()),
          opaque,
        ),
    ],
    [
      "a shell that faces outwards, and is too large for a prop",
      (s) => s.sheets(boxFaces([-0.5, 0, 0], [5, 3, 4]), opaque),
    ],
    ["six separate sheets", (s) => boxFaces([0, 0, 0], [5, 3, 4]).map((face) => s.sheets([face], opaque))],
    [
      "sheets that cross in T-junctions",
      (s) => boxFaces([0, 0, 0], [5, 3, 4]).map((face, i) => s.sheets([i > 1 ? oversized(face) : face], opaque)),
    ],
  ] as [string, (fixture: SimulationFixture) => unknown][])("%s", ([, build]) => {
    for (const placement of [IDENTITY, turnedAboutY(31, [1500, 0, 1300])]) {
      const fixture = new SimulationFixture({}, placement);
      build(fixture);
      fixture.box([-20, -1, -20], [20, -0.3, 20], opaque);
      for (const listener of [
        [7.5, 1.5, 2],
        [-1, 4, -1],
        [5.5, 0, 4.5],
      ] as Triple[]) {
        fixture.listener = listener;
        expect(energyDb(fixture.play([2.5, 1.5, 2]).totalEnergy(0))).toBeLessThan(-150);
      }
    }
  });
});

test("a closed club thumps outside, at the level of its walls' radiation", () => {
  const fixture = new SimulationFixture();
  fixture.sheets(boxFaces([-4, -4, -4], [4, 4, 4]), material(0.1, 1, [20, 35, 50]));
  fixture.listener = [40, 0, 0];
  const heard = fixture.settled([0.5, 1, -0.7]);
  // Every bounce after the first lets τ out, and a far listener sees a sixth of the walls, by Lambert's law.
  for (const [band, transmitted] of [1e-2, 10 ** -3.5].entries()) {
    const expected = (((4 * Math.PI * transmitted * 0.9) / 0.1 / 6) * (1 / Math.PI)) / 36 ** 2;
    expect(Math.abs(energyDb(heard.reflectedEnergy(band) / expected))).toBeLessThan(1.5);
  }
});

describe("bodies round a source", () => {
  test("the body that carries it is left out for it alone, and the room is as loud", () => {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [12, 5, 10], material(0.15, 0.5));
    const car = fixture.box([5, 1, 4], [8, 2.2, 5.6], material(0.15, 0.5), { movingRadiusMetres: 2 });
    fixture.listener = [2, 1.5, 4.8];
    const [engine, behind] = [fixture.settled([6.5, 1.5, 4.8], { carrier: car.group }), fixture.settled([9, 1.5, 4.8])];
    expect(engine.direct[0].gain[1]).toBeCloseTo(1 / 4.5, 6);
    expect(behind.directDb(1)).toBeLessThan(-25);
    expect(Math.abs(energyDb(engine.reflectedEnergy(1) / behind.reflectedEnergy(1)))).toBeLessThan(2);
  });

  test("a static body is left out only where it encloses the source", () => {
    const fixture = new SimulationFixture({ diffraction: false });
    const radio = fixture.box([4, -1, -1], [6, 1, 1], DEAD);
    expect(fixture.play([5, 0, 0], { housing: radio.group }).directDb(1)).toBeCloseTo(energyDb(1 / 25), 6);
    expect(fixture.play([8, 0, 0], { housing: radio.group }).directDb(1)).toBeLessThan(-200);
  });

  test.for([0, -0.05])("an impact at %f m from the floor's face is heard", (height) => {
    const fixture = new SimulationFixture();
    for (const x of [-10, 4]) fixture.box([x, -1, -10], [x + 14, 0, 10], DEAD);
    fixture.listener = [0, 3, 0];
    expect(Math.abs(fixture.play([4, height, 0]).directDb(1) - energyDb(1 / 25))).toBeLessThan(0.5);
  });
});
