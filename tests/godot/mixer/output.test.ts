import { beforeAll, describe, expect, test } from "vitest";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, powerDb, type Recording, recordScript, SILENCE_DB } from "../godot.ts";

beforeAll(buildAddon);

const channelsDb = (audio: Audio) => audio.channels.map((channel) => powerDb({ ...audio, channels: [channel] }));

describe("a 7.1 device", () => {
  /** In Godot's order. */
  const SPEAKERS = ["left", "right", "centre", "bass", "rear left", "rear right", "side left", "side right"];
  let movie: Recording;
  const playing = (take: string) => SPEAKERS.filter((_, index) => channelsDb(movie.take(take))[index] > SILENCE_DB);
  beforeAll(async () => {
    // Godot 4.6 sizes this buffer for stereo: it keeps a quarter of each frame, and overruns it with longer frames.
    const settings = { "editor/movie_writer/speaker_mode": 3 };
    movie = await recordScript("mixer/surround", { settings, framesPerSecond: 60 });
    const frameLength = movie.audio.rateHz / 60;
    for (const channel of movie.audio.channels)
      for (let at = 0; at < channel.length; at += frameLength) channel.fill(0, at + frameLength / 4, at + frameLength);
    expect(movie.complaints, movie.log).toEqual([]);
  });

  describe.each(["earshot", "adopted"])("an %s player", (kind) => {
    test.for([
      ["device", "ahead", "centre"],
      ["device", "left", "side left"],
      ["device", "behind-right", "rear right"],
      ["5.1", "ahead", "centre"],
      ["5.1", "left", "rear left"],
      ["5.1", "behind-right", "rear right"],
      ["3.1", "ahead", "centre"],
      ["3.1", "left", "left"],
      ["stereo", "behind-right", "right"],
    ])("on %s, from %s, is loudest on the %s speaker, and as loud as on stereo", ([layout, place, speaker]) => {
      const take = movie.take(`${kind}/${layout}/${place}`);
      const levels = channelsDb(take);
      expect(SPEAKERS[levels.indexOf(Math.max(...levels))]).toBe(speaker);
      expect(Math.abs(powerDb(take) - powerDb(movie.take("earshot/stereo/ahead")))).toBeLessThan(1);
    });

    test("uses only the speakers of the layout", () => {
      expect(playing(`${kind}/headphones`)).toEqual(["left", "right"]);
      expect(playing(`${kind}/stereo/ahead`)).toEqual(["left", "right"]);
      expect(playing(`${kind}/3.1/ahead`)).toEqual(["left", "right", "centre"]);
    });
  });

  test("a sound that began on a stereo device goes on", () => {
    expect(movie.reports["first-pairs"]).toBe(1);
    const [survivor, fresh] = ["survivor", "earshot/device/left"].map((take) => channelsDb(movie.take(take)));
    for (const [speaker, level] of fresh.entries()) expect(survivor[speaker]).toBeCloseTo(level, 0);
  });

  test("a long tail stays on every speaker", () => {
    expect(playing("tail")).toEqual(SPEAKERS.filter((name) => name !== "bass"));
  });
});

describe("listeners", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("mixer/listeners");
  });
  const metresAway = (take: string) =>
    10 * 10 ** ((powerDb(movie.take("earshot/camera")) - powerDb(movie.take(take))) / 20);
  const sideOf = (take: string) => {
    const [left, right] = channelsDb(movie.take(take));
    return Math.abs(left - right) < 0.5 ? "ahead" : left > right + 10 ? "left" : right > left + 10 ? "right" : "aside";
  };

  describe.each(["earshot", "adopted"])("an %s player", (kind) => {
    test.for([
      ["camera", 10],
      ["camera-back", 10],
      ["third-of-four", 40],
      ["first-of-four", 20],
      ["overridden", 50],
      ["all-freed", 10],
      ["two-viewports", 10],
      ["sub-viewport", 20],
      ["xr", 40],
    ] as const)("%s: heard from %i m", ([take, metres]) => {
      expect(metresAway(`${kind}/${take}`) / metres).toBeCloseTo(1, 1);
    });

    test("with no listener it is silent", () => {
      expect(powerDb(movie.take(`${kind}/nobody`))).toBe(SILENCE_DB);
    });
  });

  test("several viewports that listen get one warning", () => {
    expect(movie.complaints, movie.log).toEqual([expect.stringMatching(/Several viewports listen.*Earshot\.listener/)]);
  });

  test.for([
    ["camera-turned-left", "right"],
    ["head-turned-left", "right"],
    ["opentrack-off", "ahead"],
    ["opentrack-on", "left"],
    ["opentrack-lost", "ahead"],
    ["traced-from-character", "right"],
  ])("%s: the source is %s", ([take, side]) => {
    expect(sideOf(take)).toBe(side);
  });

  test("a camera in a wall hears the side that it came from, and one behind it can trace from its character", () => {
    expectNearZero("pressed into a wall, m", metresAway("pressed-into-wall") - 11, 0.5);
    expect(metresAway("behind-wall")).toBeGreaterThan(1000);
    expectNearZero("traced from the character, m", metresAway("traced-from-character") - 10, 0.5);
  });
});
