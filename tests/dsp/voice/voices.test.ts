import { describe, expect, test } from "vitest";
import { type Audio, peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { TapTable, VoiceState } from "../../../ts/shared/layouts.ts";
import { expectWithin } from "../../within.ts";
import { at, native, packedHrtf, packTable, RIGHT, Rig, type TableSpec } from "../fixture.ts";
import { between, cents, energyDb, pitchTrack, transformAt } from "../measure.ts";

const ROOM: TableSpec = {
  taps: [{ ownHrir: true }, { delaySeconds: 0.03, direction: RIGHT, gain: [0.5, 0.4, 0.2] }],
  late: { onsetSeconds: 0.04, slopes: [{ energy: 0.5, decaySeconds: 0.6 }] },
};

function isAllFinite({ channels }: Audio): boolean {
  return channels.every((channel) => channel.every(Number.isFinite));
}

test("a voice outlives its sound until its last tap has played, and then its tail", () => {
  const rig = new Rig();
  const late = { onsetSeconds: 0.1, slopes: [{ energy: 1, decaySeconds: 3 }] };
  const voice = rig.play(rig.tone(1000, 0.02), { taps: [{ delaySeconds: 0.5 }], late });
  const clipsBefore = native.liveClips();
  expect(native.voiceState(voice)).toBe(VoiceState.playing);
  rig.render(0.4);
  native.collectVoices(rig.renderer);
  expect([native.voiceState(voice), native.liveClips()]).toEqual([VoiceState.ringingOut, clipsBefore]);
  expect(peakAmplitude(rig.render(0.2))).toBeGreaterThan(0.6);
  expect(native.voiceState(voice)).toBe(VoiceState.reverberating);
  const [now, later] = [0, 1].map(() => energyDb(...rig.render(1).channels));
  expectWithin(now - later, 20, 3);
  rig.render(1.2);
  expect([native.voiceState(voice), native.liveClips()]).toEqual([VoiceState.done, clipsBefore]);
  native.collectVoices(rig.renderer);
  expect(native.liveClips()).toBe(clipsBefore - 1);
  native.publishTable(voice, packTable(ROOM));
});

test("tails take no voice's place, and past 256 the oldest end", () => {
  const rig = new Rig();
  const table = packTable({ late: { slopes: [{ energy: 1, decaySeconds: 2 }] } });
  const shootAll = () =>
    Array.from({ length: 1024 }, () => native.play(rig.renderer, Float32Array.of(1), table, 0, 1, 0));
  shootAll();
  rig.render(0.05);
  const voices = shootAll();
  rig.render(0.15);
  const states = voices.map(native.voiceState);
  expect(states.lastIndexOf(VoiceState.done)).toBe(1023 - 256);
  expect(states.indexOf(VoiceState.reverberating)).toBe(1024 - 256);
});

test("a long sound that has just ended has the newest tail", () => {
  const rig = new Rig();
  const late = { slopes: [{ energy: 1, decaySeconds: 2 }] };
  const long = rig.play(rig.tone(1000, 0.1), { late });
  const table = packTable({ late });
  for (let i = 0; i < 256; i++) native.play(rig.renderer, Float32Array.of(1), table, 0, 1, 0);
  rig.render(0.4);
  expect(native.voiceState(long)).toBe(VoiceState.reverberating);
});

test("volume scales the whole response, up to the ceiling", () => {
  const rig = new Rig();
  const gainOf = (volume: number, volumeCeiling: number) => {
    rig.play(Float32Array.of(1), { ...ROOM, volumeCeiling }, { volume });
    return transformAt(rig.render(2), 1000).size;
  };
  const unit = gainOf(1, Infinity);
  expectWithin(gainOf(0.25, 2) / unit, 0.25, 1e-3);
  expectWithin(gainOf(8, 2) / unit, 2, 1e-3);
});

test("volume acts on sound that is already on its way", () => {
  const rig = new Rig();
  const voice = rig.play(Float32Array.of(1), { taps: [{ delaySeconds: 0.3 }] });
  const response = rig.render(
    0.4,
    at(0.1, () => native.setVoiceVolume(voice, 0.5)),
  );
  expectWithin(transformAt(response, 1000).size, 0.5 * Math.SQRT1_2, 1e-3);
});

test("a pause keeps the sound's place, and pitch reaches the sound", () => {
  const rig = new Rig();
  const voice = rig.play(rig.tone(500, 1), { taps: [{}] });
  rig.render(0.2);
  native.setVoicePaused(voice, 1);
  expect(peakAmplitude(between(rig.render(2), 0.1, 2))).toBe(0);
  expect(native.voiceState(voice)).toBe(VoiceState.playing);
  native.setVoicePaused(voice, 0);
  native.setVoicePitch(voice, 2);
  expectWithin(cents(pitchTrack(between(rig.render(0.3), 0.1, 0.3), 100)[0].hz, 1000), 0, 1);
});

test("of several tables between two blocks, the newest wins", () => {
  const rig = new Rig();
  const voice = rig.play(rig.tone(1000, 1), { taps: [{}] });
  rig.render(0.1);
  for (const gain of [9, 7, 5, 3, 0.5]) native.publishTable(voice, packTable({ taps: [{ gain }] }));
  const heard = rig.render(0.3);
  expect(peakAmplitude(heard)).toBeLessThan(0.71);
  expectWithin(peakAmplitude(between(heard, 0.1, 0.3)), 0.5 * Math.SQRT1_2, 0.005);
});

test("each bus has its own sound and reverb", () => {
  const rig = new Rig();
  native.openBus(rig.renderer, 5);
  const hear = (bus: number) => {
    rig.play(Float32Array.of(1), ROOM, { bus: 5 });
    return rig.render(2, undefined, [bus]);
  };
  expect(peakAmplitude(subtractAudio(hear(5), new Rig().shoot(ROOM, 2)))).toBe(0);
  for (const other of [0, 6, -1, 99]) expect(peakAmplitude(hear(other))).toBe(0);
});

test("1,024 voices sound together, one more is refused, and their places come back", () => {
  const rig = new Rig();
  const play = () => rig.play(Float32Array.of(1), { taps: [{}] }, { maxDelaySeconds: 0.02 });
  for (let round = 0; round < 2; round++) {
    for (let i = 0; i < 1024; i++) play();
    expect(play).toThrow("1024 voices");
    expectWithin(transformAt(rig.render(0.1), 1000).size / Math.SQRT1_2, 1024, 1);
  }
});

describe("bad input", () => {
  const BAD_NUMBERS = [NaN, Infinity, -Infinity, 1e300, -1e300, 1e-300, -1, 0];

  test("is refused by name", () => {
    const rig = new Rig();
    const voice = rig.play(Float32Array.of(1), ROOM);
    const table = packTable(ROOM);
    expect(() => native.publishTable(voice, table.with(TapTable.version, 99))).toThrow("layout version");
    expect(() => native.publishTable(voice, table.with(TapTable.tapCount, 65))).toThrow("0 to 64 taps");
    expect(() => native.publishTable(voice, table.subarray(0, -1))).toThrow("cut short");
    expect(() => native.publishTable(voice, table.subarray(0, TapTable.taps + 1))).toThrow("shorter");
    expect(() => native.publishTable(voice, table.subarray(0, 3))).toThrow("shorter");
    expect(() => rig.play(Float32Array.of(1), ROOM, { bus: 3 })).toThrow("bus 3 is not open");
    expect(() => rig.play(Float32Array.of(1), ROOM, { maxDelaySeconds: NaN })).toThrow("longest delay");
    expect(() => native.openBus(rig.renderer, 64)).toThrow("64 buses");
    expect(() => native.createRenderer(0, packedHrtf)).toThrow("mix rate");
    expect(() => native.createRenderer(48000, packedHrtf.subarray(0, 1000))).toThrow("cut short");
    expect(() => native.createRenderer(48000, packedHrtf.subarray(4))).toThrow("damaged");
  });

  test("that is not finite leaves another voice unchanged", () => {
    const alone = new Rig({ mode: "headphones" }).shoot(ROOM, 0.5);
    const rig = new Rig({ mode: "headphones" });
    rig.listen({ axes: Array(9).fill(NaN) });
    rig.play(Float32Array.of(NaN, Infinity, -Infinity), ROOM);
    rig.play(rig.tone(1000, 1), ROOM, { volume: NaN });
    const late = { slopes: [{ energy: NaN, decaySeconds: 1 }] };
    rig.play(rig.tone(1000, 1), { taps: [{ gain: NaN }, { gain: Infinity }, { delaySeconds: NaN }], late });
    expect(peakAmplitude(subtractAudio(rig.shoot(ROOM, 0.5), alone))).toBe(0);
  });

  test("for a direction leaves the tap heard, from nowhere", () => {
    const response = new Rig({ mode: "speakers" }).shoot({ taps: [{ direction: [NaN, 0, 0] }] });
    expectWithin(energyDb(...response.channels), 0, 1.2);
  });

  test.each([1, 2, 3])("anywhere in a table, the listener or the sound gives finite output (seed %i)", (seed) => {
    const random = seededRandom(seed);
    const bad = () => BAD_NUMBERS[Math.floor(random() * BAD_NUMBERS.length)];
    const rig = new Rig({ mode: "headphones" });
    const voice = rig.play(
      rig.tone(1000, 30).map((sample) => (random() < 0.01 ? bad() : sample)),
      ROOM,
    );
    const spoil = () => {
      const isKept = (i: number) => i === TapTable.version || i === TapTable.tapCount || random() < 0.85;
      native.publishTable(
        voice,
        packTable(ROOM).map((value, i) => (isKept(i) ? value : bad())),
      );
      native.setVoiceVolume(voice, random() < 0.5 ? bad() : 1);
      rig.listen({ axes: Array.from({ length: 9 }, () => (random() < 0.1 ? bad() : random())) });
    };
    expect(isAllFinite(rig.render(20, spoil))).toBe(true);
  });
});
