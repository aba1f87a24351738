import { describe, expect, test } from "vitest";
import { DEFAULT_TRAITS, type Falloff, NO_OVERRIDES, type SourceTraits } from "../../ts/acoustics/conditions.ts";
import { TIERS } from "../../ts/acoustics/scheduler/quality.ts";
import { TapTable } from "../../ts/shared/layouts.ts";
import { PRESETS } from "../../ts/shared/materials.ts";
import { at, db, energyDb, HeardSource, material, SimulationFixture, type Triple } from "./fixture.ts";

const { falloff } = DEFAULT_TRAITS;
const PINK_HZ = Array.from({ length: 1000 }, (_, index) => 250 * 10 ** ((index + 0.5) / 1000));
const LIMIT = 10 ** (10 / 20);

/** Of pink noise in the mid band, from the taps' transfer function. */
function playedDb(heard: HeardSource, volume = 1): number {
  const { taps } = heard;
  let energy = 0;
  for (const hz of PINK_HZ) {
    const part = (wave: typeof Math.cos) =>
      taps.reduce((sum, { gain, delay }) => sum + gain[1] * wave(2 * Math.PI * hz * delay), 0);
    energy += (part(Math.cos) ** 2 + part(Math.sin) ** 2) / PINK_HZ.length;
  }
  return energyDb(energy + heard.lateEnergy(1)) + db(Math.min(volume, heard.table[TapTable.volumeCeiling]));
}

function stockDb({ unitMetres, exponent, loudest, maxMetres }: Falloff, a: Triple, b: Triple, volume = 1): number {
  const metres = Math.hypot(...a.map((value, axis) => value - b[axis]));
  const fade = maxMetres ? 1 - metres / maxMetres : 1;
  return db(Math.min(volume * (unitMetres / metres) ** exponent, loudest) * fade);
}

function groundOf(fixture: SimulationFixture): void {
  fixture.box([-200, -1, -200], [200, 0, 200], PRESETS.generic);
}

function garageOf(fixture: SimulationFixture): void {
  groundOf(fixture);
  fixture.room([-3, 0, -3], [3, 3, 3], PRESETS.concrete, ["y-", "z+"]);
}

function lowWallOf(fixture: SimulationFixture): void {
  groundOf(fixture);
  fixture.box([-20, 0, -6], [20, 1, -5], PRESETS.generic);
  fixture.box([5, 0, 20], [13, 6, 28], PRESETS.generic);
}

test.for([0, 0.1, 2, 7, 10, 50, 400])("in the open at %f m, a source has the stock player's level", (metres) => {
  const heard = new SimulationFixture().settled([metres, 0, 0], { falloff });
  expect(playedDb(heard)).toBeCloseTo(Math.min(db(10 / metres), 3), 4);
});

test.for([0, 1, 2])("walking away indoors never gets louder, with the exponent %i", (exponent) => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [34, 6, 10], PRESETS.concrete);
  fixture.listener = [2, 1.6, 5];
  const heard = fixture.settled([2, 1.6, 5], { falloff: { ...falloff, exponent, unitMetres: 2 } });
  let quietest = playedDb(heard);
  for (let metres = 0; metres <= 30; metres += 0.2) {
    fixture.listener = [2 + metres, 1.6, 5];
    fixture.tick();
    expect(playedDb(heard)).toBeLessThan(quietest + 1);
    quietest = Math.min(quietest, playedDb(heard));
  }
});

describe("a wall of 30 dB", () => {
  function levelsOf(traits: Partial<SourceTraits>): [inside: number, outside: number] {
    const fixture = new SimulationFixture();
    fixture.room([0, 0, 0], [6, 3, 4], material(0.1, 0.5, 30, 0.2));
    fixture.listener = [1, 1.5, 2];
    const heard = fixture.settled([4, 1.5, 2], traits);
    const inside = playedDb(heard);
    fixture.listener = [7, 1.5, 2];
    fixture.tick(25);
    return [inside, playedDb(heard)];
  }
  const lossOf = ([inside, outside]: number[]) => inside - outside;

  test("takes as much from a sound at its cap", () => {
    expect(Math.abs(lossOf(levelsOf({ falloff })) - 30)).toBeLessThan(0.5);
  });

  test("takes no less from a sound at its ceiling", () => {
    const local = { ...falloff, unitMetres: 1, loudest: 1e9 };
    const [free, limited] = [undefined, LIMIT].map((roomGainLimit) => levelsOf({ falloff: local, roomGainLimit }));
    expect(free[0] - limited[0]).toBeGreaterThan(4);
    expect(lossOf(free)).toBeGreaterThan(30);
    expect(Math.abs(lossOf(free) - lossOf(limited))).toBeLessThan(1);
  });
});

