import { describe, expect, test } from "vitest";
import { indexOfMax } from "../../../analysis/signal/series.ts";
import { BLOCK_FRAMES } from "../../../ts/shared/constants.ts";
import { expectWithin } from "../../within.ts";
import { native, packTable, RATES_HZ, Rig, type TableSpec, type Triple } from "../fixture.ts";
import { amplitudeToDb, bandLevelsDb, between, energyDb, transformAt } from "../measure.ts";

describe.each(RATES_HZ)("a tap at %i Hz", (rateHz) => {
  const rig = new Rig({ rateHz });

  test("is flat to 16 kHz and on time at any fraction of a frame", () => {
    for (let frames = 0; frames < 1; frames += 1 / 16) {
      const response = rig.shoot({ taps: [{ delaySeconds: frames / rateHz }] });
      for (const hz of [20, 250, 2500, 8000, 12000, 16000]) {
        expectWithin(amplitudeToDb(transformAt(response, hz).size / Math.SQRT1_2), 0, 0.2, `dB at ${hz} Hz`);
      }
      const radiansPerFrame = (2 * Math.PI * 1000) / rateHz;
      const error = transformAt(response, 1000).radians + radiansPerFrame * (frames + rig.latencyFrames);
      expectWithin(Math.atan2(Math.sin(error), Math.cos(error)) / radiansPerFrame, 0, 0.01, "frames");
    }
  });

  test("has its gain in each band", () => {
    const gains: Triple[] = [
      [1, 0.5, 0.25],
      [0.5, 0.7, 1],
      [0.9, 0.8, 0.3],
    ];
    for (const gain of gains) {
      bandLevelsDb(rig.shoot({ taps: [{ gain }] })).forEach((db, band) => {
        expectWithin(db, amplitudeToDb(gain[band]), band === 0 ? 0.4 : 0.1, `band ${band}`);
      });
    }
  });

  test("keeps a wall's 20 dB from band to band", () => {
    bandLevelsDb(rig.shoot({ taps: [{ gain: [1, 0.1, 0.01] }] })).forEach((db, band) => {
      expectWithin(db, -20 * band, 1, `band ${band}`);
    });
  });

  test("stays a compact pulse when its gains differ", () => {
    const response = rig.shoot({ taps: [{ delaySeconds: 0.02, gain: [1, 0.8, 0.5] }] });
    const arrival = 0.02 + rig.latencyFrames / rateHz;
    expect(indexOfMax(response.channels[0])).toBe(Math.round(arrival * rateHz));
    const core = between(response, arrival - 0.001, arrival + 0.001);
    expectWithin(energyDb(...core.channels), energyDb(...response.channels), 0.02);
  });

  test("comes within 3 ms", () => {
    const response = rig.shoot({ taps: [{ delaySeconds: 0, gain: [0.9, 0.8, 0.6] }] });
    expect(indexOfMax(response.channels[0])).toBeLessThanOrEqual(0.003 * rateHz);
  });

  test("has its low band in phase from 6 ms of delay on, so that it can be the weakest", () => {
    for (const delaySeconds of [0.006, 0.00731, 0.02]) {
      const response = rig.shoot({ taps: [{ delaySeconds, gain: [0.2, 1, 1] }] });
      for (const hz of [60, 125]) expectWithin(transformAt(response, hz).size / Math.SQRT1_2, 0.2, 0.04, `at ${hz} Hz`);
    }
  });

  test("keeps its low band's energy at less delay", () => {
    for (let delaySeconds = 0; delaySeconds < 0.006; delaySeconds += 0.0005) {
      for (const gain of [
        [0.8, 0.5, 0.2],
        [1, 0.1, 0.01],
        [0.98, 0.85, 0.6],
      ] as Triple[]) {
        const [lowDb] = bandLevelsDb(rig.shoot({ taps: [{ delaySeconds, gain }] }));
        expectWithin(lowDb, amplitudeToDb(gain[0]), 1.2, `${gain} after ${delaySeconds} s`);
      }
    }
  });

  test("is held at the voice's longest delay", () => {
    rig.play(Float32Array.of(1), { taps: [{ delaySeconds: 5 }] }, { maxDelaySeconds: 0.2 });
    expect(indexOfMax(rig.render(0.4).channels[0])).toBe(0.2 * rateHz + rig.latencyFrames);
  });
});

test.each([44100, 48000])("a sound starts within a block at %i Hz", (rateHz) => {
  const response = new Rig({ rateHz }).shoot({ taps: [{ delaySeconds: 0 }] });
  expect(indexOfMax(response.channels[0])).toBeLessThan(BLOCK_FRAMES);
});

test("a full table of 64 taps sounds each at its time and level", () => {
  const rig = new Rig();
  const taps = Array.from({ length: 64 }, (_, i) => ({ delaySeconds: 0.005 * (i + 1), gain: 1 / (i + 1) }));
  const response = rig.shoot({ taps }, 0.4);
  for (const { delaySeconds, gain } of taps) {
    const arrival = delaySeconds + rig.latencyFrames / rig.rateHz;
    const pulse = between(response, arrival - 0.002, arrival + 0.002);
    expectWithin(transformAt(pulse, 1000).size / Math.SQRT1_2 / gain, 1, 0.005);
  }
});

