import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { between, powerDb, type Recording, recordScript } from "../godot.ts";

const record = (simulatedSlowness: number) =>
  recordScript("runtime/simulated_clock", { framesPerSecond: 60, simulatedSlowness });

let usual: Recording;
beforeAll(async () => {
  await buildAddon();
  usual = await record(1);
  expect(usual.complaints, usual.log).toEqual([]);
});

test("under the simulated clock, the probe stands in while a level is read, and the governor climbs", () => {
  expect(usual.reports.probedFrames).toBeGreaterThan(10);
  expect(usual.reports).toMatchObject({ tiers: ["low", "medium", "high"], bodies: 606 });
  expect(powerDb(between(usual.audio, 0.2, 0.3))).toBeGreaterThan(-40);
});

test("it repeats bit for bit", async () => {
  const { channels } = (await record(1)).audio;
  expect(channels[0].findIndex((sample, frame) => sample !== usual.audio.channels[0][frame])).toBe(-1);
});

test("a machine that is three times slower reads for longer, and stays at a lower tier", async () => {
  const { reports } = await record(3);
  expect(reports.probedFrames).toBeGreaterThan(2 * usual.reports.probedFrames);
  expect(reports.tiers).toEqual(["low", "medium"]);
});