const PLACES: [name: string, build: (fixture: SimulationFixture) => void, source: Triple, listener: Triple][] = [
  ["by a low wall", lowWallOf, [1.3, 0.01, -4.6], [0.7, 1.6, 0.3]],
  ["in a garage", garageOf, [0, 1.2, 0], [0, 1.6, 15]],
  ["in a stone room", (s) => s.room([0, 0, 0], [10, 4, 14], PRESETS.stone), [6, 1.5, 2], [5, 1.6, 7]],
  ["in the corner of a room", (s) => s.room([0, 0, 0], [5, 3, 8], PRESETS.carpet), [0.03, 0.02, 0.05], [3, 1.6, 6]],
  ["down a corridor", (s) => s.room([0, 0, 0], [3, 3, 64], PRESETS.generic), [1, 1.5, 2], [1.4, 1.6, 50]],
];
const CURVES: Falloff[] = [
  falloff,
  { ...falloff, unitMetres: 1 },
  { exponent: 2, unitMetres: 3, loudest: 0.5, maxMetres: 80 },
  { exponent: Math.LN10, unitMetres: 30, loudest: 2, maxMetres: 0 },
  { ...falloff, exponent: 0 },
];
const OVERRIDES = [{}, { earlyGain: 0, lateGain: 0 }, { lateGain: 8, decayScale: 2 }, { directGain: 0.25 }];

describe.for(["traced", "probe"] as const)("with the %s engine", (late) => {
  test.for(PLACES)("a source in sight %s starts between floor and ceiling", ([, build, source, listener]) => {
    const fixture = new SimulationFixture({ late });
    build(fixture);
    fixture.listener = listener;
    for (const curve of CURVES) {
      for (const override of OVERRIDES) {
        for (const limitDb of [0, 10]) {
          const overrides = { ...NO_OVERRIDES, ...override };
          const heard = fixture.play(source, { falloff: curve, overrides, roomGainLimit: 10 ** (limitDb / 20) });
          for (const volume of [0.01, 1, 30]) {
            const overDb = playedDb(heard, volume) - stockDb(curve, source, listener, volume);
            const label = JSON.stringify({ curve, override, limitDb, volume });
            expect(overDb, label).toBeGreaterThan(db(overrides.directGain) - 0.5);
            expect(overDb, label).toBeLessThan(limitDb + 0.5);
          }
        }
      }
    }
  });

  /** The reverberant energy that the inverse square curve is read with, whose gain is √(1 / d² + that). */
  function ownEnergyAt(build: (fixture: SimulationFixture) => void, source: Triple): number {
    const fixture = new SimulationFixture({ late });
    build(fixture);
    fixture.listener = [0, 300, 300];
    const overrides = { ...NO_OVERRIDES, occlusionStrength: 0 };
    const heard = fixture.play(source, { falloff: { ...falloff, exponent: 2, unitMetres: 1 }, overrides });
    return (heard.direct.reduce((sum, tap) => sum + tap.gain[1], 0) * Math.hypot(300, 300)) ** 2;
  }

  test("a corner outdoors is no room", () => {
    const yard = (fixture: SimulationFixture) => {
      lowWallOf(fixture);
      fixture.box([-21, 0, -6], [-20, 3, 6], PRESETS.generic);
    };
    // A hall of 60 × 30 × 12 m has as much.
    for (const x of [-19.98, -19.7, -19, 0, 1.3, 7])
      for (const gap of [0.02, 0.1, 0.4])
        expect(ownEnergyAt(yard, [x, 0.01, gap - 5]), `${x}, ${gap}`).toBeLessThan(0.04);
  });

  test("a room has the level of diffuse theory, in its corners and under its table too", () => {
    const furnished = (fixture: SimulationFixture) => {
      fixture.room([0, 0, 0], [7, 3, 5], material(0.2, 0.5));
      fixture.box([3, 0.6, 2], [5, 0.65, 3], material(0.2, 0.5));
    };
    const diffuse = (16 * Math.PI * 0.8) / (146 * 0.2);
    const errorDb = (source: Triple) => Math.abs(energyDb(ownEnergyAt(furnished, source) / diffuse));
    expect(errorDb([2, 1.5, 2])).toBeLessThan(1);
    expect(errorDb([4, 0.3, 2.5])).toBeLessThan(1);
    expect(errorDb([4, 0.01, 2.5])).toBeLessThan(1);
    // Rays spend some of their few bounces on getting out of a corner.
    expect(errorDb([0.02, 0.01, 0.02])).toBeLessThan(4);
  });
});

