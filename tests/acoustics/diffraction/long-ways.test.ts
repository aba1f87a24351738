// Dungeons of rooms in a grid, with one way through: sound must take it, and arrive from the last doorway.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { TUNING } from "../../../ts/acoustics/tuning.ts";
import {
  boxFaces,
  DEAD,
  degreesBetween,
  type HeardSource,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const [ROOM, HEIGHT, WALL, DOOR] = [8, 3, 0.3, 1];
/** The rooms in the order of the way. It winds, so the source is two walls from the listener. */
const WAY = [
  [0, 0],
  [0, 1],
  [0, 2],
  [1, 2],
  [1, 1],
  [1, 0],
  [2, 0],
  [2, 1],
  [2, 2],
];
const loudest = (heard: HeardSource) => heard.direct.toSorted((a, b) => b.gain[1] - a.gain[1])[0];

/** Returns the middles of the doorways, from the listener on. `shut` is the index of one that is walled up. */
function buildDungeon(fixture: SimulationFixture, seed: number, { crates = 0, shut = -1 } = {}): Triple[] {
  const random = seededRandom(seed);
  const doorways: Triple[] = [];
  fixture.room([0, 0, 0], [3 * ROOM, HEIGHT, 3 * ROOM], DEAD);
  for (const across of [0, 1]) {
    const place = (onAxis: number, y: number, along: number): Triple =>
      across ? [along, y, onAxis] : [onAxis, y, along];
    for (const line of [1, 2]) {
      for (const cell of [0, 1, 2]) {
        const slab = (from: number, to: number, bottom = 0) =>
          fixture.box(place(line * ROOM - WALL / 2, bottom, from), place(line * ROOM + WALL / 2, HEIGHT, to), DEAD);
        const [one, other] = [line - 1, line].map((at) =>
          WAY.findIndex((room) => room[across] === at && room[1 - across] === cell),
        );
        const index = Math.min(one, other);
        const left = cell * ROOM + 0.6 + random() * (ROOM - DOOR - 1.2);
        if (Math.abs(one - other) === 1) doorways[index] = place(line * ROOM, 1.3, left + DOOR / 2);
        if (Math.abs(one - other) > 1 || index === shut) {
          slab(cell * ROOM, (cell + 1) * ROOM);
          continue;
        }
        slab(cell * ROOM, left);
        slab(left + DOOR, (cell + 1) * ROOM);
        slab(left, left + DOOR, 2.1);
      }
    }
  }
  for (let count = 0; count < crates; count++) {
    const [x, z] = WAY[count % WAY.length].map((cell) => cell * ROOM + 1 + random() * (ROOM - 3));
    fixture.box([x, 0, z], [x + 0.8, 0.8, z + 0.8], DEAD);
  }
  fixture.listener = [3, 1.6, 3];
  return doorways;
}

const SOURCE: Triple = [20, 1.5, 21];
const lengthOf = (points: Triple[]) =>
  points
    .slice(1)
    .reduce((sum, point, i) => sum + Math.hypot(...point.map((value, axis) => value - points[i][axis])), 0);

function expectFromFirstDoorway(heard: HeardSource, listener: Triple, doorways: Triple[]): void {
  const tap = loudest(heard);
  const towards = doorways[0].map((value, axis) => value - listener[axis]);
  expect(degreesBetween(tap.direction, towards)).toBeLessThan(
    (Math.atan(1.2 / Math.hypot(...towards)) * 180) / Math.PI,
  );
  // Each jamb is half a doorway from the middle.
  const metres = lengthOf([listener, ...doorways, SOURCE]);
  expect(tap.delay * 343).toBeGreaterThan(metres - doorways.length * DOOR);
  expect(tap.delay * 343).toBeLessThan(metres + 1);
}

test.for([1, 2, 3, 4, 5, 6])("sound finds its way through eight doorways from the first table on, seed %i", (seed) => {
  const fixture = new SimulationFixture();
  const doorways = buildDungeon(fixture, seed);
  expectFromFirstDoorway(fixture.play(SOURCE), fixture.listener, doorways);
});

test.for([7, 8, 9])("and among crates, however the level is turned, seed %i", (seed) => {
  const fixture = new SimulationFixture();
  const doorways = buildDungeon(fixture, seed, { crates: 90 });
  expectFromFirstDoorway(fixture.settled(SOURCE), fixture.listener, doorways);

  const turned = new SimulationFixture({}, turnedAboutY(31, [500, 20, -300]));
  buildDungeon(turned, seed, { crates: 90 });
  turned.listener = fixture.listener;
  expect(loudest(turned.settled(SOURCE)).delay * 343).toBeCloseTo(loudest(fixture.settled(SOURCE)).delay * 343, 0);
});

test("a listener who walks through the first doorway hears the second", () => {
  const fixture = new SimulationFixture();
  const doorways = buildDungeon(fixture, 10);
  const [x, , z] = doorways[0];
  fixture.listener = [x, 1.6, z - 2];
  const heard = fixture.play(SOURCE);
  for (let metres = -2; metres < 2; metres += 0.075) {
    fixture.listener = [x, 1.6, z + metres];
    fixture.tick();
    expect(loudest(heard).delay * 343, `at ${metres}`).toBeGreaterThan(40);
  }
  expectFromFirstDoorway(heard, fixture.listener, doorways.slice(1));
});

test("a crowd takes turns to find the long way that an edit opens, and each of them does", () => {
  const fixture = new SimulationFixture();
  const doorways = buildDungeon(fixture, 12);
  const [x, , z] = doorways[4];
  const plug = fixture.box([x - 0.7, 0, z - 0.7], [x + 0.7, HEIGHT, z + 0.7], DEAD);
  const crowd = Array.from({ length: 12 }, () => fixture.play(SOURCE));
  const heardCount = () => crowd.filter((heard) => heard.directDb(0) > -280).length;
  fixture.tick(2);
  expect(heardCount()).toBe(0);
  fixture.geometry.remove(plug);
  fixture.tick();
  expect(heardCount()).toBeLessThanOrEqual(1);
  fixture.tick(40);
  for (const heard of crowd) expectFromFirstDoorway(heard, fixture.listener, doorways);
});

test.for([0, 4, 7])("nothing gets through where doorway %i is walled up", (shut) => {
  const fixture = new SimulationFixture();
  buildDungeon(fixture, 11, { shut });
  expect(fixture.settled(SOURCE).directDb(0)).toBeLessThan(-280);
});

test.for([24, 64])("sound winds through a smooth cave of %i sides", (sides) => {
  const centreAt = (x: number): Triple => [x, 0, 6 * Math.sin(x / 5)];
  const ringAt = (x: number) => {
    const heading = Math.atan(1.2 * Math.cos(x / 5));
    return Array.from({ length: sides }, (_, side): Triple => {
      const [y, aside] = [Math.sin, Math.cos].map((wave) => 1.6 * wave((2 * Math.PI * side) / sides));
      return [x - aside * Math.sin(heading), y, centreAt(x)[2] + aside * Math.cos(heading)];
    });
  };
  const rings = Array.from({ length: 161 }, (_, index) => ringAt(index / 4));
  const walls = rings
    .slice(1)
    .flatMap((ring, index) =>
      ring.map((point, side) => [
        point,
        ring[(side + 1) % sides],
        rings[index][(side + 1) % sides],
        rings[index][side],
      ]),
    );
  const fixture = new SimulationFixture();
  fixture.sheets([...walls, rings[0], rings[160]], DEAD);
  fixture.listener = centreAt(2);
  const tap = loudest(fixture.settled(centreAt(32)));
  const middle = lengthOf(Array.from({ length: 61 }, (_, index) => centreAt(2 + index / 2)));
  expect(tap.delay * 343).toBeLessThan(middle);
  expect(tap.delay * 343).toBeGreaterThan(0.85 * middle);
  expect(degreesBetween(tap.direction, [1, 0, 0.6])).toBeLessThan(25);
  expect(tap.gain[0]).toBeGreaterThan(30 * tap.gain[2]);
});

test.for([1, 8])("three doorways in sheets are found, with each panel cut %i times each way", (cuts) => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [16, 3, 8], DEAD);
  const panel = (x: number, [bottom, top]: number[], [near, far]: number[]) =>
    Array.from({ length: cuts * cuts }, (_, index) =>
      [
        [0, 0],
        [0, 1],
        [1, 1],
        [1, 0],
      ].map(([up, along]): Triple => {
        const [y, z] = [(index % cuts) + up, Math.floor(index / cuts) + along];
        return [x, bottom + ((top - bottom) * y) / cuts, near + ((far - near) * z) / cuts];
      }),
    );
  const walls = [4, 8, 12].flatMap((x) => panel(x, [0, 3], x === 8 ? [1, 8] : [0, 7]));
  fixture.sheets(walls, DEAD);
  fixture.listener = [1, 1.5, 1];
  const way: Triple[] = [fixture.listener, [4, 1.5, 7], [8, 1.5, 1], [12, 1.5, 7], [15, 1.5, 1]];
  expect(loudest(fixture.play(way[4])).delay * 343).toBeCloseTo(lengthOf(way), 2);
});

