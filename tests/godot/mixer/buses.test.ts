import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { powerDb, type Recording, recordScript, SILENCE_DB } from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("mixer/buses");
  expect(movie.complaints, movie.log).toEqual([]);
});

const GAINS_DB = {
  "parent-volume": -6,
  effect: -9,
  "own-solo": -9,
  "moved-last": -9,
  "other-removed": -9,
  renamed: 0,
  followed: -9,
  "all-removed": 0,
  restored: 0,
  "round-trip": 0,
};

describe.each(["stock", "earshot", "adopted"])("the %s player, with any reverb", (kind) => {
  const dbOf = (take: string) => powerDb(movie.take(`${kind}/${take}`));

  test.for(Object.entries(GAINS_DB))("%s: %f dB", ([take, gainDb]) => {
    expect(dbOf(take) - dbOf("plain")).toBeCloseTo(gainDb, 0);
  });

  test.for(["muted", "other-solo"])("%s: silence", (take) => {
    expect(dbOf("plain")).toBeGreaterThan(-40);
    expect(dbOf(take)).toBe(SILENCE_DB);
  });

  test("leaves the game's buses and effects as they are", () => {
    expect(movie.reports[`${kind}/names`]).toEqual(["Master", "World", "Effects", "Music"]);
    expect(movie.reports[`${kind}/effects`]).toBe(1);
  });
});
