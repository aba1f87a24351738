// The input of a sound whose playbacks Earshot reads itself.

import type { AudioStream, AudioStreamPlayback } from "../../bindings/generated/godot.ts";
import { type Feed, type Layers, type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import type { Sound, SoundInput } from "./sound.ts";
import { isGameFed, type Timeline, timelineOf, timelineOfChoice } from "./stream-info.ts";
import type { Unheard, UnheardFeeds } from "./unheard-feeds.ts";

export class StreamInput implements SoundInput {
  readonly isGameFed: boolean;
  private madeFeed?: Feed;
  private readonly chosenTimeline?: Timeline;
  private unheard?: Unheard<Sound> & { feeds: UnheardFeeds<Sound> };

  /** A playback must have been started, and just been made by `stream`. */
  constructor(
    private readonly source: AudioStreamPlayback | Layers,
    private readonly stream?: AudioStream,
  ) {
    this.isGameFed = isGameFed(stream ?? null);
    this.chosenTimeline = stream && timelineOfChoice(stream);
  }

  get playback(): AudioStreamPlayback {
    return this.source as AudioStreamPlayback;
  }

  get positionSeconds(): number {
    const seconds = this.madeFeed ? native.feedSkippedTo(this.madeFeed) : -1;
    return seconds < 0 ? this.playback.get_playback_position() : seconds;
  }

  /** It loses nothing by that, since its first sound is kept for its voice. */
  startsIdle(): boolean {
    return this.isGameFed;
  }

  soundedAt(): number {
    return native.feedSoundedAt(this.feed);
  }

  connect(start: (input: VoiceInput) => NativeVoice): void {
    if (this.unheard) this.unheard.wake = undefined;
    start({ input: this.feed });
  }

  disconnect(feeds: UnheardFeeds<Sound>, sound: Sound, wake?: () => void): void {
    const isNew = this.unheard?.feeds !== feeds;
    if (!this.unheard || isNew) this.unheard = { sound, feeds };
    this.unheard.wake = wake;
    if (this.isGameFed) native.setFeedWaiting(this.feed, Number(wake !== undefined));
    this.follow(sound);
    if (isNew) feeds.add(this.feed, this.unheard);
  }

  follow({ voice, emitter, flags, isPaused, isResuming }: Sound): void {
    if (voice) native.setVoicePaused(voice, Number(isPaused));
    if (!this.unheard || !emitter) return;
    const timeline = this.chosenTimeline ?? (this.stream && timelineOf(this.stream));
    native.paceFeed(
      this.feed,
      emitter.parameters.pitch_scale,
      Number(isPaused || isResuming),
      Number(!flags.ignoresTimeScale),
      Number(!flags.ignoresPause),
      timeline?.endSeconds ?? 0,
      timeline?.loopSeconds ?? -1,
    );
  }

  close(): void {
    if (this.unheard) native.closeFeed(this.feed);
    // It leads back to this, and a cycle would keep the playback until the next search for garbage.
    this.unheard = undefined;
  }

  private get feed(): Feed {
    this.madeFeed ??= native.makeFeed(this.source);
    return this.madeFeed;
  }
}

/** Undefined where the stream gives no playback. */
export function startStream(stream: AudioStream, fromSeconds: number): StreamInput | undefined {
  const playback = stream.instantiate_playback();
  playback?.start(fromSeconds);
  return playback ? new StreamInput(playback, stream) : undefined;
}
