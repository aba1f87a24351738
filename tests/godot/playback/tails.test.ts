import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, powerDb, recordScript } from "../godot.ts";

beforeAll(buildAddon);

test("a tail whose node is gone follows a door and the listener", async () => {
  const movie = await recordScript("playback/ringing_tails");
  expect(movie.complaints, movie.log).toEqual([]);
  const levelDb = (take: string) => powerDb(movie.take(take));
  expect(levelDb("nothing") - levelDb("shut before")).toBeGreaterThan(30);
  expectNearZero("a door that shuts, dB", levelDb("door shuts") - levelDb("shut before"), 3);
  expectNearZero("a door that opens, dB", levelDb("door opens") - levelDb("nothing"), 3);
  expect(levelDb("nothing") - levelDb("listener leaves")).toBeGreaterThan(50);
});
