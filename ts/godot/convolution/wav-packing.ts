// Finds the samples in a WAV file. Godot's own reader cuts them to 16 bits and clips them at ±1.
import { type Riff, readRiff, viewOf, WavFault } from "../../shared/riff.ts";
import { SampleKind } from "./functions.ts";
import { BadResponse, type Packing } from "./response.ts";

const Format = { pcm: 1, float: 3, extensible: 0xfffe } as const;
const FORMAT_BYTES = 16;
const SUBFORMAT_AT = 24;

function riffOf(file: Uint8Array): Riff {
  try {
    return readRiff(file);
  } catch (error) {
    throw error instanceof WavFault ? new BadResponse(error.message) : error;
  }
}

function kindOf(format: number, sampleBytes: number): number {
  if (format === Format.float && [4, 8].includes(sampleBytes)) return SampleKind.float;
  if (format === Format.pcm && sampleBytes === 1) return SampleKind.unsigned;
  if (format === Format.pcm && [2, 3, 4].includes(sampleBytes)) return SampleKind.signed;
  throw new BadResponse(
    `its samples are of format ${format}, with ${8 * sampleBytes} bits. Save it as float, or as PCM of up to 32 bits`,
  );
}

export function wavPacking(file: Uint8Array): Packing {
  const { chunks, littleEndian: isLittleEndian } = riffOf(file);
  const [header, bytes] = [chunks.get("fmt "), chunks.get("data")];
  if (!header || header.length < FORMAT_BYTES || !bytes) throw new BadResponse("it is damaged, or cut short");
  const view = viewOf(header);
  const [format, channels, frameBytes] = [0, 2, 12].map((at) => view.getUint16(at, isLittleEndian));
  const isExtensible = format === Format.extensible && header.length >= SUBFORMAT_AT + 4;
  const sampleBytes = frameBytes / channels;
  return {
    bytes,
    channels,
    frames: Math.floor(bytes.length / frameBytes),
    rateHz: view.getUint32(4, isLittleEndian),
    sampleBytes,
    kind: kindOf(isExtensible ? view.getUint32(SUBFORMAT_AT, isLittleEndian) : format, sampleBytes),
    isBigEndian: !isLittleEndian,
  };
}
