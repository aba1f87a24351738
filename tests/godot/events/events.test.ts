import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { artefactLevelsDb } from "../../../analysis/metrics/tone.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import {
  between,
  expectNearZero,
  levelDb,
  pitchHz,
  powerDb,
  type Recording,
  recordScript,
  runScript,
  SILENCE_DB,
} from "../godot.ts";

beforeAll(buildAddon);

describe("banks", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("events/banks");
  });
  const dbOf = (take: string) => powerDb(movie.take(take));

  test.for([
    ["json", 500],
    ["json-reloaded", 700],
    ["json-missing-file", 700],
    ["json-file-arrived", 900],
    ["json-unknown-kind", 900],
    ["saved", 600],
    ["saved-specific", 800],
    ["saved-again", 1000],
    ["sound-saved-apart", 1300],
    ["edited-in-place", 1100],
    ["cycle", 1100],
  ] as const)("%s plays %i Hz", ([take, hz]) => {
    expect(pitchHz(movie.take(take))).toBeCloseTo(hz, 0);
  });

  test("a bad bank is refused once with its row named, and an unknown event warns once", () => {
    expect(movie.complaints, movie.log).toEqual([
      expect.stringMatching(/No bank has a row for the event "bleep". Did you mean "beep"\?/),
      expect.stringMatching(
        /bank.json is refused: row 1 \("any"\).*res:\/\/sounds\/900.wav is missing. It stays as it was/,
      ),
      expect.stringMatching(/bank.json is refused: row 1 \("any"\), kind: "gun" is unknown/),
      expect.stringMatching(/is refused: row 1 \("clang"\).*contains itself/),
    ]);
    expect(movie.reports["is-accepted"]).toBe(false);
  });

  test("the game can make the same lookup", () => {
    expect(movie.reports.lookup).toEqual([{ name: "any", kind: "gunshot", data: { mark: "hole" } }, 0, 0]);
    expect(movie.reports.data).toBe("2.0");
  });

  test("a sound follows its node through the acoustics, and a loop ends with it", () => {
    expectNearZero("twice as far, dB", dbOf("followed") - dbOf("following") + 6, 0.2);
    expectNearZero("behind a wall, dB", dbOf("behind-a-wall") - dbOf("followed") + 20, 0.5);
    expect([dbOf("node-freed"), dbOf("stopped-at-once"), movie.reports["is-playing"]]).toEqual([
      SILENCE_DB,
      SILENCE_DB,
      false,
    ]);
  });

  test("a recording that a row loops has no seam", () => {
    expect(Math.max(...artefactLevelsDb(movie.take("looping"), 500).subarray(15, -15))).toBeLessThan(-60);
  });

  test("a layer rises with the openness as one walks out from under a roof", () => {
    const [under, edge, out] = ["50", "0", "-150"].map((metres) => movie.reports[`open-${metres}`]);
    expect([under, edge, out]).toEqual([expect.closeTo(0, 1), expect.closeTo(0.5, 1), 1]);
    expectNearZero("at the edge, dB", dbOf("openness-0") - dbOf("openness--150") - 20 * Math.log10(edge), 0.2);
    expect(dbOf("openness-50")).toBeLessThan(dbOf("openness--150") - 25);
  });

  test("the listener's own sound is flat, wherever it is said to be, and can excite the room", () => {
    const [thought, shot] = ["own-thought", "own-shot"].map(movie.take);
    expect(thought.channels[0]).toEqual(thought.channels[1]);
    expect(powerDb(between(thought, 0.1))).toBe(SILENCE_DB);
    expect(powerDb(between(shot, 0.1))).toBeGreaterThan(SILENCE_DB + 20);
    expectNearZero("with the room, dB", levelDb(shot) - levelDb(thought) - 2, 2);
  });
});

describe("footsteps", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("events/walking", { framesPerSecond: 60 });
    expect(movie.complaints, movie.log).toEqual([]);
  });

  test.for(["any", "wood", "mud", "crate"])("6 m over %s are about eight of its steps", (row) => {
    expect([...new Set(movie.reports[row])]).toEqual([row]);
    expect(Math.abs(movie.reports[row].length - 8)).toBeLessThanOrEqual(1);
  });

  test("they are heard; a body's own answer comes first, a giant takes fewer, and none are taken in the air", () => {
    expect(powerDb(movie.take("sound"))).toBeGreaterThan(-60);
    expect([...new Set(movie.reports.robot)]).toEqual(["robot"]);
    expect(Math.abs(movie.reports.robot.length - 4)).toBeLessThanOrEqual(1);
    expect(movie.reports).toMatchObject({ flying: [], carried: [[], true] });
    expect(movie.reports["crate-is"]).toEqual({ object: "crate", surface: "wood" });
  });

  test("two gaits that blend make one step a cycle, as the foot comes down", () => {
    expect(movie.reports.blended).toHaveLength(5);
    for (const metres of movie.reports.blended) expect(Math.abs(metres - 0.11)).toBeLessThanOrEqual(0.01);
    expect(movie.reports.called).toHaveLength(3);
  });
});

