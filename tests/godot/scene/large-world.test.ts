import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, levelDb, type Recording, recordScript } from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("scene/large_world", { framesPerSecond: 60, simulatedSlowness: 1 });
  expect(movie.complaints, movie.log).toEqual([]);
});

test.for([
  ["nearest", 0.3],
  ["nearer", 2.1],
  ["farthest", 4.3],
  ["farthest, with the listener sent there", 0.7],
] as const)("an edit of the %s body is found within %d s", ([name, seconds]) => {
  expectNearZero(name, movie.reports[name], seconds);
});

test("a shot is not heard through a server body that comes in its frame", () => {
  const openDb = levelDb(movie.take("a shot in the open"));
  expect(openDb).toBeGreaterThan(0);
  expect(levelDb(movie.take("a shot that comes with a server body"))).toBeLessThan(openDb - 25);
});

test("a recycled server body is found within two frames", () => {
  expect(movie.reports.recycled).toBeLessThan(2.5 / 60);
});

test.for(["a loop", "a one-shot"])("%s in a chunk that is still being read is heard through its wall", (sound) => {
  expect(movie.reports[`${sound}, was ready`]).toBe(false);
  const [atOnce, later] = ["at once", "later"].map((when) => levelDb(movie.take(`${sound}, ${when}`)));
  expect(later).toBeGreaterThan(-30);
  expectNearZero(sound, atOnce - later, 1);
});

test("a far server body is found among nodes that take more than one round to search", async () => {
  const { reports, complaints, log } = await recordScript("scene/far_server_body", {
    framesPerSecond: 60,
    simulatedSlowness: 1,
  });
  expect(complaints, log).toEqual([]);
  expect(reports).toMatchObject({ serverBodies: 1 });
});
