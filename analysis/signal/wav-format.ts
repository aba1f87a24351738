// What a WAV file's format chunk says. Samples are decoded here, because wavefile takes extensible floats for
// integers and misreads depths that do not fill their bytes.
import wavefile from "wavefile";
import { viewOf, WavFault } from "../../ts/shared/riff.ts";

/** Full scale is 1. */
type SampleReader = (view: DataView, offset: number) => number;

export interface WavFormat {
  rateHz: number;
  channelCount: number;
  sampleBytes: number;
  read: SampleReader;
}

const Tag = { pcm: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe } as const;
const COMPRESSED_NAMES: Record<number, string> = { 2: "ADPCM", 17: "IMA ADPCM", 49: "GSM", 80: "MPEG", 85: "MP3" };
const MAX_CHANNELS = 1024;
const MAX_RATE_HZ = 2_000_000;

function integerReader(bytes: number, littleEndian: boolean): SampleReader {
  if (bytes === 1) return (view, offset) => (view.getUint8(offset) - 128) / 128;
  if (bytes === 2) return (view, offset) => view.getInt16(offset, littleEndian) / 2 ** 15;
  if (bytes === 4) return (view, offset) => view.getInt32(offset, littleEndian) / 2 ** 31;
  const [top, rest] = littleEndian ? [2, 0] : [0, 1];
  return (view, offset) => (view.getInt8(offset + top) * 65536 + view.getUint16(offset + rest, littleEndian)) / 2 ** 23;
}

function compandedReader(tag: number): SampleReader {
  const codes = new wavefile.WaveFile();
  codes.fromScratch(1, 8000, tag === Tag.aLaw ? "8a" : "8m", [...Array(256).keys()]);
  if (tag === Tag.aLaw) codes.fromALaw();
  else codes.fromMuLaw();
  const levels = codes.getSamples(true);
  return (view, offset) => levels[view.getUint8(offset)] / 2 ** 15;
}

function sampleReader(tag: number, bits: number, bytes: number, littleEndian: boolean): SampleReader {
  if (tag === Tag.float && bytes === 4) return (view, offset) => view.getFloat32(offset, littleEndian);
  if (tag === Tag.float && bytes === 8) return (view, offset) => view.getFloat64(offset, littleEndian);
  if (tag === Tag.pcm && bytes >= 1 && bytes <= 4) return integerReader(bytes, littleEndian);
  if ((tag === Tag.aLaw || tag === Tag.muLaw) && bytes === 1) return compandedReader(tag);
  const depth = `${Math.ceil(bits / 8) === bytes ? bits : 8 * bytes}-bit`;
  const names: Record<number, string> = { ...COMPRESSED_NAMES, 1: `${depth} integer`, 3: `${depth} float` };
  const encoding = tag in names ? `${names[tag]} samples` : `samples of format ${tag}`;
  throw new WavFault(`${encoding} are not supported; save it as PCM of up to 32 bits, or as float`);
}

export function readFormat(chunk: Uint8Array | undefined, littleEndian: boolean): WavFormat {
  if (!chunk) throw new WavFault("it has no format chunk");
  const wordAt = (offset: number) => {
    if (offset + 2 > chunk.length) throw new WavFault("its format chunk is cut short");
    return viewOf(chunk).getUint16(offset, littleEndian);
  };
  const [channelCount, frameBytes, bits] = [2, 12, 14].map(wordAt);
  const rateHz = viewOf(chunk).getUint32(4, littleEndian);
  if (channelCount === 0 || rateHz === 0) throw new WavFault("its header gives no channels or no sample rate");
  if (channelCount > MAX_CHANNELS) {
    throw new WavFault(`its ${channelCount} channels are over the limit of ${MAX_CHANNELS}`);
  }
  if (rateHz > MAX_RATE_HZ) throw new WavFault(`its rate of ${rateHz} Hz is over the limit of ${MAX_RATE_HZ} Hz`);
  // Big-endian writers differ on which half of the GUID's first field holds the tag.
  const tag = wordAt(0) === Tag.extensible ? wordAt(24) || wordAt(26) : wordAt(0);
  // A sample may lie in more bytes than it needs; a frame too small to hold its samples is the writer's mistake.
  const sampleBytes = Math.max(Math.ceil(bits / 8), frameBytes % channelCount === 0 ? frameBytes / channelCount : 0);
  return { rateHz, channelCount, sampleBytes, read: sampleReader(tag, bits, sampleBytes, littleEndian) };
}
