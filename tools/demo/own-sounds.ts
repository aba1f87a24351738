// Files that a user has dropped in project/sounds/own, each to replace a sound.
import { existsSync, readdirSync } from "node:fs";
import { extname, join, parse } from "node:path";
import { type Audio, peakAmplitude } from "../../analysis/signal/audio.ts";
import { readWav } from "../../analysis/signal/wav.ts";
import { readInput } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";
import { suggestion } from "../../ts/shared/suggestion.ts";

interface Decoded {
  channelData: Float32Array[];
  samplesDecoded: number;
  sampleRate: number;
}

const MAX_COMPRESSED_MEGABYTES = 64;
/** What file managers and Godot leave in a folder. */
const IGNORED_FILES = /^\.|\.import$|^(thumbs\.db|desktop\.ini)$/i;

async function readCompressed(
  file: string,
  format: string,
  decode: (bytes: Uint8Array) => Promise<Decoded>,
): Promise<Audio> {
  const decoded = await decode(readInput(file, MAX_COMPRESSED_MEGABYTES)).catch(() => undefined);
  if (!decoded?.samplesDecoded) throw new UserError(`cannot read ${file}: it holds no ${format} audio.`);
  return { rateHz: decoded.sampleRate, channels: decoded.channelData };
}

async function decodeVorbis(bytes: Uint8Array): Promise<Decoded> {
  const decoder = new (await import("@wasm-audio-decoders/ogg-vorbis")).OggVorbisDecoder();
  await decoder.ready;
  return decoder.decodeFile(bytes).finally(() => decoder.free());
}

async function decodeMp3(bytes: Uint8Array): Promise<Decoded> {
  const decoder = new (await import("mpg123-decoder")).MPEGDecoder();
  await decoder.ready;
  try {
    return decoder.decode(bytes);
  } finally {
    decoder.free();
  }
}

const READERS: Record<string, (file: string) => Audio | Promise<Audio>> = {
  ".wav": readWav,
  ".ogg": (file) => readCompressed(file, "Ogg Vorbis", decodeVorbis),
  ".mp3": (file) => readCompressed(file, "MP3", decodeMp3),
};

/** The files, by the name of what each replaces. */
export function findOwnSounds(folder: string, names: string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const entry of existsSync(folder) ? readdirSync(folder).sort() : []) {
    if (IGNORED_FILES.test(entry)) continue;
    const file = join(folder, entry);
    const { name, ext } = parse(entry.toLowerCase());
    if (!(ext in READERS)) throw new UserError(`${file} is not a .wav, .ogg or .mp3 file.`);
    if (!names.includes(name))
      throw new UserError(`${file}: the demo has no sound "${name}". ${suggestion(name, names)}`);
    if (found.has(name)) throw new UserError(`${found.get(name)} and ${file} both replace "${name}". Keep one.`);
    found.set(name, file);
  }
  return found;
}

export async function readOwnSound(file: string): Promise<Audio> {
  const audio = await READERS[extname(file).toLowerCase()](file);
  if (audio.channels.length > 2)
    throw new UserError(`${file} has ${audio.channels.length} channels. Export it in mono or stereo.`);
  if (peakAmplitude(audio) === 0) throw new UserError(`${file} is silent.`);
  return audio;
}
