// What a WAV file's format chunk says.
import { viewOf, WavFault } from "./riff.ts";

export const WavTag = { pcm: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe } as const;

export interface WavHeader {
  /** A `WavTag`, or that of a compressed format. Of an extensible file, it is the tag within. */
  tag: number;
  channelCount: number;
  rateHz: number;
  bits: number;
  sampleBytes: number;
}

export function readWavHeader(chunk: Uint8Array | undefined, littleEndian: boolean): WavHeader {
  if (!chunk) throw new WavFault("it has no format chunk");
  const wordAt = (offset: number) => {
    if (offset + 2 > chunk.length) throw new WavFault("its format chunk is cut short");
    return viewOf(chunk).getUint16(offset, littleEndian);
  };
  const [channelCount, frameBytes, bits] = [2, 12, 14].map(wordAt);
  const rateHz = viewOf(chunk).getUint32(4, littleEndian);
  if (channelCount === 0 || rateHz === 0) throw new WavFault("its header gives no channels or no sample rate");
  // Big-endian writers differ on which half of the GUID's first field holds the tag.
  const tag = wordAt(0) === WavTag.extensible ? wordAt(24) || wordAt(26) : wordAt(0);
  // A sample may lie in more bytes than it needs; a frame too small to hold its samples is the writer's mistake.
  const sampleBytes = Math.max(Math.ceil(bits / 8), frameBytes % channelCount === 0 ? frameBytes / channelCount : 0);
  return { tag, channelCount, rateHz, bits, sampleBytes };
}
