import { describe, expect, test } from "vitest";
import { TIERS } from "../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../ts/shared/materials.ts";
import { energyDb, material, SimulationFixture, type Triple, turnedAboutY } from "./fixture.ts";

const SOURCE: Triple = [4, 1.5, 3];
const { concrete } = PRESETS;

function sceneOf(build: (fixture: SimulationFixture) => void, source = SOURCE) {
  const fixture = new SimulationFixture({ quality: { ...TIERS.high, rayShare: 0.25 } });
  build(fixture);
  fixture.listener = [1, 1.5, 1];
  const lift = fixture.box([1000, 0, 0], [1003, 0.3, 3], concrete, { movingRadiusMetres: 2 });
  return { fixture, lift, heard: fixture.settled(source) };
}

const room = (fixture: SimulationFixture) => fixture.room([0, 0, 0], [8, 3, 6], PRESETS.generic);
const ground = (fixture: SimulationFixture) => fixture.box([-200, -1, -200], [200, 0, 200], material(0.5, 1));

describe.for([
  ["in a room", room],
  ["in the open", ground],
] as const)("%s", ([, build]) => {
  test("a lift and an edit 1 km away cost no ray and no solve", () => {
    const { fixture, lift, heard } = sceneOf(build);
    const batches = fixture.frontEnd.tracedBatches;
    for (let tick = 1; tick <= 10; tick++) {
      fixture.geometry.move(lift, turnedAboutY(0, [0, tick / 7, 0]));
      if (tick % 3 === 0) fixture.box([1000, 0, tick], [1003, 3, tick + 3], concrete);
      expect(fixture.tick()).toBe(0);
    }
    const next = fixture.play(SOURCE);
    expect(Math.abs(energyDb(next.totalEnergy(1) / heard.totalEnergy(1)))).toBeLessThan(0.3);
    expect(fixture.frontEnd.tracedBatches).toBe(batches);

    fixture.box([2.4, 0, -20], [2.6, 20, 20], concrete);
    fixture.tick();
    expect(energyDb(heard.totalEnergy(1) / next.totalEnergy(1))).toBeLessThan(0.3);
    expect(heard.directDb(1)).toBeLessThan(-30);
  });
});

test("a cliff that appears 1 km away is heard", () => {
  const { fixture, heard } = sceneOf(ground);
  expect(heard.envelopeEnergy(1, 5)).toBe(0);
  fixture.box([-1010, 0, -500], [-1000, 300, 500], material(0, 1));
  expect(fixture.tick()).toBe(1);
  expect(fixture.frontEnd.tracedBatches).toBeGreaterThan(48);
});

test("a lift beside a far source is heard", () => {
  const { fixture, lift } = sceneOf(ground, [1005, 1.5, 1]);
  fixture.geometry.move(lift, turnedAboutY(0, [0, 1.4, 0]));
  expect(fixture.tick()).toBe(1);
});

test("a gate 300 m down a tunnel is heard", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [400, 3, 3], material(0.01, 0));
  const gate = fixture.box([300, 0, 0], [300.2, 3, 3], concrete, { movingRadiusMetres: 2 });
  fixture.listener = [1, 1.5, 1];
  fixture.settled([4, 1.5, 2]);
  fixture.geometry.move(gate, turnedAboutY(0, [0, 1, 0]));
  expect(fixture.tick()).toBe(1);
});
