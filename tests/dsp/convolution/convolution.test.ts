import { describe, expect, test } from "vitest";
import { peakAmplitude, sliceAudio, subtractAudio } from "../../../analysis/signal/audio.ts";
import { indexOfMax } from "../../../analysis/signal/series.ts";
import { BLOCK_FRAMES } from "../../../ts/shared/constants.ts";
import { expectWithin } from "../../within.ts";
import { amplitudeToDb, artefactsDb, transformAt } from "../measure.ts";
import { Bus, errorDb, NONE, native, noise, padded, RATE_HZ, stereoNoise } from "./fixture.ts";

const BOUND_DB = -90;
const UNIT = Float32Array.of(1);

function expectDirect(output: Float32Array[], input: Float32Array[], response: Float32Array[], stride = 1): number {
  const errors = output.map((channel, i) => errorDb(channel, input[i], response[i % response.length], stride));
  expect(Math.max(...errors)).toBeLessThan(BOUND_DB);
  return Math.max(...errors);
}

describe("it equals direct convolution, from the first sample", () => {
  // Each side of a block, of the longest response with no tail, and of a tail's partition.
  test.each([1, 511, 512, 513, 5000, 32768, 32769, 40960, 40961, 150000])("for %i frames of response", (frames) => {
    const response = [noise(frames, 1), noise(frames, 2)];
    const input = stereoNoise(Math.ceil((2.2 * frames) / BLOCK_FRAMES) + 4, 3);
    const stride = frames < 1000 ? 1 : frames < 50000 ? 61 : 509;
    expectDirect(new Bus(response).mix(input).channels, input, response, stride);
  });

  test.each([44100, 48000, 96000, 192000])("for 10 s that never decay, at %i Hz", (rateHz) => {
    const response = [noise(10 * rateHz, 4), noise(10 * rateHz, 5)];
    const input = stereoNoise(Math.ceil((11 * rateHz) / BLOCK_FRAMES), 6);
    const stride = Math.round(rateHz / 16) | 1;
    const worstDb = expectDirect(new Bus(response, rateHz).mix(input).channels, input, response, stride);
    console.info(`10 s at ${rateHz} Hz: worst error ${worstDb.toFixed(1)} dB`);
  });

  test("a click gives back every sample of a mono response on both channels, and then exact silence", () => {
    const response = noise(10 * RATE_HZ, 7);
    const output = new Bus([response]).mix([padded(UNIT, 960)]);
    const expected = { rateHz: RATE_HZ, channels: [padded(response, 960), padded(response, 960)] };
    expect(amplitudeToDb(peakAmplitude(subtractAudio(output, expected)))).toBeLessThan(BOUND_DB);
    expect(peakAmplitude(sliceAudio(output, 940 * BLOCK_FRAMES))).toBe(0);
  });

  test("through silences shorter and longer than the response", () => {
    const response = [noise(40000, 8)];
    const sounds = (block: number) => block < 3 || block === 50 || block === 129 || (block > 230 && block < 235);
    const input = stereoNoise(330, 9).map((samples) =>
      samples.map((sample, i) => (sounds(Math.floor(i / BLOCK_FRAMES)) ? sample : 0)),
    );
    expectDirect(new Bus(response).mix(input).channels, input, response, 61);
  });
});

test("dry and wet are amplitudes, and with no response only dry is heard", () => {
  const input = stereoNoise(3, 10);
  for (const [response, heard] of [
    [Float32Array.of(0, 0, 1), Float32Array.of(0.25, 0, 2)],
    [NONE, Float32Array.of(0.25)],
  ]) {
    const bus = new Bus([response]);
    native.setConvolutionLevels(bus.effect, 0.25, 2);
    expectDirect(bus.mix(input).channels, input, [heard]);
  }
});