function startMinimal(fixture: SimulationFixture, position: Triple, traits: SourceTraits): HeardSource {
  const heard = new HeardSource();
  const observation = {
    clock: { seconds: 0, sincePhysicsSeconds: 0 },
    geometry: fixture.geometry.snapshot(),
    listener: at(fixture.listener),
  };
  const pose = { position: at(position), forwards: at([0, 0, -1]) };
  const open = (first: { table: Float64Array }) => Object.assign(heard, first);
  fixture.frontEnd.start(observation, traits, pose, open, { isMinimal: true, hasTime: () => false });
  return heard;
}

test("a minimal first table has the stock player's level", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [6, 3, 4], PRESETS.concrete);
  fixture.listener = [1, 1, 1];
  expect(playedDb(startMinimal(fixture, [4, 1, 1], { ...DEFAULT_TRAITS, roomGainLimit: LIMIT }))).toBeCloseTo(3, 1);
});

test.for(["wood", "concrete", "generic", "carpet"])(
  "a minimal start where no rays were traced keeps its gain and its tail in a room of %s",
  (preset) => {
    const fixture = new SimulationFixture({ quality: TIERS.low });
    fixture.room([0, 0, 0], [12, 3, 7], PRESETS[preset]);
    fixture.listener = [2, 1.6, 3];
    const heard = startMinimal(fixture, [9, 1, 5], { ...DEFAULT_TRAITS, roomGainLimit: LIMIT });
    const gainDb = () => db(heard.table[TapTable.reverbGain] * Math.min(heard.table[TapTable.volumeCeiling], 1));
    const firstGainDb = gainDb();
    fixture.tick();
    const firstTailDb = energyDb(heard.envelopeEnergy(1));
    fixture.tick(20);
    expect(Math.abs(firstGainDb - gainDb())).toBeLessThan(2);
    expect(Math.abs(firstTailDb - energyDb(heard.envelopeEnergy(1)))).toBeLessThan(1);
  },
);

test("the floor is less by what a cone takes", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [10, 4, 14], PRESETS.stone);
  fixture.listener = [5, 1.6, 7];
  const cone = { halfAngleRadians: Math.PI / 4, gain: [0.7, 0.5, 0.25] } as const;
  const overrides = { ...NO_OVERRIDES, earlyGain: 0, lateGain: 0 };
  const [facing, away] = [1, -1].map((z) =>
    playedDb(fixture.play([5, 1.6, 2], { falloff, cone, overrides }, [0, 0, z])),
  );
  expect(facing).toBeCloseTo(3, 3);
  expect(away).toBeCloseTo(3 + db(0.5), 3);
});

test.for([10, 1])("a garage round a visible source adds level, with the unit size %i", (unitMetres) => {
  const [open, garage] = [groundOf, garageOf].map((build) => {
    const fixture = new SimulationFixture();
    build(fixture);
    fixture.listener = [0, 1.6, 15];
    return playedDb(fixture.settled([0, 1.2, 0], { falloff: { ...falloff, unitMetres }, roomGainLimit: LIMIT }));
  });
  expect(garage).toBeGreaterThan(open);
});

