// One play of a stream, as its player sees it.
import { type NativeVoice, native } from "../bridge/native.ts";
import { type AudioStream, type AudioStreamPlayback, AudioStreamRandomizer, type Node3D } from "../generated/godot.ts";
import type { Character } from "./character.ts";

/** The node that a sound comes from. */
export interface Emitter extends Node3D {
  readonly character: Character;
  readonly bus: string;
  /** The stream has run out by itself. */
  soundEnded(sound: Sound): void;
}

export class Sound {
  /** Undefined until it has started. */
  voice?: NativeVoice;
  /** Undefined once the stream is over: its echoes stay where they were, whatever the node does next. */
  emitter?: Emitter;
  isPaused = false;
  readonly isLoop: boolean;

  constructor(
    emitter: Emitter,
    stream: AudioStream,
    readonly playback: AudioStreamPlayback,
  ) {
    this.emitter = emitter;
    const isEndless = stream.get_length() === 0 && !AudioStreamRandomizer.is(stream);
    this.isLoop = isEndless || Boolean(stream.get("loop") || stream.get("loop_mode"));
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    if (this.voice) native.setVoicePaused(this.voice, Number(isPaused));
  }

  stop(): void {
    this.emitter = undefined;
    if (this.voice) native.stopVoice(this.voice);
  }

  end(): void {
    const { emitter } = this;
    this.emitter = undefined;
    emitter?.soundEnded(this);
  }
}