describe("a response at another rate", () => {
  const RATES = [
    [44100, 48000],
    [48000, 44100],
    [96000, 44100],
    [192000, 48000],
    [22050, 96000],
    [8000, 48000],
    [47999.5, 48000],
  ];

  function heard(response: Float32Array, fromHz: number, toHz: number) {
    const bus = new Bus(undefined, toHz);
    bus.load([response], fromHz);
    return bus.mix([padded(UNIT, Math.ceil(((response.length + 100) * toHz) / fromHz / BLOCK_FRAMES) + 1)]);
  }

  test.each(RATES)("keeps its gain and phase from %d to %d Hz", (fromHz, toHz) => {
    const response = Float32Array.from([...new Float32Array(250), ...noise(400, 11)]);
    const output = heard(response, fromHz, toHz);
    const typical = Math.sqrt(400 / 3);
    for (const share of [0, 0.01, 0.1, 0.4, 0.7, 0.92]) {
      const hz = (share * Math.min(fromHz, toHz)) / 2;
      const [a, b] = [transformAt({ rateHz: fromHz, channels: [response] }, hz), transformAt(output, hz)];
      const apart = Math.hypot(
        a.size - b.size * Math.cos(a.radians - b.radians),
        b.size * Math.sin(a.radians - b.radians),
      );
      expect(amplitudeToDb(apart / typical), `${hz} Hz`).toBeLessThan(BOUND_DB);
    }
  });

  test.each(RATES)("keeps its gain if it starts at once, and is not delayed, from %d to %d Hz", (fromHz, toHz) => {
    const output = heard(UNIT, fromHz, toHz);
    expect(indexOfMax(output.channels[0]) / toHz).toBeLessThan(1 / fromHz);
    const gainDb = (share: number) => amplitudeToDb(transformAt(output, (share * Math.min(fromHz, toHz)) / 2).size);
    expectWithin(gainDb(0), 0, 0.001);
    expectWithin(gainDb(0.4), 0, 0.35);
  });

  test.each([
    [44100, 48000],
    [48000, 44100],
    [96000, 48000],
  ])("is coloured only in the treble by a click just after its start, from %d to %d Hz", (fromHz, toHz) => {
    const outputs = [1, 2, 3, 5, 9, 17].map((at) =>
      heard(Float32Array.from([...new Array(at).fill(0), 1]), fromHz, toHz),
    );
    const worstDb = (hz: number) => Math.max(...outputs.map((it) => Math.abs(amplitudeToDb(transformAt(it, hz).size))));
    console.info(`${fromHz} to ${toHz} Hz: ${[1000, 9000, 16000].map((hz) => worstDb(hz).toFixed(2))} dB`);
    expect(worstDb(1000)).toBeLessThan(0.1);
    expect(worstDb(9000)).toBeLessThan(1.5);
  });

  test("loses what the mix rate cannot carry, and does not fold it down", () => {
    const hann = (i: number) => Math.sin((Math.PI * i) / 4000) ** 2;
    const whistle = Float32Array.from(
      { length: 4000 },
      (_, i) => hann(i) * Math.sin((2 * Math.PI * 27000 * i) / 96000),
    );
    expect(amplitudeToDb(peakAmplitude(heard(whistle, 96000, 48000)) / 2)).toBeLessThan(BOUND_DB);
  });
});

describe("no click", () => {
  const TONE_HZ = 997;
  const tone = Float32Array.from({ length: 300 * BLOCK_FRAMES }, (_, i) => {
    const rise = Math.sin((Math.PI / 2) * Math.min(1, i / 8000)) ** 2;
    return rise * Math.sin((2 * Math.PI * TONE_HZ * i) / RATE_HZ);
  });
  const room = (seed: number) => [noise(48000, seed).map((sample, i) => 0.03 * sample * Math.exp(-i / 8000))];

  const CHANGES: Record<string, (bus: Bus, block: number) => unknown> = {
    "a response turns upside down": (bus, block) => block === 150 && bus.load([Float32Array.of(-1)]),
    "one room follows another": (bus, block) => block % 110 === 50 && bus.load(room(block)),
    "responses come faster than they fade": (bus, block) => block > 100 && block < 140 && bus.load(room(block)),
    "the response is cleared": (bus, block) => block === 150 && bus.load([NONE]),
    "the levels jump": (bus, block) => block === 150 && native.setConvolutionLevels(bus.effect, 0.2, 0),
  };

  test.each(Object.keys(CHANGES))("when %s", (name) => {
    const bus = new Bus([UNIT]);
    const output = bus.mix([tone], (block) => CHANGES[name](bus, block));
    console.info(`${name}: ${artefactsDb(output, TONE_HZ).toFixed(1)} dB`);
    expect(artefactsDb(output, TONE_HZ)).toBeLessThan(-60);
    expect(peakAmplitude(subtractAudio(output, { rateHz: RATE_HZ, channels: [tone, tone] }))).toBeGreaterThan(0.5);
  });

  test("when an effect that is already on a sounding bus gets its first response", () => {
    const bus = new Bus();
    const effect = native.createConvolution();
    const start = () => {
      native.updateConvolution(effect, 1, 0);
      native.setConvolutionLevels(effect, 0, 1);
      native.setConvolutionResponse(effect, Float32Array.of(-1), NONE, RATE_HZ, RATE_HZ);
    };
    const output = bus.mix([tone], (block) => block === 150 && start(), native.openInstance(effect, 1));
    expect(artefactsDb(output, TONE_HZ)).toBeLessThan(-60);
    expectWithin(output.channels[0][100000], -tone[100000], 1e-5);
  });
});

