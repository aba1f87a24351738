import { expect, test } from "vitest";
import { IDENTITY, scaling, vector } from "../../../ts/acoustics/math/vector.ts";
import {
  DEAD,
  db,
  degreesBetween,
  type HeardSource,
  material,
  primitives,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const BANDS_HZ = [125, 800, 5000];
const lengthOf = (...points: number[][]) =>
  points
    .slice(1)
    .reduce((sum, point, i) => sum + Math.hypot(...point.map((value, axis) => value - points[i][axis])), 0);
const loudest = (heard: HeardSource) => heard.direct.toSorted((a, b) => b.gain[1] - a.gain[1])[0];

function kurzeAndersonDb(pathDifferenceMetres: number, hz: number): number {
  const root = Math.sqrt((4 * Math.PI * pathDifferenceMetres * hz) / 343);
  return 5 + db(root / Math.tanh(root));
}

const screens: [string, (fixture: SimulationFixture) => unknown][] = [
  [
    "a sheet",
    (s) =>
      s.sheets(
        [
          [
            [5, -40, -60],
            [5, 3, -60],
            [5, 3, 60],
            [5, -40, 60],
          ],
        ],
        DEAD,
      ),
  ],
  ["a slab", (s) => s.box([4.95, -40, -60], [5.05, 3, 60], DEAD)],
  [
    "a row of slabs, doubled",
    (s) => Array.from({ length: 120 }, (_, i) => s.box([4.95, -40, (i >> 1) - 30], [5.05, 3, (i >> 1) - 29], DEAD)),
  ],
];

test.for(screens)("%s casts Kurze-Anderson's shadow", ([, build]) => {
  for (const height of [2.9, 2, 1, -2]) {
    const fixture = new SimulationFixture({}, turnedAboutY(25));
    build(fixture);
    fixture.listener = [0, height, 0];
    const heard = fixture.play([10, height, 0]);
    const way = lengthOf(fixture.listener, [5, 3, 0], [10, height, 0]);
    expect(loudest(heard).delay * 343).toBeCloseTo(way, 1);
    for (const [band, hz] of BANDS_HZ.entries())
      expect(Math.abs(db(1 / way) - heard.directDb(band) - kurzeAndersonDb(way - 10, hz))).toBeLessThan(0.3);
  }
});

test.for([-5, 0, 3.5])("crossing the border of a shadow at x = %f has no step, and keeps one tap gliding", (x) => {
  const fixture = new SimulationFixture();
  screens[1][1](fixture);
  fixture.listener = [x, 4, 0];
  const heard = fixture.play([10, 3, 0]);
  const { key } = loudest(heard);
  for (let y = 4; y > 1.5; y -= 0.05) {
    const before = [0, 1, 2].map((band) => heard.directDb(band));
    fixture.listener = [x, y, 0];
    fixture.tick();
    for (const band of [0, 1, 2]) expect(Math.abs(heard.directDb(band) - before[band]), `at ${y}`).toBeLessThan(1.5);
    expect(loudest(heard).key).toBe(key);
  }
});

test("of two equal ways round a pillar one is heard, and the other takes over under a new key", () => {
  const fixture = new SimulationFixture();
  fixture.box([4.9, -50, -1], [5.1, 50, 1], DEAD);
  fixture.listener = [0, 0, 0.3];
  const heard = fixture.play([10, 0, 0]);
  const first = loudest(heard);
  expect(first.direction[2]).toBeGreaterThan(0);
  for (let z = 0.3; z > -1; z -= 0.05) {
    fixture.listener = [0, 0, z];
    fixture.tick();
    expect(heard.direct.filter((tap) => tap.gain[1] > 1e-9)).toHaveLength(1);
  }
  expect(loudest(heard).direction[2] * 5).toBeLessThan(0.1);
  expect(loudest(heard).key).not.toBe(first.key);
});

test("sound diffracts round a round pillar", () => {
  const fixture = new SimulationFixture();
  fixture.add({
    solids: [
      {
        shape: primitives.cylinder(0.6, 40).shape,
        transform: scaling(vector(0.6, 40, 0.6), vector(5, 0, 0)),
        material: DEAD,
      },
    ],
  });
  expect(Math.abs(-20 - fixture.play([10, 0, 0]).directDb(1) - kurzeAndersonDb(0.072, 800))).toBeLessThan(1.5);
});

/** A tunnel through rock, dug out of cells of 2 m, each a cube. */
function dig(fixture: SimulationFixture, rows: string[]): void {
  for (const [z, row] of rows.entries()) {
    for (const [x, cell] of [...row].entries()) {
      for (const y of cell === "#" ? [-2, 0, 2] : [-2, 2])
        fixture.box([2 * x, y, 2 * z], [2 * x + 2, y + 2, 2 * z + 2], DEAD);
    }
  }
}

test("sound comes down a tunnel with three corners from its mouth, from the first table on", () => {
  const fixture = new SimulationFixture();
  fixture.tick(3);
  dig(fixture, ["########", "#...####", "###.####", "###.####", "###.....", "########"]);
  fixture.listener = [20, 1, 14];
  const source: Triple = [3, 1, 3];
  const heard = fixture.play(source);
  const corners = [fixture.listener, [16, 1, 10], [8, 1, 8], [6, 1, 4], source];
  const tap = loudest(heard);
  expect(tap.delay * 343).toBeCloseTo(lengthOf(...corners), 2);
  expect(degreesBetween(tap.direction, [-4, 0, -4])).toBeLessThan(1);
  const pathDifferences = [1, 2, 3].map(
    (i) => lengthOf(...corners.slice(i - 1, i + 2)) - lengthOf(corners[i - 1], corners[i + 1]),
  );
  const loss = pathDifferences.reduce((sum, pathDifference) => sum + kurzeAndersonDb(pathDifference, 800), 0);
  expect(db(tap.gain[1])).toBeCloseTo(-db(lengthOf(...corners)) - loss, 1);
});

test("a switchback of thin walls is three corners, though it has six edges", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [12, 3, 6], DEAD);
  fixture.box([3, 0, 0], [3.2, 3, 4], DEAD);
  fixture.box([6, 0, 2], [6.2, 3, 6], DEAD);
  fixture.box([9, 0, 0], [9.2, 3, 4], DEAD);
  fixture.listener = [1, 1.5, 1];
  const way = lengthOf([1, 1], [3, 4], [3.2, 4], [6, 2], [6.2, 2], [9, 4], [9.2, 4], [11, 1]);
  expect(loudest(fixture.play([11, 1.5, 1])).delay * 343).toBeCloseTo(way, 2);
});

