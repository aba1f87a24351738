import { describe, expect, test } from "vitest";
import { IDENTITY } from "../../../ts/acoustics/math/vector.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { seededRandom } from "../../../ts/events/random.ts";
import { boxFaces, boxSolid, db, material, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";

const HEAVY = material(1, 0, 50);
const MUFFLED_DB = 30;
const AROUND: Triple[] = [
  [14, 1.6, 0.2],
  [-11, 0.5, 7],
  [1, 1.6, 14],
  [-2, 9, -13],
];

type Box = [Triple, Triple];

/** Cubes, so many along each axis, whose middle is over the origin. */
function cubes(counts: Triple, size = 1, gap = 0, base = 0): Box[] {
  const boxes: Box[] = [];
  const middle = (index: number, count: number) => (index - (count - 1) / 2) * (size + gap);
  for (let x = 0; x < counts[0]; x++) {
    for (let y = 0; y < counts[1]; y++) {
      for (let z = 0; z < counts[2]; z++) {
        const low: Triple = [middle(x, counts[0]) - size / 2, base + y * (size + gap), middle(z, counts[2]) - size / 2];
        boxes.push([low, [low[0] + size, low[1] + size, low[2] + size]]);
      }
    }
  }
  return boxes;
}

const moved = (boxes: Box[], by: Triple) =>
  boxes.map((box) => box.map((corner) => corner.map((value, axis) => value + by[axis])) as Box);

/** A room of cubes of 1 m with no floor, so wide inside and 2 m high. */
const hut = (width: number, hasRoof = true) =>
  cubes([width + 2, hasRoof ? 3 : 2, width + 2]).filter(
    ([[x, y, z]]) => y === 2 || Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5)) > width / 2,
  );

const KINDS: Record<string, (fixture: SimulationFixture, boxes: Box[]) => unknown> = {
  boxes: (fixture, boxes) => boxes.map((box) => fixture.box(...box, HEAVY)),
  "moving boxes": (fixture, boxes) => boxes.map((box) => fixture.box(...box, HEAVY, { movingRadiusMetres: 9 })),
  "closed meshes": (fixture, boxes) => boxes.map((box) => fixture.sheets(boxFaces(...box), HEAVY)),
  "shapes of one body": (fixture, boxes) => fixture.add({ solids: boxes.map((box) => boxSolid(...box, HEAVY)) }),
};

function yard(boxes: Box[], kind = "boxes", placement = IDENTITY): SimulationFixture {
  const fixture = new SimulationFixture({ quality: { ...TIERS.low, rayShare: 1 / 128 } }, placement);
  fixture.box([-40, -9, -40], [40, 0, 40], HEAVY);
  KINDS[kind](fixture, boxes);
  return fixture;
}

/** What the direct sound loses against free field, in the mid band. */
function lossDb(fixture: SimulationFixture, source: Triple, listener: Triple, traits = {}): number {
  fixture.listener = listener;
  const metres = Math.hypot(...source.map((value, axis) => value - listener[axis]));
  return -db(metres) - fixture.play(source, traits).directDb(1);
}

function expectHeard(
  fixture: SimulationFixture,
  source: Triple,
  withinDb = 0.5,
  listeners = AROUND,
  traits = {},
): void {
  for (const listener of listeners)
    expect.soft(Math.abs(lossDb(fixture, source, listener, traits)), `${source} at ${listener}`).toBeLessThan(withinDb);
}

describe.for(Object.keys(KINDS))("among %s", (kind) => {
  test.for([0, 0.02, 0.08, 0.2, -0.1])("a source in a stack with gaps of %f m is as in the open", (gap) => {
    const fixture = yard(cubes([3, 3, 3], 1, gap), kind, turnedAboutY(31, [500, 0, 300]));
    for (const y of [0, 0.5, 1 + gap, 1.5 + gap, 2.5 + 2 * gap])
      for (const x of [0, 0.4, 1 + gap]) expectHeard(fixture, [x, y, 0.1]);
  });

  test.for([1, 3, 9])("a crate in a room of cubes %i m wide is heard inside only", (width) => {
    for (const x of new Set([0, (width - 1) / 2])) {
      const fixture = yard([...hut(width), ...moved(cubes([1, 1, 1]), [x, 0, x])], kind);
      expectHeard(fixture, [x, 0.5, x], 0.5, [[0.2, 1.6, 0]]);
      for (const listener of AROUND) expect(lossDb(fixture, [x, 0.5, x], listener)).toBeGreaterThan(MUFFLED_DB);
    }
  });
});

test.for([
  [[3, 2, 3], 2],
  [[9, 5, 9], 0.5],
  [[2, 1, 1], 5],
] as [Triple, number][])("a source in a stack of %j props of %f m is as in the open", ([counts, size]) => {
  expectHeard(yard(cubes(counts, size)), [counts[0] % 2 ? 0 : size / 2, size / 2, 0]);
});

