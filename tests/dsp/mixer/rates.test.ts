// Devices impose rates far from the usual ones.
import { describe, expect, test } from "vitest";
import { type Audio, peakAmplitude } from "../../../analysis/signal/audio.ts";
import { indexOfMax } from "../../../analysis/signal/series.ts";
import { BLOCK_FRAMES } from "../../../ts/shared/constants.ts";
import { VoiceState } from "../../../ts/shared/layouts.ts";
import { expectWithin } from "../../within.ts";
import { Bus, native as convolution, padded } from "../convolution/fixture.ts";
import { at, native, packTable, RIGHT, Rig, ticking } from "../fixture.ts";
import { amplitudeToDb, artefactsDb, between, cents, energyDb, pitchTrack, shadowDb, transformAt } from "../measure.ts";

const RATES_HZ = [4000, 8000, 12345, 100001, 384000, 768000];

const gainDbAt = (response: Audio, hz: number) => amplitudeToDb(transformAt(response, hz).size / Math.SQRT1_2);

describe.each(RATES_HZ)("at %i Hz", (rateHz) => {
  test("a tap has its gain in each band and its delay, whichever block it starts in, and the voice ends", () => {
    const rig = new Rig({ rateHz });
    for (let blocksBefore = 0; blocksBefore < 3; blocksBefore++) {
      rig.render(BLOCK_FRAMES / rateHz);
      const voice = rig.play(Float32Array.of(1), { taps: [{ delaySeconds: 0.02, gain: [1, 0.5, 0.25] }] });
      const heard = rig.render(Math.max(0.1, (8 * BLOCK_FRAMES) / rateHz));
      expectWithin(indexOfMax(heard.channels[0]) - rig.latencyFrames, 0.02 * rateHz, 1);
      expectWithin(gainDbAt(heard, 60), 0, 0.3);
      expectWithin(gainDbAt(heard, 800), -6.02, 0.2);
      for (const hz of [2900, 15000].filter((it) => it < 0.37 * rateHz)) expectWithin(gainDbAt(heard, hz), -12.04, 0.5);
      expect(native.voiceState(voice)).toBe(VoiceState.done);
    }
  });

  test("the reverb has its energy and its decay", () => {
    const rig = new Rig({ rateHz });
    // A click an octave wide round 800 Hz, so that every rate carries all of it.
    const click = Float32Array.from({ length: 0.008 * rateHz }, (_, i) => {
      const seconds = i / rateHz - 0.004;
      return Math.cos(2 * Math.PI * 800 * seconds) * Math.exp(-((seconds / 0.0007) ** 2));
    });
    rig.play(click, { late: { slopes: [{ energy: 0.25, decaySeconds: 1 }] } });
    const heard = rig.render(1.2);
    expectWithin(energyDb(...heard.channels) - energyDb(click), -6.02, 1);
    const [early, late] = [0.1, 0.6].map((from) => energyDb(...between(heard, from, from + 0.4).channels));
    expectWithin(early - late, 30, 2);
  });

  test("headphones have the head that they have at 48 kHz", () => {
    const [heard, usual] = [rateHz, 48000].map((rate) =>
      new Rig({ rateHz: rate, mode: "headphones" }).shoot({ taps: [{ direction: RIGHT, ownHrir: true }] }, 0.2),
    );
    expectWithin(gainDbAt(heard, 800), gainDbAt(usual, 800), 0.5);
    expectWithin(shadowDb(heard, 800), shadowDb(usual, 800), 0.5);
  });

  test("a receding tone has its pitch, and goes through a pause with no click", () => {
    const rig = new Rig({ rateHz });
    const tableAt = (seconds: number) => ({ taps: [{ delaySeconds: 0.01 + 0.05 * seconds, delayRate: 0.05 }] });
    const voice = rig.play(rig.tone(400, 3), tableAt(0));
    const actions = [
      ticking(voice, tableAt),
      at(0.6, () => native.setVoicePaused(voice, 1)),
      at(0.903, () => native.setVoicePaused(voice, 0)),
    ];
    const heard = rig.render(2, (seconds) => {
      for (const act of actions) act(seconds);
    });
    expectWithin(cents(pitchTrack(between(heard, 1.4, 2), 200)[0].hz, 380), 0, 5);
    expect(artefactsDb(between(heard, 0.2, 2), 380)).toBeLessThan(-50);
  });

  test("a flat sound passes as it is", () => {
    const rig = new Rig({ rateHz });
    const layers = native.makeLayers(1);
    native.addLayer(layers, rig.tone(400, 1, 0.5), 0, 1);
    native.playFlat(rig.renderer, layers, packTable({}));
    for (const channel of between(rig.render(0.6), 0.3, 0.6).channels)
      expectWithin(energyDb(channel), energyDb(rig.tone(400, 0.3, 0.5)), 0.05);
  });

  test("a convolution keeps the gain of a 48 kHz response, and changes it with no click", () => {
    const bus = new Bus(undefined, rateHz);
    const echo = (gain: number) => [Float32Array.from({ length: 4800 }, (_, i) => (i === 2400 ? gain : 0))];
    bus.load(echo(0.5), 48000);
    const blocks = Math.ceil(rateHz / BLOCK_FRAMES);
    const tone = padded([], blocks).map((_, i) => Math.sin((2 * Math.PI * 410 * i) / rateHz));
    const heard = bus.mix([tone], (block) => {
      bus.update(BLOCK_FRAMES / rateHz);
      if (block !== Math.round(0.4 * blocks)) return;
      bus.load(echo(-1), 48000);
      convolution.setConvolutionLevels(bus.effect, 0, 0.25);
    });
    expectWithin(peakAmplitude(between(heard, 0.1, 0.3)), 0.5, 0.005);
    expectWithin(peakAmplitude(between(heard, 0.93, 1)), 0.25, 0.005);
    expect(artefactsDb(between(heard, 0.1, 1), 410)).toBeLessThan(-60);
  });
});

test("what lies above the renderer's own rate does not fold down", () => {
  const rig = new Rig({ rateHz: 384000 });
  rig.play(rig.tone(47000, 0.3), { taps: [{}] });
  expect(amplitudeToDb(peakAmplitude(between(rig.render(0.25), 0.1, 0.25)))).toBeLessThan(-80);
});
