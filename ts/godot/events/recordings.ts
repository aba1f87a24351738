// Loads a bank's recordings, and plays several as one.

import { AudioServer, AudioStream, AudioStreamWAV, ResourceLoader } from "../../bindings/generated/godot.ts";
import { type Layers, native } from "../../bindings/native.ts";
import { callStatic } from "../../bindings/static-calls.ts";
import type { Recording } from "../../events/bank.ts";
import { fileExists } from "../common/files.ts";
import { secondsOf } from "../playback/stream-info.ts";

export interface Stream {
  once: AudioStream;
  /** Whether it has no end as it is. */
  isEndless: boolean;
  looped?: AudioStream;
}

const RAW_CLASSES: Record<string, string> = {
  wav: "AudioStreamWAV",
  ogg: "AudioStreamOggVorbis",
  mp3: "AudioStreamMP3",
};

export function recordingOf(stream: AudioStream): Recording<Stream> {
  return { stream: { once: stream, isEndless: secondsOf(stream) === Infinity }, seconds: stream.get_length() };
}

/** Imported or not, so that a game can load a player's own sounds. Returns why, where it cannot. */
export function loadRecording(path: string): Recording<Stream> | string {
  const isResource = ResourceLoader.exists(path);
  if (!isResource && !fileExists(path)) return `the file ${path} is missing.`;
  const rawClass = RAW_CLASSES[path.toLowerCase().replace(/.*\./, "")];
  const stream = isResource ? ResourceLoader.load(path) : rawClass && callStatic(rawClass, "load_from_file", path);
  if (AudioStreamWAV.is(stream) && stream.get_length() === 0) return `the file ${path} is empty.`;
  return AudioStream.is(stream) ? recordingOf(stream) : `the file ${path} is no sound that Godot can play.`;
}

/** Godot plays the frame at `loop_end` in the place of the first, and does not check that there is one. */
function loopWhole(wav: AudioStreamWAV): void {
  const frames = Math.round(wav.get_length() * wav.get_mix_rate());
  const isPlain = wav.get_format() <= AudioStreamWAV.FORMAT_16_BITS;
  if (isPlain) {
    const data = wav.get_data();
    const longer = new Uint8Array(data.length + data.length / frames);
    longer.set(data);
    longer.set(data.subarray(0, data.length / frames), data.length);
    wav.set_data(longer);
  }
  wav.set_loop_mode(AudioStreamWAV.LOOP_FORWARD);
  wav.set_loop_begin(0);
  wav.set_loop_end(isPlain ? frames : frames - 1);
}

function looped(stream: Stream): AudioStream {
  if (stream.isEndless) return stream.once;
  if (!stream.looped) {
    const copy = stream.once.duplicate() as AudioStream;
    copy.set("loop", true);
    if (AudioStreamWAV.is(copy)) loopWhole(copy);
    stream.looped = copy;
  }
  return stream.looped;
}

export function framesOf(seconds: number): number {
  return seconds * AudioServer.get_mix_rate();
}

export function layersOf(
  cues: { recording: Recording<Stream>; atSeconds: number; gain: number; pitch: number }[],
  loops: boolean,
  fadeLevel: number,
): Layers {
  const starts = cues.map(({ recording: { stream }, atSeconds, gain, pitch }) => {
    const playback = (loops ? looped(stream) : stream.once).instantiate_playback();
    if (!playback) throw new Error(`${stream.once.get_path() || "A stream"} cannot be played`);
    playback.start(0);
    return { playback, atFrames: framesOf(atSeconds), gain, pitch };
  });
  return native.makeLayers(starts, fadeLevel);
}
