import { describe, expect, test } from "vitest";
import { AudioLoad } from "../../../ts/shared/layouts.ts";
import { expectWithin } from "../../within.ts";
import { native, packTable, Rig, type TableSpec, ticking } from "../fixture.ts";
import { artefactsDb, between, energyDb } from "../measure.ts";

const UNLIMITED = 2 ** 30;
const VOICES = 6;
const TAPS = 18;

function tableOf(voice: number): TableSpec {
  const taps = Array.from({ length: TAPS }, (_, index) => ({
    delaySeconds: 0.005 + 0.0031 * index + 0.0007 * voice,
    gain: index === 0 ? 0.1 : 0.1 * 0.93 ** index,
    ownHrir: index < 2,
  }));
  return { taps, late: { key: voice + 1, onsetSeconds: 0.03, slopes: [{ energy: 0.01, decaySeconds: 0.5 }] } };
}

function crowd(taps: number, hrirs: number, timeShare = 0) {
  const rig = new Rig({ mode: "headphones" });
  native.setMixBudget(rig.renderer, taps, hrirs, timeShare);
  let state = 1;
  const noise = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
  for (let voice = 0; voice < VOICES; voice++) rig.play(Float32Array.from({ length: 150_000 }, noise), tableOf(voice));
  const { channels } = between(rig.render(3), 1, 3);
  const load = new Float64Array(AudioLoad.size);
  native.reportLoad(rig.renderer, load);
  return { levelDb: energyDb(...channels), load };
}

describe("the mix's budget", () => {
  const whole = crowd(UNLIMITED, UNLIMITED);

  test("takes nothing where there is room", () => {
    expect([...whole.load.subarray(AudioLoad.taps)]).toEqual([VOICES * TAPS, 2 * VOICES, 0]);
  });

  test.for([60, 24, 12])("of %i taps is kept, and so is the energy", (taps) => {
    const { load, levelDb } = crowd(taps, UNLIMITED);
    expect(load[AudioLoad.taps]).toBeLessThanOrEqual(taps + VOICES);
    expect(load[AudioLoad.taps]).toBeGreaterThanOrEqual(taps - 2 * VOICES);
    expectWithin(levelDb, whole.levelDb, 1);
  });

  test("of HRIRs goes to the loudest, and drops no tap", () => {
    const { load } = crowd(UNLIMITED, VOICES);
    expect([load[AudioLoad.taps], load[AudioLoad.hrirs]]).toEqual([VOICES * TAPS, VOICES]);
  });

  test("sheds all but the direct sound where no machine has the time", () => {
    const { load } = crowd(UNLIMITED, UNLIMITED, 1e-7);
    expect([...load.subarray(AudioLoad.taps)]).toEqual([2 * VOICES, 0, 1]);
  });
});

test("a delay line grows under a receding tone with no click", () => {
  const rig = new Rig();
  const RATE = 0.1;
  const tableAt = (seconds: number) => ({ taps: [{ delaySeconds: 0.01 + RATE * seconds, delayRate: RATE }] });
  const voice = native.playGrowing(rig.renderer, rig.tone(1000, 6), packTable(tableAt(0)), 0.05, 2);
  const tick = ticking(voice, tableAt);
  const heard = rig.render(5, (seconds) => {
    tick(seconds);
    native.collectVoices(rig.renderer);
  });
  expect(artefactsDb(between(heard, 0.5, 5), 1000 * (1 - RATE), 50)).toBeLessThan(-55);
});
