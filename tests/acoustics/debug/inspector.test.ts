import { describe, expect, test } from "vitest";
import type { Conditions } from "../../../ts/acoustics/conditions.ts";
import type { DebugRequest } from "../../../ts/acoustics/debug/inspector.ts";
import type { SourceReport } from "../../../ts/acoustics/debug/source-report.ts";
import { VoxelGrid } from "../../../ts/acoustics/geometry/voxel-grid.ts";
import {
  add,
  cross,
  distance,
  IDENTITY,
  length,
  readVector,
  scale,
  scaling,
  subtract,
  type Vector,
} from "../../../ts/acoustics/math/vector.ts";
import { DebugLine } from "../../../ts/shared/layouts.ts";
import {
  at,
  energyDb,
  type HeardSource,
  kernels,
  material,
  SimulationFixture,
  simulationOn,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const SPEED = 343;
const WALLS = material(0.2, 0.1, 30, 0.1);
const HALF: Triple = [4, 1.5, 3];
const LOW = HALF.map((half) => -half) as Triple;
const SOURCE: Triple = [2.5, 0.3, -1];
const LISTENER: Triple = [-2, -0.2, 1.2];
const SURROUNDINGS = { escapes: true, sky: true, room: true, edgesOf: 0 };

function shoebox(conditions: Partial<Conditions> = {}, without: string[] = []): SimulationFixture {
  const fixture = new SimulationFixture(conditions);
  fixture.room(LOW, HALF, WALLS, without);
  fixture.listener = LISTENER;
  return fixture;
}

function askAbout(fixture: SimulationFixture, heard: HeardSource): SourceReport {
  fixture.debugRequest = { ids: [heard.id], unreportedIds: [heard.id] };
  fixture.tick();
  expect(fixture.debugResults?.reports).toHaveLength(1);
  return fixture.debugResults?.reports[0] as SourceReport;
}

function inspect(fixture: SimulationFixture, asked: Partial<DebugRequest>) {
  fixture.debugRequest = { ids: [], unreportedIds: [], ...asked };
  fixture.tick(2);
  return fixture.debugResults;
}

function linesOf(rows: Float64Array = new Float64Array(0)): [Vector, Vector][] {
  return Array.from({ length: rows.length / DebugLine.stride }, (_, index) => [
    readVector(rows, index * DebugLine.stride + DebugLine.from),
    readVector(rows, index * DebugLine.stride + DebugLine.to),
  ]);
}

/** 0 on a wall of the room. */
const beyondWalls = ({ x, y, z }: Vector) => Math.max(...[x, y, z].map((value, axis) => Math.abs(value) - HALF[axis]));

const lengthOf = (points: Vector[]) => points.slice(1).reduce((sum, point, i) => sum + distance(points[i], point), 0);

function expectTapsOf(heard: HeardSource, { listener, source, paths }: SourceReport): void {
  expect(paths).toHaveLength(heard.taps.length);
  for (const [index, tap] of heard.taps.entries()) {
    const { corners, energy, delaySeconds } = paths[index];
    expect(delaySeconds).toBeCloseTo(tap.delay, 9);
    expect(energyDb(energy[1])).toBeCloseTo(energyDb(tap.gain[1] ** 2), 3);
    expect(lengthOf([listener, ...corners, source])).toBeCloseTo(SPEED * tap.delay, 4);
    const first = subtract(corners[0] ?? source, listener);
    expect(distance(scale(first, 1 / length(first)), at(tap.direction as Triple))).toBeLessThan(1e-4);
  }
}

describe("a source's paths are its taps", () => {
  test.each([
    ["traced", { early: "traced" }, 24],
    ["classic", { early: "ism" }, 62],
    ["probe", { late: "probe" }, 6],
  ] as const)("with the %s engine", (_, conditions, reflections) => {
    const fixture = shoebox(conditions);
    const size = scale(at(HALF), 2);
    fixture.frontEnd.setRoomLayout({ rooms: [{ id: 1, pose: IDENTITY, size, material: WALLS }], portals: [] });
    const heard = fixture.settled(SOURCE);
    const report = askAbout(fixture, heard);
    expect([report.listener, report.source]).toEqual([at(LISTENER), at(SOURCE)]);
    expect(report.paths.map(({ kind }) => kind)).toEqual(["direct", ...Array(reflections).fill("reflected")]);
    expectTapsOf(heard, report);
    for (const corner of report.paths.flatMap(({ corners }) => corners)) expect(beyondWalls(corner)).toBeCloseTo(0, 4);
  });

  test("round a door's jamb, and through the wall beside it", () => {
    const fixture = shoebox();
    fixture.wallWithDoor([0, LOW[1], LOW[2]], [0.1, HALF[1], HALF[2]], [1.5, 2.5], 1, WALLS);
    const heard = fixture.settled(SOURCE);
    const report = askAbout(fixture, heard);
    expectTapsOf(heard, report);
    const [diffracted, transmitted] = report.paths;
    expect([diffracted.kind, transmitted.kind]).toEqual(["bent", "through"]);
    for (const { z } of diffracted.corners) expect(z).toBeCloseTo(1.5, 3);

    const [wall, ...others] = report.walls;
    expect(others).toEqual([]);
    expect(wall.entry.x).toBeCloseTo(0, 3);
    expect(wall.exit.x).toBeCloseTo(0.1, 3);
    // The mass law, along the slanted line.
    const slant = distance(at(SOURCE), at(LISTENER)) / (SOURCE[0] - LISTENER[0]);
    expect(energyDb(wall.transmittedEnergy[1])).toBeCloseTo(-energyDb(1 + 999 * slant ** 2), 1);
    expect(energyDb(transmitted.energy[1] * distance(at(SOURCE), at(LISTENER)) ** 2)).toBeCloseTo(
      energyDb(wall.transmittedEnergy[1]),
      1,
    );
  });
});

test("reflections of the classic engine lead on through its portal", () => {
  const fixture = shoebox({ early: "ism" });
  const portal = { id: 2, pose: turnedAboutY(90, [HALF[0], 0, 0]), size: at([1, 2, 0]) };
  const room = { id: 1, pose: IDENTITY, size: scale(at(HALF), 2), material: WALLS };
  fixture.frontEnd.setRoomLayout({ rooms: [room], portals: [portal] });
  const heard = fixture.settled([7, 0, 4]);
  const report = askAbout(fixture, heard);
  expectTapsOf(heard, report);
  const reflections = report.paths.filter(({ kind }) => kind === "reflected");
  expect(reflections.length).toBeGreaterThan(20);
  for (const { corners, bounces } of reflections)
    expect(corners.slice(bounces)).toMatchObject([{ x: expect.closeTo(HALF[0]), z: expect.closeTo(0.5) }]);
});

describe("the surroundings", () => {
  test("nothing escapes from a shut room, and with its roof off all that does goes up through the gap", () => {
    const shut = new SimulationFixture();
    shut.room(LOW, HALF, material(0.2));
    expect(inspect(shut, SURROUNDINGS)).toMatchObject({
      escapes: { length: 0 },
      skyPaths: { length: 0 },
      room: { openness: 0 },
    });

    const open = inspect(shoebox({}, ["y+"]), SURROUNDINGS);
    const endless = linesOf(open?.skyPaths).filter(([from, to]) => Math.abs(distance(from, to) - 12) < 1e-6);
    for (const lines of [linesOf(open?.escapes), endless]) {
      expect(lines.length).toBeGreaterThan(30);
      for (const [from, to] of lines) {
        const crossing = add(from, scale(subtract(to, from), (HALF[1] + 0.2 - from.y) / (to.y - from.y)));
        expect(to.y).toBeGreaterThan(from.y);
        expect(beyondWalls({ ...crossing, y: 0 })).toBeLessThan(0.001);
      }
    }
  });

  test("a block on the floor has eight edges in the air, and none while diffraction is off", () => {
    const fixture = new SimulationFixture();
    fixture.box([-50, -2, -50], [50, -1, 50], WALLS);
    fixture.box([1, -1, 1], [2, 0, 2], WALLS);
    const near = () => linesOf(inspect(fixture, { edgesOf: 0 })?.edges).filter(([from]) => length(from) < 5);
    expect(near()).toHaveLength(8);
    for (const [from, to] of near()) expect(distance(from, to)).toBeCloseTo(0.98, 2);
    fixture.set({ diffraction: false });
    expect(near()).toEqual([]);
  });
});

test("a voxel grid's exposed faces are its outside and the walls of its hollows, by material", () => {
  const other = material(0.5);
  const voxels = new VoxelGrid(kernels, [
    { values: [1], material: WALLS },
    { values: [2], material: other },
  ]);
  voxels.upload(at([5, 4, 3]), 1);
  voxels.write(at([0, 3, 0]), at([5, 1, 3]), 2);
  voxels.write(at([1, 1, 1]), at([2, 1, 1]), 0);
  const exposedFaces = [0, 1, 2].flatMap((z) => voxels.exposedFacesAt(z, scaling(at([2, 2, 2]), at([10, 0, 0]))));
  const cornersOf = (madeOf: typeof other) =>
    Float64Array.from(exposedFaces.flatMap((skin) => (skin.material === madeOf ? [...skin.corners] : [])));
  const areaOf = (corners: Float64Array) => {
    let area = 0;
    for (let first = 0; first < corners.length; first += 9) {
      const [a, b, c] = [0, 3, 6].map((offset) => readVector(corners, first + offset));
      area += length(cross(subtract(b, a), subtract(c, a))) / 2;
    }
    return area;
  };
  expect(areaOf(cornersOf(WALLS))).toBe(4 * (15 + 3 * 16 + 10));
  expect(areaOf(cornersOf(other))).toBe(4 * (15 + 16));
  const along = (axis: number) => cornersOf(other).filter((_, index) => index % 3 === axis);
  expect([0, 1, 2].map((axis) => [Math.min(...along(axis)), Math.max(...along(axis))])).toEqual([
    [10, 20],
    [6, 8],
    [0, 6],
  ]);
});

describe("inspecting changes nothing", () => {
  /** Two sources, of which one rests and then moves. Returns every table, and the kernels that the ticks called. */
  function walk(asksAt: (tick: number) => boolean) {
    const fixture = shoebox({}, ["z+"]);
    const calls: string[] = [];
    const counting = new Proxy(kernels, {
      get(target, name: keyof typeof kernels) {
        calls.push(name);
        return target[name];
      },
    });
    fixture.simulation = simulationOn(counting);
    fixture.wallWithDoor([0, LOW[1], LOW[2]], [0.1, HALF[1], HALF[2]], [1.5, 2.5], 1, WALLS);
    const sources = [fixture.play(SOURCE), fixture.play([-3, 0, -2])];
    const ids = sources.map(({ id }) => id);
    const ticks = Array.from({ length: 36 }, (_, tick) => {
      fixture.debugRequest = asksAt(tick) ? { ids, unreportedIds: ids, ...SURROUNDINGS } : undefined;
      if (tick >= 30) fixture.move(sources[0], [2.5, 0.3, tick / 10 - 4]);
      const solved = fixture.tick();
      return {
        solved,
        tables: sources.map(({ table }) => table),
        calls: calls.splice(0),
        debugResults: fixture.debugResults,
      };
    });
    expect(ticks[29].solved).toBe(0);
    return ticks;
  }
  const never = walk(() => false);

  test("every table is the same, bit for bit", () => {
    const always = walk(() => true);
    expect(always.every(({ debugResults }) => debugResults?.reports.length === 2)).toBe(true);
    expect(always.map(({ tables }) => tables)).toEqual(never.map(({ tables }) => tables));
  });

  test("with no debug request, no debug kernel runs, and nothing is found", () => {
    expect(never.flatMap(({ calls }) => calls).filter((name) => /^list|Locate/.test(name))).toEqual([]);
    expect(never.filter(({ debugResults }) => debugResults)).toEqual([]);
  });

  test("once the debug requests stop, a tick does just the work that it would have done", () => {
    const once = walk((tick) => tick < 28);
    expect(once[27].calls.length).toBeGreaterThan(never[27].calls.length);
    expect(once.slice(28)).toEqual(never.slice(28));
  });
});
