// Finds the samples in a WAV file. Godot's own reader cuts them to 16 bits and clips them at ±1.

import { SampleKind } from "../../shared/layouts.ts";
import { readRiff, WavFault } from "../../shared/riff.ts";
import { readWavHeader, WavTag } from "../../shared/wav-header.ts";
import { BadResponse, type Packing } from "./response.ts";

function kindOf(tag: number, sampleBytes: number): number {
  if (tag === WavTag.float && [4, 8].includes(sampleBytes)) return SampleKind.floatingPoint;
  if (tag === WavTag.pcm && sampleBytes === 1) return SampleKind.unsignedInteger;
  if (tag === WavTag.pcm && [2, 3, 4].includes(sampleBytes)) return SampleKind.signedInteger;
  throw new WavFault(
    `its samples are of format ${tag}, with ${8 * sampleBytes} bits. Save it as float, or as PCM of up to 32 bits`,
  );
}

export function wavPacking(file: Uint8Array): Packing {
  try {
    const { chunks, littleEndian } = readRiff(file);
    const bytes = chunks.get("data");
    if (!bytes) throw new WavFault("it is damaged, or cut short");
    const { tag, channelCount: channels, rateHz, sampleBytes } = readWavHeader(chunks.get("fmt "), littleEndian);
    const frames = Math.floor(bytes.length / (channels * sampleBytes));
    return { bytes, channels, frames, rateHz, sampleBytes, kind: kindOf(tag, sampleBytes), isBigEndian: !littleEndian };
  } catch (error) {
    throw error instanceof WavFault ? new BadResponse(error.message) : error;
  }
}
