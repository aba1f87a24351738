// wavefile reads the container. Samples are decoded here, because it takes extensible floats for integers and
// misreads depths that do not fill their bytes.
import wavefile from "wavefile";
import { UserError } from "../../tools/user-error.ts";
import { readInput } from "../read-input.ts";
import type { Audio } from "./audio.ts";

const Format = { pcm: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe } as const;

interface Container {
  container: string;
  fmt: {
    audioFormat: number;
    numChannels: number;
    sampleRate: number;
    blockAlign: number;
    bitsPerSample: number;
    subformat: number[];
  };
  /** wavefile calls the low word of the size high. */
  ds64: { dataSizeHigh: number };
  data: { chunkSize: number; samples: Uint8Array };
}

type SampleReader = (view: DataView, offset: number) => number;

function integerReader(bytes: number, littleEndian: boolean): SampleReader {
  if (bytes === 1) return (view, offset) => (view.getUint8(offset) - 128) / 128;
  if (bytes === 2) return (view, offset) => view.getInt16(offset, littleEndian) / 2 ** 15;
  if (bytes === 4) return (view, offset) => view.getInt32(offset, littleEndian) / 2 ** 31;
  const [top, rest] = littleEndian ? [2, 0] : [0, 1];
  return (view, offset) => (view.getInt8(offset + top) * 65536 + view.getUint16(offset + rest, littleEndian)) / 2 ** 23;
}

function sampleReader({ container, fmt }: Container): SampleReader {
  const littleEndian = container !== "RIFX";
  const bytes = fmt.blockAlign / fmt.numChannels;
  const format = fmt.audioFormat === Format.extensible ? fmt.subformat[0] : fmt.audioFormat;
  if (format === Format.float && bytes === 4) return (view, offset) => view.getFloat32(offset, littleEndian);
  if (format === Format.float && bytes === 8) return (view, offset) => view.getFloat64(offset, littleEndian);
  if (format === Format.pcm && [1, 2, 3, 4].includes(bytes)) return integerReader(bytes, littleEndian);
  const encoding = format === Format.pcm ? `${fmt.bitsPerSample}-bit integer samples` : `samples of format ${format}`;
  throw new Error(`${encoding} are not supported; save it as PCM of up to 32 bits, or as float`);
}

function decodeWav(bytes: Uint8Array): Audio {
  if (!/^(RIFF|RIFX|RF64).{4}WAVE$/s.test(Buffer.from(bytes.subarray(0, 12)).toString("latin1"))) {
    throw new Error("it is not a WAV file");
  }
  const file = new wavefile.WaveFile(bytes);
  const wav = file as unknown as Container;
  // wavefile hands over the padding byte too, and in an RF64 file whatever follows the samples.
  wav.data.samples = wav.data.samples.subarray(
    0,
    wav.container === "RF64" ? wav.ds64.dataSizeHigh : wav.data.chunkSize,
  );
  if (wav.fmt.audioFormat === Format.muLaw) file.fromMuLaw();
  if (wav.fmt.audioFormat === Format.aLaw) file.fromALaw();
  const { numChannels, sampleRate, blockAlign } = wav.fmt;
  if (!(numChannels > 0 && sampleRate > 0)) throw new Error("its header gives no channels or no sample rate");
  const read = sampleReader(wav);
  const { samples } = wav.data;
  const frames = Math.floor(samples.length / blockAlign);
  if (frames === 0) throw new Error("it holds no samples");
  const view = new DataView(samples.buffer, samples.byteOffset, samples.byteLength);
  const channels = Array.from({ length: numChannels }, (_, index) => {
    const channel = new Float32Array(frames);
    const first = (index * blockAlign) / numChannels;
    for (let i = 0; i < frames; i++) {
      channel[i] = read(view, first + i * blockAlign);
      if (!Number.isFinite(channel[i])) throw new Error(`sample ${i} of channel ${index} is ${channel[i]}`);
    }
    return channel;
  });
  return { rateHz: sampleRate, channels };
}

export function readWav(file: string): Audio {
  const bytes = readInput(file);
  try {
    return decodeWav(bytes);
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${(error as Error).message.replace(/\.$/, "")}.`);
  }
}

export function encodeWav(audio: Audio, depth: "16" | "32f" = "32f"): Uint8Array {
  const toInteger = (sample: number) => Math.round(32767 * Math.max(-1, Math.min(1, sample)));
  const channels = depth === "16" ? audio.channels.map((channel) => channel.map(toInteger)) : audio.channels;
  const file = new wavefile.WaveFile();
  file.fromScratch(channels.length, audio.rateHz, depth, channels);
  return file.toBuffer();
}
