import { describe, expect, test } from "vitest";
import { type Audio, peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { risingEdge } from "../../../analysis/signal/fft.ts";
import { expectWithin } from "../../within.ts";
import { at, native, RATES_HZ, RIGHT, Rig, type TableSpec } from "../fixture.ts";
import { artefactsDb, between, energyDb } from "../measure.ts";

const TAPS = [{ ownHrir: true }, { delaySeconds: 0.03, direction: RIGHT, gain: 0.5 }];
const roomOf = (decaySeconds: number): TableSpec => ({
  taps: TAPS,
  late: { onsetSeconds: 0.02, slopes: [{ energy: 0.3, decaySeconds }] },
});
const differenceOf = (a: Audio, b: Audio) => peakAmplitude(subtractAudio(a, b));

interface Take {
  table?: TableSpec;
  toneSeconds?: number;
  /** The buses that are heard. */
  buses?: number[];
  rateHz?: number;
  /** At each time, in seconds. */
  actions?: Record<number, (voice: object, rig: Rig) => void>;
}

/** Two seconds of a tone that starts on bus 0. */
function hear({ table = roomOf(0.3), toneSeconds = 3, buses = [0], rateHz, actions = {} }: Take): Audio {
  const rig = new Rig({ rateHz, mode: "headphones" });
  for (const bus of [1, 2]) native.openBus(rig.renderer, bus);
  // An abrupt start would ring on in the tail, and pass for a click.
  const swelling = rig.tone(1000, toneSeconds).map((sample, i) => sample * risingEdge(i, 0, 0.1 * rig.rateHz));
  const voice = rig.play(swelling, table);
  const cues = Object.entries(actions).map(([seconds, action]) => at(Number(seconds), () => action(voice, rig)));
  return rig.render(
    2,
    (nowSeconds) => {
      for (const cue of cues) cue(nowSeconds);
    },
    buses,
  );
}

describe("a voice that changes its bus", () => {
  const to = (bus: number) => (voice: object) => native.setVoiceBus(voice, bus);

  test("sounds the same in the sum of all buses, and ends up on the last one named", () => {
    const actions = { 0.6: to(1), 0.62: to(2) };
    const stayed = hear({});
    expect(differenceOf(hear({ actions, buses: [0, 1, 2] }), stayed)).toBeLessThan(1e-4);
    expect(differenceOf(between(hear({ actions, buses: [2] }), 1.5, 2), between(stayed, 1.5, 2))).toBeLessThan(1e-4);
  });

  test.each(RATES_HZ)("clicks on neither bus at %i Hz, since one of them may be muted", (rateHz) => {
    for (const bus of [0, 1]) {
      const heard = between(hear({ rateHz, actions: { 1.2: to(1) }, buses: [bus] }), 0.8, 2);
      expect(peakAmplitude(heard)).toBeGreaterThan(0.3);
      expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
    }
  });

  test("leaves its tail on the old one", () => {
    const take = { table: roomOf(3), toneSeconds: 0.2, actions: { 0.5: to(1) } };
    const stayed = between(hear({ ...take, actions: {} }), 1, 2);
    expect(peakAmplitude(stayed)).toBeGreaterThan(0.001);
    expect(peakAmplitude(between(hear({ ...take, buses: [1] }), 1, 2))).toBe(0);
    expect(differenceOf(between(hear(take), 1, 2), stayed)).toBeLessThan(1e-6);
  });

  test("before its first block is on the new one from its first sample", () => {
    expect(differenceOf(hear({ actions: { 0: to(1) }, buses: [1] }), hear({}))).toBe(0);
  });

  test.each([3, -1, 32])("stays where it is if bus %i is not open", (bus) => {
    expect(differenceOf(hear({ actions: { 0.5: to(bus) } }), hear({}))).toBe(0);
  });
});

describe("cutting the tails", () => {
  const cut = (_: object, rig: Rig) => native.cutTails(rig.renderer);

  test.each(RATES_HZ)("silences every bus within 0.15 s at %i Hz, without a click", (rateHz) => {
    for (const bus of [0, 1]) {
      const actions = { 0.2: (voice: object) => native.setVoiceBus(voice, bus), 0.5: native.stopVoice, 1.2: cut };
      const heard = hear({ rateHz, table: roomOf(12), actions, buses: [bus] });
      expect(peakAmplitude(between(heard, 1.1, 1.2))).toBeGreaterThan(0.01);
      expect(peakAmplitude(between(heard, 1.35, 2))).toBe(0);
      expect(artefactsDb(between(heard, 0.8, 2), 1000)).toBeLessThan(-60);
    }
  });

  test("leaves nothing of a voice that is turned down with it", () => {
    const hush = (voice: object, rig: Rig) => {
      native.setVoiceVolume(voice, 0);
      cut(voice, rig);
    };
    expect(peakAmplitude(between(hear({ table: roomOf(12), actions: { 1: hush } }), 1.15, 2))).toBeLessThan(1e-4);
  });

  test.each(RATES_HZ)("lets a sound that plays on fill the room again at %i Hz, without a click", (rateHz) => {
    const heard = hear({ rateHz, actions: { 1.1: cut } });
    expect(artefactsDb(between(heard, 0.8, 2), 1000)).toBeLessThan(-60);
    expect(differenceOf(between(heard, 1.7, 2), between(hear({ rateHz }), 1.7, 2))).toBeLessThan(1e-3);
  });

  test("drops an echo that is still on its way", () => {
    const table = { late: { onsetSeconds: 1.2, slopes: [{ energy: 1, decaySeconds: 0.2 }] } };
    expect(peakAmplitude(hear({ table, toneSeconds: 0.2 }))).toBeGreaterThan(0.1);
    expect(peakAmplitude(hear({ table, toneSeconds: 0.2, actions: { 0.6: cut } }))).toBe(0);
  });

  test("does not touch taps", () => {
    const table = { taps: TAPS };
    expect(differenceOf(hear({ table, actions: { 1: cut } }), hear({ table }))).toBe(0);
  });

  test.each([true, false])("spares the next shot (a tail was ringing: %s)", (wasRinging) => {
    const rig = new Rig();
    if (wasRinging) rig.shoot(roomOf(5));
    native.cutTails(rig.renderer);
    if (wasRinging) rig.render(0.1);
    const [after, fresh] = [rig, new Rig()].map((each) => between(each.shoot({ late: roomOf(1).late }, 1), 0.02, 1));
    expectWithin(energyDb(...after.channels), energyDb(...fresh.channels), 0.01);
  });
});
