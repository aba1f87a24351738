import { describe, expect, test } from "vitest";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { DEAD, energyDb, material, SimulationFixture, type Triple } from "../fixture.ts";

const PROBE = { late: "probe", diffraction: false } as const;
const MANY = { ...PROBE, probeRays: 4096 };
const SIZE: Triple = [8, 3, 6];
const [VOLUME, AREA] = [144, 180];
const eyring = (absorption: number) => (24 * Math.LN10 * VOLUME) / (343 * AREA * -Math.log(1 - absorption));

function roomAt(fixture: SimulationFixture, listener: Triple) {
  fixture.listener = listener;
  fixture.tick();
  return fixture.frontEnd.rayScheduler.prober.room;
}

describe("the estimate of a room", () => {
  test.for([
    ["in the middle", [4, 1.5, 3]],
    ["5 cm from a wall", [0.05, 1.5, 3]],
  ] as [string, Triple][])("%s", ([, listener]) => {
    const fixture = new SimulationFixture(MANY);
    // Eyring's formula is for walls that scatter.
    fixture.room([0, 0, 0], SIZE, material(0.1, 1));
    const room = roomAt(fixture, listener);
    expect(Math.abs(room.freePathMetres / ((4 * VOLUME) / AREA) - 1)).toBeLessThan(0.07);
    expect(room.cubicMetres / VOLUME).toBeCloseTo(1, 1);
    expect(room.absorption[1]).toBeCloseTo(0.1, 3);
    expect(room.openness).toBe(0);
    expect(Math.abs(room.decaySeconds[1] / eyring(0.1) - 1)).toBeLessThan(0.07);
  });

  test("smooth walls lengthen the decay, and more in a corridor than in a cube", () => {
    const lengthening = (size: Triple) => {
      const [smooth, rough] = [0.05, 1].map((scattering) => {
        const fixture = new SimulationFixture(MANY);
        fixture.room([0, 0, 0], size, material(0.1, scattering));
        return roomAt(fixture, [1, 1, 1]).decaySeconds[1];
      });
      return smooth / rough - 1;
    };
    expect(lengthening([5, 5, 5])).toBeGreaterThan(0);
    expect(lengthening([30, 2.8, 2.4])).toBeGreaterThan(2 * lengthening([5, 5, 5]));
  });

  test("an opening is absorption once, and adds no volume, though there is ground beyond it", () => {
    const [open, dead] = [new SimulationFixture(MANY), new SimulationFixture(MANY)];
    for (const fixture of [open, dead]) fixture.room([0, 0, 0], SIZE, material(0.1), ["x+"]);
    dead.box([8, 0, 0], [8.2, 3, 6], DEAD);
    const [found, expected] = [open, dead].map((fixture) => roomAt(fixture, [4, 1.5, 3]));
    expect(found.absorption[1]).toBeCloseTo(expected.absorption[1], 1);
    expect(Math.abs(found.decaySeconds[1] / expected.decaySeconds[1] - 1)).toBeLessThan(0.12);
    const grounded = new SimulationFixture(MANY);
    grounded.room([0, 0, 0], SIZE, material(0.1), ["x+"]);
    grounded.box([8, -1, -100], [200, 0, 100], PRESETS.dirt);
    expect(roomAt(grounded, [4, 1.5, 3]).cubicMetres).toBeLessThan(1.2 * VOLUME);
  });

  test("open ground stops half of the rays, and is dry", () => {
    const fixture = new SimulationFixture(PROBE);
    fixture.box([-300, -1, -300], [300, 0, 300], material(0, 0));
    expect(roomAt(fixture, [0, 1.7, 0])).toMatchObject({
      cubicMetres: 0,
      decaySeconds: [0, 0, 0],
      openness: expect.closeTo(1, 1),
    });
    const heard = fixture.play([4, 1.3, 0]);
    expect(heard.lateEnergy(1)).toBe(0);
    expect(heard.reflections).toHaveLength(1);
    expect(heard.reflections[0].delay).toBeCloseTo(5 / 343, 6);
    expect(heard.reflections[0].gain[1]).toBeCloseTo(1 / 5, 4);
  });

  test("it is seeded by its first reading, and then eases over about a second", () => {
    const fixture = new SimulationFixture({ ...PROBE, probeRays: 1024 });
    fixture.room([0, 0, 0], SIZE, material(0.1));
    const first = roomAt(fixture, [4, 1.5, 3]).absorption[1];
    expect(first).toBeCloseTo(0.1, 3);
    fixture.room([0.1, 0.1, 0.1], [7.9, 2.9, 5.9], material(0.5), [], 0.05);
    const shares = Array.from({ length: 40 }, () => (roomAt(fixture, [4, 1.5, 3]).absorption[1] - first) / 0.4);
    const [begins, ends] = [0.01, 0.9].map((share) => shares.findIndex((it) => it > share));
    expect(begins).toBeLessThan(12);
    expect((ends - begins) * 0.05).toBeCloseTo(0.9, 0.7);
    expect(fixture.frontEnd.rayScheduler.prober.probes).toBeLessThanOrEqual(5);
  });
});

