// WAV files written byte by byte, in the layouts that recorders and editors use.
import { type Audio, frameCount } from "../../../analysis/signal/audio.ts";

export interface Layout {
  container?: "RIFF" | "RIFX" | "RF64" | "BW64";
  tag?: number;
  bits?: number;
  extensible?: boolean;
  /** Whole chunks, on either side of the samples. */
  before?: Buffer[];
  after?: Buffer[];
  formatLast?: boolean;
  /** What the header gives as the size of the samples. */
  claimedBytes?: number;
}

function integer(value: number, length: number, bigEndian = false): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64LE(BigInt(value));
  return bigEndian ? bytes.subarray(0, length).reverse() : bytes.subarray(0, length);
}

export function chunk(name: string, body: Buffer, bigEndian = false, size = body.length): Buffer {
  return Buffer.concat([Buffer.from(name), integer(size, 4, bigEndian), body, Buffer.alloc(body.length % 2)]);
}

/** Names, as XML, by their place in a frame, from 1. */
export function trackList(names: Record<number, string>): Buffer {
  const tracks = Object.entries(names).map(
    ([index, name]) => `<TRACK><INTERLEAVE_INDEX>${index}</INTERLEAVE_INDEX><NAME>${name}</NAME></TRACK>`,
  );
  return chunk("iXML", Buffer.from(`<BWFXML><TRACK_LIST>${tracks.join("\n")}</TRACK_LIST></BWFXML>`));
}

export function wavBytes(audio: Audio, layout: Layout = {}): Buffer {
  const { container = "RIFF", tag = 1, bits = 16, extensible, before = [], after = [] } = layout;
  const bigEndian = container === "RIFX";
  const field = (value: number, length: number) => integer(value, length, bigEndian);
  const encode = (sample: number) => {
    if (tag !== 3) return field(Math.round(sample * 2 ** (bits - 1)) + (bits === 8 ? 128 : 0), bits / 8);
    const bytes = Buffer.from((bits === 32 ? Float32Array : Float64Array).of(sample).buffer);
    return bigEndian ? bytes.reverse() : bytes;
  };
  const frames = Array.from({ length: frameCount(audio) }, (_, i) => audio.channels.map((one) => encode(one[i])));
  const samples = Buffer.concat(frames.flat());
  const frameBytes = (audio.channels.length * bits) / 8;
  const extension = [field(22, 2), field(bits, 2), field(0, 4), field(tag, 4), Buffer.alloc(12)];
  const fields = [
    ...[field(extensible ? 0xfffe : tag, 2), field(audio.channels.length, 2), field(audio.rateHz, 4)],
    ...[field(audio.rateHz * frameBytes, 4), field(frameBytes, 2), field(bits, 2), ...(extensible ? extension : [])],
  ];
  const format = chunk("fmt ", Buffer.concat(fields), bigEndian);
  const isLong = container.endsWith("64");
  const dataBytes = layout.claimedBytes ?? samples.length;
  const data = chunk("data", samples, bigEndian, isLong ? 0xffffffff : dataBytes);
  const body = Buffer.concat([...before, ...(layout.formatLast ? [data, format] : [format, data]), ...after]);
  const riffBytes = (isLong ? 40 : 4) + body.length - samples.length + dataBytes;
  const ds64 = isLong
    ? [chunk("ds64", Buffer.concat([field(riffBytes, 8), field(dataBytes, 8), Buffer.alloc(12)]))]
    : [];
  const header = [Buffer.from(container), field(isLong ? 0xffffffff : riffBytes, 4), Buffer.from("WAVE")];
  return Buffer.concat([...header, ...ds64, body]);
}