describe("the mix", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("events/mixing", { framesPerSecond: 60, settings: { "earshot/mix/volume_file": '""' } });
    expect(movie.complaints, movie.log).toEqual([]);
  });
  const dbOf = (take: string) => powerDb(movie.take(take));

  test.for(["earshot", "adopted"])(
    "%s players share the pool: a nearer one behind a wall loses, and keeps its place",
    (kind) => {
      expect(pitchHz(movie.take(`${kind}/far-and-clear`))).toBeCloseTo(300, 0);
      expect(movie.reports[`${kind}/counts`]).toEqual([true, 1, 1]);
      expectNearZero("the siren's pitch after 1.95 s, Hz", pitchHz(movie.take(`${kind}/near-and-clear`)) - 990, 10);
    },
  );

  test.for([
    ["music-volume", 0, 800],
    ["sound-volume", -6, 800],
    ["at-the-floor", -6, 200],
    ["ignores-volume", 0, 200],
    ["ignores-both", 0, 800],
  ] as const)("a player, %s: %i dB at %i Hz", ([take, gainDb, hz]) => {
    expect([dbOf(take) - dbOf("plain"), pitchHz(movie.take(take))]).toEqual([
      expect.closeTo(gainDb, 0),
      expect.closeTo(hz, 0),
    ]);
  });

  test("music has its own volume group, and heeds neither the other, nor slow motion, water or a pause", () => {
    expect([dbOf("music-full"), dbOf("music")]).toEqual([expect.closeTo(-20, 1), expect.closeTo(-32, 0)]);
    expect(pitchHz(movie.take("music"))).toBeCloseTo(3000, 0);
    expect(dbOf("music-stopped")).toBe(SILENCE_DB);
  });

  test("water muffles a tail within a frame, after the renderer's latency", () => {
    expect(dbOf("tail-under-water")).toBeLessThan(dbOf("tail") - 40);
  });

  test("a pause holds a tail, unless its player processes", () => {
    expect(dbOf("tail-paused")).toBe(SILENCE_DB);
    expectNearZero("after 3 s of pause, dB", dbOf("tail-resumed") - dbOf("tail-before-pause") + 4, 6);
    expect(dbOf("exempt-tail")).toBeGreaterThan(dbOf("tail") - 12);
  });
});

test("in a contest", async () => {
  const movie = await recordScript("events/voice_contests");
  expect(movie.complaints, movie.log).toEqual([]);
  expect(movie.reports.played).toEqual({
    "three causes of each type": 12,
    "the listener's own, among near enemies": 1,
    "eight that lose to those that play": 0,
    "in a pause": 0,
    "exempt from a pause, with the ceiling held by paused ones": 1,
  });
  expect(movie.reports["loop-of-a-freed-node"]).toBe(false);
  expect(powerDb(movie.take("before-leaving"))).toBeGreaterThan(-60);
  expect(powerDb(movie.take("after-leaving"))).toBe(SILENCE_DB);
});

describe("the options control", () => {
  const open = (text: string) =>
    runScript("events/options", {
      settings: { "earshot/mix/volume_file": '"res://volumes.json"' },
      prepare: (project) => writeFileSync(join(project, "volumes.json"), text),
    });
  const UNKNOWN_SLIDER = expect.stringMatching(/"Voices" is neither a volume group nor a bus/);

  test("shows what was remembered, and remembers what is set", async () => {
    const { reports, complaints, log } = await open(
      '{"version": 1, "volumes": {"sound": 0.5, "Master": 0.8, "Öl": 0.1}}',
    );
    expect(complaints, log).toEqual([UNKNOWN_SLIDER]);
    expect(reports).toMatchObject({ found: [[0.8, 0.5, 1], 0.5, 0.8], set: 0.3, "late-bus": 0.1 });
    expect(reports.after).toEqual({ version: 1, volumes: { sound: 0.5, Master: 0.8, Öl: 0.1, music: 0.3 } });
  });

  test("a damaged file gives the defaults and a warning, and is kept", async () => {
    const damaged = '{"version": 1, "volumes": {"sound": 0.';
    const { reports, complaints, log } = await open(damaged);
    expect(complaints, log).toEqual([expect.stringMatching(/volumes.json cannot be read: line 1/), UNKNOWN_SLIDER]);
    expect(reports).toMatchObject({ found: [[1, 1, 1], 1, 1], before: damaged, kept: damaged });
    expect(reports.after.volumes).toEqual({ music: 0.3 });
  });
});
