import { expect, test } from "vitest";
import {
  at,
  db,
  degreesBetween,
  energyDb,
  material,
  SimulationFixture,
  type Triple,
  turnedAboutY,
} from "../fixture.ts";

const WALLS = material(0.2, 0.1);
const box = (id: number, centre: Triple, size: Triple, degrees = 0) => ({
  id,
  pose: turnedAboutY(degrees, centre),
  size: at(size),
  material: WALLS,
});
const TWO_ROOMS = {
  rooms: [box(1, [2.5, 1.5, 4], [5, 3, 8]), box(2, [7.7, 1.5, 4], [5, 3, 8])],
  portals: [box(3, [5.1, 1.05, 5.5], [1, 2.1, 0], 90)],
};

test("its reflections in a box are the traced ones, and the swap keeps the energy", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [5, 3, 8], WALLS);
  fixture.frontEnd.setRoomLayout(TWO_ROOMS);
  fixture.listener = [1.1, 1.2, 2.3];
  const heard = fixture.settled([3.7, 1.9, 6.1]);
  const [traced, energy] = [heard.reflections, heard.reflectedEnergy(1)];
  fixture.set({ early: "ism" });
  fixture.tick(12);
  expect(heard.reflections).toHaveLength(62);
  for (const reflection of traced) {
    const twin = heard.reflections.find(
      (tap) =>
        Math.abs(tap.delay - reflection.delay) < 1e-8 && degreesBetween(tap.direction, reflection.direction) < 0.01,
    );
    expect(twin?.gain[1]).toBeCloseTo(reflection.gain[1], 6);
    expect(twin?.key).not.toBe(reflection.key);
  }
  expect(Math.abs(energyDb(heard.reflectedEnergy(1) / energy))).toBeLessThan(0.2);
});

test("a portal carries sound from its opening, and without one nothing passes", () => {
  const fixture = new SimulationFixture({ early: "ism" });
  fixture.frontEnd.setRoomLayout(TWO_ROOMS);
  fixture.listener = [2.1, 1.5, 2];
  const heard = fixture.settled([8.1, 1.5, 2]);
  expect(degreesBetween(heard.direct[0].direction, [1, 0, 1])).toBeLessThan(0.1);
  expect(heard.direct[0].delay * 343).toBeCloseTo(6 * Math.SQRT2, 5);
  expect(heard.reflections.length).toBeGreaterThan(20);
  fixture.frontEnd.setRoomLayout({ ...TWO_ROOMS, portals: [] });
  fixture.tick();
  expect(heard.taps).toHaveLength(0);
});

test("walking through a portal changes the level smoothly", () => {
  const fixture = new SimulationFixture({ early: "ism" });
  fixture.frontEnd.setRoomLayout(TWO_ROOMS);
  fixture.listener = [3, 1.5, 5.5];
  const heard = fixture.settled([8.5, 1.5, 3]);
  for (let x = 3; x < 7; x += 0.05) {
    const before = [heard.directDb(1), energyDb(heard.totalEnergy(1))];
    fixture.listener = [x, 1.5, 5.5];
    fixture.tick();
    expect(Math.abs(heard.directDb(1) - before[0]), `at ${x}`).toBeLessThan(1.5);
    expect(Math.abs(energyDb(heard.totalEnergy(1)) - before[1]), `at ${x}`).toBeLessThan(1.5);
  }
  expect(heard.directDb(1)).toBeCloseTo(db(1 / Math.hypot(8.5 - fixture.listener[0], 2.5)), 3);
});
