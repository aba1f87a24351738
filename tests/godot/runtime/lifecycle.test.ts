import { beforeAll, describe, expect, test } from "vitest";
import { audioFrameOf } from "../../../analysis/capture/movie.ts";
import { sliceAudio, subtractAudio } from "../../../analysis/signal/audio.ts";
import { buildAddon, buildTarget } from "../../../support/build/cmake.ts";
import {
  between,
  expectNearZero,
  levelDb,
  powerDb,
  type Recording,
  recordScript,
  runScript,
  SILENCE_DB,
} from "../godot.ts";

beforeAll(buildAddon);

function expectSameResponse(movie: Recording, take: string, other: string): void {
  const [one, two] = [movie.take(take), movie.take(other)];
  expectNearZero(`${take} against ${other}, dB`, levelDb(one) - levelDb(two), 0.5);
  expectNearZero("their tails, dB", levelDb(between(one, 0.2)) - levelDb(between(two, 0.2)), 1.5);
}

test("100 scene changes, some loaded on threads, leave the same response, and tails can be cut", async () => {
  const movie = await recordScript("runtime/scene_changes");
  expect(movie.complaints, movie.log).toEqual([]);
  expectSameResponse(movie, "again", "first");
  expect(powerDb(movie.take("tail"))).toBeGreaterThan(powerDb(movie.take("last-level")) - 30);
  expect(powerDb(movie.take("cut"))).toBe(SILENCE_DB);
  expect(movie.reports.left).toMatchObject({ voices: 0, bodies: 6, triangles: 72 });
});

test("the last of 10,000 spawned and freed one-shots is like the first, and memory stays flat", async () => {
  const movie = await recordScript("runtime/spawning");
  expect(movie.complaints, movie.log).toEqual([]);
  expectSameResponse(movie, "last", "first");
  const [[, , buses], [bytes, objects], , , last] = movie.reports.marks;
  console.info(JSON.stringify(movie.reports.marks));
  expectNearZero("growth over the last 6,000, MB", (last[0] - bytes) / 2 ** 20, 8);
  expectNearZero("objects gained", last[1] - objects, 20);
  expectNearZero("buses gained", last[2] - buses, 5);
  expect(movie.reports.voices).toBe(0);
});

test("ten shots 80 ms apart are the sum of ten single shots", async () => {
  const movie = await recordScript("runtime/burst", { framesPerSecond: 25 });
  const startOf = (take: string, shot: number) => audioFrameOf(movie.reports[take][0] + 2 * shot, 48000, 25);
  const [single, ten] = ["1", "10"].map((take) =>
    sliceAudio(movie.audio, startOf(take, 0), startOf(take, 0) + 130_000),
  );
  const summed = { ...single, channels: single.channels.map((channel) => new Float32Array(channel.length)) };
  for (let shot = 0; shot < 10; shot++) {
    const offset = startOf("10", shot) - startOf("10", 0);
    for (const [index, channel] of summed.channels.entries())
      for (let at = offset; at < channel.length; at++) channel[at] += single.channels[index][at - offset];
  }
  expectNearZero("level, dB", levelDb(ten) - levelDb(summed), 0.5);
  console.info(`difference: ${(levelDb(subtractAudio(ten, summed)) - levelDb(summed)).toFixed(1)} dB`);
  expect(levelDb(subtractAudio(ten, summed)) - levelDb(summed)).toBeLessThan(-30);
});

test("bad samples and triangles poison nothing, and each gets one message that names the node", async () => {
  const movie = await recordScript("runtime/bad_data");
  const lossDb = (take: string) => powerDb(movie.take("clean")) - powerDb(movie.take(take));
  for (const take of ["nan-earshot", "nan-adopted", "degenerate", "not-finite", "refused"])
    expectNearZero(`${take}, dB`, lossDb(take), 0.1);
  expect(lossDb("flipped")).toBeGreaterThan(19);
  expect(
    movie.complaints.filter((line) => /Stage/.test(line)),
    movie.log,
  ).toEqual([
    expect.stringMatching(/Earshot: its stream has samples that are not finite/),
    expect.stringMatching(/Adopted: its stream has samples that are not finite/),
    expect.stringMatching(/Slivers: 2 of its 2 triangles have no area/),
    expect.stringMatching(/Broken: 1 of its 1 triangles are not finite/),
    expect.stringMatching(/Flipped: some of its triangles are flipped/),
    expect.stringMatching(/Huge is left out.* 1000 triangles.*earshot\/geometry\/max_triangles/),
  ]);
});

describe("a simulation that", () => {
  let library: string;
  beforeAll(async () => {
    library = await buildTarget("unruly-simulation.so");
  });

  test.concurrent.for([
    ["stalls for 2 s", 344, /simulation has stalled/],
    ["throws", 345, /failed in a tick/],
    ["loops for ever", 346, /simulation has stalled/],
  ] as const)("%s stops no sound, says so once, and recovers", async ([, speed, message], { expect }) => {
    const { reports, complaints, log, status } = await runScript("runtime/stalls", { library, userArgs: [`${speed}`] });
    expect(complaints, log).toEqual([expect.stringMatching(message)]);
    const [before, during, withNewSound, withCrowd, after] = reports.levels;
    expect(during - before).toBeCloseTo(0, 0);
    expect(withNewSound - before).toBeCloseTo(3, 0);
    expect(withCrowd - before).toBeCloseTo(3, 0);
    expect(after - before).toBeCloseTo(-6, 0);
    expect(status).toBe(0);
  });
});