test("a source anywhere in an untidy stack is heard, seed 3", () => {
  const random = seededRandom(3);
  for (let index = 0; index < 40; index++) {
    const boxes = cubes([3, 3, 3], 1, 0).flatMap((box) =>
      moved([box], [0.15 * random() + 0.1 * box[0][0], 0, 0.15 * random() + 0.1 * box[0][2]]),
    );
    const [low] = boxes[index % 2 ? 13 : Math.floor(27 * random())];
    expectHeard(yard(boxes), low.map((value) => value + random()) as Triple);
  }
});

test("the inner crate of a stack is heard where it carries the source", () => {
  const boxes = cubes([3, 2, 3]);
  const [inner] = boxes.splice(7, 1);
  const fixture = yard(boxes);
  const { group } = fixture.box(...inner, HEAVY, { movingRadiusMetres: 2 });
  expectHeard(fixture, [0, 0.5, 0], 0.5, AROUND, { carrier: group, housing: group });
});

test("a stack is heard through its pallets, and on a floor of tiles or cubes that still parts it from a cellar", () => {
  const pallet: Box = [
    [-1.5, 1, -1.5],
    [1.5, 1.15, 1.5],
  ];
  expectHeard(yard([...cubes([3, 1, 3]), pallet, ...cubes([3, 1, 3], 1, 0, 1.15)]), [0, 0.5, 0]);
  for (const width of [3, 15]) {
    const blocks = cubes([width, 1, width], 1, 0, 3);
    const tiles = blocks.map(([[x, , z], high]): Box => [[x, 3.8, z], high]);
    for (const floor of [blocks, tiles]) {
      const fixture = yard([...floor, ...cubes([3, 2, 3], 1, 0, 4)]);
      fixture.room([-1.5, 0, -1.5], [1.5, 3.8, 1.5], HEAVY, ["y+", "y-"]);
      expectHeard(fixture, [0, 4.5, 0], 0.5, [[9, 5.6, 1]]);
      expect(lossDb(fixture, [0, 4.5, 0], [0.2, 1.6, 0])).toBeGreaterThan(MUFFLED_DB);
    }
  }
});

test("a source in a long stack is heard from its side, and one deep in ground of cubes is not", () => {
  // It comes from up to 4 m nearer.
  for (const z of [-1, 0, 1]) expectHeard(yard(cubes([13, 2, 3])), [0, 0.5, z], 3, AROUND.slice(1));
  expect(lossDb(yard(cubes([15, 3, 15])), [0, 0.5, 0], [1, 4.6, 5])).toBeGreaterThan(MUFFLED_DB);
});

test.for([
  ["one slab", [[[1.5, 0, -2.5] as Triple, [1.7, 3, 2.5] as Triple]]],
  ["panels", cubes([1, 3, 5]).map(([[, y, z], [, top, far]]) => [[1.5, y, z] as Triple, [1.7, top, far] as Triple])],
  ["cubes", moved(cubes([1, 3, 5]), [2, 0, 0])],
] as [string, Box[]][])("a stack against a wall of %s is heard in its own room only", ([, wall]) => {
  for (const stack of [cubes([3, 2, 3]), moved(cubes([1, 1, 1]), [1, 0, 0])]) {
    const fixture = yard([...wall, ...stack]);
    fixture.room([-12, 0, -2.5], [12, 3, 2.5], HEAVY, ["y-"]);
    const source: Triple = [stack.length > 1 ? 0 : 1, 0.5, 0];
    expectHeard(fixture, source, 2, [[-10, 1.6, 0.3]]);
    expect(lossDb(fixture, source, [10, 1.6, 0.3])).toBeGreaterThan(MUFFLED_DB);
  }
});

test("a pen of cubes, and a stack beyond a passage, still occlude a crate", () => {
  const crate = cubes([1, 1, 1]);
  const inPen = yard([...hut(3, false), ...moved(crate, [1, 0, 0])]);
  expect(lossDb(inPen, [1, 0.5, 0], AROUND[0])).toBeGreaterThan(15);
  const apart = yard([...crate, ...moved(cubes([1, 3, 3]), [1.6, 0, 0])]);
  expect(lossDb(apart, [0, 0.5, 0], AROUND[0])).toBeGreaterThan(10);
});

test("a footstep on the roof of a room of cubes is muffled inside it", () => {
  const fixture = yard(hut(3));
  for (const y of [3, 2.98, 2.8]) {
    expect(lossDb(fixture, [0.2, y, 0.1], [1, 6, 1])).toBeLessThan(1);
    expect(lossDb(fixture, [0.2, y, 0.1], [1, 1.6, 1])).toBeGreaterThan(MUFFLED_DB);
  }
});