describe("first-order reflections", () => {
  const reflectionsWith = (obstacle?: [Triple, Triple]) => {
    const fixture = new SimulationFixture(PROBE);
    fixture.box([-20, -20, 3], [20, 20, 4], material(0.2, 0.1));
    if (obstacle) fixture.box(...obstacle, DEAD);
    fixture.listener = [-4, 0, 0];
    return fixture.play([4, 0, 0]).reflections;
  };

  test("are the walls' images", () => {
    const [reflection, ...others] = reflectionsWith();
    expect(others).toEqual([]);
    expect(reflection.delay).toBeCloseTo(10 / 343, 6);
    expect(reflection.gain[1]).toBeCloseTo(Math.sqrt(0.8 * 0.9) / 10, 4);
    expect(reflection.direction).toEqual([0.8, 0, 0.6].map((part) => expect.closeTo(part, 4)));
  });

  test.for([-2, 2])("are lost where the segment over x = %i is blocked", (x) => {
    expect(
      reflectionsWith([
        [x - 0.2, -0.2, 1.3],
        [x + 0.2, 0.2, 1.7],
      ]),
    ).toEqual([]);
  });
});

test("occlusion is by thickness, and follows in about 120 ms", () => {
  const fixture = new SimulationFixture(PROBE);
  const heard = fixture.play([10, 0, 0]);
  fixture.tick(2);
  const wall = fixture.box([5, -9, -9], [5.2, 9, 9], material(1, 0, 30, 0.1));
  const gains = Array.from({ length: 12 }, () => {
    fixture.tick();
    return 10 ** (heard.directDb(1) / 20) * 10;
  });
  expect(gains[0]).toBeGreaterThan(0.2);
  expect(gains[2]).toBeLessThan(0.15);
  expect(20 * Math.log10(gains[11])).toBeCloseTo(-36, 0);
  fixture.geometry.remove(wall);
  fixture.tick(3);
  expect(heard.directDb(1)).toBeGreaterThan(-21);
});

test("a heavy wall that is taken away leaves no tap through it, and no loss", () => {
  const fixture = new SimulationFixture(PROBE);
  const wall = fixture.box([5, -9, -9], [5.2, 9, 9], material(1, 0, 100, 0.1));
  const heard = fixture.play([10, 0, 0]);
  fixture.geometry.remove(wall);
  fixture.tick(20);
  expect(heard.direct).toHaveLength(1);
  expect(heard.directDb(1)).toBeCloseTo(-20, 4);
});

describe("beside the traced engine", () => {
  const twoRooms = (conditions: object, door?: typeof DEAD) => {
    const fixture = new SimulationFixture(conditions);
    fixture.room([0, 0, 0], [9, 2.7, 4], PRESETS.generic);
    fixture.wallWithDoor([4.4, 0, 0], [4.6, 2.7, 4], [1.5, 2.5], 2.1, PRESETS.brick);
    if (door) fixture.box([4.48, 0, 1.5], [4.52, 2.1, 2.5], door);
    return fixture;
  };

  test.for([
    ["in the same room", [3.4, 1.5, 3], undefined, 1],
    ["in the next", [7, 1.5, 0.6], undefined, 3],
    ["behind a shut door", [7, 1.5, 0.6], PRESETS.wood, 5],
  ] as const)("%s", ([, listener, door, boundDb]) => {
    const [probed, traced] = [PROBE, {}].map((conditions) => {
      const fixture = twoRooms(conditions, door);
      fixture.listener = [...listener];
      const heard = fixture.play([1.2, 1.3, 0.8]);
      fixture.tick(200);
      return heard.reflectedEnergy(1);
    });
    expect(Math.abs(energyDb(probed / traced))).toBeLessThan(boundDb);
  });

  test("they swap while a sound plays, and the probe traces no batch", () => {
    const fixture = twoRooms(PROBE);
    fixture.listener = [3.4, 1.5, 3];
    const heard = fixture.play([1.2, 1.3, 0.8]);
    fixture.tick(3);
    expect(fixture.frontEnd.tracedBatches).toBe(0);
    const counts = [{}, PROBE].map((conditions) => {
      fixture.set(conditions);
      fixture.tick(2);
      return heard.reflections.length;
    });
    expect(counts[0]).toBe(24);
    expect(counts[1]).toBeLessThanOrEqual(8);
    expect(counts[1]).toBeGreaterThan(3);
  });
});
