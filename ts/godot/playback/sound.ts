// One play of a stream, as its player sees it.
import type { Transform } from "../../acoustics/vector.ts";
import { type NativeVoice, native, type VoiceStart } from "../bridge/native.ts";
import { type AudioStream, AudioStreamRandomizer, type Node } from "../generated/godot.ts";
import type { Character } from "./character.ts";

/** What a sound comes from. */
export interface Emitter {
  readonly character: Character;
  /** The bus need not exist. */
  readonly busName: string;
  /** Its body may carry the sound. Messages name it. */
  readonly node?: Node;
  /** In units. Undefined while it is nowhere. */
  placement(): Transform | undefined;
  /** The stream has run out by itself. */
  soundEnded(sound: Sound): void;
}

export function isLoop(stream: AudioStream | null): boolean {
  if (!stream) return false;
  const isEndless = stream.get_length() === 0 && !AudioStreamRandomizer.is(stream);
  return isEndless || Boolean(stream.get("loop") || stream.get("loop_mode"));
}

export class Sound {
  /** Undefined until it has started. */
  voice?: NativeVoice;
  /** Undefined once the stream is over: its echoes stay where they were, whatever the node does next. */
  emitter?: Emitter;
  isPaused = false;

  constructor(
    emitter: Emitter,
    readonly input: VoiceStart["input"],
    readonly isLoop: boolean,
  ) {
    this.emitter = emitter;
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
