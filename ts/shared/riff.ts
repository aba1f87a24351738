// The chunks of a WAV file. Libraries trust the sizes in the header, which recorders and editors often get wrong.

export interface Riff {
  littleEndian: boolean;
  /** The first chunk of each name. */
  chunks: Map<string, Uint8Array>;
  /** The header does not give the true length of the samples, so they were taken to the end of the file. */
  unfinished: boolean;
}

/** Why a file cannot be read, as a clause. */
export class WavFault extends Error {}

const FILE_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
/** Bounds the time spent on a damaged file. Chosen by hand, far above what a real one has. */
const MAX_CHUNKS = 10_000;
/** In RF64, a size that is to be looked up in the `ds64` chunk (EBU Tech 3306). */
const SIZE_ELSEWHERE = 0xffffffff;

const OTHER_FORMATS = [
  [/^OggS/, "Ogg"],
  [/^fLaC/, "FLAC"],
  [/^(ID3|\xff[\xf2\xf3\xfa\xfb])/, "MP3"],
  [/^FORM.{4}AIF/s, "AIFF"],
  [/^caff/, "CAF"],
  [/^riff/, "Wave64"],
  [/^.{4}ftyp/s, "MP4"],
] as const;

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

function checkSignature(signature: string): void {
  if (/^(RIFF|RIFX|RF64|BW64).{4}WAVE$/s.test(signature)) return;
  if (signature === "") throw new WavFault("it is empty");
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(signature));
  throw new WavFault(`it is not a WAV file${other ? `. It looks like ${other[1]}: export it as WAV` : ""}`);
}

export function readRiff(bytes: Uint8Array): Riff {
  const textAt = (offset: number, length = 4) => String.fromCharCode(...bytes.subarray(offset, offset + length));
  checkSignature(textAt(0, FILE_HEADER_BYTES));
  const littleEndian = textAt(0) !== "RIFX";
  const chunks = new Map<string, Uint8Array>();
  const sizeAt = (offset: number) => viewOf(bytes).getUint32(offset, littleEndian);
  const longSizeAt = (offset: number, offsetInDs64: number) => {
    const ds64 = chunks.get("ds64");
    const isElsewhere = sizeAt(offset) === SIZE_ELSEWHERE && ds64 && ds64.length >= offsetInDs64 + 8;
    return isElsewhere ? Number(viewOf(ds64).getBigUint64(offsetInDs64, true)) : sizeAt(offset);
  };
  const isNamed = (offset: number) =>
    offset + CHUNK_HEADER_BYTES <= bytes.length && /^\w[ -~]{3}$/.test(textAt(offset));
  const isChunk = (offset: number) =>
    isNamed(offset) && offset + CHUNK_HEADER_BYTES + sizeAt(offset + 4) <= bytes.length;
  // A chunk of odd size is followed by a padding byte, which some writers leave out.
  const nextAfter = (end: number, size: number) =>
    size % 2 === 0 || isChunk(end) || /^(data|fmt )$/.test(textAt(end)) ? end : end + 1;

  const samplesEndAt = (end: number, size: number) => {
    const next = nextAfter(end, size);
    if (end > bytes.length) return false;
    if (next >= bytes.length || isChunk(next) || /^(ID3|TAG)$/.test(textAt(next, 3))) return true;
    // A recorder that updates its header now and then leaves both sizes ending among the samples.
    return size > 0 && CHUNK_HEADER_BYTES + longSizeAt(4, 0) > next;
  };

  let unfinished = false;
  for (let offset = FILE_HEADER_BYTES, count = 0; isNamed(offset) && !unfinished; count++) {
    if (count === MAX_CHUNKS) throw new WavFault(`it is over the limit of ${MAX_CHUNKS} chunks`);
    const name = textAt(offset);
    const start = offset + CHUNK_HEADER_BYTES;
    const size = name === "data" ? longSizeAt(offset + 4, 8) : sizeAt(offset + 4);
    if (!chunks.has(name)) {
      unfinished = name === "data" && !samplesEndAt(start + size, size);
      chunks.set(name, bytes.subarray(start, unfinished ? bytes.length : start + size));
    }
    offset = nextAfter(start + size, size);
  }
  return { littleEndian, chunks, unfinished };
}