test("a footstep behind a kerb loses what diffraction takes", () => {
  const fixture = new SimulationFixture();
  groundOf(fixture);
  fixture.box([-10, 0, -4.9], [10, 0.1, -4.7], PRESETS.generic);
  fixture.listener = [0, 1.6, 0];
  // A path difference of 2 cm is 6.3 dB at 800 Hz (Kurze-Anderson). The ground's reflections give some of it back.
  const heard = fixture.play([0, 0.01, -5]);
  expect(Math.abs(heard.directDb(1) + db(Math.hypot(5, 1.59)) + 6.3)).toBeLessThan(1.5);
  expect(playedDb(heard)).toBeGreaterThan(heard.directDb(1) + 3);
});

test.for([
  ["a kerb", [-10, 0, -4.9], [10, 0.1, -4.7]],
  ["a low wall", [-10, 0, -4.7], [10, 1, -4.5]],
  ["a corner", [-10, 0, -3], [0.5, 4, -2.7]],
] as [string, Triple, Triple][])("a sound that starts in a full frame still diffracts round %s", ([, low, high]) => {
  const fixture = new SimulationFixture();
  groundOf(fixture);
  fixture.box(low, high, PRESETS.concrete);
  fixture.listener = [0, 1.6, 0];
  const minimal = startMinimal(fixture, [0, 0.01, -5], { ...DEFAULT_TRAITS, falloff });
  expect(Math.abs(playedDb(minimal) - playedDb(fixture.play([0, 0.01, -5], { falloff })))).toBeLessThan(3);
});

test("the worked example of the manual", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [8, 3, 5], material(0.2, 0.5));
  fixture.listener = [6, 1.6, 2];
  const overDb = (unitMetres: number, more: Partial<SourceTraits> = {}) => {
    const curve = { ...falloff, unitMetres };
    const source: Triple = [2, 1.6, 2];
    return playedDb(fixture.settled(source, { falloff: curve, ...more })) - stockDb(curve, source, fixture.listener);
  };
  const dry = { ...NO_OVERRIDES, earlyGain: 0, lateGain: 0 };
  const found = [overDb(10), overDb(10, { overrides: dry }), overDb(1), overDb(1, { roomGainLimit: LIMIT })];
  for (const [index, expected] of [0, 0, 13, 10].entries()) expect(Math.abs(found[index] - expected)).toBeLessThan(1);
});

test("a reflection that appears during a walk comes in without a step", () => {
  const fixture = new SimulationFixture();
  // A smooth wall beside the line, whose reflection is almost in phase with the direct sound.
  fixture.box([-1, -5, 0], [-0.3, 5, 30], PRESETS.marble);
  fixture.listener = [0, 0, -12];
  const heard = fixture.settled([0, 0, 10]);
  const levels = Array.from({ length: 60 }, (_, step) => {
    fixture.listener = [0, 0, -12 + 0.07 * step];
    fixture.tick();
    return playedDb(heard) + db(22 - 0.07 * step);
  });
  expect(levels[59] - levels[0]).toBeGreaterThan(4.5);
  for (let step = 2; step < 60; step++) expect(Math.abs(levels[step] - levels[step - 2])).toBeLessThan(3);
});

test("at the lowest tier, shots on the floor of a hall get its reverb in full and on time", () => {
  const fixture = new SimulationFixture({ quality: TIERS.low });
  fixture.room([0, 0, 0], [30, 10, 18], PRESETS.metal);
  fixture.listener = [12, 1.6, 7];
  const inAir = fixture.settled([20, 1.6, 9]).reflectedEnergy(1);
  for (let shot = 0; shot < 12; shot++) {
    const heard = fixture.play([18 + shot / 2, 0.01, shot % 2 ? 9 : 0.02]);
    expect(Math.abs(energyDb(heard.reflectedEnergy(1) / inAir)), `shot ${shot}`).toBeLessThan(2);
    expect(heard.lateOnset, `shot ${shot}`).toBeLessThan(0.15);
  }
});

test("a source at the listener still excites the room", () => {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [6, 3, 4], PRESETS.generic);
  fixture.listener = [2, 1.5, 2];
  const [here, near] = [fixture.settled([2, 1.5, 2]), fixture.settled([2.5, 1.5, 2])];
  expect(here.directDb(1)).toBeCloseTo(db(1 / DEFAULT_TRAITS.radiusMetres), 4);
  expect(Math.abs(energyDb(here.reflectedEnergy(1) / near.reflectedEnergy(1)))).toBeLessThan(1);
});
