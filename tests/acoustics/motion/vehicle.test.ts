import { describe, expect, test } from "vitest";
import type { SourceTraits } from "../../../ts/acoustics/conditions.ts";
import type { Body, Solid } from "../../../ts/acoustics/geometry/body.ts";
import { apply, IDENTITY, type Transform, turn, type Vector } from "../../../ts/acoustics/math/vector.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import {
  at,
  boxSolid,
  db,
  degreesBetween,
  energyDb,
  type HeardSource,
  hollowBox,
  SimulationFixture,
  TICK_SECONDS,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const WALLS = hollowBox([-1.5, 0, -6], [1.5, 2.5, 6], PRESETS.generic);
const SEAT: Triple = [0.3, 1.2, -2.5];
const SPEAKER: Triple = [-0.5, 1.5, 5.5];
const triple = ({ x, y, z }: Vector): Triple => [x, y, z];
/** As Godot's positions are. */
const rounded = (point: Vector) => triple(point).map(Math.fround) as Triple;

type Route = (seconds: number) => Transform;
const straight =
  (speed: number): Route =>
  (seconds) =>
    turnedAboutY(0, [0, 0, -speed * seconds]);
const circling: Route = (seconds) =>
  turnedAboutY((seconds * 180) / Math.PI, [100 * Math.cos(seconds) - 100, 0, -100 * Math.sin(seconds)]);

class Carriage {
  readonly fixture = new SimulationFixture({ quality: TIERS.low });
  readonly bodies: Body[];
  pose = IDENTITY;
  private readonly carried: [HeardSource, Triple][] = [];

  constructor(parts: Solid[][] = [WALLS]) {
    this.fixture.box([-5000, -2, -5000], [5000, -1, 5000], PRESETS.generic);
    this.bodies = parts.map((solids) => this.fixture.add({ solids, movingRadiusMetres: 7 }));
    this.fixture.listener = SEAT;
  }

  carry(point: Triple, traits: Partial<SourceTraits> = {}): HeardSource {
    const { group } = this.bodies[0];
    const heard = this.playAt(point, { carrier: group, housing: group, ...traits });
    this.carried.push([heard, point]);
    return heard;
  }

  playAt(point: Triple, traits: Partial<SourceTraits> = {}): HeardSource {
    return this.fixture.play(rounded(apply(this.pose, at(point))), traits);
  }

  drive(route: Route, ticks: number, check = () => {}): void {
    const { fixture } = this;
    for (let tick = 0; tick < ticks; tick++) {
      this.pose = route(fixture.seconds + TICK_SECONDS);
      for (const body of this.bodies) fixture.geometry.move(body, this.pose);
      fixture.listener = rounded(apply(this.pose, at(SEAT)));
      for (const [heard, point] of this.carried) fixture.move(heard, rounded(apply(this.pose, at(point))));
      fixture.tick();
      check();
    }
  }
}

const parked = new SimulationFixture();
parked.add({ solids: WALLS });
parked.listener = SEAT;
const atRest = parked.settled(SPEAKER);
const againstRestDb = (heard: HeardSource) => Math.abs(energyDb(heard.totalEnergy(1) / atRest.totalEnergy(1)));

describe.for([
  ["one body", [WALLS]],
  ["a body for each wall", WALLS.map((wall) => [wall])],
] as [string, Solid[][]][])("aboard a closed vehicle of %s", ([, parts]) => {
  test.for([
    ["at 40 m/s", straight(40)],
    ["at 300 m/s", straight(300)],
    ["speeding up", (seconds) => straight(100 * seconds)(seconds)],
    ["in a turn", circling],
  ] as [string, Route][])("a sound and its reflections are as at rest %s", ([, route]) => {
    const carriage = new Carriage(parts);
    const heard = carriage.carry(SPEAKER, parts.length > 1 ? { carrier: 0 } : {});
    const [first] = heard.direct;
    carriage.drive(route, 20, () => {
      expect(againstRestDb(heard)).toBeLessThan(1);
      expect(heard.direct[0]).toMatchObject({ key: first.key, delay: expect.closeTo(first.delay, 6) });
      for (const { rate } of heard.taps) expect(Math.abs(rate)).toBeLessThan(1e-4);
      const expected = triple(turn(carriage.pose, at(first.direction as Triple)));
      expect(degreesBetween(heard.direct[0].direction, expected)).toBeLessThan(0.1);
    });
  });
});

