import { expect, test } from "vitest";
import { halfPlanePressures } from "../../../analysis/wave/half-plane.ts";
import { IDENTITY, vector } from "../../../ts/acoustics/math/vector.ts";
import {
  DEAD,
  db,
  degreesBetween,
  type HeardSource,
  material,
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

/** The exact loss behind a rigid half-plane along z, whose edge is at the origin and which hangs down. */
function halfPlaneDb(source: Triple, listener: Triple, hz: number): number {
  const [pressure] = halfPlanePressures((2 * Math.PI * hz) / 343, source, [listener]);
  return -db(Math.hypot(...pressure));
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

function heardBehind(build: (fixture: SimulationFixture) => unknown, height: number): HeardSource {
  const fixture = new SimulationFixture({}, turnedAboutY(25));
  build(fixture);
  fixture.listener = [0, height, 0];
  return fixture.play([10, height, 0]);
}

test.for([2.9, 2, 1, -2])("a sheet casts the exact shadow of a half-plane, at a height of %f m", (height) => {
  const heard = heardBehind(screens[0][1], height);
  expect(loudest(heard).delay * 343).toBeCloseTo(lengthOf([0, height], [5, 3], [10, height]), 2);
  for (const [band, hz] of BANDS_HZ.entries()) {
    const exactDb = halfPlaneDb([5, height - 3, 0], [-5, height - 3, 0], hz);
    expect(Math.abs(-20 - heard.directDb(band) - exactDb)).toBeLessThan(1);
  }
});

test.for([2.9, 2, 1, -2])(
  "a slab takes more treble than a sheet, however it is built, at a height of %f m",
  (height) => {
    const [sheet, slab, row] = screens.map(([, build]) => heardBehind(build, height));
    for (const band of [0, 1, 2]) expect(Math.abs(row.directDb(band) - slab.directDb(band))).toBeLessThan(0.3);
    expect(Math.abs(slab.directDb(0) - sheet.directDb(0))).toBeLessThan(0.5);
    expect(slab.directDb(2)).toBeLessThan(sheet.directDb(2) + 0.3);
  },
);

test("on the lit side, the level falls all the way to the edge", () => {
  const fixture = new SimulationFixture();
  fixture.box([-60, -60, -0.01], [60, 0, 0.01], DEAD);
  let before = [0, 0, 0];
  for (let y = 6; y > 1; y -= 0.05) {
    fixture.listener = [0, y, 4];
    fixture.frontEnd.cutListener();
    const heard = fixture.play([0, -1, -4]);
    const levels = [0, 1, 2].map((band) => heard.directDb(band) + db(Math.hypot(8, y + 1)));
    for (const band of [0, 1, 2]) expect(levels[band], `at ${y}`).toBeLessThan(before[band] + 0.3);
    before = levels;
  }
  for (const level of before) expect(Math.abs(level + 6)).toBeLessThan(0.6);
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

test("both ways round a pillar are heard, each from its own side and under its own key", () => {
  const fixture = new SimulationFixture();
  fixture.box([4.9, -50, -1], [5.1, 50, 1], DEAD);
  fixture.listener = [0, 0, 0.6];
  const heard = fixture.play([10, 0, 0]);
  const sides = () => heard.direct.filter((tap) => tap.gain[1] > 1e-9).sort((a, b) => b.direction[2] - a.direction[2]);
  const first = sides();
  expect(first[0].gain[1]).toBeGreaterThan(1.3 * first[1].gain[1]);
  for (let z = 0.6; z > -0.62; z -= 0.05) {
    fixture.listener = [0, 0, z];
    fixture.tick();
    expect(sides().map(({ key }) => key)).toEqual(first.map(({ key }) => key));
    for (const [index, edge] of [1, -1].entries())
      expect(degreesBetween(sides()[index].direction, [4.9, 0, edge - z])).toBeLessThan(1);
  }
  expect(sides()[1].gain[1]).toBeCloseTo(first[0].gain[1], 4);
});

/** Keller's loss at 800 Hz round a right-angled corner whose faces lie along x and z, against the path's own length. */
function wedgeDb([before, corner, after]: number[][]): number {
  const away = (point: number[]) => point.map((value, axis) => value - corner[axis]);
  const [near, far] = [lengthOf(before, corner), lengthOf(corner, after)];
  const apart = 2 * Math.PI - (degreesBetween(away(before), away(after)) * Math.PI) / 180;
  // From the face beside the first segment, which is the one that the turn leaves room for.
  const [x, , z] = away(before).map(Math.abs);
  const fromFace = Math.min(...[Math.atan2(x, z), Math.atan2(z, x)].filter((angle) => angle + apart <= 1.5 * Math.PI));
  const term = (angle: number) => 1 / (Math.cos(Math.PI / 1.5) - Math.cos(angle / 1.5));
  const coefficient = (Math.sin(Math.PI / 1.5) / 1.5) * (term(apart) + term(apart + 2 * fromFace));
  return -db(Math.abs(coefficient) * Math.sqrt((near + far) / (near * far) / ((4 * Math.PI ** 2 * 800) / 343)));
}

test.for([
  [
    [-6, 0, -1],
    [2, 0, 6],
  ],
  [
    [-3, 0, -1.5],
    [2, 0, 8],
  ],
  [
    [-10, 0, -0.5],
    [1, 0, 4],
  ],
] as [Triple, Triple][])("the corner of a house takes what a rigid wedge does, from %j to %j", ([listener, source]) => {
  const fixture = new SimulationFixture();
  fixture.box([-40, -40, 0], [0, 40, 40], DEAD);
  fixture.listener = listener;
  const way = [listener, [0, 0, 0], source];
  expect(Math.abs(fixture.play(source).directDb(1) + db(lengthOf(...way)) + wedgeDb(way))).toBeLessThan(1.5);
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
  // Each corner takes what a rigid wedge does.
  const loss = [1, 2, 3].reduce((sum, i) => sum + wedgeDb(corners.slice(i - 1, i + 2)), 0);
  expect(Math.abs(db(tap.gain[1] * lengthOf(...corners)) + loss)).toBeLessThan(2);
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
  // The furniture beside the jamb takes a little of its Fresnel zone.
  const furnished = loudest(fixture.play([8, 1.5, 2]));
  expect(furnished.delay).toBeCloseTo(bare.delay, 6);
  expect(db(furnished.gain[1] / bare.gain[1])).toBeCloseTo(0, 0);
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