describe("after an edit, the graph of edges", () => {
  /** Too few rays to fill the graph, so the way is found only if it is known. */
  function isWayKnown(fixture: SimulationFixture): boolean {
    const { firstDiffractionSearch: limits } = TUNING;
    const before = { ...limits };
    Object.assign(limits, { graphRays: 1000 });
    try {
      return fixture.play(SOURCE).directDb(0) > -200;
    } finally {
      Object.assign(limits, before);
    }
  }
  const farBox = (fixture: SimulationFixture, x = 2000) => fixture.box([x, 0, 0], [x + 5, 5, 5], DEAD);

  test("is kept where that is far away, even if the level's oldest piece goes", () => {
    const fixture = new SimulationFixture();
    const oldest = farBox(fixture, -2000);
    fixture.tick();
    buildDungeon(fixture, 1, { crates: 45 });
    expect(isWayKnown(fixture)).toBe(false);
    fixture.settled(SOURCE);
    const added = farBox(fixture);
    expect(isWayKnown(fixture)).toBe(true);
    for (const body of [added, oldest]) {
      fixture.geometry.remove(body);
      fixture.geometry.snapshot();
    }
    expect(isWayKnown(fixture)).toBe(true);
  });

  test("follows a doorway that is opened, though a far edit comes before the next search", () => {
    const fixture = new SimulationFixture();
    const doorways = buildDungeon(fixture, 2, { crates: 45 });
    const [x, , z] = doorways[4];
    const plug = fixture.box([x - 0.7, 0, z - 0.7], [x + 0.7, HEIGHT, z + 0.7], DEAD);
    expect(fixture.settled(SOURCE).directDb(0)).toBeLessThan(-280);
    fixture.geometry.remove(plug);
    fixture.geometry.snapshot();
    farBox(fixture);
    expectFromFirstDoorway(fixture.settled(SOURCE), fixture.listener, doorways);
  });
});

