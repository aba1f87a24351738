// Finds a stream's length and loop points without playing it.
import {
  type AudioStream,
  AudioStreamGenerator,
  AudioStreamMP3,
  AudioStreamOggVorbis,
  AudioStreamPlaylist,
  AudioStreamPolyphonic,
  AudioStreamRandomizer,
  AudioStreamSynchronized,
  AudioStreamWAV,
} from "../../bindings/generated/godot.ts";

/** Where a playback that can seek ends or loops, in seconds. */
export interface Timeline {
  endSeconds: number;
  /** Negative where it does not loop. */
  loopSeconds: number;
}

/** Container streams can be made to hold themselves. Chosen by hand, to bound the recursion. */
const MAX_NESTING = 8;

function partsOf(stream: AudioStream): AudioStream[] {
  const list = (count: number, at: (index: number) => AudioStream | null) =>
    Array.from({ length: count }, (_, index) => at(index) ?? []).flat();
  if (AudioStreamRandomizer.is(stream)) return list(stream.get_streams_count(), (at) => stream.get_stream(at));
  if (AudioStreamPlaylist.is(stream)) return list(stream.get_stream_count(), (at) => stream.get_list_stream(at));
  if (AudioStreamSynchronized.is(stream)) return list(stream.get_stream_count(), (at) => stream.get_sync_stream(at));
  return [];
}

/** Infinity for a stream that may loop or has no end. A randomizer lasts as long as its longest choice. */
export function secondsOf(stream: AudioStream | null, depth = 0): number {
  if (!stream || depth > MAX_NESTING) return 0;
  if (stream.get("loop") || stream.get("loop_mode")) return Infinity;
  const longest = Math.max(0, ...partsOf(stream).map((part) => secondsOf(part, depth + 1)));
  return AudioStreamRandomizer.is(stream) ? longest : Math.max(stream.get_length() || Infinity, longest);
}

/** The game hands its playback things to play, and it is silent in between. */
export function isGameFed(stream: AudioStream | null): boolean {
  return AudioStreamPolyphonic.is(stream) || AudioStreamGenerator.is(stream);
}

/** Undefined where only decoding tells where a playback would be. */
export function timelineOf(stream: AudioStream): Timeline | undefined {
  if (AudioStreamWAV.is(stream)) {
    const mode = stream.get_loop_mode();
    if (stream.get_format() === AudioStreamWAV.FORMAT_IMA_ADPCM) return undefined;
    if (mode === AudioStreamWAV.LOOP_DISABLED) return { endSeconds: stream.get_length(), loopSeconds: -1 };
    if (mode !== AudioStreamWAV.LOOP_FORWARD) return undefined;
    const rateHz = stream.get_mix_rate();
    return { endSeconds: stream.get_loop_end() / rateHz, loopSeconds: stream.get_loop_begin() / rateHz };
  }
  const isCoded = AudioStreamOggVorbis.is(stream) || AudioStreamMP3.is(stream);
  if (!isCoded || stream.get_beat_count() > 0) return undefined;
  return { endSeconds: stream.get_length(), loopSeconds: stream.has_loop() ? stream.get_loop_offset() : -1 };
}

/** For the playback that a randomizer has just made. Its pitch is unknown, so only a loop can be kept in time. */
export function timelineOfChoice(stream: AudioStream): Timeline | undefined {
  if (!AudioStreamRandomizer.is(stream)) return undefined;
  const seconds = stream.get_length();
  const timelines = partsOf(stream)
    .filter((part) => part.get_length() === seconds)
    .map(timelineOf);
  return timelines.every((timeline) => timeline && timeline.loopSeconds >= 0) ? timelines[0] : undefined;
}
