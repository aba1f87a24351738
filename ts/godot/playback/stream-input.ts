// The input of a sound whose playbacks Earshot reads itself.

import { AudioServer, type AudioStream, type AudioStreamPlayback } from "../../bindings/generated/godot.ts";
import { type Feed, type Layers, type Mix, type NativeVoice, native, type VoiceInput } from "../../bindings/native.ts";
import type { Output } from "../mixer/output.ts";
import type { Sound, SoundInput } from "./sound.ts";
import { isGameFed, type Timeline, timelineOf, timelineOfChoice } from "./streams.ts";

/** A game may turn a stream's loop off, and Godot does not say so. This many are asked again in each frame. */
const RECHECKS_A_FRAME = 4;

interface Unheard {
  sound: Sound;
  wake?: () => void;
}

/** The inputs that one renderer keeps in time whenever they have no voice. */
export class UnheardFeeds {
  private readonly byId = new Map<number, Unheard>();
  private rechecks = this.byId.values();
  private nextId = 1;

  constructor(private readonly mix: Mix) {}

  add(feed: Feed, unheard: Unheard): void {
    this.byId.set(this.nextId, unheard);
    native.addFeed(this.mix, feed, this.nextId++);
  }

  /** `speed` is that of slow motion. */
  pace(speed: number, isTreePaused: boolean, isSuspended: boolean): void {
    native.paceFeeds(this.mix, speed, AudioServer.get_mix_rate(), Number(isTreePaused), Number(isSuspended));
  }

  /** Each frame. Returns the sounds whose streams have run out. */
  collect(): Sound[] {
    if (this.byId.size === 0) return [];
    for (let count = Math.min(RECHECKS_A_FRAME, this.byId.size); count > 0; count--) {
      const { value } = this.rechecks.next();
      if (!value) this.rechecks = this.byId.values();
      else if (!value.sound.voice) value.sound.input.follow?.(value.sound);
    }
    const news = native.collectFeeds(this.mix);
    for (const id of news?.woken ?? []) this.byId.get(id)?.wake?.();
    return Array.from(news?.ended ?? [], (id) => {
      const { sound } = this.byId.get(id) as Unheard;
      this.byId.delete(id);
      return sound;
    });
  }
}

export class StreamInput implements SoundInput {
  readonly isGameFed: boolean;
  private madeFeed?: Feed;
  private readonly chosenTimeline?: Timeline;
  private unheard?: Unheard & { feeds: UnheardFeeds };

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

  connect(_: Output, start: (input: VoiceInput) => NativeVoice): void {
    if (this.unheard) this.unheard.wake = undefined;
    start({ input: this.feed });
  }

  disconnect({ feeds }: Output, sound: Sound, wake?: () => void): void {
    const isNew = this.unheard?.feeds !== feeds;
    if (!this.unheard || isNew) this.unheard = { sound, feeds };
    this.unheard.wake = wake;
    if (this.isGameFed) native.setFeedWaiting(this.feed, Number(wake !== undefined));
    this.follow(sound);
    if (isNew) feeds.add(this.feed, this.unheard);
  }

  follow({ voice, emitter, manner, isPaused, isResuming }: Sound): void {
    if (voice) native.setVoicePaused(voice, Number(isPaused));
    if (!this.unheard || !emitter) return;
    const timeline = this.chosenTimeline ?? (this.stream && timelineOf(this.stream));
    native.paceFeed(
      this.feed,
      emitter.character.pitch_scale,
      Number(isPaused || isResuming),
      Number(!manner.ignoresTimeScale),
      Number(!manner.ignoresPause),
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
