import { describe, expect, test } from "vitest";
import type { Body } from "../../../ts/acoustics/geometry/body.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { boxFaces, energyDb, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";
import { Traced } from "./traced.ts";

const HALL: Triple = [8, 1.5, 4];
const CLOSET: Triple = [22.3, 1.5, 10.3];
const HINGE: Triple = [20.1, 0, 9.5];

/** A hall, and a closet off it with a door. A crate slides through the hall, and the listener paces. */
class Closet {
  readonly fixture: SimulationFixture;
  readonly door: Body;
  private readonly crate: Body;

  constructor(
    tier: keyof typeof TIERS,
    private place: Triple,
  ) {
    this.fixture = new SimulationFixture({ quality: TIERS[tier] });
    const { fixture } = this;
    fixture.tickSeconds = 1 / TIERS[tier].tickHz;
    fixture.room([0, 0, 0], [20, 8, 16], PRESETS.stone, ["x+"]);
    fixture.wallWithDoor([20, 0, 0], [20.2, 8, 16], [9.5, 10.5], 2, PRESETS.stone);
    fixture.room([20.4, 0, 8.5], [23.4, 2.6, 11.5], PRESETS.concrete, ["x-"]);
    const transform = turnedAboutY(-90, HINGE);
    this.door = fixture.box([-0.1, 0, 0], [0.1, 2, 1], PRESETS.concrete, { movingRadiusMetres: 2, transform });
    this.crate = fixture.box([4, 0, 8], [5, 1, 9], PRESETS.wood, { movingRadiusMetres: 1 });
    this.tick(1);
  }

  walkTo(place: Triple): void {
    this.place = place;
  }

  tick(count: number): void {
    const { fixture, place } = this;
    for (let tick = 0; tick < count; tick++) {
      const angle = 2 * fixture.seconds;
      fixture.listener = [place[0] + 0.4 * Math.cos(angle), place[1], place[2] + 0.4 * Math.sin(angle)];
      fixture.geometry.move(this.crate, turnedAboutY(0, [Math.sin(angle / 2), 0, 0]));
      fixture.tick();
    }
  }
}

describe.for([
  ["high", CLOSET, HALL],
  ["low", CLOSET, HALL],
  ["high", HALL, CLOSET],
] as const)("at the %s tier, from %j, while other things move", ([tier, listener, source]) => {
  test.for([1, 20])("a door that shuts in %i ticks takes 43 dB in the tick that finds it shut", (ticks) => {
    const closet = new Closet(tier, listener);
    const { fixture } = closet;
    const heard = fixture.play(source);
    closet.tick(20);
    const open = new Traced(fixture, heard).energy();
    for (let tick = 1; tick <= ticks; tick++) {
      fixture.geometry.move(closet.door, turnedAboutY(-90 + (90 * tick) / ticks, HINGE));
      closet.tick(1);
    }
    for (const sound of [heard, fixture.play(source)])
      expect(energyDb(new Traced(fixture, sound).energy() / open)).toBeLessThan(-43);

    fixture.geometry.move(closet.door, turnedAboutY(-90, HINGE));
    closet.tick(3);
    expect(Math.abs(energyDb(new Traced(fixture, heard).energy() / open))).toBeLessThan(3);
  });
});

test("a listener who steps through a wall leaves the reverb behind at once", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [12, 5, 9], PRESETS.stone, [], 0.3);
  fixture.listener = [10.1, 1.6, 4];
  const heard = fixture.settled([3, 1.5, 3]);
  const inside = new Traced(fixture, heard).energy();
  for (const x of [10.3, 10.6, 11, 11.4, 11.9, 12.4]) {
    fixture.listener = [x, 1.6, 4];
    fixture.tick();
  }
  expect(energyDb(new Traced(fixture, heard).energy() / inside)).toBeLessThan(-43);
});

test("a tail through a doorway is steady while the listener paces, a crate slides and a far door slams", () => {
  const closet = new Closet("low", CLOSET);
  const { fixture } = closet;
  fixture.wallWithDoor([1000, 0, 0], [1000.2, 3, 6], [2, 3], 2, PRESETS.stone);
  fixture.box([990, -1, 0], [1010, 0, 6], PRESETS.stone);
  const far = fixture.box([1000, 0, 2], [1000.2, 2, 3], PRESETS.wood, { movingRadiusMetres: 2 });
  const heard = fixture.play(HALL);
  closet.tick(30);
  const levels = Array.from({ length: 40 }, (_, tick) => {
    if (tick % 10 === 0) fixture.geometry.move(far, turnedAboutY(0, [0, 0, tick % 20 ? 0 : 1]));
    closet.tick(1);
    return energyDb(new Traced(fixture, heard).energy(0.5));
  });
  const mean = levels.reduce((sum, level) => sum + level) / levels.length;
  expect(Math.hypot(...levels.map((level) => level - mean)) / Math.sqrt(levels.length)).toBeLessThan(1);
});

test("a door that leaves gaps on every side is followed at once at the low tier", () => {
  const fixture = new SimulationFixture({ quality: TIERS.low });
  fixture.room([0, 0, 0], [20, 8, 16], PRESETS.stone, ["x+"]);
  fixture.wallWithDoor([20, 0, 0], [20.2, 8, 16], [9, 11], 2.2, PRESETS.stone);
  fixture.room([20.4, 0, 8.5], [23.4, 2.6, 11.5], PRESETS.concrete, ["x-"]);
  const transform = turnedAboutY(0, [0, 0, -2.2]);
  const door = fixture.box([20, 0.12, 9.12], [20.2, 2.08, 10.88], PRESETS.concrete, {
    movingRadiusMetres: 2,
    transform,
  });
  fixture.listener = [22, 1.5, 10];
  const heard = fixture.settled(HALL);
  const open = new Traced(fixture, heard).energy(0.5);
  fixture.geometry.move(door, turnedAboutY(0));
  fixture.tick(2);
  const soon = new Traced(fixture, heard).energy(0.5);
  const shut = new Traced(fixture, fixture.settled(HALL)).energy(0.5);
  expect(energyDb(shut / open)).toBeLessThan(-4);
  expect(Math.abs(energyDb(soon / shut))).toBeLessThan(3);
});

test("a crate that passes through a hollow pillar is no door", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [20, 8, 16], PRESETS.stone);
  fixture.sheets(boxFaces([9.5, 0, 7.5], [10.5, 8, 8.5]), PRESETS.stone);
  const crate = fixture.box([9.25, 2, 7.25], [10.75, 3.5, 8.75], PRESETS.wood, { movingRadiusMetres: 1 });
  fixture.listener = [4, 1.5, 4];
  fixture.tick(4);
  const changeNepers = () => Reflect.get(fixture.frontEnd, "rayCache").changeNepers;
  const before = changeNepers();
  fixture.geometry.move(crate, turnedAboutY(0, [0.1, 0, 0]));
  fixture.tick();
  expect(changeNepers()).toBe(before);
});
