// The detectors of clicks and pitch, on tones whose faults are planted.
import { describe, expect, test } from "vitest";
import { artefactLevelsDb } from "../../../analysis/metrics/tone.ts";
import { emissionSeconds } from "../../../analysis/reference/doppler.ts";
import { loadScenario } from "../../../analysis/scenario/load.ts";
import { pairsOf } from "../../../analysis/scenario/scenario.ts";
import { testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { risingEdge } from "../../../analysis/signal/fft.ts";
import { judgePitch } from "../../../analysis/validation/checks/pitch.ts";
import { expectWithin } from "../../within.ts";

const RATE_HZ = 48000;
const tone = (seconds: number) => Math.sin(2000 * Math.PI * seconds);

function sampled(seconds: number, at: (seconds: number) => number): Audio {
  return { rateHz: RATE_HZ, channels: [new Float32Array(seconds * RATE_HZ).map((_, i) => at(i / RATE_HZ))] };
}

describe("the click detector", () => {
  const worstDb = (at: (seconds: number) => number) =>
    Math.max(...artefactLevelsDb(sampled(1, at), 1000).slice(20, 80));

  test.for([-40, -60, -80])("reads a click of one sample at %i dB", (db) => {
    expectWithin(
      worstDb((t) => tone(t) + (t === 0.5 ? 10 ** (db / 20) : 0)),
      db,
      0.5,
    );
  });

  test.for([
    { name: "a step of 0.1 dB", at: (t: number) => tone(t) * (t > 0.50025 ? 1.012 : 1) },
    { name: "a dropped sample", at: (t: number) => tone(t > 0.5 ? t + 1 / RATE_HZ : t) },
    { name: "a chirp over 10 m", at: (t: number) => tone(t - (10 / 343) * risingEdge(t, 0.45, 0.55)) },
  ])("hears $name", ({ at }) => {
    expect(worstDb(at)).toBeGreaterThan(-60);
  });

  test("passes a smooth crossfade, and Doppler's shift at a run", () => {
    const share = (t: number) => risingEdge(t, 0.45, 0.55);
    expect(worstDb((t) => (1 - share(t)) * tone(t) + share(t) * tone(1.02 * t))).toBeLessThan(-75);
  });

  test("gives no figure for silence", () => {
    expect(worstDb(() => 0)).toBeNaN();
  });
});

describe("pitch", () => {
  const scenario = loadScenario(testSceneFile("doppler"));
  const [passing, together, , approaching] = pairsOf(scenario);
  const check = { type: "pitch" as const, hz: 1000, seconds: 5, within_cents: 5, beyond_metres: 30 };
  const [{ atSeconds }] = scenario.shots;
  const leftAt = (seconds: number) => emissionSeconds(scenario, passing, atSeconds + seconds);

  test.for([
    { name: "a source that approaches", pair: passing, seconds: 0.4, ratio: 343 / (343 - 30) },
    { name: "a source that recedes", pair: passing, seconds: 5.5, ratio: 343 / (343 + 30) },
    { name: "a listener that recedes", pair: approaching, seconds: 5.8, ratio: (343 - 30) / 343 },
    { name: "both together", pair: together, seconds: 3, ratio: 1 },
  ])("of $name follows Doppler's formula", ({ pair, seconds, ratio }) => {
    const [from, to] = [seconds, seconds + 0.01].map((time) => emissionSeconds(scenario, pair, time));
    expectWithin((to - from) / 0.01, ratio, 0.001);
  });

  test("of a perfect recording has no error and no steps", () => {
    const { errorCents, stepCents } = judgePitch(
      scenario,
      passing,
      check,
      sampled(5, (t) => tone(leftAt(t))),
    );
    expect(errorCents).toBeLessThan(0.05);
    expect(stepCents).toBeLessThan(0.2);
  });

  test("that changes only 20 times a second has steps", () => {
    const stepped = (t: number) => {
      const tick = Math.floor(20 * t) / 20;
      return leftAt(tick) + 20 * (t - tick) * (leftAt(tick + 0.05) - leftAt(tick));
    };
    expect(
      judgePitch(
        scenario,
        passing,
        check,
        sampled(5, (t) => tone(stepped(t))),
      ).stepCents,
    ).toBeGreaterThan(20);
  });

  test("from the distance at the time of hearing is wrong", () => {
    const naive = (t: number) => t - Math.hypot(30 * (t + atSeconds) - 75, 5) / 343;
    expect(
      judgePitch(
        scenario,
        passing,
        check,
        sampled(5, (t) => tone(naive(t))),
      ).errorCents,
    ).toBeGreaterThan(10);
  });
});