test("the reverb of a sound aboard stays the very same on a drive, so that a tone in it keeps its phase", () => {
  const carriage = new Carriage();
  const heard = carriage.carry(SPEAKER);
  carriage.drive(circling, 20);
  const first = heard.envelope;
  carriage.drive(circling, 100, () => expect(heard.envelope).toEqual(first));
});

test("the reverb of a sound aboard follows a side of the vehicle that slides away", () => {
  const carriage = new Carriage([WALLS.slice(1), [WALLS[0]]]);
  const heard = carriage.carry(SPEAKER, { carrier: 0 });
  carriage.drive(straight(40), 20);
  const [side] = carriage.bodies.splice(1);
  carriage.fixture.geometry.move(side, turnedAboutY(0, [0, 0, 30]));
  carriage.drive(straight(40), 20);

  const open = new SimulationFixture();
  open.add({ solids: WALLS.slice(1) });
  open.box([-5000, -2, -5000], [5000, -1, 5000], PRESETS.generic);
  open.listener = SEAT;
  const expected = open.settled(SPEAKER);
  expect(againstRestDb(expected)).toBeGreaterThan(2);
  expect(Math.abs(energyDb(heard.totalEnergy(1) / expected.totalEnergy(1)))).toBeLessThan(1);
});

test("a sound with no node that starts aboard is right at once, and rides along", () => {
  const carriage = new Carriage();
  carriage.drive(straight(300), 5);
  const heard = carriage.playAt(SPEAKER);
  expect(againstRestDb(heard)).toBeLessThan(1);
  carriage.drive(straight(300), 10, () => expect(againstRestDb(heard)).toBeLessThan(1));
});

test("a sound by the track passes, muffled, with a moving listener's Doppler effect", () => {
  const carriage = new Carriage();
  const bell = carriage.playAt([0.3, 1.2, -60]);
  carriage.drive(straight(40), 10);
  expect(bell.direct[0].rate).toBeCloseTo(-40 / 343, 3);
  expect(bell.directDb(1)).toBeLessThan(-db(37.5) - 20);
  carriage.drive(straight(40), 40);
  expect(bell.direct[0].rate).toBeCloseTo(40 / 343, 3);
  expect(bell.direct[0].direction[2]).toBeCloseTo(1, 3);
});

test("its own engine, outside the cabin, is not muffled by it", () => {
  const carriage = new Carriage([[...WALLS, boxSolid([-1, 0, -8], [1, 2, -6.2], PRESETS.generic)]]);
  const engine = carriage.carry([0.3, 1.2, -7]);
  carriage.drive(straight(100), 10, () => expect(engine.directDb(1)).toBeCloseTo(-db(4.5), 1));
});

test("a listener who steps off hears the world as it is", () => {
  const carriage = new Carriage();
  const outside = carriage.playAt([30, 1, -20]);
  carriage.drive(circling, 10);
  carriage.fixture.listener = [30, 1, -10];
  carriage.fixture.tick(3);
  expect(outside.directDb(1)).toBeCloseTo(-20, 1);
  expect(outside.direct[0].direction[2]).toBeCloseTo(-1, 3);
});

test("a body is hollow round a point in its cabin, and not round one in a solid or on a deck", () => {
  const { hollows } = new SimulationFixture().geometry;
  const encloses = (solids: Solid[], point: Triple) =>
    hollows.enclose([{ solids, transform: IDENTITY, group: 2 }], at(point));
  expect(encloses(WALLS, SEAT)).toBe(true);
  expect(encloses(WALLS, [0, 4, 0])).toBe(false);
  expect(encloses([boxSolid([-2, 0, -6], [2, 3, 6], PRESETS.generic)], SEAT)).toBe(false);
  expect(encloses([boxSolid([-20, -1, -60], [20, 0, 60], PRESETS.generic)], SEAT)).toBe(false);
});
