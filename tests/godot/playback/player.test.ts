import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { between, expectNearZero, levelDb, onsetOf, type Recording, recordScript } from "../godot.ts";

beforeAll(buildAddon);

describe("loudness", () => {
  let movie: Recording;
  const dbOf = (take: string) => levelDb(movie.take(take));
  beforeAll(async () => {
    movie = await recordScript("playback/loudness");
    expect(movie.complaints, movie.log).toEqual([]);
  });

  test.for([
    ["omni", 1],
    ["speakers", 1],
    ["headphones", 2],
  ] as const)("in the open, %s is within %i dB of the stock player", ([mode, bound]) => {
    for (const metres of [2, 10, 30])
      expectNearZero(`${mode} at ${metres} m, dB`, dbOf(`${mode}-${metres}`) - dbOf(`stock-${metres}`), bound);
  });

  test.for([0, 1, 2, 3])("attenuation model %i and max_distance are the stock player's", (model) => {
    expectNearZero(
      `model ${model}, dB`,
      dbOf(`EarshotPlayer3D-model-${model}`) - dbOf(`AudioStreamPlayer3D-model-${model}`),
      1,
    );
  });

  test("walking from 0 to 30 m away indoors never gets over 1 dB louder", () => {
    // Each window is one loop of the noise.
    const walk = Array.from({ length: 19 }, (_, i) => levelDb(between(movie.take("walking"), i / 2, i / 2 + 1)));
    const levels = [dbOf("standing"), ...walk];
    expectNearZero(
      "largest rise, dB",
      Math.max(...levels.map((level, i) => level - Math.min(...levels.slice(0, i + 1)))),
      1,
    );
    // The stock burst lasts a tenth of a loop, at the cap.
    expectNearZero("loudest, against the stock player at its cap, dB", Math.max(...levels) - dbOf("stock-2") - 10, 1);
  });
});

describe("shots", () => {
  let movie: Recording;
  const differenceDb = (take: string, other: string, fromSeconds = 0, untilSeconds = 1.5) =>
    levelDb(between(movie.take(take), fromSeconds, untilSeconds)) -
    levelDb(between(movie.take(other), fromSeconds, untilSeconds));
  beforeAll(async () => {
    movie = await recordScript("playback/one_shots");
    expect(movie.complaints, movie.log).toEqual([]);
  });

  test("a new node's first shot, in a new room, is like its tenth", () => {
    expectNearZero("first against tenth, dB", differenceDb("first", "tenth"), 1);
    expectNearZero("their tails from 0.4 s, dB", differenceDb("first", "tenth", 0.4), 1);
  });

  test("it starts within a block of the stock player, plus travel time", () => {
    // Sounds start on a block, so each take's onset is counted from the block in which its play took effect.
    const lagFrames = (take: string) => {
      const takeFrame = (movie.reports[take][0] * movie.audio.rateHz) / 20;
      const blockFrame = Math.ceil((takeFrame + movie.audio.rateHz / 20) / 512) * 512;
      return takeFrame + onsetOf(movie.take(take)) - blockFrame;
    };
    const travelFrames = (Math.hypot(2, 0.3, 1.5) / 343) * movie.audio.rateHz;
    expectNearZero("frames after the stock player", lagFrames("first") - lagFrames("stock") - travelFrames, 512);
  });

  test.for(["freed", "idle-bus", "new-layout", "decimetres"])("the whole tail of a 20 ms clip is heard: %s", (take) => {
    expect(movie.reports.is_freed).toBe(true);
    expectNearZero(`${take}, dB`, differenceDb(take, "kept"), 0.5);
    expectNearZero(`${take} from 0.8 s, dB`, differenceDb(take, "kept", 0.8), 1.5);
  });

  test("a tail goes on after Godot would have put an idle bus to sleep", () => {
    const falls = [1, 2, 3].map(
      (second) =>
        levelDb(between(movie.take("long"), second, second + 0.9)) -
        levelDb(between(movie.take("long"), second + 1, second + 1.9)),
    );
    for (const fall of falls) expect(Math.abs(fall - 10)).toBeLessThan(4);
  });

  test("sound and reverb obey their bus's volume and solo", () => {
    expectNearZero("a bus at -12 dB", differenceDb("quiet-bus", "idle-bus", 0.3) + 12, 0.5);
    expectNearZero("one of two soloed", differenceDb("solo-bus", "idle-bus"), 0.5);
  });
});