test.each([0, 0.2])("a table's gains come over its ramp of %f s, or the usual one", (rampSeconds) => {
  const rig = new Rig();
  const voice = rig.play(new Float32Array(rig.rateHz).fill(Math.SQRT2), { taps: [{ gain: 0 }] });
  rig.render(0.1);
  native.publishTable(voice, packTable({ rampSeconds, taps: [{ gain: 1 }] }));
  const [samples] = rig.render(0.4).channels;
  const secondsTo = (gain: number) => samples.findIndex((sample) => sample > gain) / rig.rateHz;
  expectWithin(2 * (secondsTo(0.75) - secondsTo(0.25)), Math.max(rampSeconds, 0.05), 0.01);
  expectWithin(samples.at(-1) as number, 1, 1e-3);
});

test("an onset comes at once, and its ramp goes on from there evenly in decibels", () => {
  const rig = new Rig();
  const voice = rig.play(new Float32Array(rig.rateHz).fill(Math.SQRT2), { taps: [] });
  rig.render(0.1);
  native.publishTable(voice, packTable({ rampSeconds: 0.6, onsetShare: 0.125, taps: [{ gain: 1 }] }));
  const [samples] = rig.render(0.8).channels;
  for (const seconds of [0.1, 0.2, 0.4, 0.6])
    expectWithin(20 * Math.log10(samples[Math.round(seconds * rig.rateHz)]), 30 * (seconds - 0.6), 1);
});

describe("over a ramp of 0.4 s", () => {
  const RAMP_SECONDS = 0.4;
  const faint = [2, 3, 4, 5].map((key) => ({ key, gain: 1e-4, delaySeconds: 0.001 * key }));
  const STEP_SECONDS = 0.02;

  /** The gain at every `STEP_SECONDS` from the second table on. `act` is called before each, and with that table. */
  function gainsOver(from: TableSpec, to: TableSpec, act: (rig: Rig, voice: object, seconds: number) => void) {
    const rig = new Rig();
    const voice = rig.play(new Float32Array(2 * rig.rateHz).fill(Math.SQRT2), from);
    rig.render(0.5);
    native.publishTable(voice, packTable({ ...to, rampSeconds: RAMP_SECONDS }));
    return Array.from({ length: 30 }, (_, step) => {
      act(rig, voice, step * STEP_SECONDS);
      return rig.render(STEP_SECONDS).channels[0].at(-1) as number;
    });
  }
  const RISE: [TableSpec, TableSpec] = [
    { taps: [{ key: 1, gain: 0.2 }, ...faint] },
    { taps: [{ key: 1, gain: 1 }, ...faint] },
  ];
  const CHANGES: [string, TableSpec, TableSpec][] = [
    ["a rise", ...RISE],
    ["a tap that is lost", { taps: [{ key: 1, gain: 1 }] }, { taps: [] }],
    ["a tap that is found", { taps: [] }, { taps: [{ key: 1, gain: 1 }] }],
  ];

  describe.each(CHANGES)("%s", (_, from, to) => {
    const steady = () => gainsOver(from, to, () => {});

    test("keeps its pace while the volume fades", () => {
      const fade: Parameters<typeof gainsOver>[2] = (_, voice, seconds) =>
        native.setVoiceVolume(voice, 0.99 - 0.5 * seconds);
      const unit = { taps: [{ gain: 1 }] };
      const [wanted, volumes] = [steady(), gainsOver(unit, unit, fade)];
      for (const [step, gain] of gainsOver(from, to, fade).entries())
        expectWithin(gain, wanted[step] * volumes[step], 0.03);
    });

    test("does not delay a mute, or the end of one", () => {
      const gains = gainsOver(from, to, (_, voice, seconds) =>
        native.setVoiceVolume(voice, +(seconds < 0.05 || seconds > 0.19)),
      );
      expectWithin(gains[8], 0, 1e-3);
      expectWithin(gains[15], steady().at(-1) as number, 1e-3);
    });
  });

  test.each([0, 5])("a rise keeps its pace where the budget takes taps after %i steps", (step) => {
    const wanted = gainsOver(...RISE, () => {});
    const gains = gainsOver(
      ...RISE,
      (rig, _, seconds) => seconds >= step * STEP_SECONDS && native.setMixBudget(rig.renderer, 2, 0, 0),
    );
    for (const [index, gain] of gains.entries()) expectWithin(gain, wanted[index], 0.03);
  });

  test.each([
    [0.3, 1],
    [1, 0.3],
  ])("a level goes from %f to %f evenly in decibels", (from, to) => {
    const levelsDb = gainsOver({ taps: [{ key: 1, gain: from }] }, { taps: [{ key: 2, gain: to }] }, () => {}).map(
      amplitudeToDb,
    );
    const evenDb = (Math.abs(amplitudeToDb(to / from)) * 3 * STEP_SECONDS) / RAMP_SECONDS;
    for (let step = 3; step < levelsDb.length; step++)
      expect(Math.abs(levelsDb[step] - levelsDb[step - 3])).toBeLessThan(1.2 * evenDb);
  });

  test("a volume that leaps stays under both tables' ceilings", () => {
    const [from, to] = [1, 0.1].map((gain) => ({ taps: [{ gain }], volumeCeiling: 1 / gain }));
    for (const tables of [
      [from, to],
      [to, from],
    ] as const) {
      const gains = gainsOver(tables[0], tables[1], (_, voice, seconds) =>
        native.setVoiceVolume(voice, seconds < 0.1 ? 1 : 100),
      );
      expect(Math.max(...gains)).toBeLessThan(1.01);
      expectWithin(gains.at(-1) as number, 1, 1e-3);
    }
  });
});
