// Reads and writes WAV files.
import wavefile from "wavefile";
import { readInput } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";
import { readRiff, viewOf, WavFault } from "../../ts/shared/riff.ts";
import type { Audio } from "./audio.ts";
import { trackNames } from "./track-names.ts";
import { readFormat, type WavFormat } from "./wav-format.ts";

export interface WavFile {
  audio: Audio;
  channelNames: (string | null)[];
  /** The header does not give the true length of the samples, so they were taken to the end of the file. */
  unfinished: boolean;
}

/** Over all channels: 512 MB once decoded. */
const MAX_SAMPLES = 2 ** 27;

function decodeSamples(data: Uint8Array, { channelCount, sampleBytes, read }: WavFormat): Float32Array[] {
  const frameBytes = channelCount * sampleBytes;
  const frames = Math.floor(data.length / frameBytes);
  if (frames === 0) throw new WavFault("it holds no samples");
  if (frames * channelCount > MAX_SAMPLES) {
    throw new WavFault(`its ${frames * channelCount} samples are over the limit of ${MAX_SAMPLES}`);
  }
  const view = viewOf(data);
  return Array.from({ length: channelCount }, (_, index) => {
    const channel = new Float32Array(frames);
    for (let i = 0; i < frames; i++) {
      channel[i] = read(view, index * sampleBytes + i * frameBytes);
      if (!Number.isFinite(channel[i])) throw new WavFault(`sample ${i} of channel ${index} is ${channel[i]}`);
    }
    return channel;
  });
}

/** Throws a `WavFault` at whatever it cannot read. */
export function decodeWav(bytes: Buffer): WavFile {
  const { chunks, littleEndian, unfinished } = readRiff(bytes);
  const format = readFormat(chunks.get("fmt "), littleEndian);
  const data = chunks.get("data");
  if (!data) throw new WavFault("it has no data chunk");
  const audio = { rateHz: format.rateHz, channels: decodeSamples(data, format) };
  return { audio, channelNames: trackNames(chunks.get("iXML"), format.channelCount), unfinished };
}

export function readWavFile(file: string): WavFile {
  try {
    return decodeWav(readInput(file));
  } catch (error) {
    throw error instanceof WavFault ? new UserError(`cannot read ${file}: ${error.message}.`) : error;
  }
}

export function readWav(file: string): Audio {
  return readWavFile(file).audio;
}

export function encodeWav({ rateHz, channels }: Audio, depth: "16" | "32f" = "32f"): Uint8Array {
  const toInteger = (sample: number) => Math.round(32767 * Math.max(-1, Math.min(1, sample)));
  const samples = new (depth === "16" ? Int16Array : Float32Array)(channels.length * channels[0].length);
  for (const [index, channel] of channels.entries()) {
    for (let i = 0; i < channel.length; i++)
      samples[i * channels.length + index] = depth === "16" ? toInteger(channel[i]) : channel[i];
  }
  const file = new wavefile.WaveFile();
  file.fromScratch(channels.length, rateHz, depth, []);
  // Its own packing of samples takes longer than a trace.
  Object.assign(file.data, { samples: new Uint8Array(samples.buffer), chunkSize: samples.byteLength });
  return file.toBuffer();
}
