import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { powerDb, type Recording, recordScript, SILENCE_DB } from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("playback/weather");
  expect(movie.complaints, movie.log).toEqual([]);
});

const gainDb = (take: string) => powerDb(movie.take(take)) - powerDb(movie.take("flat"));

test.for([
  ["open", 0],
  ["turned down", -12],
  ["on a bus", -6],
  ["unpaused", 0],
  ["one-shot", 0],
] as const)("%s, it is %i dB against a flat player", ([take, expectedDb]) => {
  expect(Math.abs(gainDb(take) - expectedDb)).toBeLessThan(0.7);
});

test("its copies are decorrelated, so the ears differ as in a diffuse field", () => {
  const [left, right] = movie.take("headphones").channels;
  const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  expect(Math.abs(dot(left, right)) / Math.sqrt(dot(left, left) * dot(right, right))).toBeLessThan(0.5);
  expect(Math.abs(gainDb("headphones"))).toBeLessThan(2);
});

test("indoors it is what the game is told, by either engine", () => {
  expect(movie.reports.sky).toBeLessThan(-18);
  for (const take of ["indoors", "indoors, probe"])
    expect(Math.abs(gainDb(take) - movie.reports.sky), take).toBeLessThan(1.5);
});

test("it pauses with the tree, takes no voice from the pool, and ends", () => {
  for (const take of ["paused", "over"]) expect(powerDb(movie.take(take)), take).toBe(SILENCE_DB);
  expect(movie.reports).toMatchObject({ pooled: 0, finished: false });
});

test("drops land on the shell at their rate, and nowhere in the open", () => {
  const { drops } = movie.reports;
  expect(drops.length).toBeGreaterThan(40);
  expect(drops.length).toBeLessThan(80);
  for (const [x, y, z] of drops) {
    const fromFaces = [3 - Math.abs(x), 1.5 - y, 2 - Math.abs(z)];
    expect(fromFaces).toContainEqual(expect.closeTo(0.03, 2));
    expect(Math.min(...fromFaces)).toBeGreaterThan(0);
  }
  expect(powerDb(movie.take("drumming"))).toBeGreaterThan(-60);
  expect(movie.reports["drops in the open"]).toBe(0);
});

test("a game's questions are all answered, however many a frame has", () => {
  expect(movie.reports["open points"]).toBe(70);
});
