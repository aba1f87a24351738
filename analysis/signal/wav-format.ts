// How a WAV file's samples are read. That is done here, because wavefile takes extensible floats for integers and
// misreads depths that do not fill their bytes.

import wavefile from "wavefile";
import { WavFault } from "../../ts/shared/riff.ts";
import { readWavHeader, WavTag } from "../../ts/shared/wav-header.ts";

/** Full scale is 1. */
type SampleReader = (view: DataView, offset: number) => number;

export interface WavFormat {
  rateHz: number;
  channelCount: number;
  sampleBytes: number;
  read: SampleReader;
}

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
  codes.fromScratch(1, 8000, tag === WavTag.aLaw ? "8a" : "8m", [...Array(256).keys()]);
  if (tag === WavTag.aLaw) codes.fromALaw();
  else codes.fromMuLaw();
  const levels = codes.getSamples(true);
  return (view, offset) => levels[view.getUint8(offset)] / 2 ** 15;
}

function sampleReader(tag: number, bits: number, bytes: number, littleEndian: boolean): SampleReader {
  if (tag === WavTag.float && bytes === 4) return (view, offset) => view.getFloat32(offset, littleEndian);
  if (tag === WavTag.float && bytes === 8) return (view, offset) => view.getFloat64(offset, littleEndian);
  if (tag === WavTag.pcm && bytes >= 1 && bytes <= 4) return integerReader(bytes, littleEndian);
  if ((tag === WavTag.aLaw || tag === WavTag.muLaw) && bytes === 1) return compandedReader(tag);
  const depth = `${Math.ceil(bits / 8) === bytes ? bits : 8 * bytes}-bit`;
  const names: Record<number, string> = { ...COMPRESSED_NAMES, 1: `${depth} integer`, 3: `${depth} float` };
  const encoding = tag in names ? `${names[tag]} samples` : `samples of format ${tag}`;
  throw new WavFault(`${encoding} are not supported; save it as PCM of up to 32 bits, or as float`);
}

export function readFormat(chunk: Uint8Array | undefined, littleEndian: boolean): WavFormat {
  const { tag, channelCount, rateHz, bits, sampleBytes } = readWavHeader(chunk, littleEndian);
  if (channelCount > MAX_CHANNELS) {
    throw new WavFault(`its ${channelCount} channels are over the limit of ${MAX_CHANNELS}`);
  }
  if (rateHz > MAX_RATE_HZ) throw new WavFault(`its rate of ${rateHz} Hz is over the limit of ${MAX_RATE_HZ} Hz`);
  return { rateHz, channelCount, sampleBytes, read: sampleReader(tag, bits, sampleBytes, littleEndian) };
}
