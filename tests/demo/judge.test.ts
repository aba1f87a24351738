import { expect, test } from "vitest";
import { judgeTour } from "../../tools/tour/judge.ts";

const RATE_HZ = 8000;
const LOG = "Godot Engine v4.6\nTOUR STOP house 1 3\nTOUR STOP club 4.5 6\nTOUR END\n";

/** Six seconds of a tone whose peak is a tenth of full scale. */
function tour(log = LOG, plant: (channels: Float32Array[]) => void = () => {}, status = 0) {
  const tone = () => Float32Array.from({ length: 6 * RATE_HZ }, (_, i) => 0.1 * Math.sin((Math.PI * i) / 4));
  const channels = [tone(), tone()];
  plant(channels);
  return judgeTour({ audio: { rateHz: RATE_HZ, channels }, log, status });
}

test("a good tour has no fault, and its stops have the tone's level and peak", () => {
  const figures = { levelDb: expect.closeTo(-23.01, 1), peakDb: expect.closeTo(-20, 1) };
  expect(tour()).toEqual({
    faults: [],
    stops: [
      { name: "house", fromSeconds: 1, untilSeconds: 3, ...figures },
      { name: "club", fromSeconds: 4.5, untilSeconds: 6, ...figures },
    ],
  });
  expect(tour(LOG.replaceAll("\n", "\r\n"))).toEqual(tour());
});

test.each([0, 0.0009])("a stop at an amplitude of %s is silent, though there is sound either side", (amplitude) => {
  const { faults } = tour(LOG, (channels) => {
    for (const channel of channels) channel.fill(amplitude, RATE_HZ, 3 * RATE_HZ);
  });
  expect(faults).toEqual(["house is silent: its level is under -60 dB"]);
});

test.each([
  [2, 1, "it clips at house, first at 2.0 s"],
  [3.5, -1, "it clips on the way to club, first at 3.5 s"],
])("one full-scale sample in one channel at %s s is clipping", (seconds, value, fault) => {
  expect(tour(LOG, ([, right]) => right.set([value], seconds * RATE_HZ)).faults).toEqual([fault]);
});

test.each(["ERROR: no bus", "WARNING: unknown event", "SCRIPT ERROR: null", "SHADER ERROR: no uniform"])(
  "%s is a fault, told once",
  (line) => expect(tour(`${line}\n${LOG}${line}\n`).faults).toEqual([`Godot said: ${line}`]),
);

test("a failing exit status is a fault", () => {
  expect(tour(LOG, undefined, 1).faults).toEqual(["Godot ended with exit status 1"]);
});

test.each([
  ["no end", LOG.replace("TOUR END\n", ""), "the tour did not reach its end"],
  ["no stop", "TOUR END\n", "the tour made no stop"],
  ["a stop past the recording", `TOUR STOP pool 5 9\n${LOG}`, "pool lasts until 9 s, but the recording ends at 6.0 s"],
  ["a stop of no length", `TOUR STOP pool 2 2\n${LOG}`, "does not give a name, a start and a later end"],
  ["a stop with no times", `TOUR STOP pool NaN undefined\n${LOG}`, "does not give a name, a start and a later end"],
])("a log with %s is a fault", (_, log, fault) => {
  expect(tour(log).faults).toEqual([expect.stringContaining(fault)]);
});
