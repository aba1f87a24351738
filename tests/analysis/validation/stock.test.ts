// The capture rig itself, checked with a player whose sound is known.
import { expect, test } from "vitest";
import { captureScenario } from "../../../analysis/capture/capture.ts";
import { RATES_HZ } from "../../../analysis/capture/movie.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { distanceMetres } from "../../../analysis/scenario/scenario.ts";
import { peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { measureCapture } from "../../../analysis/validation/measure.ts";
import { expectWithin } from "../../within.ts";

const scenario = defineScenario({
  geometry: [{ type: "room", min: [0, 0, 0], size: [9, 3, 9] }],
  turn_degrees: [10, 40, 0],
  sources: { source: [1, 1, 1] },
  receivers: { near: [3, 1, 1], above: [1, 2.5, 1], far: [8, 2, 8] },
});

test.for(RATES_HZ)(
  "at %i Hz, the stock player's shots start together, fall as 1/d and have no reflections",
  async (rateHz) => {
    const pairs = await captureScenario(scenario, { player: "stock", rateHz });
    const onsets = pairs.map(({ response }) => response.channels[0].findIndex((sample) => sample !== 0));
    expect(new Set(onsets).size).toBe(1);
    expect(onsets[0]).toBeGreaterThanOrEqual(0);
    expect(onsets[0]).toBeLessThan(128);
    for (const pair of pairs) {
      expect(pair.response.rateHz).toBe(rateHz);
      expect(peakAmplitude(subtractAudio(pair.response, pair.freeField))).toBe(0);
      const measurement = measureCapture(pair, true);
      expect(measurement.map((band) => band.reflectedDb)).toEqual([null, null, null]);
      // Only the low band is clear of the stock player's distance filter.
      expectWithin(measurement[0].directDb, -20 * Math.log10(distanceMetres(pair)), 0.1);
    }
  },
);
