import { expect, test } from "vitest";
import { type Audio, peakAmplitude } from "../../../analysis/signal/audio.ts";
import { expectWithin } from "../../within.ts";
import { at, native, packTable, Rig } from "../fixture.ts";
import { artefactsDb, between, energyDb } from "../measure.ts";

const REVERB = { late: { slopes: [{ energy: 1, decaySeconds: 2 }] } };
const levelDb = (audio: Audio, from: number, until: number) => energyDb(...between(audio, from, until).channels);

test("a pause holds a tail and a reflection that is on its way, and they go on afterwards", () => {
  const hear = (pauseSeconds: number) => {
    const rig = new Rig();
    rig.play(Float32Array.of(1), { taps: [{ delaySeconds: 0.8 }], ...REVERB });
    return rig.render(3, (seconds) =>
      native.setBusControls(rig.renderer, 0, 1, Number(seconds > 0.3 && seconds < 0.3 + pauseSeconds), 0),
    );
  };
  const [paused, plain] = [hear(1), hear(0)];
  expect(peakAmplitude(between(paused, 0.4, 1.3))).toBe(0);
  expectWithin(levelDb(paused, 1.4, 1.6), levelDb(plain, 0.5, 0.7), 1);
  expectWithin(peakAmplitude(between(paused, 1.6, 1.8)), peakAmplitude(between(plain, 0.7, 0.9)), 0.001);
});

test("a sound that starts on a paused bus waits whole", () => {
  const rig = new Rig();
  native.setBusControls(rig.renderer, 0, 1, 1, 0);
  rig.play(Float32Array.of(1), { taps: [{}] });
  const heard = rig.render(
    1,
    at(0.5, () => native.setBusControls(rig.renderer, 0, 1, 0, 0)),
  );
  expect(peakAmplitude(between(heard, 0, 0.5))).toBe(0);
  expect(peakAmplitude(heard)).toBe(peakAmplitude(new Rig().shoot({ taps: [{}] })));
});

test.for([100, 500, 2000])("the low-pass is a fourth-order Butterworth at %i Hz, within two blocks", (hz) => {
  const rig = new Rig();
  rig.play(rig.tone(hz, 2), { taps: [{}] });
  const heard = rig.render(
    1,
    at(0.5, () => native.setBusControls(rig.renderer, 0, 1, 0, 500)),
  );
  expectWithin(levelDb(heard, 0.523, 0.623) - levelDb(heard, 0.3, 0.4), -10 * Math.log10(1 + (hz / 500) ** 8), 0.5);
});

test("a bus's gain ramps without a click", () => {
  const rig = new Rig();
  rig.play(rig.tone(1000, 2), { taps: [{}] });
  const heard = rig.render(
    1.5,
    at(0.7, () => native.setBusControls(rig.renderer, 0, 0.1, 0, 0)),
  );
  expectWithin(levelDb(heard, 1, 1.2) - levelDb(heard, 0.3, 0.5), -20, 0.01);
  expect(artefactsDb(between(heard, 0.2, 1.5), 1000, 200)).toBeLessThan(-60);
});

test.for([1, 511, 512, 513, 5000.4])("a flat layer at frame %f starts there, untouched", (frames) => {
  const rig = new Rig({ mode: "headphones" });
  const layers = native.makeLayers(1);
  native.addLayer(layers, Float32Array.of(1), 0, 0.25);
  native.addLayer(layers, Float32Array.of(1), frames, 0.5);
  native.playFlat(rig.renderer, layers, packTable({}));
  for (const channel of rig.render(0.2).channels) {
    const first = channel.findIndex((sample) => sample > 0.1);
    expect([channel[first], channel[first + Math.round(frames)]]).toEqual([
      expect.closeTo(0.25, 4),
      expect.closeTo(0.5, 4),
    ]);
  }
});
