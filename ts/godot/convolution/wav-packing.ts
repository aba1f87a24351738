// Finds the samples in a WAV file. Godot's own reader cuts them to 16 bits and clips them at ±1.
import { SampleKind } from "./functions.ts";
import { BadResponse, type Packing } from "./response.ts";

const Format = { pcm: 1, float: 3, extensible: 0xfffe } as const;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const FORMAT_BYTES = 16;
const SUBFORMAT_AT = 24;
const DS64_DATA_SIZE_AT = 8;
/** Real files have a handful. */
const MOST_CHUNKS = 1000;

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
const tagAt = (bytes: Uint8Array, at: number) => String.fromCharCode(...bytes.subarray(at, at + 4));

/** The first of each name. One that claims more than the file holds gets what there is. */
function chunksOf(file: Uint8Array, isLittleEndian: boolean): Map<string, Uint8Array> {
  const chunks = new Map<string, Uint8Array>();
  for (let at = HEADER_BYTES, count = 0; at + CHUNK_HEADER_BYTES <= file.length && count < MOST_CHUNKS; count++) {
    const [tag, wide] = [tagAt(file, at), chunks.get("ds64")];
    const size =
      tag === "data" && wide && wide.length >= DS64_DATA_SIZE_AT + 4
        ? viewOf(wide).getUint32(DS64_DATA_SIZE_AT, true)
        : viewOf(file).getUint32(at + 4, isLittleEndian);
    at += CHUNK_HEADER_BYTES;
    // A recorder that was killed leaves the size of its samples at 0.
    if (!chunks.has(tag)) chunks.set(tag, file.subarray(at, tag === "data" && size === 0 ? undefined : at + size));
    at += size + (size % 2);
  }
  return chunks;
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
  if (!["RIFF", "RIFX", "RF64"].includes(tagAt(file, 0)) || tagAt(file, 8) !== "WAVE")
    throw new BadResponse("it is not a WAV file");
  const isLittleEndian = tagAt(file, 0) !== "RIFX";
  const chunks = chunksOf(file, isLittleEndian);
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
