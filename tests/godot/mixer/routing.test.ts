import { beforeAll, describe, expect, test } from "vitest";
import { peakAmplitude } from "../../../analysis/signal/audio.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import {
  between,
  expectNearZero,
  levelDb,
  onsetOf,
  pitchHz,
  powerDb,
  type Recording,
  recordScript,
  type Setup,
  SILENCE_DB,
} from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("mixer/routing", { framesPerSecond: 60 });
  expect(movie.complaints, movie.log).toEqual([]);
});

/** A tone of amplitude 0.1 at its `unit_size`, on both channels. */
const TONE_DB = 20 * Math.log10(0.1) - 3;

const GAINS_DB = {
  "other-layer": 0,
  "own-layer": -20,
  "area-left": 0,
  "area-entered": -20,
  "override-off": 0,
  "area-on-all-layers": -20,
  "area-freed": 0,
  "bus-missing": 0,
  "bus-made": -12,
  "played-on-new-layout": -20,
  far: -20,
  "effects-disabled": -20,
  "effects-bypassed": -20,
  "effects-removed": -20,
  "all-turned-down": -26,
};

describe.each(["stock", "earshot", "adopted"])("the %s player", (kind) => {
  const take = (name: string) => movie.take(`${kind}/${name}`);

  test.for(Object.entries(GAINS_DB))("%s: %f dB", ([name, gainDb]) => {
    expectNearZero("dB", powerDb(take(name)) - TONE_DB - gainDb, 0.5);
  });

  test("is on an area's bus from its first sample", () => {
    expectNearZero("dB", levelDb(take("shot-in-area")) - levelDb(take("shot-without-area")) + 20, 0.5);
  });

  test("keeps the name of its bus, also of one that does not exist yet", () => {
    expect([movie.reports[`${kind}/bus-after-areas`], movie.reports[`${kind}/late-name`]]).toEqual(["Master", "Late"]);
  });

  test("keeps such a name inside an area on all layers, and leaves the area as it is", () => {
    expect(movie.reports[`${kind}/late-name-in-area`]).toEqual(["Awaited", true, true]);
  });

  test("leaves the indices of the game's buses, and adds none that a menu would show", () => {
    expect(movie.reports[`${kind}/indices-kept`]).toEqual(["Late", "Later"]);
    expect(movie.reports[`${kind}/shown`]).toEqual(["Master", "Quiet", "Late", "Later"]);
  });

  test("keeps its bus when it is played on a layout that was replaced in that step", () => {
    expect(movie.reports[`${kind}/bus-after-layout`]).toBe("Quiet");
  });

  test("plays on without a break while the game adds buses, and each costs an output bus and an inlet", () => {
    for (let peer = 0; peer < 8; peer++) expectNearZero("dB", powerDb(take(`peer-${peer}`)) - TONE_DB, 0.5);
    expect(movie.reports[`${kind}/buses-gained`]).toBeLessThanOrEqual(3 * 8 + 8);
  });

  test("is in step on a bus that is opened later", () => {
    expect(levelDb(take("cancelled")) - levelDb(take("alone"))).toBeLessThan(-40);
  });
});

test.for(["first", "after-a-bus", "after-another"])(
  "an adopted player is as early as an EarshotPlayer3D: %s",
  (when) => {
    const [adopted, earshot] = ["adopted", "earshot"].map((kind) => {
      const take = movie.take(`${kind}/timed/${when}`);
      return onsetOf(between(take, onsetOf(take) / take.rateHz + 0.01));
    });
    // Godot's mixer holds 64 frames back. A block has 512.
    expectNearZero("frames", adopted - earshot - 64, 8);
  },
);

test("a handler of finished sees an adopted player as the game set it", () => {
  expect(movie.reports["stock/seen-in-finished"]).toEqual([["Quiet", 3, 50, 1]]);
  expect(movie.reports["adopted/seen-in-finished"]).toEqual(movie.reports["stock/seen-in-finished"]);
});

test.for([
  { "physics/3d/physics_engine": '"GodotPhysics3D"' },
  { "physics/3d/run_on_separate_thread": true },
] as Setup["settings"][])("areas and late buses work with %o", async (settings) => {
  const other = await recordScript("mixer/routing", { framesPerSecond: 60, settings });
  expect(other.complaints, other.log).toEqual([]);
  for (const kind of ["earshot", "adopted"]) {
    for (const [name, gainDb] of Object.entries(GAINS_DB))
      expectNearZero(`${kind}/${name}`, powerDb(other.take(`${kind}/${name}`)) - TONE_DB - gainDb, 0.5);
  }
});

test("an adopted player keeps the name of a missing bus with no physics engine too", async () => {
  const settings = { "physics/3d/physics_engine": '"Dummy"' };
  const { take, reports, complaints, log } = await recordScript("mixer/late_bus_name", {
    framesPerSecond: 60,
    settings,
  });
  expect(complaints, log).toEqual([]);
  expect(reports.name).toBe("Late");
  for (const [name, gainDb] of Object.entries({ missing: 0, made: -12, again: 0, reparented: 0, back: 0 })) {
    expectNearZero(`${name}, dB`, powerDb(take(name)) - TONE_DB - gainDb, 0.5);
    expectNearZero(`${name}, Hz`, pitchHz(take(name)) - 800, 5);
  }
  expect(powerDb(take("out-of-range"))).toBe(SILENCE_DB);
  expect(reports.end).toEqual({ finished: 2, playing: false, children: 0 });
});

test("an adopted player with no attenuation and no panning is left as stock, for as long as that holds", () => {
  expectNearZero("dB", powerDb(movie.take("adopted/music")) - powerDb(movie.take("stock/music")), 0.1);
  expect(powerDb(movie.take("adopted/music"))).toBeGreaterThan(TONE_DB - 1);
  expect(peakAmplitude(movie.take("adopted/becoming-music"))).toBeLessThan(0.15);
  expect([movie.reports["adopted/music-voices"], movie.reports["adopted/panned-voices"]]).toEqual([0, 1]);
});