describe("a change of response", () => {
  const [first, second] = [[noise(40000, 12)], [noise(3000, 13)]];

  test("to the same one cannot be heard", () => {
    const [bus, input] = [new Bus(first), stereoNoise(150, 14)];
    expectDirect(bus.mix(input, (block) => block === 37 && bus.load(first)).channels, input, first, 61);
  });

  test("lets the old tail ring out, and gives the next sound the new one whole", () => {
    const bus = new Bus(first);
    const input = padded(UNIT, 90);
    input[10 * BLOCK_FRAMES] = 1;
    const expected = padded(first[0], 90).map((sample, i) => sample + (second[0][i - 10 * BLOCK_FRAMES] ?? 0));
    expectDirect(bus.mix([input], (block) => block === 10 && bus.load(second)).channels, [expected, expected], [UNIT]);
  });

  test("ends on the last of many", () => {
    const [bus, input] = [new Bus(first), stereoNoise(40, 15)];
    bus.mix(input, (block) => block < 20 && bus.load(block === 19 ? second : first));
    bus.mix([padded(NONE, 100)]);
    expectDirect(bus.mix(input).channels, input, second, 7);
  });
});

test("samples that are not finite count as silence, and the largest leave no trace after the tail", () => {
  const response = [noise(40000, 16)];
  const input = stereoNoise(100, 17);
  const spoilt = input.map((samples) => samples.slice());
  for (const [i, wild] of [Number.NaN, Infinity, -Infinity].entries()) {
    spoilt[i % 2][700 * i] = wild;
    input[i % 2][700 * i] = 0;
  }
  const bus = new Bus(response);
  expectDirect(bus.mix(spoilt).channels, input, response, 61);
  expect(bus.mix([padded([3e38, -3e38], 90)]).channels[0].every(Number.isFinite)).toBe(true);
  expectDirect(bus.mix(input).channels, input, response, 61);
});

describe("Godot's instances", () => {
  const response = [noise(40000, 18)];

  test.each(["before", "after"])("are replaced %s the old one goes, and the tail goes on", (order) => {
    const [bus, input] = [new Bus(response), stereoNoise(100, 19)];
    const replace = () => {
      const old = bus.instance;
      if (order === "after") native.closeInstance(old);
      bus.instance = native.openInstance(bus.effect, 1);
      native.closeInstance(old);
      bus.update();
    };
    expectDirect(bus.mix(input, (block) => block % 9 === 8 && replace()).channels, input, response, 61);
  });

  test.each([
    ["the four pairs of a 7.1 bus", 4],
    ["four buses that share the effect", 1],
  ])("of %s keep their sound apart, through a rebuild", (_, pairs) => {
    const bus = new Bus(response);
    native.closeInstance(bus.instance);
    const instances = [0, 1, 2, 3].map(() => native.openInstance(bus.effect, pairs));
    native.updateConvolution(bus.effect, pairs, 0);
    const inputs = instances.map((_port, i) => stereoNoise(20, 20 + i));
    const half = (i: number, part: number) => {
      const own = inputs[i].map((samples) => samples.subarray(5120 * part, 5120 * (part + 1)));
      return bus.mix(own, undefined, instances[i]).channels[0];
    };
    const starts = instances.map((_port, i) => half(i, 0));
    for (const i of pairs === 4 ? [0, 1, 2, 3] : [2]) {
      native.closeInstance(instances[i]);
      instances[i] = native.openInstance(bus.effect, pairs);
    }
    for (const i of [3, 2, 1, 0])
      expectDirect([Float32Array.from([...starts[i], ...half(i, 1)])], inputs[i], response, 7);
  });

  test("keep a tail over a short wait, and drop one that Godot left unmixed", () => {
    const bus = new Bus(response);
    const peakAfter = (seconds: number) => {
      bus.update();
      bus.update(seconds);
      return peakAmplitude(bus.mix([padded(NONE, 1)]));
    };
    bus.mix([padded(UNIT, 30)]);
    expect(peakAfter(0.3)).toBeGreaterThan(0.9);
    expect(peakAfter(0.6)).toBe(0);
    const input = stereoNoise(100, 30);
    expectDirect(bus.mix(input).channels, input, response, 61);
  });
});
