// The responses that a convolution takes from WAV files and from samples, and those that it refuses.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { encodeWav, readWav } from "../../../analysis/signal/wav.ts";
import { dataDir } from "../../../support/paths.ts";
import { BadResponse, checked, unpack } from "../../../ts/godot/convolution/response.ts";
import { wavPacking } from "../../../ts/godot/convolution/wav-packing.ts";
import { hasData } from "../../analysis/support.ts";
import { NONE, native, noise } from "./fixture.ts";

const read = (file: Uint8Array) => unpack(native, wavPacking(file));
const wavOf = (rateHz: number, ...channels: Float32Array[]) => encodeWav({ rateHz, channels });

test("floats are read as they are, above full scale and far below 16 bits", () => {
  const [left, right] = [Float32Array.of(0, 2.5, -1e-9), Float32Array.of(0.25, -1, 1)];
  expect(read(wavOf(96000, left, right))).toEqual({ left, right, rateHz: 96000 });
  expect(read(wavOf(8000, left))).toEqual({ left, right: NONE, rateHz: 8000 });
});

test.skipIf(!hasData)("other people's files read as the analyzer reads them, or are refused", () => {
  const folder = join(dataDir, "wav-formats");
  const { files } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith(".wav"))) {
    const bytes = new Uint8Array(readFileSync(join(folder, name)));
    if (files[name].channels > 2 || name.includes("ulaw")) {
      expect(() => read(bytes), name).toThrow(/channels\. Make it mono or stereo|Save it as float/);
      continue;
    }
    const { rateHz, channels } = readWav(join(folder, name));
    expect(read(bytes), name).toEqual({ rateHz, left: channels[0], right: channels[1] ?? NONE });
  }
});

test("10 s are taken, and one frame more is refused", () => {
  expect(read(wavOf(8000, noise(80000, 1))).left).toHaveLength(80000);
  expect(() => read(wavOf(8000, noise(80001, 1)))).toThrow("it lasts 10.001 s. Cut it to 10 s");
});

test.each([
  ["it holds no samples", { left: NONE }],
  ["its sample 1 is NaN", { right: Float32Array.of(0, Number.NaN) }],
  ["its sample 0 is -Infinity", { left: Float32Array.of(-Infinity, 0) }],
  ["it has 2 samples on the left and 1 on the right", { right: Float32Array.of(0) }],
  ["its rate is 0 Hz", { rateHz: 0 }],
  ["its rate is NaN Hz", { rateHz: Number.NaN }],
])("samples are refused because %s", (reason, fault) => {
  expect(() => checked(native, { left: Float32Array.of(1, 0), right: NONE, rateHz: 48000, ...fault })).toThrow(reason);
});

test("a damaged or cut file is read or refused with a reason, seed 1", () => {
  const random = seededRandom(1);
  const below = (count: number) => Math.floor(random() * count);
  const whole = wavOf(48000, noise(40, 2), noise(40, 3));
  const outcomes = { read: 0, refused: 0 };
  for (let trial = 0; trial < 5000; trial++) {
    const file = whole.slice(0, trial % 3 === 0 ? below(whole.length) : whole.length);
    for (let count = below(4); count > 0; count--) file[below(60)] = [0, 255, below(256)][below(3)];
    try {
      read(file);
      outcomes.read++;
    } catch (error) {
      if (!(error instanceof BadResponse)) throw error;
      outcomes.refused++;
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(1000);
});