test("a tunnel that turns up a shaft is followed too", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [10, 10, 10], DEAD);
  fixture.box([0, 0, 2], [8, 10, 10], DEAD);
  fixture.box([8, 2, 0], [10, 10, 8], DEAD);
  fixture.box([0, 2, 0], [8, 10, 2], DEAD);
  fixture.listener = [1, 1, 1];
  const tap = loudest(fixture.play([9, 9, 9]));
  expect(tap.gain[1]).toBeGreaterThan(1e-5);
  expect(tap.delay * 343).toBeLessThan(lengthOf([1, 1, 1], [8, 1.3, 2], [8.3, 2, 8], [9, 9, 9]));
});

function twoRooms(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [10, 3, 8], DEAD);
  fixture.wallWithDoor([5, 0, 0], [5.2, 3, 8], [5, 6], 2.1, DEAD);
  fixture.listener = [2, 1.5, 2];
}

test("a diffracted path loses what a closed door takes, and rises without a step as it swings open", () => {
  const [open, fixture] = [new SimulationFixture(), new SimulationFixture()];
  for (const each of [open, fixture]) twoRooms(each);
  const freeDb = open.play([8, 1.5, 2]).directDb(1);
  const hinge: Triple = [5.1, 0, 6];
  const door = fixture.box([-0.02, 0, -1], [0.02, 2.1, 0], material(1, 0, 25, 0.04), {
    movingRadiusMetres: 1.5,
    transform: turnedAboutY(0, hinge),
  });
  const heard = fixture.play([8, 1.5, 2]);
  expect(Math.abs(freeDb - heard.directDb(1) - 25)).toBeLessThan(1);
  for (let degrees = 0; degrees <= 90; degrees += degrees < 12 ? 0.25 : 1) {
    const before = heard.directDb(1);
    fixture.geometry.move(door, turnedAboutY(-degrees, hinge));
    fixture.tick();
    expect(Math.abs(heard.directDb(1) - before), `at ${degrees}°`).toBeLessThan(5);
  }
  expect(Math.abs(freeDb - heard.directDb(1))).toBeLessThan(0.5);
});

test("the doorway is found among a hundred pieces of furniture", () => {
  const fixture = new SimulationFixture();
  twoRooms(fixture);
  const bare = loudest(fixture.play([8, 1.5, 2]));
  for (let i = 0; i < 100; i++) {
    const [x, z] = [0.3 + (i % 10) * 0.98, 0.2 + Math.floor(i / 10) * 0.75];
    fixture.box([0, 0, 0], [0.45, 0.9, 0.45], DEAD, { transform: { ...IDENTITY, origin: vector(x, 0, z) } });
  }
  expect(loudest(fixture.play([8, 1.5, 2])).gain[1]).toBeCloseTo(bare.gain[1], 6);
});

test("diffraction is a live switch", () => {
  const fixture = new SimulationFixture();
  screens[1][1](fixture);
  const heard = fixture.settled([10, 0, 0]);
  expect(heard.directDb(0)).toBeGreaterThan(-40);
  fixture.set({ diffraction: false });
  fixture.tick();
  expect(heard.directDb(0)).toBeLessThan(-200);
});
