import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { frameCount, frameEnergy, peakAmplitude } from "../../../analysis/signal/audio.ts";
import { convolve } from "../../../analysis/signal/fft.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { sum } from "../../../analysis/signal/series.ts";
import { decodeWav, encodeWav, readWav } from "../../../analysis/signal/wav.ts";
import { dataDir } from "../../../support/paths.ts";
import { WavFault } from "../../../ts/shared/riff.ts";
import { expectWithin } from "../../within.ts";
import { hasData, scratchFolder } from "../support.ts";
import { chunk, type Layout, trackList, wavBytes } from "./wav-file.ts";

const file = join(scratchFolder(), "sound.wav");

test("float samples come back as they were written, even above full scale", () => {
  const audio = { rateHz: 96000, channels: [Float32Array.of(0, 2.5, -1e-7), Float32Array.of(0.25, -1, 1)] };
  writeFileSync(file, encodeWav(audio));
  expect(readWav(file)).toEqual(audio);
});

test("a file that is no WAV is refused by name", () => {
  writeFileSync(file, "OggS and so on");
  expect(() => readWav(file)).toThrow(`cannot read ${file}: it is not a WAV file. It looks like Ogg`);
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
    const { bits, format_tag, rate, channels, frames, peak, rms, first_frames } = files[name];
    if (format_tag === 1 && bits > 32) {
      expect(() => readWav(join(folder, name))).toThrow(`${bits}-bit integer samples are not supported`);
      continue;
    }
    const audio = readWav(join(folder, name));
    expect([audio.rateHz, audio.channels.length, frameCount(audio)], name).toEqual([rate, channels, frames]);
    expectWithin(peakAmplitude(audio), peak, 1e-6, name);
    expectWithin(Math.sqrt(sum(frameEnergy(audio.channels)) / frames / channels), rms, 1e-6, name);
    for (const [i, frame] of (first_frames as number[][]).entries()) {
      for (const [channel, sample] of frame.entries()) expectWithin(audio.channels[channel][i], sample, 1e-7, name);
    }
  }
});

/** Three channels of five frames, so that 8 and 24 bits make a chunk of odd size. Exact at every depth. */
const channels = [0, 1, 2].map((channel) => Float32Array.of(-1, 0.5, channel / 8, -0.25, 127 / 128));
const audio = { rateHz: 11025, channels };
const layouts: Layout[] = (["RIFF", "RIFX", "RF64", "BW64"] as const).flatMap((container) =>
  [false, true].flatMap((extensible) => [
    ...[8, 16, 24, 32].map((bits) => ({ container, extensible, bits })),
    ...[32, 64].map((bits) => ({ container, extensible, bits, tag: 3 })),
  ]),
);
const edited = (bytes: Buffer, edit: (bytes: Buffer) => unknown) => {
  edit(bytes);
  return bytes;
};

describe("files as people save them", () => {
  test("every container reads the same at every depth, plain or extensible", () => {
    for (const layout of layouts) {
      expect(decodeWav(wavBytes(audio, layout)), JSON.stringify(layout)).toMatchObject({ audio, unfinished: false });
    }
  });

  const odd = chunk("note", Buffer.from("odd"));
  const unpadded = odd.subarray(0, -1);
  test.for([
    ["odd chunks on both sides", wavBytes(audio, { bits: 24, before: [odd], after: [odd] })],
    ["odd chunks with no padding", wavBytes(audio, { before: [unpadded, unpadded], after: [unpadded] })],
    ["odd samples with no padding", wavBytes(audio, { bits: 24 }).subarray(0, -1)],
    ["a chunk after RF64's samples", wavBytes(audio, { container: "RF64", after: [odd] })],
    ["a last chunk cut short", wavBytes(audio, { after: [chunk("LIST", Buffer.alloc(90))] }).subarray(0, -50)],
    ["a tag appended by a music player", Buffer.concat([wavBytes(audio), Buffer.from("TAG".padEnd(128))])],
    ["the format after the samples", wavBytes(audio, { formatLast: true })],
    ["a frame size that forgets the channels", edited(wavBytes(audio), (bytes) => bytes.writeUInt16LE(2, 32))],
    ["24 bits in 4 bytes", edited(wavBytes(audio, { bits: 32 }), (bytes) => bytes.writeUInt16LE(24, 34))],
  ] as const)("%s", ([, bytes]) => {
    expect(decodeWav(bytes)).toMatchObject({ audio, unfinished: false });
  });

  test.for([0, 12, 0x7fffffff, 0xffffffff])("a killed recorder's header that claims %i bytes", (claimedBytes) => {
    for (const container of ["RIFF", "RIFX", "RF64"] as const) {
      const halfFrame = Buffer.of(1, 2, 3);
      const bytes = Buffer.concat([wavBytes(audio, { container, claimedBytes }), halfFrame]);
      expect(decodeWav(bytes), container).toMatchObject({ audio, unfinished: true });
    }
  });

  test("A-law and µ-law give G.711's largest and smallest steps", () => {
    const decoded = (tag: number, codes: number[]) => {
      const bytes = wavBytes({ rateHz: 8000, channels: [new Float32Array(2)] }, { tag, bits: 8, extensible: true });
      bytes.set(codes, bytes.length - 2);
      return Array.from(decodeWav(bytes).audio.channels[0], (sample) => sample * 2 ** 15);
    };
    expect(decoded(6, [0xaa, 0x55])).toEqual([32256, -8]);
    expect(decoded(7, [0x80, 0x7e])).toEqual([32124, -8]);
  });

  test("a field recorder's track names are read", () => {
    const bytes = wavBytes(audio, { after: [trackList({ 3: "Bühne &amp; Saal", 1: "Boom", 9: "absent" })] });
    expect(decodeWav(bytes).channelNames).toEqual(["Boom", null, "Bühne & Saal"]);
  });
});

