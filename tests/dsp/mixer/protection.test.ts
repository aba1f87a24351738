import { describe, expect, test } from "vitest";
import { peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { expectWithin } from "../../within.ts";
import { native, RATES_HZ, Rig } from "../fixture.ts";
import { amplitudeToDb, artefactsDb, between } from "../measure.ts";

const TAP = { taps: [{ gain: Math.SQRT2 }] };

describe.each(RATES_HZ)("protection at %i Hz", (rateHz) => {
  test("leaves a signal just under full scale untouched", () => {
    const [off, on] = [false, true].map((protection) => {
      const rig = new Rig({ rateHz, protection });
      rig.play(rig.tone(100, 1, 0.99), TAP);
      return rig.render(1);
    });
    expectWithin(peakAmplitude(off), 0.99, 0.002);
    expect(peakAmplitude(subtractAudio(on, off))).toBe(0);
  });

  test("holds the sum of buses within full scale through sudden bursts", () => {
    const rig = new Rig({ rateHz, protection: true });
    const random = seededRandom(rateHz);
    for (const bus of [0, 1, 2]) {
      native.openBus(rig.renderer, bus);
      const burst = () => (random() < 0.0005 ? 100 * random() : random() - 0.5);
      rig.play(Float32Array.from({ length: 2 * rateHz }, burst), TAP, { bus });
    }
    const peak = peakAmplitude(rig.render(2, undefined, [0, 1, 2]));
    expect(peak).toBeLessThanOrEqual(1);
    expect(peak).toBeGreaterThan(0.9);
  });

  test.each([60, 1000])("turns down a lasting overload of %i Hz without distorting it", (hz) => {
    const rig = new Rig({ rateHz, protection: true });
    rig.play(rig.tone(hz, 3, 10), TAP);
    const heard = between(rig.render(2), 0.5, 2);
    expectWithin(amplitudeToDb(peakAmplitude(heard)), 0, 0.2);
    expect(artefactsDb(heard, hz, 100)).toBeLessThan(-60);
  });
});

test("the gain is back soon after one shot, and slowly after a long overload", () => {
  const levelAfter = (overloadSeconds: number) => {
    const rig = new Rig({ protection: true });
    rig.play(rig.tone(1000, 20, 0.1), TAP);
    rig.play(rig.tone(300, overloadSeconds, 10), TAP);
    const heard = rig.render(overloadSeconds + 10);
    const dbAt = (seconds: number) =>
      amplitudeToDb(peakAmplitude(between(heard, overloadSeconds + seconds, overloadSeconds + seconds + 0.01)) / 0.1);
    return [dbAt(0.5), dbAt(9.5)];
  };
  const [shot, lasting] = [levelAfter(0.01), levelAfter(3)];
  expect(shot[0]).toBeGreaterThan(-1);
  expect(lasting[0]).toBeLessThan(-6);
  expectWithin(lasting[1], 0, 0.02);
});

test("switched off, it lets anything through", () => {
  const rig = new Rig({ protection: false });
  rig.play(rig.tone(100, 1, 10), TAP);
  expectWithin(peakAmplitude(rig.render(1)), 10, 0.02);
});
