import { expect, test } from "vitest";
import { bandEnergies } from "../../../analysis/wave/bands.ts";
import { boulderPressures } from "../../../analysis/wave/boulder.ts";
import type { Point3 } from "../../../analysis/wave/points.ts";
import { engineSubject } from "../../../tools/diffraction/engine-subject.ts";
import type { Shape } from "../../../tools/diffraction/shapes.ts";
import { DEAD, db, degreesBetween, energyDb, type HeardSource, material, SimulationFixture } from "../fixture.ts";

const RIGID = material(0);
const tapOf = (heard: HeardSource, metres: number) =>
  heard.taps.find(({ delay }) => Math.abs(delay * 343 - metres) < 0.01);

test("a barrier is heard by the ground before it, after it, and both", () => {
  const build = (madeOf = RIGID) => {
    const fixture = new SimulationFixture();
    fixture.box([-100, -1, -100], [100, 0, 100], madeOf);
    fixture.box([-0.001, 0, -100], [0.001, 3, 100], DEAD);
    fixture.listener = [6, 1.6, 0];
    return fixture.settled([-4, 1, 0]);
  };
  const [hard, soft] = [build(), build(material(0.75))];
  for (const [sourceHeight, listenerHeight, bounces] of [
    [1, 1.6, 0],
    [-1, 1.6, 1],
    [1, -1.6, 1],
    [-1, -1.6, 2],
  ]) {
    const metres = Math.hypot(4, 3 - sourceHeight) + Math.hypot(6, 3 - listenerHeight);
    const [onHard, onSoft] = [hard, soft].map((heard) => tapOf(heard, metres));
    expect(degreesBetween(onHard.direction, [-6, listenerHeight > 0 ? 1.4 : -4.6, 0])).toBeLessThan(0.5);
    expect(db(onHard.gain[1] / onSoft.gain[1])).toBeCloseTo(6.02 * bounces, 1);
  }
  expect(build(DEAD).reflections).toEqual([]);
});

test("a pillar on the ground has one reflection for each of its sides", () => {
  const fixture = new SimulationFixture();
  fixture.box([-100, -1, -100], [100, 0, 100], RIGID);
  fixture.box([-0.1, 0, -1], [0.1, 30, 1], DEAD);
  fixture.listener = [6, 1.6, 0];
  const { reflections } = fixture.settled([-4, 1.6, 0]);
  expect(
    reflections
      .filter(({ gain }) => gain[1] > 1e-6)
      .map(({ direction }) => Math.sign(direction[2]))
      .sort(),
  ).toEqual([-1, 1]);
});

test.for([1.2, 0.8])(
  "the bass behind a boulder whose middle is %f m over the ground is within 3 dB of the true one",
  async (height) => {
    const ground: Shape = { kind: "box", low: [-500, -height - 1, -500], high: [500, -height, 500] };
    const [radius, ears] = [1.2, 1.2 - height];
    const source: Point3 = [0, ears, -6];
    const listeners = [0, 0.5, 1, 1.5, 2, 2.5, 3].map((x): Point3 => [x, ears, 6]);
    const heard = await engineSubject.hear([ground, { kind: "sphere", radius }], source, listeners);
    // Behind it the bass has no fringes, so a few frequencies will do.
    const solved = bandEnergies(
      (wavenumber, band) => (band === 0 ? boulderPressures(wavenumber, { radius, height }, source, listeners) : []),
      6,
    );
    for (const [index, [low]] of heard.entries())
      expect.soft(Math.abs(energyDb(low / solved[index][0])), `${listeners[index][0]} m aside`).toBeLessThan(3);
  },
);

test("a wall's reflection turns a corner, as the source's image would", () => {
  const build = (source: [number, number, number], hasWall: boolean) => {
    const fixture = new SimulationFixture();
    fixture.box([-60, -60, 0], [0, 60, 60], DEAD);
    if (hasWall) fixture.box([6, -60, 4], [6.3, 60, 60], RIGID);
    fixture.listener = [-8, 0, -1];
    return fixture.settled(source);
  };
  const metres = Math.hypot(8, 1) + Math.hypot(10, 14);
  const [reflected, image] = [build([2, 0, 14], true), build([10, 0, 14], false)].map((heard) => tapOf(heard, metres));
  expect(degreesBetween(reflected.direction, [8, 0, 1])).toBeLessThan(0.5);
  for (const band of [0, 1, 2]) expect(Math.abs(db(reflected.gain[band] / image.gain[band]))).toBeLessThan(0.5);
});

test("they count as early reflections", () => {
  const fixture = new SimulationFixture({ early: "off" });
  fixture.box([-100, -1, -100], [100, 0, 100], RIGID);
  fixture.box([-0.1, 0, -100], [0.1, 3, 100], DEAD);
  fixture.listener = [6, 1.6, 0];
  const heard = fixture.settled([-4, 1, 0]);
  expect(heard.reflections).toEqual([]);
  expect(heard.directDb(1)).toBeGreaterThan(-45);
});