describe("refusals name their cause", () => {
  const withField = (offset: number, value: number, length = 2) =>
    edited(wavBytes(audio), (bytes) => bytes.writeUIntLE(value, offset, length));
  const silence = { rateHz: 8000, channels: [new Float32Array()] };
  test.for([
    ["it is empty", Buffer.of()],
    ["it has no format chunk", wavBytes(audio).subarray(0, 12)],
    ["its format chunk is cut short", wavBytes(audio).subarray(0, 30)],
    ["it has no data chunk", wavBytes(audio).subarray(0, 36)],
    ["it holds no samples", wavBytes(silence, { after: [chunk("LIST", Buffer.alloc(20))] })],
    ["IMA ADPCM samples are not supported", withField(20, 17)],
    ["16-bit float samples are not supported", withField(20, 3)],
    ["40-bit integer samples are not supported", withField(34, 40)],
    ["its header gives no channels", withField(22, 0)],
    ["its 1025 channels are over the limit of 1024", withField(22, 1025)],
    ["its rate of 2000001 Hz is over the limit", withField(24, 2_000_001, 4)],
    ["over the limit of 10000 chunks", wavBytes(audio, { before: Array(10_000).fill(chunk("JUNK", Buffer.of())) })],
    ["sample 1 of channel 0 is NaN", wavBytes({ ...audio, channels: [Float32Array.of(0, NaN)] }, { tag: 3, bits: 32 })],
  ] as const)("%s", ([message, bytes]) => {
    expect(() => decodeWav(bytes)).toThrow(message);
  });

  test.for([
    [513, "it is over the limit of 512 MB"],
    [129, "samples are over the limit of 134217728"],
  ] as const)("%i MB of 8-bit samples", ([megabytes, message]) => {
    writeFileSync(file, wavBytes(audio, { bits: 8, claimedBytes: 0xffffffff }));
    truncateSync(file, megabytes * 2 ** 20);
    expect(() => readWav(file)).toThrow(message);
  });
});

test.for([1, 2, 3])("damaged files give sound audio or a named fault, seed %i", (seed) => {
  const random = seededRandom(seed);
  const below = (count: number) => Math.floor(random() * count);
  const damages: ((bytes: Buffer, at: number) => Buffer)[] = [
    (bytes, at) => bytes.fill(below(256), at, Math.min(bytes.length, at + 1)),
    (bytes, at) => bytes.fill([0, 0x7f, 0xff][below(3)], at, Math.min(bytes.length, at + 1 + below(8))),
    (bytes, at) => bytes.subarray(0, at),
    (bytes, at) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(below(bytes.length))]),
  ];
  const extras = { before: [chunk("bext", Buffer.alloc(5))], after: [trackList({ 1: "a&lt;", 2: "b" })] };
  const results = { read: 0, refused: 0 };
  for (let round = 0; round < 4000; round++) {
    let bytes = wavBytes(audio, { ...layouts[below(layouts.length)], ...(random() < 0.5 ? extras : {}) });
    for (let left = 1 + below(3); left > 0; left--) bytes = damages[below(damages.length)](bytes, below(bytes.length));
    try {
      const { audio: found, channelNames } = decodeWav(bytes);
      const frames = frameCount(found);
      const isSound =
        found.rateHz > 0 &&
        frames > 0 &&
        frames * found.channels.length <= bytes.length &&
        channelNames.length === found.channels.length &&
        found.channels.every((channel) => channel.length === frames && channel.every(Number.isFinite));
      expect(isSound).toBe(true);
      results.read++;
    } catch (error) {
      expect(error, bytes.toString("hex")).toBeInstanceOf(WavFault);
      results.refused++;
    }
  }
  expect(Math.min(results.read, results.refused)).toBeGreaterThan(500);
});
