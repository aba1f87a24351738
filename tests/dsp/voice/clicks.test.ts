import { describe, expect, test } from "vitest";
import { peakAmplitude } from "../../../analysis/signal/audio.ts";
import { expectWithin } from "../../within.ts";
import {
  at,
  LEFT,
  type Mode,
  native,
  packTable,
  RATES_HZ,
  RIGHT,
  Rig,
  type TableSpec,
  ticking,
  turnedLeft,
} from "../fixture.ts";
import { amplitudeToDb, artefactsDb, between, energyDb } from "../measure.ts";
import { passing } from "../passing.ts";

describe("no click in a steady tone", () => {
  const late = (decaySeconds: number, key = 0, onsetSeconds = 0.02) => ({
    key,
    onsetSeconds,
    slopes: [{ energy: 0.3, decaySeconds }],
  });
  const changes: Record<string, [TableSpec, TableSpec]> = {
    "a tap appears": [{}, { taps: [{ ownHrir: true }] }],
    "a tap is lost": [{ taps: [{}] }, {}],
    "a door shuts": [{ taps: [{ ownHrir: true }] }, { taps: [{ gain: [0.3, 0.03, 0], ownHrir: true }] }],
    "a key changes": [{ taps: [{ key: 1 }] }, { taps: [{ key: 2, delaySeconds: 0.0305 }] }],
    "a delay jumps under one key": [{ taps: [{}] }, { taps: [{ delaySeconds: 0.3005 }] }],
    "a direction flips": [{ taps: [{ direction: LEFT }] }, { taps: [{ direction: RIGHT }] }],
    "an HRIR's direction flips": [
      { taps: [{ direction: LEFT, ownHrir: true }] },
      { taps: [{ direction: RIGHT, ownHrir: true }] },
    ],
    "an HRIR turns by 70°": [{ taps: [{ ownHrir: true }] }, { taps: [{ direction: [0.94, 0, -0.34], ownHrir: true }] }],
    "a tap gets an HRIR": [{ taps: [{ direction: LEFT }] }, { taps: [{ direction: LEFT, ownHrir: true }] }],
    "a tap loses its HRIR": [{ taps: [{ direction: LEFT, ownHrir: true }] }, { taps: [{ direction: LEFT }] }],
    "the ceiling drops": [{ taps: [{}] }, { volumeCeiling: 0, taps: [{}] }],
    "the room changes": [{ late: late(0.3) }, { late: late(2, 1, 0.1) }],
    "rays first find a reverb": [
      { taps: [{}], late: { slopes: [] } },
      { taps: [{}], late: late(1) },
    ],
    "a door shuts on the reverb": [{ late: late(1) }, { late: { slopes: [{ energy: 1e-5, decaySeconds: 1 }] } }],
    "the reverb's delay jumps": [{ late: late(0.3) }, { late: { ...late(0.3, 1), delaySeconds: 0.2 } }],
    "the reverb turns": [
      { late: { ...late(0.3), direction: LEFT, directionalShare: 1 } },
      { late: { ...late(0.3), direction: RIGHT, directionalShare: 1 } },
    ],
  };

  function hear(rig: Rig, table: TableSpec, change: (voice: object) => void) {
    const voice = rig.play(rig.tone(1000, 3), table);
    const heard = rig.render(
      2,
      at(1.2, () => change(voice)),
    );
    return between(heard, 0.8, 2);
  }

  describe.each(RATES_HZ)("at %i Hz", (rateHz) => {
    test.each(Object.keys(changes))("when %s", (name) => {
      const [before, after] = changes[name];
      const rig = new Rig({ rateHz, mode: "headphones" });
      const heard = hear(rig, before, (voice) => native.publishTable(voice, packTable(after)));
      expect(peakAmplitude(heard)).toBeGreaterThan(0.05);
      expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
    });

    test.each([true, false])("at a camera cut (own HRIR: %s)", (ownHrir) => {
      const rig = new Rig({ rateHz, mode: "headphones" });
      const heard = hear(rig, { taps: [{ direction: LEFT, ownHrir }] }, () => rig.listen({ axes: turnedLeft(3) }));
      expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
      const [left, right] = between(heard, 1, 1.2).channels;
      expect(energyDb(right) - energyDb(left)).toBeGreaterThan(3);
    });

    test("at a pause, a stop or a step of volume", () => {
      const actions = [
        (voice: object) => native.setVoicePaused(voice, 1),
        native.stopVoice,
        (v: object) => native.setVoiceVolume(v, 0),
      ];
      for (const action of actions) {
        const heard = hear(new Rig({ rateHz }), { taps: [{}] }, action);
        expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
        expect(peakAmplitude(between(heard, 0.5, 1.2))).toBe(0);
      }
    });
  });

  test.each<[Mode, Mode]>([
    ["headphones", "speakers"],
    ["speakers", "omni"],
    ["omni", "headphones"],
  ])("from %s to %s", (from, to) => {
    const table = { taps: [{ direction: LEFT, ownHrir: true }] };
    const rig = new Rig({ mode: from });
    const heard = hear(rig, table, () => rig.listen({ mode: to }));
    expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
    const unswitched = hear(new Rig({ mode: to }), table, () => {});
    expectWithin(peakAmplitude(between(heard, 1, 1.2)), peakAmplitude(between(unswitched, 1, 1.2)), 1e-4);
  });

  test.each([0.5, 1.5, 5])("as it walks past at %f m/s", (speed) => {
    const rig = new Rig({ mode: "headphones" });
    const tableAt = (seconds: number) => {
      const tap = passing(speed, 2, 2)(seconds);
      return { taps: [true, false].map((ownHrir) => ({ ...tap, gain: 1 / tap.metres, ownHrir })) };
    };
    const voice = rig.play(rig.tone(1000, 5), tableAt(0));
    expect(artefactsDb(between(rig.render(4, ticking(voice, tableAt)), 0.2, 4), 1000)).toBeLessThan(-60);
  });

  test("when every block brings 64 new keys", () => {
    const rig = new Rig();
    const tableOf = (first: number) => ({
      taps: Array.from({ length: 64 }, (_, i) => ({ key: first + i, gain: 1 / 64 })),
    });
    const voice = rig.play(rig.tone(1000, 3), tableOf(0));
    let blocks = 0;
    const heard = between(
      rig.render(2, () => native.publishTable(voice, packTable(tableOf(64 * ++blocks)))),
      0.2,
      2,
    );
    expect(artefactsDb(heard, 1000)).toBeLessThan(-60);
    expectWithin(amplitudeToDb(peakAmplitude(heard) / Math.SQRT1_2), 0, 1);
  });
});