test.for([3, 6])("%i passages are the same in a mesh with T-junctions as in a welded one", (count) => {
  const [PITCH, THICKNESS, TOP] = [8, 2, 2.2];
  const directDbOf = (isWelded: boolean) => {
    const faces = boxFaces([0, 0, 0], [count * PITCH + 6, 3, 6]);
    const across = (x: number, [near, far]: number[], [bottom, top]: number[]): Triple[] => [
      [x, bottom, near],
      [x, bottom, far],
      [x, top, far],
      [x, top, near],
    ];
    for (let index = 0; index < count; index++) {
      const [from, to] = [index * PITCH + 6, index * PITCH + 6 + THICKNESS];
      const [left, right] = index % 2 ? [4.1, 5.3] : [0.7, 1.9];
      for (const x of [from, to]) {
        faces.push(across(x, [left, right], [TOP, 3]));
        for (const side of [
          [0, left],
          [right, 6],
        ])
          for (const heights of isWelded
            ? [
                [0, TOP],
                [TOP, 3],
              ]
            : [[0, 3]])
            faces.push(across(x, side, heights));
      }
      for (const z of [left, right])
        faces.push([
          [from, 0, z],
          [to, 0, z],
          [to, TOP, z],
          [from, TOP, z],
        ]);
      faces.push([
        [from, TOP, left],
        [to, TOP, left],
        [to, TOP, right],
        [from, TOP, right],
      ]);
    }
    const fixture = new SimulationFixture({}, turnedAboutY(23));
    fixture.sheets(faces, DEAD);
    fixture.listener = [2.7, 1.6, 3.2];
    return fixture.settled([count * PITCH + 3.4, 1.2, 2.8]).directDb(1);
  };
  const welded = directDbOf(true);
  expect(welded).toBeGreaterThan(-250);
  expect(Math.abs(directDbOf(false) - welded)).toBeLessThan(2);
});
