import { beforeAll, expect, test } from "vitest";
import { pitchTrackHz } from "../../../analysis/metrics/tone.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, pitchHz, powerDb, recordScript } from "../godot.ts";

beforeAll(buildAddon);

test.for([
  ["traced", "Jolt Physics"],
  ["probe", "Jolt Physics"],
  ["probe", "GodotPhysics3D"],
])("a sound is not muffled by what made it: %s, %s", async ([late, engine]) => {
  const movie = await recordScript("playback/sunken_sources", {
    userArgs: [late],
    settings: { "physics/3d/physics_engine": `"${engine}"` },
  });
  expect(movie.complaints, movie.log).toEqual([]);
  const lossDb = (take: string) => powerDb(movie.take("open")) - powerDb(movie.take(take));
  const takes = (kind: string) => Object.keys(movie.reports).filter((name) => name.startsWith(kind));
  expect(takes("heard")).toHaveLength(18);
  for (const take of takes("heard")) expect.soft(Math.abs(lossDb(take)), take).toBeLessThan(2);
  for (const take of takes("muffled")) expect.soft(lossDb(take), take).toBeGreaterThan(30);
});

test("a vehicle of any class is a room at any speed, and the listener's motion counts where it is tracked", async () => {
  const movie = await recordScript("playback/vehicles", { framesPerSecond: 60 });
  expect(movie.complaints, movie.log).toEqual([]);
  const parkedDb = powerDb(movie.take("StaticBody3D at 0"));
  for (const kind of ["StaticBody3D", "AnimatableBody3D", "RigidBody3D", "CharacterBody3D", "tagged"])
    for (const speed of [0, 300])
      expectNearZero(`${kind} at ${speed} m/s, dB`, powerDb(movie.take(`${kind} at ${speed}`)) - parkedDb, 1);
  const cents = (take: string, hz: number) => 1200 * Math.log2(pitchHz(movie.take(take)) / hz);
  expectNearZero("a tone aboard, cents", cents("tone at 300", 1000), 2);
  const widestCents = (take: string, seconds: number) =>
    Math.max(...pitchTrackHz(movie.take(take), 0.02, seconds, 0.04).map((hz) => Math.abs(1200 * Math.log2(hz / 1000))));
  expectNearZero("a tone aboard as it turns away, cents", widestCents("turning", 2.9), 0.3);
  for (const phase of [0, 1, 2])
    expectNearZero(`before a late camera, phase ${phase}, cents`, widestCents(`late camera ${phase}`, 0.4), 0.3);
  for (const listener of ["Camera3D", "AudioListener3D"]) {
    expectNearZero(`${listener}, cents`, cents(`${listener}, tracking 0`, 1000), 1);
    expectNearZero(`${listener} with tracking, cents`, cents(`${listener}, tracking 1`, (1000 * 353) / 343), 2);
  }
});

test("a query agrees with what a player then plays, within 3 dB", async () => {
  const movie = await recordScript("playback/player_queries");
  expect(movie.complaints, movie.log).toEqual([
    expect.stringMatching(/query_path cannot place .* It must be in the tree/),
    expect.stringMatching(/query_path takes a Vector3, an AudioStreamPlayer3D or an EarshotPlayer3D/),
  ]);
  const { reports } = movie;
  expect(reports.refused).toEqual([{}, {}]);
  expect(reports["open/asked"]).toBeCloseTo(-6, 1);
  const playedDb = (take: string) => powerDb(movie.take(take)) - powerDb(movie.take("open")) - 6;
  const takes = ["cone", "doorway", "capped"].flatMap((name) => [`${name}, adopted`, `${name}, earshot`]);
  for (const take of [...takes, "truck"]) expectNearZero(take, reports[`${take}/asked`] - playedDb(take), 3);
  expectNearZero("a point, in the frame of its level", reports.point - 6 - playedDb("doorway, earshot"), 3);
});
