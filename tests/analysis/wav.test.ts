import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { frameCount, peakAmplitude } from "../../analysis/signal/audio.ts";
import { convolve } from "../../analysis/signal/fft.ts";
import { encodeWav, readWav } from "../../analysis/signal/wav.ts";
import { dataDir } from "../../tools/paths.ts";
import { expectWithin, hasData, scratchFolder } from "./support.ts";

const file = join(scratchFolder(), "sound.wav");

test("float samples come back as they were written, even above full scale", () => {
  const audio = { rateHz: 96000, channels: [Float32Array.of(0, 2.5, -1e-7), Float32Array.of(0.25, -1, 1)] };
  writeFileSync(file, encodeWav(audio));
  expect(readWav(file)).toEqual(audio);
});

test("a file that is no WAV is refused by name", () => {
  writeFileSync(file, "OggS and so on");
  expect(() => readWav(file)).toThrow(`cannot read ${file}: it is not a WAV file.`);
});

test("convolution gives the product of two polynomials", () => {
  const mono = (...samples: number[]) => ({ rateHz: 48000, channels: [Float32Array.from(samples)] });
  const [product] = convolve(mono(1, 2, 3), mono(1, 0, -1)).channels;
  expect(Array.from(product)).toEqual([1, 2, 2, -2, -3].map((value) => expect.closeTo(value, 5)));
});

test.skipIf(!hasData)("other people's encodings read as SciPy reads them, or are refused by their depth", () => {
  const folder = join(dataDir, "wav-formats");
  const { files } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith(".wav"))) {
    const { bits, format_tag, rate, channels, frames, peak } = files[name];
    if (format_tag === 1 && bits > 32) {
      expect(() => readWav(join(folder, name))).toThrow(`${bits}-bit integer samples are not supported`);
      continue;
    }
    const audio = readWav(join(folder, name));
    expect([audio.rateHz, audio.channels.length, frameCount(audio)], name).toEqual([rate, channels, frames]);
    expectWithin(peakAmplitude(audio), peak, 1e-6, name);
  }
});
